#include "query/history/impact.h"

#include "query/browse/browse.h"
#include "query/browse/outline.h"
#include "query/core/internal.h"
#include "text/diff.h"

typedef struct {
    Query *query;
    TouchedSymbols *touched;
    Error *error;
} Impact;

void touched_symbols_release(TouchedSymbols *touched)
{
    vector_release(&touched->symbols);
    map_release(&touched->ids);
}

static void touch(Impact *impact, const Symbol *symbol)
{
    if (!(symbol->flags & SYMBOL_LOCAL) && symbol->kind != KIND_NAMESPACE &&
        map_add(&impact->touched->ids, symbol->id))
        vector_push(&impact->touched->symbols, symbol);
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

/* A change within a method does not touch its class. */
static bool touch_definitions(Impact *impact, const char *path, const Numbers *before)
{
    Outline outline;
    if (!query_outline(impact->query, path, 1, UINT32_MAX, &outline, impact->error))
        return false;
    struct {
        int64_t own;
        size_t members_end; /* so that a line with several members is taken off once */
    } *counts = memory_allocate(outline.count + 1, sizeof *counts);
    for (size_t i = 0; i < outline.count; i++) {
        const OutlineItem *item = &outline.items[i];
        size_t first = (size_t)item->start.line * 2;
        size_t end = ((size_t)item->end.line * 2) + 1;
        counts[i].own = changes_in(before, first, end);
        if (!item->parent || item->symbol->kind == KIND_FIELD)
            continue;
        ptrdiff_t parent = item->parent - outline.items;
        counts[parent].own -= changes_in(before, MAX(first, counts[parent].members_end), end);
        counts[parent].members_end = MAX(counts[parent].members_end, end);
    }
    for (size_t i = 0; i < outline.count; i++)
        if (counts[i].own > 0)
            touch(impact, outline.items[i].symbol);
    free(counts);
    return true;
}

/* Lines count from 1. */
static bool touch_declared(Impact *impact, const char *path, uint32_t first, uint32_t count)
{
    Window window;
    if (!query_window(impact->query, path, first, count, &window, impact->error))
        return false;
    for (size_t i = 0; i < window.name_count; i++)
        if (window.names[i].roles & (ROLE_DEFINITION | ROLE_DECLARATION))
            touch(impact, window.names[i].symbols.items[0]);
    return true;
}

bool query_touched(Query *query, const char *path, Slice old_text, Slice text,
                   TouchedSymbols *touched, Error *error)
{
    Impact impact = {query, touched, error};
    Diff diff = diff_lines(old_text, text);
    const Numbers *twins = &diff.old_of_new;
    bool is_well = true;
    for (uint32_t line = 0; is_well && line < twins->count; line++) {
        uint32_t first = line;
        while (line < twins->count && twins->items[line] == NONE)
            line++;
        if (line > first)
            is_well = touch_declared(&impact, path, first + 1, line - first);
    }
    Numbers before = count_changes(twins);
    is_well = is_well && touch_definitions(&impact, path, &before);
    vector_release(&before);
    diff_release(&diff);
    return is_well;
}

static int compare_results(const void *left, const void *right)
{
    const Result *a = left;
    const Result *b = right;
    int order = strcmp(a->place.path, b->place.path);
    if (order)
        return order;
    uint64_t first = map_pair(a->place.line, a->place.column);
    uint64_t second = map_pair(b->place.line, b->place.column);
    return first != second ? COMPARE(first, second) : COMPARE(a->symbol->id, b->symbol->id);
}

bool query_impact(Query *query, SymbolList symbols, Paging paging, Results *results, Error *error)
{
    static const QuestionKind kinds[] = {ASK_DEFINITIONS, ASK_REFERENCES, ASK_CALLERS,
                                         ASK_OVERRIDERS, ASK_DERIVED};
    VECTOR(Result) all = {0};
    bool is_well = true;
    for (size_t i = 0; is_well && i < COUNT_OF(kinds); i++) {
        Results found = {0};
        is_well =
            query_ask(query, &(Question){.kind = kinds[i], .symbols = symbols}, &found, error);
        for (size_t j = 0; is_well && j < found.count; j++) {
            Result result = found.items[j];
            result.depth = 0;
            vector_push(&all, result);
        }
    }
    vector_sort_unique(&all, compare_results);
    size_t first = MIN(paging.offset, all.count);
    size_t count = all.count - first;
    count = paging.limit && paging.limit < count ? paging.limit : count;
    *results = (Results){.items = answer_copy(query, &all) + first,
                         .count = count,
                         .total = all.count,
                         .truncated = first + count < all.count};
    vector_release(&all);
    return is_well;
}
