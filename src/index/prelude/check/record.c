/* Finishes, saves and loads the layers of a record.
 *
 * Finishing a layer sorts its declarations, so that they can be searched by halves, and drops
 * the needs that can never fail. A saved layer is the rows that it added to each table, as raw
 * structures, and then a checksum. It is not portable: only the same build of the worker can
 * read it. */
#include "index/prelude/check/record.h"

#include "base/hash.h"
#include "base/sort.h"

#define EACH_TABLE(ACTION)                                                                         \
    ACTION(declared);                                                                              \
    ACTION(needs);                                                                                 \
    ACTION(overloads);                                                                             \
    ACTION(choices);                                                                               \
    ACTION(usings);                                                                                \
    ACTION(outlines);                                                                              \
    ACTION(given);                                                                                 \
    ACTION(links);                                                                                 \
    ACTION(template_uses);                                                                         \
    ACTION(influences);                                                                            \
    ACTION(instances);                                                                             \
    ACTION(edges);                                                                                 \
    ACTION(forwards);                                                                              \
    ACTION(partials);                                                                              \
    ACTION(names);                                                                                 \
    ACTION(arguments);                                                                             \
    ACTION(name_texts);                                                                            \
    ACTION(flags)

void record_release(ParseRecord *record)
{
    trace_release(&record->trace);
#define RELEASE(table) vector_release(&record->table)
    EACH_TABLE(RELEASE);
    vector_release(&record->ends);
}

void record_copy(ParseRecord *to, const ParseRecord *from)
{
    trace_copy(&to->trace, &from->trace);
#define COPY(table) table_copy(&to->table, &from->table)
    EACH_TABLE(COPY);
    COPY(ends);
    to->built_in_events = from->built_in_events;
}

RecordMark record_layer_start(const ParseRecord *record, size_t layer)
{
    return layer ? record->ends.items[layer - 1] : (RecordMark){0};
}

static void mark_end(ParseRecord *record)
{
    RecordMark mark = {.trace = trace_mark(&record->trace)};
#define MARK(table) mark.table = record->table.count
    EACH_TABLE(MARK);
    vector_push(&record->ends, mark);
}

static int compare_declared(const void *left, const void *right)
{
    const RecordedDeclaration *a = left;
    const RecordedDeclaration *b = right;
    return a->symbol != b->symbol ? COMPARE(a->symbol, b->symbol) : COMPARE(a->part, b->part);
}

uint32_t declarations_next(Declarations *declarations)
{
    const ParseRecord *record = declarations->record;
    const RecordedDeclaration *items = record->declared.items;
    const RecordedDeclaration wanted = {.symbol = declarations->symbol};
    while (declarations->at == declarations->end ||
           items[declarations->at].symbol != declarations->symbol) {
        if (declarations->layer == record->ends.count)
            return NONE;
        size_t first = declarations->end;
        declarations->end = record->ends.items[declarations->layer++].declared;
        declarations->at = first;
        if (first < declarations->end)
            declarations->at += array_lower_bound(items + first, declarations->end - first,
                                                  sizeof *items, &wanted, compare_declared);
    }
    return items[declarations->at++].part;
}

/* Sets the provider, and returns whether the need can ever be unmet. It cannot if the symbol is
 * declared in the same piece of the same file, or has no declaration at all, like a built-in
 * function. */
static bool resolve_need(const ParseRecord *record, Need *need)
{
    const Part *parts = record->trace.parts.items;
    Declarations declarations = record_declarations(record, need->symbol);
    size_t count = 0;
    for (uint32_t part; (part = declarations_next(&declarations)) != NONE; count++) {
        if (parts[part].piece == parts[need->part].piece && parts[need->part].home != NONE &&
            parts[part].home == parts[need->part].home)
            return false;
        need->provider = count ? NONE : part;
    }
    return count > 0;
}

void record_finish_layer(ParseRecord *record)
{
    RecordMark start = record_layer_start(record, record->ends.count);
    if (record->declared.count > start.declared)
        record->declared.count =
            start.declared + array_sort_unique(record->declared.items + start.declared,
                                               record->declared.count - start.declared,
                                               sizeof(RecordedDeclaration), compare_declared);
    mark_end(record);
    Map seen = {0};
    size_t kept = start.needs;
    for (size_t i = start.needs; i < record->needs.count; i++) {
        Need need = record->needs.items[i];
        if (resolve_need(record, &need) &&
            (need.provider == NONE || map_add(&seen, map_pair(need.part, need.provider))))
            record->needs.items[kept++] = need;
    }
    record->needs.count = vector_last(&record->ends).needs = kept;
    map_release(&seen);
}

bool record_save(const ParseRecord *record, const char *path, Error *error)
{
    RecordMark start = record_layer_start(record, record->ends.count - 1);
    Buffer bytes = {0};
    wire_put_number(&bytes, record->built_in_events);
    trace_encode(&record->trace, &start.trace, &bytes);
#define ENCODE(table) table_encode(&record->table, start.table, &bytes)
    EACH_TABLE(ENCODE);
    wire_put_hash(&bytes, hash_slice(buffer_slice(&bytes)));
    bool saved = file_write(path, buffer_slice(&bytes), error);
    buffer_release(&bytes);
    return saved;
}

static bool decode(ParseRecord *record, Slice bytes)
{
    size_t length = bytes.length - MIN(bytes.length, sizeof(uint64_t));
    Reader reader = wire_reader(slice_range(bytes, length, bytes.length));
    if (wire_hash(&reader) != hash_slice(slice_range(bytes, 0, length)))
        return false;
    reader = wire_reader(slice_range(bytes, 0, length));
    record->built_in_events = wire_number(&reader);
    trace_decode(&record->trace, &reader);
#define DECODE(table) table_decode(&record->table, &reader)
    EACH_TABLE(DECODE);
    mark_end(record);
    return wire_done(&reader);
}

bool record_load(ParseRecord *record, const char *path, Error *error)
{
    Buffer bytes = {0};
    bool loaded = file_read(path, SIZE_MAX / 2, &bytes, error) &&
                  (decode(record, buffer_slice(&bytes)) || error_set(error, "%s is damaged", path));
    buffer_release(&bytes);
    return loaded;
}
