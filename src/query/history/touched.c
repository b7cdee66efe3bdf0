/* Finds the symbols that a change of one file touches. The two texts are compared by lines. If the
 * newer is the indexed text, the index says what each changed line lies in. Any other text is only
 * *sketched* (text/sketch.h), and its definitions are then looked up by their names. */
#include "query/history/touched.h"

#include "base/hash.h"
#include "query/browse/browse.h"
#include "query/browse/outline.h"
#include "query/core/target.h"
#include "query/core/text.h"
#include "query/names/internal.h"
#include "text/diff.h"
#include "text/lexer.h"
#include "text/sketch.h"

/* One of the two texts. */
typedef struct {
    Sketch sketch;
    Map names;       /* the hashes of its qualified names, each with 1 if it is defined and not only
                        declared */
    Map plain_names; /* the same without scopes, each with its kind */
    Numbers starts;
    const Numbers *twins;
} Side;

typedef struct {
    Query *query;
    const char *path;
    Side old, new;
    Numbers before; /* from count_changes */
    TouchedSymbols *touched;
    Error *error;
} Comparison;

const char *change_name(ChangeKind kind)
{
    static const char *const names[] = {"added", "removed", "changed"};
    return names[kind];
}

void touched_symbols_release(TouchedSymbols *touched)
{
    vector_release(&touched->symbols);
    map_release(&touched->by_key);
}

/* Another platform's definition of a function has the callers of the one that was built. */
static const Symbol *as_others_see_it(Query *query, const Symbol *symbol)
{
    const SymbolEntry *entry = entry_of(symbol);
    bool is_shared = entry->tag_file && !(symbol->flags & SYMBOL_INTERNAL) &&
                     string_equal(symbol->name, symbol->qualified);
    return is_shared ? &entry_of_shared_name(query, symbol->name, entry->classes)->symbol : symbol;
}

/* A symbol that is new in one file but changed in another, as in its header, is no new symbol. */
static void touch(Comparison *comparison, Touched found)
{
    TouchedSymbols *touched = comparison->touched;
    found.symbol = found.symbol ? as_others_see_it(comparison->query, found.symbol) : NULL;
    const Symbol *symbol = found.symbol;
    if (symbol && ((symbol->flags & SYMBOL_LOCAL) || symbol->kind == KIND_NAMESPACE))
        return;
    uint64_t key = symbol ? symbol->id : hash_add_string(found.kind, found.qualified);
    uint32_t at = map_intern(&touched->by_key, key, (uint32_t)touched->symbols.count);
    if (at == touched->symbols.count)
        vector_push(&touched->symbols, found);
    else if (touched->symbols.items[at].change != found.change)
        touched->symbols.items[at].change = CHANGE_CHANGED;
}

static bool is_unpaired(const Side *side, uint32_t line)
{
    return line - 1 < side->twins->count && side->twins->items[line - 1] == NONE;
}

static ChangeKind change_at(const Comparison *comparison, const char *name, uint32_t line)
{
    /* A name that a macro pastes is in neither text, so it is known to be new only in a new file.
     */
    bool is_new =
        is_unpaired(&comparison->new, line) &&
        !map_has(&comparison->old.plain_names, hash_string(name)) &&
        (map_has(&comparison->new.plain_names, hash_string(name)) || !comparison->old.twins->count);
    return is_new ? CHANGE_ADDED : CHANGE_CHANGED;
}

/* A change has a *spot*: twice its line, or the odd number between two lines where old ones are
 * gone. This gives, for each spot and one more, how many changes come before it. */
static Numbers count_changes(const Numbers *old_of_new)
{
    Numbers before = {0};
    vector_fill(&before, 2, 0);
    uint32_t count = 0;
    uint32_t next_old = 0; /* NONE after a new line, which stands for those that it replaced */
    vector_each (twin, old_of_new) {
        count += *twin != NONE && next_old != NONE && *twin != next_old;
        vector_push(&before, count);
        count += *twin == NONE;
        vector_push(&before, count);
        next_old = *twin == NONE ? NONE : *twin + 1;
    }
    return before;
}

/* From the spot `first` up to `end`. */
static uint32_t changes_in(const Numbers *before, size_t first, size_t end)
{
    end = MIN(end, before->count - 1);
    return first < end ? before->items[end] - before->items[first] : 0;
}

/* A definition's lines, and the one that holds it or NONE. */
typedef struct {
    uint32_t first, last, parent;
    bool is_field;
    int64_t own_changes;
    size_t members_end; /* so that a line with several members is taken off once */
} Extent;

/* A change within a method does not touch its class. Each extent comes after its parent. */
static void count_own_changes(const Numbers *before, Extent *extents, size_t count)
{
    for (Extent *extent = extents; extent < extents + count; extent++) {
        size_t first = (size_t)extent->first * 2;
        size_t end = ((size_t)extent->last * 2) + 1;
        extent->own_changes = changes_in(before, first, end);
        if (extent->parent == NONE || extent->is_field)
            continue;
        Extent *parent = &extents[extent->parent];
        parent->own_changes -= changes_in(before, MAX(first, parent->members_end), end);
        parent->members_end = MAX(parent->members_end, end);
    }
}

/* ---- In the indexed text ---- */

static void touch_indexed(Comparison *comparison, const Symbol *symbol, uint32_t line)
{
    uint32_t sketched = map_get(&comparison->new.plain_names, hash_string(symbol->name));
    SymbolKind kind = symbol->kind || sketched == NONE ? symbol->kind : (SymbolKind)sketched;
    touch(comparison, (Touched){symbol,
                                symbol->qualified,
                                kind,
                                change_at(comparison, symbol->name, line),
                                {comparison->path, line, 0}});
}

static bool touch_definitions(Comparison *comparison)
{
    Outline outline;
    if (!query_outline(comparison->query, comparison->path, 1, UINT32_MAX, &outline,
                       comparison->error))
        return false;
    Extent *extents = memory_allocate(outline.count + 1, sizeof *extents);
    vector_each (item, &outline)
        extents[item - outline.items] =
            (Extent){item->start.line, item->end.line,
                     item->parent ? (uint32_t)(item->parent - outline.items) : NONE,
                     .is_field = item->symbol->kind == KIND_FIELD};
    count_own_changes(&comparison->before, extents, outline.count);
    vector_each (item, &outline)
        if (extents[item - outline.items].own_changes > 0)
            touch_indexed(comparison, item->symbol, item->name.line);
    free(extents);
    return true;
}

/* The outline has no declarations. */
static bool touch_declared(Comparison *comparison, uint32_t first, uint32_t count)
{
    Window window;
    if (!query_window(comparison->query, comparison->path, first, count, &window,
                      comparison->error))
        return false;
    uint32_t line = 0;
    for (const Name *name = window.names; name < window.names + window.name_count; name++) {
        while (line + 1 < window.line_count && window.line_starts[line + 1] <= name->offset)
            line++;
        if ((name->roles & ROLE_DECLARATION) ||
            ((name->roles & ROLE_DEFINITION) && !name->is_by_name))
            touch_indexed(comparison, name->symbols.items[0], first + line);
    }
    return true;
}

static bool touch_by_outline(Comparison *comparison)
{
    bool is_well = touch_definitions(comparison);
    for (uint32_t line = 1; is_well && line <= comparison->new.twins->count; line++) {
        uint32_t first = line;
        while (is_unpaired(&comparison->new, line))
            line++;
        if (line > first)
            is_well = touch_declared(comparison, first, line - first);
    }
    return is_well;
}

/* ---- In other texts ---- */

static SymbolKind kind_of(const Sketched *sketched)
{
    static const SymbolKind kinds[] = {
        [SKETCHED_FUNCTION] = KIND_FUNCTION, [SKETCHED_VARIABLE] = KIND_VARIABLE,
        [SKETCHED_FIELD] = KIND_FIELD,       [SKETCHED_TYPEDEF] = KIND_TYPEDEF,
        [SKETCHED_MACRO] = KIND_MACRO,       [SKETCHED_ENUMERATOR] = KIND_ENUMERATOR,
        [SKETCHED_STRUCT] = KIND_STRUCT,     [SKETCHED_CLASS] = KIND_CLASS,
        [SKETCHED_UNION] = KIND_UNION,       [SKETCHED_ENUM] = KIND_ENUM};
    return kinds[sketched->kind];
}

static uint32_t line_of(const Side *side, uint32_t offset)
{
    return lines_index_of(&side->starts, offset) + 1;
}

static SymbolList look_up(Query *query, const char *target)
{
    SymbolList symbols = {0};
    Error ignored; /* The name may be malformed, or the file gone. */
    query_target(query, target, NULL, &symbols, &ignored);
    return symbols;
}

/* Its symbols are those of its name in its file. Failing that, they are those that it may have
 * become elsewhere; or, if it was removed, those that are still used and no longer defined. */
static void touch_sketched(Comparison *comparison, const Side *side, const Sketched *sketched,
                           ChangeKind change)
{
    Query *query = comparison->query;
    Touched found = {.qualified = arena_string(&query->answers, sketched->qualified),
                     .kind = kind_of(sketched),
                     .change = change,
                     .place = {comparison->path, line_of(side, sketched->offset), 0}};
    SymbolList symbols = {0};
    if (query_has_file(query, comparison->path))
        symbols = look_up(
            query, arena_format(&query->answers, "%s:%s", comparison->path, found.qualified));
    bool is_in_file = symbols.count > 0;
    if (!is_in_file)
        symbols = look_up(query, found.qualified);
    bool has_symbol = false;
    for (size_t i = 0; i < symbols.count; i++) {
        const Symbol *symbol = symbols.items[i];
        bool is_defined = entry_has(query, entry_of(symbol), ROLE_DEFINITION);
        bool is_gone = change == CHANGE_REMOVED && !sketched->is_declaration;
        if ((symbol->flags & SYMBOL_LOCAL) ||
            (symbol->kind != KIND_UNKNOWN &&
             kind_is_tag(symbol->kind) != kind_is_tag(found.kind)) ||
            (!is_in_file && (is_gone ? is_defined : symbol->flags & SYMBOL_INTERNAL)))
            continue;
        Touched known = found;
        known.symbol = symbol;
        if (symbol->kind != KIND_UNKNOWN) {
            known.qualified = symbol->qualified;
            known.kind = symbol->kind;
        }
        if (change == CHANGE_REMOVED && sketched->is_declaration && is_defined)
            known.change = CHANGE_CHANGED;
        touch(comparison, known);
        has_symbol = true;
    }
    if (!has_symbol)
        touch(comparison, found);
}

static void touch_by_sketch(Comparison *comparison)
{
    const Side *side = &comparison->new;
    const Sketched *items = side->sketch.items;
    Extent *extents = memory_allocate(side->sketch.count + 1, sizeof *extents);
    for (uint32_t i = 0; i < side->sketch.count; i++) {
        uint32_t parent = i ? i - 1 : NONE;
        while (parent != NONE &&
               (items[i].end > items[parent].end || !kind_is_tag(kind_of(&items[parent]))))
            parent = extents[parent].parent;
        extents[i] = (Extent){line_of(side, items[i].start), line_of(side, items[i].end - 1),
                              parent, .is_field = items[i].kind == SKETCHED_FIELD};
    }
    count_own_changes(&comparison->before, extents, side->sketch.count);
    for (size_t i = 0; i < side->sketch.count; i++)
        if (extents[i].own_changes > 0)
            touch_sketched(comparison, side, &items[i],
                           change_at(comparison, items[i].name, line_of(side, items[i].offset)));
    free(extents);
}

static uint64_t key_of(const Sketched *sketched)
{
    return hash_add_string(kind_is_tag(kind_of(sketched)), sketched->qualified);
}

static void touch_removed(Comparison *comparison)
{
    const Side *old = &comparison->old;
    vector_each (sketched, &old->sketch) {
        uint32_t now = map_get(&comparison->new.names, key_of(sketched));
        bool is_kept = now != NONE && (now || sketched->is_declaration);
        bool is_outranked = sketched->is_declaration && map_get(&old->names, key_of(sketched));
        if (!is_kept && !is_outranked && is_unpaired(old, line_of(old, sketched->offset)))
            touch_sketched(comparison, old, sketched, CHANGE_REMOVED);
    }
}

/* ---- The whole ---- */

/* Outer ones come before what they hold. */
static int compare_sketched(const void *left, const void *right)
{
    const Sketched *a = left;
    const Sketched *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->offset, b->offset);
}

static Side read_side(const char *path, Slice text, const Numbers *twins, Arena *arena)
{
    Side side = {.twins = twins};
    lines_find(text, &side.starts);
    if (syntax_of(path, text) == SYNTAX_C)
        sketch_text(text, arena, &side.sketch);
    vector_sort(&side.sketch, compare_sketched);
    vector_each (sketched, &side.sketch)
        if (!map_intern(&side.names, key_of(sketched), 0) && !sketched->is_declaration)
            map_put(&side.names, key_of(sketched), 1);
    /* In another language, any word may be a definition. */
    Lexer lexer = lexer_start(text, 0);
    for (Token token; !side.sketch.count && (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_WORD)
            map_put(&side.plain_names, hash_slice(token_text(text, token)), KIND_UNKNOWN);
    vector_each (sketched, &side.sketch)
        map_put(&side.plain_names, hash_string(sketched->name), kind_of(sketched));
    return side;
}

static void release_side(Side *side)
{
    vector_release(&side->sketch);
    map_release(&side->names);
    map_release(&side->plain_names);
    vector_release(&side->starts);
}

static bool has_same_lines(const Diff *diff)
{
    vector_each (twin, &diff->old_of_new)
        if (*twin == NONE)
            return false;
    return diff->old_of_new.count == diff->new_of_old.count;
}

static bool is_indexed(Query *query, const char *path, Slice text)
{
    Buffer indexed = {0};
    bool is_so = query_text_is(query, path, text);
    if (!is_so && query_text(query, path, &indexed)) {
        Diff diff = diff_lines(buffer_slice(&indexed), text);
        is_so = has_same_lines(&diff);
        diff_release(&diff);
    }
    buffer_release(&indexed);
    return is_so;
}

bool query_touched(Query *query, const char *path, Slice old_text, Slice text,
                   TouchedSymbols *touched, bool *differs, Error *error)
{
    Diff diff = diff_lines(old_text, text);
    *differs = !has_same_lines(&diff);
    bool is_well = true;
    if (*differs) {
        Arena arena = {0};
        Comparison comparison = {query,
                                 arena_string(&query->answers, path),
                                 read_side(path, old_text, &diff.new_of_old, &arena),
                                 read_side(path, text, &diff.old_of_new, &arena),
                                 count_changes(&diff.old_of_new),
                                 touched,
                                 error};
        if (is_indexed(query, path, text))
            is_well = touch_by_outline(&comparison);
        else
            touch_by_sketch(&comparison);
        touch_removed(&comparison);
        release_side(&comparison.old);
        release_side(&comparison.new);
        vector_release(&comparison.before);
        arena_release(&arena);
    }
    diff_release(&diff);
    return is_well && query_check(query, error);
}

static int compare_touched(const void *left, const void *right)
{
    const Touched *a = left;
    const Touched *b = right;
    int order = strcmp(a->place.path, b->place.path);
    if (!order)
        order = COMPARE(a->place.line, b->place.line);
    if (!order)
        order = strcmp(a->qualified, b->qualified);
    return order ? order : COMPARE(a->symbol ? a->symbol->id : 0, b->symbol ? b->symbol->id : 0);
}

void touched_symbols_settle(TouchedSymbols *touched)
{
    Map added = {0};
    vector_each (found, &touched->symbols)
        if (found->change == CHANGE_ADDED)
            map_put(&added, hash_string(found->qualified),
                    (uint32_t)(found - touched->symbols.items));
    vector_each (found, &touched->symbols) {
        uint32_t moved = map_get(&added, hash_string(found->qualified));
        if (found->change == CHANGE_REMOVED && moved != NONE) {
            touched->symbols.items[moved].change = CHANGE_CHANGED;
            found->place.path = NULL;
        }
    }
    vector_keep_if(found, &touched->symbols, found->place.path);
    vector_sort(&touched->symbols, compare_touched);
    map_release(&added);
    map_release(&touched->by_key);
}
