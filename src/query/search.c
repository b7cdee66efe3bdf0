/* Symbols by name. Every match is ranked, so that the total is true, but only those on the page
 * are looked up. */
#include "query/search.h"

#include "query/internal.h"

#include <strings.h>

typedef enum { MATCH_EXACT, MATCH_SUFFIX, MATCH_PREFIX, MATCH_PART, MATCH_NONE } MatchKind;

typedef struct {
    SymbolId id;
    const char *qualified;
    uint32_t uses;
    MatchKind kind;
    bool differs_in_case;
} Match;

typedef struct {
    const char *text;  /* as typed, without `::` in front */
    const char *plain; /* its last part */
    bool is_rooted;    /* it had `::` in front */
    Arena arena;
    VECTOR(Match) matches;
} Finder;

static MatchKind match_plain(const char *name, const char *text)
{
    if (strcasecmp(name, text) == 0)
        return MATCH_EXACT;
    return strncasecmp(name, text, strlen(text)) == 0 ? MATCH_PREFIX : MATCH_PART;
}

/* The symbol's name starts with the last part of the text, so the scopes before it must agree. */
static MatchKind match_qualified(const Finder *finder, const Symbol *symbol)
{
    size_t typed = (size_t)(finder->plain - finder->text);
    size_t whole = strlen(symbol->qualified);
    size_t name = strlen(symbol->name);
    if (whole < name + typed)
        return MATCH_NONE;
    size_t start = whole - name - typed;
    if (strncasecmp(symbol->qualified + start, finder->text, typed) != 0 ||
        (finder->is_rooted && start))
        return MATCH_NONE;
    if (start && symbol->qualified[start - 1] != ':')
        return MATCH_PART;
    if (name != strlen(finder->plain))
        return MATCH_PREFIX;
    return start ? MATCH_SUFFIX : MATCH_EXACT;
}

static bool has_scopes(const Finder *finder)
{
    return finder->is_rooted || finder->plain != finder->text;
}

static bool consider(void *context, const StoredSymbol *stored)
{
    Finder *finder = context;
    const Symbol *symbol = &stored->symbol;
    bool is_scoped = has_scopes(finder);
    MatchKind kind =
        is_scoped ? match_qualified(finder, symbol) : match_plain(symbol->name, finder->text);
    if (kind == MATCH_NONE || !(stored->definitions || stored->declarations || stored->uses))
        return true;
    Match match = {
        .id = symbol->id,
        .qualified = arena_string(&finder->arena, symbol->qualified),
        .uses = stored->uses,
        .kind = kind,
        .differs_in_case = !strstr(is_scoped ? symbol->qualified : symbol->name, finder->text),
    };
    vector_push(&finder->matches, match);
    return true;
}

static int compare_matches(const void *left_item, const void *right_item)
{
    const Match *left = left_item;
    const Match *right = right_item;
    int order = COMPARE(left->kind, right->kind);
    if (!order)
        order = COMPARE(left->differs_in_case, right->differs_in_case);
    if (!order)
        order = COMPARE(right->uses, left->uses);
    if (!order)
        order = strcmp(left->qualified, right->qualified);
    return order ? order : COMPARE(left->id, right->id);
}

/* What follows the last `::`. One that is part of an operator's name does not count. */
static const char *last_part(const char *text)
{
    const char *scopes_end = NULL;
    while (!string_starts_with(text, "operator ") && (scopes_end = strstr(text, "::")))
        text = scopes_end + 2;
    return text;
}

static void add_first_place(Query *query, SymbolId id, Hits *page)
{
    Entry *entry = entry_find(query, id);
    if (!entry)
        return;
    Hit hit = hits_first(query, entry, entry_home_class(entry));
    if (!hit.file)
        hit = hits_first(query, entry, ROLE_USE);
    if (hit.file)
        vector_push(page, hit);
}

bool query_search(Query *query, const char *text, Paging paging, Results *results, Error *error)
{
    if (!*text)
        return error_set(error, "there is nothing to search for");
    Finder finder = {.is_rooted = string_starts_with(text, "::")};
    finder.text = finder.is_rooted ? text + 2 : text;
    finder.plain = last_part(finder.text);
    STORE_READ(query, store_search_symbols, has_scopes(&finder) ? NAME_STARTS_WITH : NAME_CONTAINS,
               finder.plain, consider, &finder);
    vector_sort(&finder.matches, compare_matches);

    Hits page = {0};
    for (size_t i = paging.offset; i < finder.matches.count && paging_holds(paging, i); i++)
        add_first_place(query, finder.matches.items[i].id, &page);
    results_fill(query, &page, finder.matches.count, paging, results);
    vector_release(&page);
    vector_release(&finder.matches);
    arena_release(&finder.arena);
    return query_check(query, error);
}
