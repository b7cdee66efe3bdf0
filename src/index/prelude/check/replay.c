/* The check's rules about text: macros, regions and the search for headers.
 *
 * The replay starts with only the built-in macros, and goes through the events of the unit's own
 * parse. Where the compiler skipped a region because the prelude had it, a plain parse would
 * have read it. So the replay goes through the prelude's events for that region, and then comes
 * back.
 *
 * On the way it keeps its own table of macros, which is the one that a plain parse would have
 * had. Each recorded use is compared with that table. Here the prelude read list.h without
 * DEBUG, so the unit fails if list.h tests it:
 *
 *     #define DEBUG
 *     #include "list.h"
 *
 * Each part gets a time as the replay reaches it. symbols.c works from those times. */
#include "index/prelude/check/check.h"

enum { MOST_CULPRITS = 16 };

typedef struct {
    Check *check;
    Trace *trace;
    TraceMark own;   /* where the unit's own parse begins */
    Numbers defined; /* by name, as a plain parse would have it */
    bool *is_read;   /* by piece */
    bool *is_listed; /* by file */
    Map found_files;
    uint32_t part;             /* the one being replayed */
    uint32_t lookup;           /* the latest */
    uint32_t unguarded_lookup; /* the one that led to the latest piece of an unguarded header */
    uint32_t counter;          /* the next value of __COUNTER__ */
    uint32_t clock;            /* the last time that was given to a part */
    unsigned depth;            /* of includes, without those of unguarded files */
} Replay;

void check_release(Check *check)
{
    vector_release(&check->time);
    vector_release(&check->files);
    vector_release(&check->found_files);
    vector_release(&check->resolved_sites);
    vector_release(&check->resolved_calls);
    vector_release(&check->call_macros);
    vector_release(&check->resolved_visits);
    vector_release(&check->culprits);
}

void check_fail(Check *check, uint32_t culprit, const char *format, ...)
{
    vector_each (known, &check->culprits)
        if (*known == culprit)
            return;
    if (culprit != NONE && check->culprits.count < MOST_CULPRITS)
        vector_push(&check->culprits, culprit);
    if (check->failed)
        return;
    Buffer reason = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&reason, format, arguments);
    va_end(arguments);
    error_format(&check->reason, "%s", buffer_string(&reason));
    buffer_release(&reason);
    check->failed = true;
}

static uint32_t current_file(const Replay *replay)
{
    const Part *part = &replay->trace->parts.items[replay->part];
    return part->piece == NONE ? part->home : replay->trace->pieces.items[part->piece].file;
}

static const char *current_path(const Replay *replay)
{
    return trace_index_path(replay->trace, current_file(replay));
}

static void replay_use(Replay *replay, const Event *event)
{
    if (!trace_use_differs(replay->trace, event, replay->defined.items[event->subject]))
        return;
    const Macro *shared = trace_seen_macro(replay->trace, event->macro, USE_FULL);
    /* If the text is the prelude's, the remedy is for the unit to read it itself. If it is the
     * unit's, the remedy is a prelude without the macro. */
    bool text_is_shared = replay->part < replay->own.parts;
    uint32_t culprit = text_is_shared ? current_file(replay) : shared->file;
    check_fail(replay->check, culprit, "%s would see another %s", current_path(replay),
               trace_name_text(replay->trace, event->subject));
}

/* A name that gives text must still do so, with all the macros that it uses in turn. */
static void resolve_inner_sites(Replay *replay, uint32_t name)
{
    NamedMacros uses = {0};
    if (!preprocessor_gives_text(replay->check->pp, &replay->defined, replay->defined.items[name],
                                 &uses))
        check_fail(replay->check, current_file(replay), "%s would see another %s",
                   current_path(replay), trace_name_text(replay->trace, name));
    vector_each (use, &uses) {
        vector_push(&replay->check->resolved_sites,
                    (ResolvedSite){(uint32_t)replay->trace->sites.count, use->macro});
        vector_push(&replay->trace->sites, use->site);
    }
    vector_release(&uses);
}

static void replay_count(Replay *replay, const Event *event)
{
    if (event->use != USE_FULL) {
        replay->counter++;
        return;
    }
    if (event->subject == replay->counter)
        return;
    /* Shared text that is to blame is best read by the unit. Else the prelude must do without the
     * first header that counts. */
    const Trace *trace = replay->trace;
    uint32_t culprit = current_file(replay);
    for (size_t i = 0; replay->part >= replay->own.parts && i < replay->own.events; i++) {
        const Event *earlier = &trace->events.items[i];
        if (earlier->kind == EVENT_COUNT)
            break;
        if (earlier->kind == EVENT_PART)
            culprit = trace->parts.items[earlier->subject].home;
    }
    check_fail(replay->check, culprit, "%s would see another __COUNTER__", current_path(replay));
}

/* Notes which macro a site names at this point of the unit, if any. */
static void resolve_site(Replay *replay, uint32_t index)
{
    const TraceSite *site = &replay->trace->sites.items[index];
    uint32_t macro = replay->defined.items[site->name];
    if (macro != NONE &&
        (site->use != USE_QUOTED || replay->trace->macros.items[macro].is_constant))
        vector_push(&replay->check->resolved_sites, (ResolvedSite){index, macro});
    if (site->use == USE_TEXT)
        resolve_inner_sites(replay, site->name);
}

static void add_call_macros(Replay *replay, const OpenName *name)
{
    Numbers *macros = &replay->check->call_macros;
    uint32_t macro = replay->defined.items[name->name];
    if (macro == NONE ||
        (name->use == USE_QUOTED && !replay->trace->macros.items[macro].is_constant))
        return;
    vector_push(macros, macro);
    NamedMacros inner = {0};
    if (name->use == USE_TEXT)
        preprocessor_gives_text(replay->check->pp, &replay->defined, macro, &inner);
    vector_each (use, &inner)
        vector_push(macros, use->macro);
    vector_release(&inner);
}

/* The prelude's facts about these calls count if their open names mean the same to the unit. */
static void resolve_calls(Replay *replay, uint32_t index)
{
    Check *check = replay->check;
    const CallGroup *group = &replay->trace->call_groups.items[index];
    const OpenName *names = replay->trace->open_names.items;
    uint32_t end = group->first_name + group->name_count;
    bool agrees = group->shared_part != NONE;
    for (uint32_t i = group->first_name; agrees && i < end; i++)
        agrees = replay->defined.items[names[i].name] == names[i].macro;
    if (agrees) {
        check->time.items[group->shared_part] = replay->clock;
        return;
    }
    uint32_t first = (uint32_t)check->call_macros.count;
    for (uint32_t i = group->first_name; i < end; i++)
        add_call_macros(replay, &names[i]);
    vector_push(
        &check->resolved_calls,
        (ResolvedCalls){index, first, (uint32_t)check->call_macros.count - first, replay->counter});
}

static void resolve_visit(Replay *replay, uint32_t index)
{
    uint32_t lookup = replay->trace->visits.items[index].lookup;
    vector_push(&replay->check->resolved_visits,
                (ResolvedVisit){index, lookup == NONE ? replay->unguarded_lookup : lookup});
}

static void list_file(Replay *replay, uint32_t file)
{
    if (!replay->is_listed[file])
        vector_push(&replay->check->files, file);
    replay->is_listed[file] = true;
}

static bool is_same_file(const Trace *trace, uint32_t opened, uint32_t file)
{
    FileStamp stamp;
    if (opened == NONE || file == NONE)
        return opened == file;
    const FileStamp *known = &trace->files.items[file].stamp;
    return file_stamp(trace_name_text(trace, opened), &stamp) && stamp.inode == known->inode &&
           stamp.size == known->size;
}

/* The prelude may have had other include folders, so its lookups are repeated with the unit's. */
static void replay_lookup(Replay *replay, uint32_t index)
{
    const Lookup *lookup = &replay->trace->lookups.items[index];
    uint32_t opened = lookup->opened;
    replay->lookup = index;
    if (index < replay->own.lookups) {
        opened = search_find(preprocessor_search(replay->check->pp), replay->trace, lookup).opened;
        /* Even the same path may have come to lead elsewhere, through a link. */
        bool is_new = opened != lookup->opened || !map_has(&replay->found_files, opened);
        bool agrees = lookup->only_asks
                          ? (opened == NONE) == (lookup->opened == NONE)
                          : !is_new || is_same_file(replay->trace, opened, lookup->found);
        if (!agrees)
            check_fail(replay->check, lookup->includer, "%s would find another %s",
                       current_path(replay), trace_name_text(replay->trace, lookup->spelling));
    }
    if (opened == NONE || lookup->found == NONE)
        return;
    if (map_add(&replay->found_files, opened))
        vector_push(&replay->check->found_files, (FoundFile){opened, lookup->found});
    if (!lookup->only_asks)
        list_file(replay, lookup->found);
}

static void replay_events(Replay *replay, size_t first, size_t end, uint32_t context);

/* A plain parse would find the guard defined, and skip the region. That is expected if the
 * region defined the guard itself. If something else did, the unit fails where its own parse
 * read the region, or where the region is a whole header of the prelude. What remains is a
 * default that was not needed, whose test is a use of the macro that the unit has:
 *
 *     #ifndef pr_fmt
 *     #define pr_fmt(text) text
 *     #endif
 */
static void replay_skip(Replay *replay, const RegionEntry *entry, bool in_tree)
{
    const Piece *piece = &replay->trace->pieces.items[entry->piece];
    const Macro *guard = &replay->trace->macros.items[replay->defined.items[piece->guard]];
    if (!in_tree || (guard->file == piece->file && replay->is_read[entry->piece]))
        return;
    if (entry->piece >= replay->own.pieces ? entry->read_here : piece->is_whole_file) {
        check_fail(replay->check, piece->file, "%s would be skipped for its guard %s",
                   trace_index_path(replay->trace, piece->file),
                   trace_name_text(replay->trace, piece->guard));
        return;
    }
    vector_push(&replay->trace->sites,
                (TraceSite){piece->guard, piece->file, piece->offset, NONE, .use = USE_FULL});
    resolve_site(replay, (uint32_t)replay->trace->sites.count - 1);
}

/* The text asks for a region. This goes through the region's events if a plain parse would read
 * it here. `context` is the braces around the text that asks. */
static void replay_entry(Replay *replay, const RegionEntry *entry, uint32_t context)
{
    const Trace *trace = replay->trace;
    const Piece *piece = &trace->pieces.items[entry->piece];
    bool in_tree = trace->files.items[piece->file].in_tree;
    if (piece->guard != NONE && replay->defined.items[piece->guard] != NONE) {
        replay_skip(replay, entry, in_tree);
        return;
    }
    /* The prelude imported this header as a piece of its own, once. A plain parse would read it
     * at each #include, and within a region it would be part of that region's text. */
    if (piece->is_unguarded && entry->piece < replay->own.pieces &&
        (replay->is_read[entry->piece] || trace->parts.items[replay->part].piece != NONE))
        check_fail(replay->check, piece->file,
                   "%s has no guard, and would be read twice or by another header",
                   trace_index_path(trace, piece->file));
    if (replay->is_read[entry->piece]) {
        if (piece->guard != NONE && in_tree)
            check_fail(replay->check, piece->file, "%s would be read twice",
                       trace_index_path(trace, piece->file));
        return;
    }
    context = trace_inner_context(context, entry->context);
    if (piece->tokens && context != piece->context &&
        (in_tree || MAX(context, piece->context) >= CONTEXT_BRACES))
        check_fail(replay->check, piece->file, "%s would be read inside other braces",
                   trace_index_path(trace, piece->file));
    /* The prelude may have read a long chain of headers from its far end, one at a time. */
    bool is_included = piece->file != current_file(replay);
    if (replay->depth + is_included >= DEEPEST_INCLUDE && entry->piece < replay->own.pieces) {
        check_fail(replay->check, piece->file, "%s would be included too deeply",
                   trace_index_path(trace, piece->file));
        return;
    }
    replay->is_read[entry->piece] = true;
    if (piece->is_unguarded)
        replay->unguarded_lookup = replay->lookup;
    list_file(replay, piece->file);
    replay->depth += is_included;
    replay_events(replay, piece->first, piece->end, context);
    replay->depth -= is_included;
}

static void replay_events(Replay *replay, size_t first, size_t end, uint32_t context)
{
    const Trace *trace = replay->trace;
    for (size_t i = first; i < end; i++) {
        const Event *event = &trace->events.items[i];
        if (event->kind == EVENT_USE) {
            if (replay->defined.items[event->subject] != event->macro)
                replay_use(replay, event);
        } else if (event->kind == EVENT_DEFINE || event->kind == EVENT_ASSUME) {
            replay->defined.items[event->subject] = event->macro;
        } else if (event->kind == EVENT_PART) {
            replay->part = event->subject;
            replay->check->time.items[event->subject] = ++replay->clock;
        } else if (event->kind == EVENT_NAME) {
            resolve_site(replay, event->subject);
        } else if (event->kind == EVENT_COUNT) {
            replay_count(replay, event);
        } else if (event->kind == EVENT_LOOKUP) {
            replay_lookup(replay, event->subject);
        } else if (event->kind == EVENT_CALLS) {
            resolve_calls(replay, event->subject);
        } else if (event->kind == EVENT_VISIT) {
            resolve_visit(replay, event->subject);
        } else {
            const RegionEntry *entry = &trace->entries.items[event->subject];
            replay_entry(replay, entry, context);
            /* The piece's own events come next, and replay_entry has dealt with them. */
            if (entry->read_here)
                i = trace->pieces.items[entry->piece].end - 1;
        }
    }
}

void check_replay(Check *check, uint32_t main_file)
{
    ParseRecord *record = check->record;
    Trace *trace = &record->trace;
    Replay replay = {.check = check,
                     .trace = trace,
                     .own = record_layer_start(record, record->ends.count).trace,
                     .is_read = memory_allocate(trace->pieces.count, sizeof(bool)),
                     .is_listed = memory_allocate(trace->files.count, sizeof(bool))};
    vector_fill(&replay.defined, trace->names.count, NONE);
    vector_fill(&check->time, trace->parts.count, 0);
    list_file(&replay, main_file);
    replay_events(&replay, 0, record->built_in_events, CONTEXT_NONE);
    replay_events(&replay, MAX(replay.own.events, record->built_in_events), trace->events.count,
                  CONTEXT_NONE);
    vector_release(&replay.defined);
    map_release(&replay.found_files);
    free(replay.is_read);
    free(replay.is_listed);
}
