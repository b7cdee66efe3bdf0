#include "index/preproc/trace.h"

#include "base/path.h"

#define EACH_TABLE(ACTION)                                                                         \
    ACTION(strings);                                                                               \
    ACTION(names);                                                                                 \
    ACTION(files);                                                                                 \
    ACTION(macros);                                                                                \
    ACTION(pieces);                                                                                \
    ACTION(entries);                                                                               \
    ACTION(lookups);                                                                               \
    ACTION(sites);                                                                                 \
    ACTION(parts);                                                                                 \
    ACTION(branches);                                                                              \
    ACTION(open_names);                                                                            \
    ACTION(open_calls);                                                                            \
    ACTION(call_groups);                                                                           \
    ACTION(visits);                                                                                \
    ACTION(taken);                                                                                 \
    ACTION(events)

void trace_release(Trace *trace)
{
#define RELEASE(table) vector_release(&trace->table)
    EACH_TABLE(RELEASE);
    vector_release(&trace->defined);
    vector_release(&trace->replaced);
    map_release(&trace->name_by_hash);
    map_release(&trace->file_by_path);
    map_release(&trace->readings);
}

TraceMark trace_mark(const Trace *trace)
{
    TraceMark mark = {.replaced = trace->replaced.count};
#define MARK(table) mark.table = trace->table.count
    EACH_TABLE(MARK);
    return mark;
}

uint32_t trace_name(Trace *trace, Slice text)
{
    uint64_t hash = hash_slice(text);
    uint32_t name = map_intern(&trace->name_by_hash, hash, (uint32_t)trace->names.count);
    if (name < trace->names.count)
        return name;
    vector_push(&trace->names,
                (TracedName){hash, (uint32_t)trace->strings.count, (uint32_t)text.length});
    vector_push(&trace->defined, NONE);
    table_add(&trace->strings, text);
    vector_push(&trace->strings, '\0');
    return name;
}

const char *trace_name_text(const Trace *trace, uint32_t name)
{
    return trace->strings.items + trace->names.items[name].text;
}

uint32_t trace_file(Trace *trace, const Tree *tree, const char *path)
{
    uint64_t spelled = hash_string(path);
    uint32_t file = map_get(&trace->file_by_path, spelled);
    if (file != NONE)
        return file;
    Arena arena = {0};
    const char *resolved = path_resolve(&arena, path);
    file = map_intern(&trace->file_by_path, hash_string(resolved), (uint32_t)trace->files.count);
    if (file == trace->files.count) {
        const char *index_path = tree_index_path(tree, &arena, resolved);
        TraceFile fresh = {.in_tree = tree_holds(index_path)};
        fresh.path = trace_name(trace, slice_of(resolved));
        fresh.index_path = trace_name(trace, slice_of(index_path));
        file_stamp(resolved, &fresh.stamp);
        vector_push(&trace->files, fresh);
    }
    map_put(&trace->file_by_path, spelled, file);
    arena_release(&arena);
    return file;
}

const char *trace_index_path(const Trace *trace, uint32_t file)
{
    return trace_name_text(trace, trace->files.items[file].index_path);
}

const Macro *trace_seen_macro(const Trace *trace, uint32_t macro, UseKind use)
{
    static const Macro undefined = {.file = NONE, .origin = ORIGIN_BUILT_IN};
    bool is_bare = use == USE_BARE || use == USE_QUOTED;
    if (macro == NONE || (is_bare && trace->macros.items[macro].takes_arguments))
        return &undefined;
    return &trace->macros.items[macro];
}

uint64_t trace_seen_meaning(const Trace *trace, uint32_t macro, UseKind use)
{
    const Macro *seen = trace_seen_macro(trace, macro, use);
    if (use == USE_DEFINED)
        return macro != NONE;
    if (use == USE_TEXT && seen->may_be_text)
        return 1U + seen->takes_arguments;
    return use == USE_ATTRIBUTE ? seen->attribute : seen->meaning;
}

/* System headers differ among themselves by the order in which they come, to no effect on the tree.
 * They also take a missing test of the compiler's as false, so a denial of it tells them nothing.
 */
bool trace_use_ignores(const Event *use, const Macro *macro)
{
    return !use->in_tree && (macro->origin < ORIGIN_COMMAND || macro->is_denial);
}

bool trace_use_differs(const Trace *trace, const Event *use, uint32_t other_macro)
{
    const Macro *one = trace_seen_macro(trace, use->macro, (UseKind)use->use);
    const Macro *other = trace_seen_macro(trace, other_macro, (UseKind)use->use);
    if (use->use == USE_QUOTED &&
        ((one->is_constant && !other->meaning) || (other->is_constant && !one->meaning)))
        return false;
    return trace_seen_meaning(trace, use->macro, (UseKind)use->use) !=
               trace_seen_meaning(trace, other_macro, (UseKind)use->use) &&
           !(trace_use_ignores(use, one) && trace_use_ignores(use, other));
}

uint64_t trace_region_key(uint32_t file, uint32_t offset)
{
    return map_pair(file, offset);
}

uint64_t trace_whole_file_key(uint32_t file)
{
    return map_pair(file, NONE - 1);
}

uint64_t trace_guard_key(uint32_t name)
{
    return map_pair(NONE, name);
}

uint32_t trace_reading(const Trace *trace, uint64_t key)
{
    /* A rewind leaves keys behind, which may since have come to point at another piece. */
    uint32_t at = map_get(&trace->readings, key);
    if (at >= trace->pieces.count)
        return NONE;
    const Piece *piece = &trace->pieces.items[at];
    bool fits = key == trace_region_key(piece->file, piece->offset) ||
                key == trace_guard_key(piece->guard) ||
                (key == trace_whole_file_key(piece->file) && piece->is_whole_file);
    return fits ? at : NONE;
}

static void register_piece(Trace *trace, uint32_t at)
{
    const Piece *piece = &trace->pieces.items[at];
    map_put(&trace->readings, trace_region_key(piece->file, piece->offset), at);
    if (piece->guard != NONE)
        map_put(&trace->readings, trace_guard_key(piece->guard), at);
    if (piece->is_whole_file)
        map_put(&trace->readings, trace_whole_file_key(piece->file), at);
}

uint32_t trace_add_piece(Trace *trace, Piece piece)
{
    vector_push(&trace->pieces, piece);
    register_piece(trace, (uint32_t)trace->pieces.count - 1);
    return (uint32_t)trace->pieces.count - 1;
}

static void apply_definitions(Trace *trace, size_t first_event)
{
    for (size_t i = first_event; i < trace->events.count; i++) {
        const Event *event = &trace->events.items[i];
        if (event->kind == EVENT_DEFINE)
            trace->defined.items[event->subject] = event->macro;
        else if (event->kind == EVENT_COUNT && event->use != USE_FULL)
            trace->counter = event->subject + 1;
    }
}

void trace_rewind(Trace *trace, const TraceMark *mark)
{
    while (trace->replaced.count > mark->replaced) {
        Definition old = trace->replaced.items[--trace->replaced.count];
        trace->defined.items[old.name] = old.macro;
    }
    trace->pieces.count = mark->pieces;
    trace->entries.count = mark->entries;
    trace->lookups.count = mark->lookups;
    trace->sites.count = mark->sites;
    trace->parts.count = mark->parts;
    trace->branches.count = mark->branches;
    trace->events.count = mark->events;
}

void trace_copy(Trace *to, const Trace *from)
{
#define COPY(table) table_copy(&to->table, &from->table)
    EACH_TABLE(COPY);
    COPY(defined);
    to->counter = from->counter;
    map_copy(&to->name_by_hash, &from->name_by_hash);
    map_copy(&to->file_by_path, &from->file_by_path);
    map_copy(&to->readings, &from->readings);
}

void trace_encode(const Trace *trace, const TraceMark *mark, Buffer *out)
{
#define ENCODE(table) table_encode(&trace->table, mark->table, out)
    EACH_TABLE(ENCODE);
}

void trace_decode(Trace *trace, Reader *reader)
{
    TraceMark mark = trace_mark(trace);
#define DECODE(table) table_decode(&trace->table, reader)
    EACH_TABLE(DECODE);
    if (reader->damaged)
        return;
    map_reserve(&trace->name_by_hash, trace->names.count);
    for (size_t i = mark.names; i < trace->names.count; i++) {
        map_put(&trace->name_by_hash, trace->names.items[i].hash, (uint32_t)i);
        vector_push(&trace->defined, NONE);
    }
    for (size_t i = mark.files; i < trace->files.count; i++)
        map_put(&trace->file_by_path, trace->names.items[trace->files.items[i].path].hash,
                (uint32_t)i);
    for (size_t i = mark.pieces; i < trace->pieces.count; i++)
        register_piece(trace, (uint32_t)i);
    apply_definitions(trace, mark.events);
}

void *table_append(void *items, size_t *count, size_t *capacity, size_t size, Slice bytes)
{
    size_t added = bytes.length / size;
    if (!added)
        return items;
    /* With room for a unit's own, which the copies of a warm worker would each move it all for. */
    size_t needed = *count + added;
    if (*capacity < needed + (needed / 4))
        items = vector_grow(items, capacity, needed + (needed / 2), size);
    memcpy((char *)items + (*count * size), bytes.data, added * size);
    *count += added;
    return items;
}
