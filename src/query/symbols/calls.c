/* Callers and callees: a breadth-first walk of the call graph that visits each symbol once.
 *
 * A call reaches more than the symbol that it names. A virtual call may reach any overrider, and a
 * call through a variable or a field may reach any function that is ever stored there. */
#include "query/names/internal.h"

typedef struct {
    const StoredFile *file;
    Occurrence occurrence;
} Call;
typedef VECTOR(Call) Calls;

typedef struct {
    Query *query;
    Hits *hits;
    Reach reach;
    bool is_bare_name;
    Map *elsewhere; /* or NULL */
    unsigned depth; /* of the calls now being found */
} Walk;

static bool is_call(const Occurrence *occurrence)
{
    return occurrence->roles & (ROLE_USE | ROLE_EXPANDED) && occurrence->roles & ROLE_CALL;
}

/* Appends the calls that name the symbol `id`, or with HOLDS_CALLEE those that it makes. */
static void read_calls(Query *query, SymbolId id, uint32_t holds, Calls *calls)
{
    Arena arena = {0};
    SymbolPlaces places = {0};
    Grouping grouping = holds == HOLDS_CALLEE ? BY_CONTAINER : BY_SYMBOL;
    STORE_READ(query, store_places, id, holds, &arena, &places);
    vector_each (place, &places) {
        for (uint32_t i = 0; i < place->chunk_count; i++) {
            OccurrenceList near =
                chunk_occurrences_near(query, place->file, place->chunks[i].chunk, grouping, id);
            vector_each (occurrence, &near)
                if ((grouping == BY_CONTAINER ? occurrence->container : occurrence->symbol) == id &&
                    is_call(occurrence))
                    vector_push(calls, (Call){place->file, *occurrence});
        }
    }
    vector_release(&places);
    arena_release(&arena);
}

static bool looks_at_names(const Walk *walk)
{
    return walk->elsewhere || walk->reach >= REACH_EVERYWHERE;
}

static void add_if_reached(Walk *walk, Hit hit)
{
    Basis basis = hit_basis(&hit);
    const bool is_reached[] = {[REACH_USUAL] = basis != BASIS_NAME,
                               [REACH_BUILT] = basis == BASIS_BUILT,
                               [REACH_EVERYWHERE] = true,
                               [REACH_ELSEWHERE] = basis == BASIS_NAME};
    hit.depth = walk->depth;
    if (is_reached[walk->reach])
        vector_push(walk->hits, hit);
    else if (walk->elsewhere)
        map_add(walk->elsewhere, hit.file->id);
}

/* A word with a parenthesis after it. Those out of reach are counted without a look. */
static void add_callers_by_name(Walk *walk, SymbolEntry *callee)
{
    Wanted wanted = {callee, ROLE_USE, REACH_ELSEWHERE, walk->is_bare_name && walk->depth == 1};
    WordFiles files = {0};
    Hits hits = {0};
    name_files(walk->query, &wanted, &files);
    vector_keep_if(word, &files, word->holds & WORD_IS_CALLED);
    vector_each (word, &files) {
        hits.count = 0;
        if (walk->reach >= REACH_EVERYWHERE)
            name_hits(walk->query, word, &wanted, &hits);
        else
            map_add(walk->elsewhere, word->file->id);
        vector_keep_if(hit, &hits, hit->roles & ROLE_CALL);
        vector_each (hit, &hits) {
            hit->container = name_container(walk->query, hit->file, hit->offset);
            add_if_reached(walk, *hit);
        }
    }
    vector_release(&hits);
    vector_release(&files);
}

static void add_hit(Walk *walk, const Call *call, SymbolEntry *callee, bool indirect)
{
    Hit hit = hit_of(call->file, &call->occurrence, callee);
    hit.roles |= ROLE_CALL;
    hit.indirect = indirect;
    add_if_reached(walk, hit);
}

static bool is_in_macro_body(Query *query, const Call *call)
{
    const SymbolEntry *container = entry_find(query, call->occurrence.container);
    return call->occurrence.roles & ROLE_USE && container && container->symbol.kind == KIND_MACRO;
}

/* The calls that name `named` and have all of `roles`, as calls of `callee`. */
static void add_calls_naming(Walk *walk, SymbolEntry *named, uint32_t roles, SymbolEntry *callee)
{
    Calls calls = {0};
    EntryList spellings = entry_spellings(walk->query, named);
    for (size_t i = 0; i < spellings.count; i++)
        read_calls(walk->query, spellings.items[i]->symbol.id, HOLDS_USE | HOLDS_EXPANDED, &calls);

    /* The functions that expand a macro are the callers, not the macro. */
    bool is_expanded = false;
    vector_each (call, &calls)
        is_expanded = is_expanded || call->occurrence.roles & ROLE_EXPANDED;
    vector_each (call, &calls)
        if ((call->occurrence.roles & roles) == roles &&
            !(is_expanded && is_in_macro_body(walk->query, call)))
            add_hit(walk, call, callee, named != callee);
    vector_release(&calls);
}

static void add_callers(Walk *walk, SymbolEntry *callee)
{
    add_calls_naming(walk, callee, 0, callee);
    if (looks_at_names(walk))
        add_callers_by_name(walk, callee);

    Entries ways = {0};
    add_reachable(walk->query, callee, RELATION_OVERRIDES, FORWARD, &ways);
    vector_each (overridden, &ways)
        add_calls_naming(walk, *overridden, ROLE_VIRTUAL, callee);

    ways.count = 0;
    add_reachable(walk->query, callee, RELATION_STORED_IN, FORWARD, &ways);
    vector_each (pointer, &ways)
        add_calls_naming(walk, *pointer, 0, callee);
    vector_release(&ways);
}

static void add_reached(Walk *walk, const Call *call, SymbolEntry *named)
{
    add_hit(walk, call, named, false);
    Entries reached = {0};
    if (call->occurrence.roles & ROLE_VIRTUAL)
        add_reachable(walk->query, named, RELATION_OVERRIDES, BACKWARD, &reached);
    else if (!kind_is_function(named->symbol.kind))
        add_reachable(walk->query, named, RELATION_STORED_IN, BACKWARD, &reached);
    vector_each (callee, &reached)
        if (kind_is_function((*callee)->symbol.kind))
            add_hit(walk, call, *callee, true);
    vector_release(&reached);
}

static void add_callees(Walk *walk, SymbolEntry *caller)
{
    Calls calls = {0};
    read_calls(walk->query, caller->symbol.id, HOLDS_CALLEE, &calls);
    vector_each (call, &calls) {
        EntryList named = meanings_of(walk->query, call->occurrence.symbol);
        for (size_t i = 0; i < named.count; i++)
            add_reached(walk, call, named.items[i]);
    }
    Hits by_name = {0};
    if (looks_at_names(walk))
        name_callees(walk->query, caller, &by_name);
    vector_each (hit, &by_name)
        add_if_reached(walk, *hit);
    vector_release(&by_name);
    vector_release(&calls);
}

static void enqueue(Entries *queue, Map *seen, SymbolEntry *entry)
{
    if (entry && map_add(seen, entry->symbol.id))
        vector_push(queue, entry);
}

void calls_find(Query *query, const Question *question, Hits *hits, Map *elsewhere)
{
    bool wants_callers = question->kind == ASK_CALLERS;
    Entries queue = {0};
    Map seen = {0};
    for (size_t i = 0; i < question->symbols.count; i++)
        enqueue(&queue, &seen, entry_of(question->symbols.items[i]));

    Walk walk = {.query = query,
                 .hits = hits,
                 .reach = question->reach,
                 .is_bare_name = question->symbols.is_bare_name,
                 .elsewhere = elsewhere};
    for (size_t next = 0; next < queue.count;) {
        walk.depth++;
        size_t first_hit = hits->count;
        for (; next < queue.count; next++)
            (wants_callers ? add_callers : add_callees)(&walk, queue.items[next]);
        for (size_t i = first_hit; i < hits->count && walk.depth < question->depth; i++) {
            const Hit *hit = &hits->items[i];
            enqueue(&queue, &seen, wants_callers ? entry_find(query, hit->container) : hit->entry);
        }
    }
    hits_merge(hits);
    map_release(&seen);
    vector_release(&queue);
}
