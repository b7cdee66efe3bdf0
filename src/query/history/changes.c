/* Only the files whose digests differ are read. Most of their symbols are the same in both, and are
 * dropped file by file. The rest are paired at the end, since a symbol may have moved. */
#include "query/history/internal.h"

#include "base/hash.h"
#include "query/core/versions.h"

enum { OLD, NEW, SIDES };

typedef struct {
    Query *queries[SIDES];
    const ChangesQuestion *question;
    Arena *arena;
    Snapshots left[SIDES]; /* that their own files have not explained */
    VECTOR(SymbolChange) changes;
    Map reported; /* the ids of the definitions that differ */
    size_t unbuilt_files;
} Comparison;

/* The ways to pair snapshots of one name, from the surest to the least sure. */
typedef enum {
    ALIKE_IN_FILE,
    ALIKE,
    SAME_ID_IN_FILE,
    SAME_HEAD_IN_FILE,
    SAME_ID,
    SAME_HEAD,
    IN_FILE,
    ANYWHERE
} Pairing;

/* A struct may become a class, and ctags may take a method for a function. */
static SymbolKind family_of(SymbolKind kind)
{
    if (kind_is_function(kind))
        return KIND_FUNCTION;
    return kind_is_tag(kind) ? KIND_STRUCT : kind;
}

/* Another file's static or macro of the same name is another symbol, unless the file was renamed.
 */
static bool may_have_moved(const Comparison *comparison, const Snapshot *snapshot, int side)
{
    bool is_private =
        (snapshot->flags & SYMBOL_INTERNAL) ||
        (is_named_like_a_source(snapshot->file->path) &&
         family_of(snapshot->kind) != KIND_FUNCTION && snapshot->kind != KIND_VARIABLE);
    return !is_private || !query_file(comparison->queries[!side], snapshot->file->path);
}

static uint64_t key_of(const Comparison *comparison, const Snapshot *snapshot, int side,
                       Pairing pairing)
{
    uint64_t key =
        hash_add_string(map_pair(family_of(snapshot->kind), snapshot->role == SNAPSHOT_DECLARATION),
                        snapshot->qualified);
    if (pairing == ALIKE_IN_FILE || pairing == SAME_ID_IN_FILE || pairing == SAME_HEAD_IN_FILE ||
        pairing == IN_FILE || (pairing > SAME_ID && !may_have_moved(comparison, snapshot, side)))
        key = hash_add_string(key, snapshot->file->path);
    if (pairing == SAME_ID_IN_FILE || pairing == SAME_ID)
        return hash_add_number(key, snapshot->id);
    if (pairing <= ALIKE)
        key = hash_add_number(hash_add_string(key, snapshot->value ? snapshot->value : ""),
                              snapshot->body);
    return pairing < IN_FILE ? hash_add_number(key, snapshot->head) : key;
}

typedef void PairFunction(Comparison *comparison, const Snapshot *old, const Snapshot *new);

/* Removes the pairs from both lists, and hands each to `take` unless that is NULL. */
static void pair_by(Comparison *comparison, Snapshots sides[SIDES], Pairing pairing,
                    PairFunction *take)
{
    Map first_by_key = {0};
    uint32_t *next = memory_allocate(sides[OLD].count + 1, sizeof *next);
    for (uint32_t i = (uint32_t)sides[OLD].count; i-- > 0;) {
        uint64_t key = key_of(comparison, &sides[OLD].items[i], OLD, pairing);
        next[i] = map_intern(&first_by_key, key, (uint32_t)sides[OLD].count);
        map_put(&first_by_key, key, i);
    }
    vector_each (new, &sides[NEW]) {
        uint64_t key = key_of(comparison, new, NEW, pairing);
        uint32_t at = map_get(&first_by_key, key);
        Snapshot *old = at < sides[OLD].count ? &sides[OLD].items[at] : NULL;
        if (!old || (!take && !snapshots_are_alike(old, new)))
            continue;
        map_put(&first_by_key, key, next[at]);
        old->is_paired = new->is_paired = true;
        if (take)
            take(comparison, old, new);
    }
    for (int side = OLD; side < SIDES; side++)
        vector_keep_if(snapshot, &sides[side], !snapshot->is_paired);
    free(next);
    map_release(&first_by_key);
}

/* ---- Reporting ---- */

static bool is_declared_within(Comparison *comparison, const Snapshot *snapshot, int side)
{
    Arena scratch = {0};
    SymbolPlaces places = {0};
    STORE_READ(comparison->queries[side], store_places, snapshot->id, HOLDS_DECLARATION, &scratch,
               &places);
    bool is_so = false;
    vector_each (place, &places)
        is_so |= file_passes(place->file, comparison->question->files);
    vector_release(&places);
    arena_release(&scratch);
    return is_so;
}

typedef enum { UNWANTED, WANTED_WITHOUT_BODY, WANTED } Interest;

static Interest interest_in(Comparison *comparison, const Snapshot *snapshot, int side)
{
    const ChangesQuestion *question = comparison->question;
    if (!snapshot || (question->kinds && !(question->kinds & 1U << snapshot->kind)) ||
        (question->only_exported && !(snapshot->flags & SYMBOL_EXPORTED)) ||
        (question->reach == REACH_BUILT && snapshot->basis != BASIS_BUILT) ||
        (question->reach == REACH_USUAL && snapshot->basis == BASIS_NAME))
        return UNWANTED;
    if (file_passes(snapshot->file, question->files))
        return WANTED;
    return snapshot->role == SNAPSHOT_DEFINITION && !kind_is_tag(snapshot->kind) &&
                   is_declared_within(comparison, snapshot, side)
               ? WANTED_WITHOUT_BODY
               : UNWANTED;
}

static ChangeSide side_of(Arena *arena, const Snapshot *snapshot)
{
    if (!snapshot)
        return (ChangeSide){0};
    return (ChangeSide){
        snapshot->id,
        {arena_string(arena, snapshot->file->path), snapshot->line, snapshot->column},
        snapshot->signature,
        snapshot->value};
}

static void add_change(Comparison *comparison, const Snapshot *old, const Snapshot *new,
                       const Differences *differences)
{
    const Snapshot *shown = new ? new : old;
    ChangeKind change = old ? CHANGE_REMOVED : CHANGE_ADDED;
    Arena *arena = comparison->arena;
    vector_push(&comparison->changes,
                (SymbolChange){
                    shown->qualified, shown->kind, old && new ? CHANGE_CHANGED : change,
                    shown->basis, shown->flags &SYMBOL_EXPORTED,
                    shown->role == SNAPSHOT_ONLY_DECLARATION, side_of(arena, old),
                    side_of(arena, new),
                    arena_copy(arena, differences->items, differences->count, sizeof(Difference)),
                    differences->count});
}

static void report_alone(Comparison *comparison, const Snapshot *snapshot, int side)
{
    if (snapshot->role != SNAPSHOT_DECLARATION && interest_in(comparison, snapshot, side))
        add_change(comparison, side == OLD ? snapshot : NULL, side == NEW ? snapshot : NULL,
                   &(Differences){0});
}

/* Gaining or losing its definition adds or removes a symbol, but not a method, which may now be
 * pure or deleted. A definition by name and a compiled one cannot be compared. A declaration counts
 * only for what the definition does not show. */
static void report_pair(Comparison *comparison, const Snapshot *old, const Snapshot *new)
{
    if (old->role != new->role && (new->kind == KIND_FUNCTION || !kind_is_function(new->kind))) {
        bool is_gained = new->role == SNAPSHOT_DEFINITION;
        if ((is_gained ? new : old)->basis != BASIS_NAME)
            report_alone(comparison, is_gained ? new : old, is_gained ? NEW : OLD);
        return;
    }
    Interest interest = interest_in(comparison, old, OLD);
    interest = interest == WANTED ? interest : MAX(interest, interest_in(comparison, new, NEW));
    if (!interest || (old->basis == BASIS_NAME) != (new->basis == BASIS_NAME) ||
        (new->role == SNAPSHOT_DECLARATION &&map_has(&comparison->reported, new->id)))
        return;
    Differences differences = {0};
    differences_find(comparison->queries[OLD], old, comparison->queries[NEW], new,
                     comparison->arena, &differences);
    if (interest == WANTED_WITHOUT_BODY)
        vector_keep_if(difference, &differences, !string_equal(difference->what, "body"));
    if (differences.count) {
        add_change(comparison, old, new, &differences);
        map_add(&comparison->reported, new->id);
    }
    vector_release(&differences);
}

/* The definitions go first, so that a declaration knows whether its symbol is reported. */
static void pair_the_rest(Comparison *comparison)
{
    Snapshots declarations[SIDES] = {0};
    for (int side = OLD; side < SIDES; side++) {
        vector_each (snapshot, &comparison->left[side])
            if (snapshot->role == SNAPSHOT_DECLARATION)
                vector_push(&declarations[side], *snapshot);
        vector_keep_if(snapshot, &comparison->left[side], snapshot->role != SNAPSHOT_DECLARATION);
    }
    Snapshots *rounds[] = {comparison->left, declarations};
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        for (Pairing pairing = ALIKE; pairing <= ANYWHERE; pairing++)
            pair_by(comparison, rounds[i], pairing, pairing == ALIKE ? NULL : report_pair);
        for (int side = OLD; side < SIDES; side++) {
            vector_each (snapshot, &rounds[i][side])
                report_alone(comparison, snapshot, side);
            vector_release(&rounds[i][side]);
        }
    }
}

/* ---- Files ---- */

static const char *keep_unless_null(Arena *arena, const char *text)
{
    return text ? arena_string(arena, text) : NULL;
}

static Snapshot keep(Arena *arena, Snapshot snapshot)
{
    const char **strings[] = {&snapshot.qualified,    &snapshot.signature,
                              &snapshot.value,        &snapshot.size,
                              &snapshot.field_offset, &snapshot.virtual_methods};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = keep_unless_null(arena, *strings[i]);
    return snapshot;
}

static bool is_worth_reading(Comparison *comparison, const StoredFile *const files[SIDES])
{
    uint64_t digests[SIDES] = {0};
    bool has_facts = false;
    const StoredFile *either = files[NEW] ? files[NEW] : files[OLD];
    for (int side = OLD; side < SIDES; side++) {
        if (files[side] && (files[side]->withheld || !tree_holds(files[side]->path)))
            return false;
        if (files[side])
            STORE_READ(comparison->queries[side], store_file_digest, files[side], &digests[side]);
        has_facts |= files[side] && stored_has_facts(files[side]);
    }
    if (digests[OLD] == digests[NEW])
        return false;
    if (has_facts || comparison->question->reach == REACH_EVERYWHERE)
        return true;
    comparison->unbuilt_files += syntax_is_around_c(syntax_of(either->path, slice_of(""))) &&
                                 file_passes(either, comparison->question->files);
    return false;
}

static void compare_files(Comparison *comparison, const StoredFile *const files[SIDES])
{
    Arena scratch = {0};
    Snapshots sides[SIDES] = {0};
    for (int side = OLD; side < SIDES; side++)
        if (files[side])
            snapshots_read(comparison->queries[side], files[side], &scratch, &sides[side]);
    pair_by(comparison, sides, ALIKE_IN_FILE, NULL);
    for (int side = OLD; side < SIDES; side++) {
        vector_each (snapshot, &sides[side])
            vector_push(&comparison->left[side], keep(comparison->arena, *snapshot));
        vector_release(&sides[side]);
        query_forget_answers(comparison->queries[side]);
    }
    arena_release(&scratch);
}

static void compare_trees(Comparison *comparison)
{
    StoredFiles all[SIDES] = {0};
    size_t next[SIDES] = {0};
    for (int side = OLD; side < SIDES; side++)
        STORE_READ(comparison->queries[side], store_files_by_prefix, "", &all[side]);
    while (!comparison->queries[OLD]->failed && !comparison->queries[NEW]->failed) {
        const StoredFile *files[SIDES];
        for (int side = OLD; side < SIDES; side++)
            files[side] = next[side] < all[side].count ? all[side].items[next[side]] : NULL;
        if (!files[OLD] && !files[NEW])
            break;
        int order = files[OLD] && files[NEW] ? strcmp(files[OLD]->path, files[NEW]->path) : 0;
        if (order)
            files[order < 0 ? NEW : OLD] = NULL;
        for (int side = OLD; side < SIDES; side++)
            next[side] += files[side] != NULL;
        if (is_worth_reading(comparison, files))
            compare_files(comparison, files);
    }
    for (int side = OLD; side < SIDES; side++)
        vector_release(&all[side]);
}

static int compare_changes(const void *left, const void *right)
{
    const SymbolChange *a = left;
    const SymbolChange *b = right;
    int order = strcmp(change_side(a)->place.path, change_side(b)->place.path);
    if (!order)
        order = COMPARE(change_side(a)->place.line, change_side(b)->place.line);
    if (!order)
        order = strcmp(a->qualified, b->qualified);
    if (!order)
        order = COMPARE(a->change, b->change);
    return order ? order : COMPARE(a->new.id ^ a->old.id, b->new.id ^ b->old.id);
}

static bool compare_versions(Query *old, Query *new, const ChangesQuestion *question, Arena *arena,
                             SymbolChanges *changes, Error *error)
{
    Comparison comparison = {{old, new}, question, .arena = arena};
    compare_trees(&comparison);
    pair_the_rest(&comparison);
    vector_sort_unique(&comparison.changes, compare_changes);
    *changes = (SymbolChanges){.unbuilt_files = comparison.unbuilt_files};
    vector_each (change, &comparison.changes)
        changes->counts[change->change]++;
    vector_keep_if(change, &comparison.changes, paging_holds(question->paging, changes->total++));
    changes->count = comparison.changes.count;
    changes->items =
        arena_copy(arena, comparison.changes.items, changes->count, sizeof *changes->items);
    vector_release(&comparison.changes);
    map_release(&comparison.reported);
    return query_check(old, error) && query_check(new, error);
}

bool query_changes(Query *query, const ChangesQuestion *question, Arena *arena,
                   SymbolChanges *changes, Error *error)
{
    Query *old = query_open_beside(query, question->old_version, question->is_for_owner, error);
    Query *new =
        old ? query_open_beside(query, question->new_version, question->is_for_owner, error) : NULL;
    bool done = new && compare_versions(old, new, question, arena, changes, error);
    query_close(old);
    query_close(new);
    return done;
}
