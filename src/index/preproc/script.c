/* Writes a script of each piece as it ends, and plays scripts back: see script.h. A play that
 * meets another macro or file than the script did is taken back with trace_rewind. */
#include "index/preproc/state.h"

/* A region that reads in more ways than this is scanned again for the rarer ones. */
enum { MOST_TRIED = 6, DEEPEST_PLAY = 200 };

const Scripts *preprocessor_keep_scripts(Preprocessor *pp)
{
    pp->scripts.is_kept = true;
    return &pp->scripts.all;
}

void pp_release_scripts(Preprocessor *pp)
{
    ScriptStore *store = &pp->scripts;
    vector_release(&store->all.scripts);
    vector_release(&store->all.lookups);
    vector_release(&store->all.regions);
    map_release(&store->all.varied);
    map_release(&store->by_content);
    map_release(&store->first_macro);
    map_release(&store->list_by_region);
    vector_each (list, &store->lists)
        vector_release(list);
    vector_release(&store->lists);
    vector_release(&store->events);
    vector_release(&store->set_by);
}

static uint64_t key_of(const Piece *piece)
{
    return piece->is_whole_file ? trace_whole_file_key(piece->file)
                                : trace_region_key(piece->file, piece->offset);
}

static void note_macro_met(Preprocessor *pp, const Event *use, uint32_t macro)
{
    if (macro == NONE)
        return;
    uint32_t first = map_intern(&pp->scripts.first_macro, use->subject, macro);
    Event exact = {use->subject, macro, EVENT_USE, USE_FULL, use->in_tree};
    if (first != macro && trace_use_differs(pp->trace, &exact, first))
        map_add(&pp->scripts.all.varied, use->subject);
}

/* ---- Writing ---- */

static uint32_t intern_lookup(ScriptStore *store, const Lookup *lookup)
{
    uint64_t key = hash_add_number(map_pair(lookup->spelling, lookup->folder) + lookup->only_asks,
                                   map_pair(lookup->after, lookup->opened));
    uint32_t at = map_intern(&store->by_content, hash_add_number(key, lookup->includer),
                             (uint32_t)store->all.lookups.count);
    if (at == store->all.lookups.count)
        vector_push(&store->all.lookups, *lookup);
    return at;
}

static uint32_t intern_region(ScriptStore *store, const Piece *piece)
{
    uint32_t at = map_intern(&store->by_content, hash_add_number(key_of(piece), piece->offset),
                             (uint32_t)store->all.regions.count);
    if (at == store->all.regions.count)
        vector_push(&store->all.regions, *piece);
    return at;
}

/* Fills `events` from the trace. False if the text opens braces around a region. */
static bool gather_events(Preprocessor *pp, const Piece *piece)
{
    ScriptStore *store = &pp->scripts;
    const Trace *trace = pp->trace;
    bool is_plain = true;
    vector_fill(&store->set_by, trace->names.count, 0);
    store->events.count = 0;
    store->writings++;
    for (size_t i = piece->first; i < piece->end; i++) {
        Event event = trace->events.items[i];
        if (event.kind == EVENT_DEFINE) {
            store->set_by.items[event.subject] = store->writings;
        } else if (event.kind == EVENT_LOOKUP) {
            event.subject = intern_lookup(store, &trace->lookups.items[event.subject]);
        } else if (event.kind == EVENT_ENTER) {
            const RegionEntry *entry = &trace->entries.items[event.subject];
            event.subject = intern_region(store, &trace->pieces.items[entry->piece]);
            is_plain &= entry->context == CONTEXT_NONE;
            if (entry->read_here)
                i = trace->pieces.items[entry->piece].end - 1;
        } else if (event.kind != EVENT_USE ||
                   store->set_by.items[event.subject] == store->writings) {
            continue;
        } else if (trace_use_may_vary(&event) && piece->file != NONE) {
            note_macro_met(pp, &event, event.macro);
        }
        vector_push(&store->events, event);
    }
    return is_plain;
}

static uint32_t intern_script(Preprocessor *pp, const Piece *piece)
{
    ScriptStore *store = &pp->scripts;
    uint64_t key = hash_add_number(key_of(piece),
                                   map_pair(piece->tokens, MIN(piece->context, CONTEXT_BRACES)));
    vector_each (event, &store->events)
        key = hash_add_number(key + map_pair(event->kind, event->use),
                              map_pair(event->subject, event->macro));
    uint32_t at = map_intern(&store->by_content, key, (uint32_t)store->all.scripts.count);
    if (at == store->all.scripts.count) {
        const Event *events =
            arena_copy(&pp->arena, store->events.items, store->events.count, sizeof *events);
        vector_push(&store->all.scripts, (Script){*piece, events, (uint32_t)store->events.count});
    }
    return at;
}

static void move_to_front(Numbers *list, size_t at)
{
    uint32_t script = list->items[at];
    memmove(list->items + 1, list->items, at * sizeof *list->items);
    list->items[0] = script;
}

static void offer(ScriptStore *store, uint64_t region, uint32_t script)
{
    uint32_t index = map_intern(&store->list_by_region, region, (uint32_t)store->lists.count);
    vector_fill(&store->lists, (size_t)index + 1, (Numbers){0});
    Numbers *list = &store->lists.items[index];
    vector_keep_if(known, list, *known != script);
    list->count = MIN(list->count, MOST_TRIED - 1);
    vector_push(list, script);
    move_to_front(list, list->count - 1);
}

void pp_write_script(Preprocessor *pp, uint32_t piece)
{
    Piece *ended = &pp->trace->pieces.items[piece];
    bool can_be_played = gather_events(pp, ended) && !pp->is_broken && !ended->is_unguarded &&
                         ended->context == CONTEXT_NONE && !pp->braces.count;
    ended->script = intern_script(pp, ended);
    if (can_be_played)
        offer(&pp->scripts, key_of(ended), ended->script);
}

uint32_t preprocessor_outer_script(Preprocessor *pp, const TraceMark *mark)
{
    const Piece outer = {.file = NONE,
                         .guard = NONE,
                         .first = (uint32_t)mark->events,
                         .end = (uint32_t)pp->trace->events.count,
                         .tokens = pp->main_tokens};
    gather_events(pp, &outer);
    return intern_script(pp, &outer);
}

/* ---- Playing ---- */

typedef enum {
    PLAYED,
    DIFFERS, /* the script's own text would go otherwise, so another script of it may fit */
    LACKING, /* no script fits a region within it */
} Outcome;

static bool meets_same(Preprocessor *pp, const Event *use)
{
    Trace *trace = pp->trace;
    uint32_t macro = trace->defined.items[use->subject];
    if (macro == NONE || use->macro == NONE || (use->use != USE_GUARD && !trace_use_may_vary(use)))
        return false;
    if (use->use == USE_GUARD)
        return true;
    if (use->use == USE_TEXT && (trace_use_differs(trace, use, macro) ||
                                 !preprocessor_gives_text(pp, &trace->defined, macro, NULL)))
        return false;
    note_macro_met(pp, use, macro);
    return true;
}

static bool is_read(const Trace *trace, const Piece *region)
{
    return region->guard == NONE ? trace_reading(trace, key_of(region)) != NONE
                                 : trace->defined.items[region->guard] != NONE;
}

static bool play_region(Preprocessor *pp, uint64_t region, unsigned depth);

static Outcome play_event(Preprocessor *pp, const Event *event, uint32_t piece, unsigned depth)
{
    ScriptStore *store = &pp->scripts;
    Trace *trace = pp->trace;
    if (event->kind == EVENT_USE) {
        if (event->subject == pp->packing_name && !trace->pieces.items[piece].code_at)
            trace->pieces.items[piece].code_at = (uint32_t)trace->pieces.count;
        return trace->defined.items[event->subject] == event->macro || meets_same(pp, event)
                   ? PLAYED
                   : DIFFERS;
    }
    if (event->kind == EVENT_DEFINE) {
        trace_define(trace, event->subject, event->macro);
        vector_push(&trace->events, *event);
        return PLAYED;
    }
    if (event->kind == EVENT_LOOKUP) {
        const Lookup *lookup = &store->all.lookups.items[event->subject];
        vector_push(&trace->lookups, *lookup);
        return search_find(&pp->search, trace, lookup).opened == lookup->opened ? PLAYED : DIFFERS;
    }
    const Piece *region = &store->all.regions.items[event->subject];
    return is_read(trace, region) || play_region(pp, key_of(region), depth + 1) ? PLAYED : LACKING;
}

static Outcome play(Preprocessor *pp, uint32_t index, unsigned depth)
{
    Trace *trace = pp->trace;
    const Script *script = &pp->scripts.all.scripts.items[index];
    Piece played = script->piece;
    played.first = (uint32_t)trace->events.count;
    played.script = index;
    played.code_at = 0;
    uint32_t piece = trace_add_piece(trace, played);
    Outcome outcome = PLAYED;
    for (uint32_t i = 0; i < script->event_count && outcome == PLAYED; i++)
        outcome = play_event(pp, &script->events[i], piece, depth);
    trace->pieces.items[piece].end = (uint32_t)trace->events.count;
    pp->expander.steps += 1 + (script->event_count / BYTES_PER_STEP);
    return outcome;
}

static bool play_region(Preprocessor *pp, uint64_t region, unsigned depth)
{
    ScriptStore *store = &pp->scripts;
    uint32_t index = map_get(&store->list_by_region, region);
    if (index == NONE || depth == DEEPEST_PLAY)
        return false;
    Numbers *list = &store->lists.items[index];
    TraceMark mark = trace_mark(pp->trace);
    Outcome outcome = DIFFERS;
    /* Trying may take half of the scan's steps, and reading the text the rest. */
    for (size_t i = 0;
         i < list->count && outcome == DIFFERS && pp->expander.steps < pp->most_steps / 2; i++) {
        outcome = play(pp, list->items[i], depth);
        if (outcome == PLAYED)
            move_to_front(list, i);
        else
            trace_rewind(pp->trace, &mark);
    }
    return outcome == PLAYED;
}

bool pp_play_header(Preprocessor *pp, uint32_t file)
{
    if (!pp->scripts.is_kept || pp->braces.count)
        return false;
    Trace *trace = pp->trace;
    uint32_t list = map_get(&pp->scripts.list_by_region, trace_whole_file_key(file));
    if (list == NONE ||
        is_read(trace,
                &pp->scripts.all.scripts.items[pp->scripts.lists.items[list].items[0]].piece))
        return false;
    TraceMark mark = trace_mark(trace);
    pp_add_entry(pp, (uint32_t)trace->pieces.count, true);
    bool is_played = play_region(pp, trace_whole_file_key(file), (unsigned)pp->frames.count);
    if (is_played)
        pp_pass_region(pp);
    else
        trace_rewind(trace, &mark);
    return is_played;
}
