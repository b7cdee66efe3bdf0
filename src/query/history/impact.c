#include "query/history/impact.h"

#include "base/hash.h"
#include "query/names/internal.h"

typedef VECTOR(Result) ResultList;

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

/* Replaces `found`, and gives the count of files in which REACH_EVERYWHERE would add uses. */
static size_t find_dependents(Query *query, const Symbol *symbol, Reach reach, ResultList *found)
{
    static const QuestionKind kinds[] = {ASK_DEFINITIONS, ASK_REFERENCES, ASK_CALLERS,
                                         ASK_OVERRIDERS, ASK_DERIVED};
    if (reach == REACH_USUAL && entry_is_by_name(entry_of(symbol)))
        reach = REACH_EVERYWHERE;
    size_t elsewhere = 0;
    found->count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Question question = {.kind = kinds[i],
                             .reach = reach,
                             .counts_elsewhere = kinds[i] == ASK_REFERENCES,
                             .symbols = {.items = &symbol, .count = 1}};
        Results results = {0};
        Error ignored; /* The query remembers it. */
        query_ask(query, &question, &results, &ignored);
        elsewhere += question.counts_elsewhere ? results.elsewhere : 0;
        vector_each (result, &results)
            vector_push(found, *result);
    }
    vector_sort_unique(found, compare_results);
    return elsewhere;
}

bool query_impact(Query *query, const TouchedSymbols *touched, Reach reach, Paging paging,
                  Impact *impact, Error *error)
{
    size_t *counts = arena_allocate(&query->answers, touched->symbols.count, sizeof *counts);
    ResultList page = {0};
    ResultList found = {0};
    Map files = {0};
    Results results = {0};
    for (size_t i = 0; i < touched->symbols.count && !query->failed; i++) {
        if (!touched->symbols.items[i].symbol)
            continue;
        results.elsewhere +=
            find_dependents(query, touched->symbols.items[i].symbol, reach, &found);
        counts[i] = found.count;
        vector_each (result, &found) {
            map_add(&files, hash_string(result->place.path));
            result->depth = 0;
            result->group = (uint32_t)i + 1;
            if (paging_holds(paging, results.total++))
                vector_push(&page, *result);
        }
    }
    results.items = answer_copy(query, &page);
    results.count = page.count;
    results.truncated = paging.offset + page.count < results.total;
    *impact = (Impact){results, counts, files.count};
    vector_release(&page);
    vector_release(&found);
    map_release(&files);
    return query_check(query, error);
}
