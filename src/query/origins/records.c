/* Reads TableGen's records out of the index. */
#include "query/origins/internal.h"

#include "base/frame.h"
#include "facts/records.h"

static void unpack(Query *query, const StoredAttachment *attachment, Buffer *bytes)
{
    Buffer frame = {0};
    STORE_READ(query, store_attachment_bytes, attachment, &frame);
    if (query->failed || !frame_unpack(bytes, buffer_slice(&frame), ATTACHMENT_SIZE_LIMIT)) {
        query_report_damage(query, "the records", attachment->file);
        buffer_release(bytes);
    }
    buffer_release(&frame);
}

/* Gives the root's file, or NULL if nothing has that key. */
static const StoredFile *load(Query *query, uint64_t key, Buffer *bytes)
{
    StoredAttachments found = {0};
    STORE_READ(query, store_attachments, ATTACHMENT_RECORDS, key, &found);
    const StoredFile *file = found.count ? found.items[0].file : NULL;
    if (file)
        unpack(query, &found.items[0], bytes);
    vector_release(&found);
    return file;
}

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

static Position position_of(Query *query, RecordPlace place)
{
    const StoredFile *file = *place.path ? query_file(query, place.path) : NULL;
    if (!file || place.line == 0 || place.line > file->lines)
        return (Position){0};
    return (Position){file->path, place.line, 0};
}

typedef struct {
    Provenance origin;
    const StoredFile *file;
    uint32_t block, position;
} Head;

static Head find_head(Query *query, uint64_t root, const char *name, bool is_class)
{
    Buffer bucket = {0};
    RecordHead stored = {0};
    Head head = {.file = load(query, records_key_of_bucket(root, records_bucket_of(slice_of(name))),
                              &bucket)};
    if (head.file && !record_head_find(buffer_slice(&bucket), name, is_class, &stored)) {
        query_report_damage(query, "the records", head.file);
    } else if (head.file && stored.name) {
        Position *steps = arena_allocate(&query->answers, stored.places.count, sizeof *steps);
        head.origin = (Provenance){{root, head.file->path, arena_string(&query->answers, name)},
                                   .steps = steps};
        head.block = stored.block;
        head.position = stored.position;
        /* A chain with a gap would pass a `defm` off as the `def`. */
        vector_each (place, &stored.places) {
            steps[head.origin.step_count] = position_of(query, *place);
            if (!steps[head.origin.step_count].path)
                break;
            head.origin.step_count++;
        }
    }
    vector_release(&stored.places);
    buffer_release(&bucket);
    return head;
}

Provenance record_provenance(Query *query, uint64_t root, const char *name)
{
    return find_head(query, root, name, false).origin;
}

/* The body points into `block`. */
static RecordBody read_body(Query *query, const Head *head, Buffer *block)
{
    RecordBody body = {.superclasses = ""};
    if (head->origin.record.name &&
        (!load(query, records_key_of_block(head->origin.record.root, head->block), block) ||
         !record_body_decode(buffer_slice(block), head->position, &body)))
        query_report_damage(query, "the records", head->file);
    return body;
}

/* Takes the next name off a list of superclasses. */
static bool next_class(const char **list, Slice *name, bool *is_direct)
{
    size_t gap = strspn(*list, " ()");
    *is_direct = gap == 0 || (*list)[gap - 1] != '(';
    *name = (Slice){*list + gap, strcspn(*list + gap, " ()")};
    *list = name->data + name->length;
    return name->length > 0;
}

bool record_derives_from(Query *query, RecordName record, const char *class_name)
{
    Buffer block = {0};
    Head head = find_head(query, record.root, record.name, false);
    RecordBody body = read_body(query, &head, &block);
    bool is_found = false;
    bool is_direct = false;
    for (Slice name; !is_found && next_class(&body.superclasses, &name, &is_direct);)
        is_found = slice_is(name, class_name);
    vector_release(&body.fields);
    buffer_release(&block);
    return is_found;
}

static void fill_classes(Query *query, const char *list, TablegenRecord *record)
{
    VECTOR(RecordClass) classes = {0};
    RecordClass found = {0};
    for (Slice name; next_class(&list, &name, &found.is_direct);) {
        found.name = arena_slice(&query->answers, name);
        Provenance origin = find_head(query, record->origin.record.root, found.name, true).origin;
        found.place = origin.step_count ? origin.steps[0] : (Position){0};
        vector_push(&classes, found);
    }
    record->classes = answer_copy(query, &classes);
    record->class_count = classes.count;
    vector_release(&classes);
}

bool query_record(Query *query, uint64_t root, const char *name, TablegenRecord *record,
                  Error *error)
{
    Buffer block = {0};
    Arena *answers = &query->answers;
    Head head = find_head(query, root, name, false);
    RecordBody body = read_body(query, &head, &block);
    RecordField *fields = arena_allocate(answers, body.fields.count, sizeof *fields);
    *record =
        (TablegenRecord){.origin = head.origin, .fields = fields, .field_count = body.fields.count};
    vector_each (field, &body.fields)
        *fields++ =
            (RecordField){arena_string(answers, field->type), arena_string(answers, field->name),
                          arena_string(answers, field->value), position_of(query, field->place)};
    fill_classes(query, body.superclasses, record);
    vector_release(&body.fields);
    buffer_release(&block);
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
        unpack(query, attachment, &bytes);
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
    const ChunkFacts *facts =
        chunk_facts(query, hit->file, stored_chunk_of_offset(hit->file, hit->offset));
    OccurrenceList others =
        occurrences_between(facts, line.start, line.start + (uint32_t)line.text.length);
    vector_each (other, &others) {
        if (other->offset == hit->offset || !(other->roles & ROLE_DEFINITION))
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
        hits_find(query, &(Wanted){.entry = entry_of(symbol), .role_class = ROLE_DEFINITION}, 1, 0,
                  (Paging){0}, &definitions);
    vector_each (hit, &definitions) {
        size_t first = names.count;
        Line line = line_at_offset(query, hit->file, hit->offset);
        add_made_on_line(query, hit->file->path, line.number, &names);
        if (shares_its_line(query, hit, line))
            keep_namesakes(&names, first, symbol->name);
    }
    vector_sort_unique(&names, compare_names);
    *records = (RecordNames){answer_copy(query, &names), names.count};
    vector_release(&definitions);
    vector_release(&names);
    return query_check(query, error);
}
