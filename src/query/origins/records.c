/* Finds TableGen's records by their names, and by the lines that made them. */
#include "query/origins/internal.h"

uint64_t root_of_file(Query *query, const StoredFile *file)
{
    StoredAttachments found = {0};
    Buffer bytes = {0};
    uint64_t root = 0;
    STORE_READ(query, store_attachments_in, ATTACHMENT_RECORDS, file, 0, 1, &found);
    /* A root's own file has many. */
    if (found.count == 1) {
        STORE_READ(query, store_attachment_bytes, &found.items[0], &bytes);
        Reader reader = wire_reader(buffer_slice(&bytes));
        uint64_t id = wire_hash(&reader);
        root = found.items[0].key == records_key_of_outputs(id) ? id : 0;
    }
    buffer_release(&bytes);
    vector_release(&found);
    return root;
}

Hashes roots_find(Query *query)
{
    StoredAttachments found = {0};
    Hashes roots = {0};
    STORE_READ(query, store_attachment_of_each_file, ATTACHMENT_RECORDS, &found);
    vector_each (attachment, &found)
        vector_push(&roots, root_of_file(query, attachment->file));
    vector_keep_if(root, &roots, *root != 0);
    vector_sort_unique(&roots, compare_u64);
    vector_release(&found);
    return roots;
}

bool query_has_records(Query *query)
{
    Hashes roots = roots_find(query);
    bool has = roots.count > 0;
    vector_release(&roots);
    return has;
}

Provenance record_provenance(Query *query, uint64_t root, const char *name)
{
    RecordReader reader = {.query = query, .root = root};
    Provenance origin = record_reader_find(&reader, name, false) ? record_reader_provenance(&reader)
                                                                 : (Provenance){0};
    record_reader_release(&reader);
    return origin;
}

bool record_derives_from(Query *query, RecordName record, const char *class_name)
{
    RecordReader reader = {.query = query, .root = record.root, .superclasses = ""};
    if (record_reader_find(&reader, record.name, false))
        record_reader_read_body(&reader);
    bool derives = record_reader_derives_from(&reader, class_name);
    record_reader_release(&reader);
    return derives;
}

static void fill_classes(RecordReader *reader, TablegenRecord *record)
{
    VECTOR(RecordClass) classes = {0};
    RecordClass found = {0};
    const char *list = reader->superclasses;
    for (Slice name; superclasses_next(&list, &name, &found.is_direct);) {
        found.name = arena_slice(&reader->query->answers, name);
        Provenance origin = record_reader_find(reader, found.name, true)
                                ? record_reader_provenance(reader)
                                : (Provenance){0};
        found.place = origin.step_count ? origin.steps[0] : (Position){0};
        vector_push(&classes, found);
    }
    record->classes = answer_copy(reader->query, &classes);
    record->class_count = classes.count;
    vector_release(&classes);
}

typedef enum { SET_WHERE_MADE, SET_BY_TARGET, SET_BY_LIBRARY, NEARNESS_COUNT } Nearness;

static Nearness nearness_of(const RecordField *field, const Provenance *origin)
{
    if (!field->is_own)
        return SET_BY_LIBRARY;
    for (size_t i = 0; i < origin->step_count; i++)
        if (string_equal(origin->steps[i].path, field->place.path))
            return SET_WHERE_MADE;
    return SET_BY_TARGET;
}

static void fill_fields(RecordReader *reader, TablegenRecord *record)
{
    VECTOR(RecordField) read = {0};
    vector_each (field, &reader->fields)
        vector_push(&read, field_read(reader, field));
    RecordField *fields = arena_allocate(&reader->query->answers, read.count, sizeof *fields);
    for (Nearness nearness = 0; nearness < NEARNESS_COUNT; nearness++)
        vector_each (field, &read)
            if (nearness_of(field, &record->origin) == nearness)
                fields[record->field_count++] = *field;
    record->fields = fields;
    vector_release(&read);
}

bool query_record(Query *query, uint64_t root, const char *name, TablegenRecord *record,
                  Error *error)
{
    RecordReader reader = {.query = query, .root = root};
    *record = (TablegenRecord){0};
    if (record_reader_find(&reader, name, false)) {
        record->origin = record_reader_provenance(&reader);
        record_reader_read_body(&reader);
        fill_fields(&reader, record);
        fill_classes(&reader, record);
    }
    record_reader_release(&reader);
    return query_check(query, error);
}

bool query_record_origin(Query *query, uint64_t root, const char *name, Provenance *origin,
                         Error *error)
{
    *origin = record_provenance(query, root, name);
    return query_check(query, error);
}

typedef VECTOR(RecordName) NameVector;

static void add_made_on_line(Query *query, const char *path, uint32_t line, NameVector *names)
{
    StoredAttachments found = {0};
    Buffer bytes = {0};
    STORE_READ(query, store_attachments, ATTACHMENT_RECORDS, records_key_of_source(path), &found);
    vector_each (attachment, &found) {
        records_unpack(query, attachment, &bytes);
        Reader reader = wire_reader(buffer_slice(&bytes));
        uint64_t root = wire_hash(&reader);
        while (!reader.damaged && reader.at < reader.end) {
            bool is_wanted = wire_u32(&reader) == line;
            const char *name = wire_string(&reader);
            if (is_wanted)
                vector_push(names, (RecordName){root, attachment->file->path,
                                                arena_string(&query->answers, name)});
        }
        if (reader.damaged)
            query_report_damage(query, "the records", attachment->file);
    }
    buffer_release(&bytes);
    vector_release(&found);
}

/* TableGen tells only lines. Where several defs share one, their names must tell them apart. */
static void keep_namesakes(NameVector *names, size_t first, const char *written)
{
    for (int is_exact = 1; is_exact >= 0; is_exact--) {
        size_t kept = first;
        for (size_t i = first; i < names->count; i++)
            if (is_exact ? string_equal(names->items[i].name, written)
                         : strstr(names->items[i].name, written) != NULL)
                names->items[kept++] = names->items[i];
        if (kept > first) {
            names->count = kept;
            return;
        }
    }
}

static bool shares_its_line(Query *query, const Hit *hit, Line line)
{
    const ChunkFacts *facts = facts_at_offset(query, hit->file, hit->offset);
    OccurrenceList others =
        occurrences_between(facts, line.start, line.start + (uint32_t)line.text.length);
    vector_each (other, &others) {
        if (other->offset == hit->offset || !(other->roles & ROLE_DEFINITION) ||
            !roles_are_linked(other->roles))
            continue;
        const SymbolEntry *entry = entry_find(query, other->symbol);
        if (entry && entry->symbol.kind == hit->entry->symbol.kind)
            return true;
    }
    return false;
}

static int compare_names(const void *left, const void *right)
{
    const RecordName *a = left;
    const RecordName *b = right;
    int order = strcmp(a->root_path, b->root_path);
    order = order ? order : COMPARE(a->root, b->root);
    return order ? order : strcmp(a->name, b->name);
}

bool query_records_of(Query *query, const Symbol *symbol, RecordNames *records, Error *error)
{
    NameVector names = {0};
    Hits definitions = {0};
    if (symbol->kind == KIND_RECORD || symbol->kind == KIND_DEFM)
        hits_all(query, (Wanted){.entry = entry_of(symbol), .role_class = ROLE_DEFINITION},
                 &definitions);
    vector_each (hit, &definitions) {
        size_t first = names.count;
        Line line = line_at_offset(query, hit->file, hit->offset);
        add_made_on_line(query, hit->file->path, line.number, &names);
        if (hit->roles & ROLE_UNLINKED)
            vector_keep_if(name, &names, string_equal(name->name, symbol->name));
        else if (shares_its_line(query, hit, line))
            keep_namesakes(&names, first, symbol->name);
    }
    vector_sort_unique(&names, compare_names);
    *records = (RecordNames){answer_copy(query, &names), names.count};
    vector_release(&definitions);
    vector_release(&names);
    return query_check(query, error);
}

bool query_records_named(Query *query, const char *name, RecordNames *records, Error *error)
{
    NameVector names = {0};
    Hashes roots = roots_find(query);
    vector_each (root, &roots)
        vector_push(&names, record_provenance(query, *root, name).record);
    vector_keep_if(record, &names, record->name != NULL);
    vector_sort(&names, compare_names);
    *records = (RecordNames){answer_copy(query, &names), names.count};
    vector_release(&names);
    vector_release(&roots);
    return query_check(query, error);
}

static bool is_a_step(Query *query, const Hit *hit, const Provenance *origin)
{
    uint32_t line = line_at_offset(query, hit->file, hit->offset).number;
    for (size_t i = 0; i < origin->step_count; i++)
        if (origin->steps[i].line == line && string_equal(origin->steps[i].path, hit->file->path))
            return true;
    return false;
}

/* Two targets may paste one name with the same `def` of a library, so the `defm` must fit too. */
void add_record_symbols(Query *query, const Provenance *origin, Entries *symbols)
{
    Arena arena = {0};
    StoredSymbols named = {0};
    Hits definitions = {0};
    STORE_READ(query, store_symbols_named, origin->record.name, &arena, &named);
    vector_keep_if(stored, &named, stored->symbol.kind == KIND_RECORD);
    vector_each (stored, &named) {
        Wanted wanted = {.entry = entry_adopt(query, stored), .role_class = ROLE_DEFINITION};
        definitions.count = 0;
        size_t total = hits_all(query, wanted, &definitions);
        vector_keep_if(hit, &definitions, is_a_step(query, hit, origin));
        if (total && definitions.count == total)
            vector_push(symbols, wanted.entry);
    }
    vector_release(&definitions);
    vector_release(&named);
    arena_release(&arena);
}

bool query_records_behind(Query *query, SymbolList symbols, Position place, RecordNames *records,
                          Error *error)
{
    NameVector names = {0};
    for (size_t i = 0;
         i < symbols.count && query_records_of(query, symbols.items[i], records, error); i++) {
        vector_each (made, records)
            vector_push(&names, *made);
        vector_push(&names, record_of_symbol(query, symbols.items[i]).record);
    }
    vector_keep_if(record, &names, record->name != NULL);
    if (!names.count && place.path)
        vector_push(&names, origin_of_place(query, place, NULL).record);
    vector_keep_if(record, &names, record->name != NULL);
    vector_sort_unique(&names, compare_names);
    *records = (RecordNames){answer_copy(query, &names), names.count};
    vector_release(&names);
    return query_check(query, error);
}

RecordNames query_records_within(Query *query, RecordNames records, FileFilter roots)
{
    RecordName *kept = arena_allocate(&query->answers, records.count, sizeof *kept);
    size_t count = 0;
    vector_each (record, &records) {
        const StoredFile *file = query_file(query, record->root_path);
        if (file && file_passes(file, roots))
            kept[count++] = *record;
    }
    return (RecordNames){kept, count};
}
