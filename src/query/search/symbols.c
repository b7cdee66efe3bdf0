/* Symbols by name. One pass over the store's lists of names ranks the compiler's symbols, and
 * tags.c adds the definitions by name. Only the matches on the page are looked up. */
#include "query/search/finder.h"

#include "base/clock.h"
#include "query/symbols/overloads.h"

#include <strings.h>

enum {
    NAMES_BETWEEN_CLOCKS = 256,
    /* A page of groups may need this many matches for each. */
    USUAL_OVERLOADS = 8,
    /* Where lines of text follow in the same list, guesses must not push them off its page. */
    GUESSES_BEFORE_LINES = 8,
};

static NameFit fit_of_name(const SymbolFinder *finder, Slice name, bool may_contain)
{
    const Terms *terms = &finder->search->terms;
    MatchExtent match;
    bool contains = may_contain && pattern_find(finder->pattern, name, &match);
    if (!contains && !terms_are_loose(terms))
        return (NameFit){.cost = COST_NO_MATCH};
    if (contains && match.start == 0 && match.end == name.length)
        return (NameFit){0};
    if (contains && match.start == 0 && !finder->wanted.matcher.count)
        return (NameFit){.cost = COST_WORDS_AFTER};
    return name_fit(&finder->wanted.matcher, name, contains);
}

static uint32_t class_to_show(uint32_t definitions, uint32_t declarations)
{
    if (definitions)
        return ROLE_DEFINITION;
    return declarations ? ROLE_DECLARATION : ROLE_USE;
}

static bool lives_in_allowed_path(const SymbolFinder *finder, const StoredSymbol *stored)
{
    Arena arena = {0};
    SymbolPlaces places = {0};
    STORE_READ(finder->search->query, store_places, stored->symbol.id,
               class_to_show(stored->definitions, stored->declarations), &arena, &places);
    bool is_allowed = false;
    vector_each (place, &places)
        is_allowed = is_allowed || terms_allow_path(&finder->search->terms, place->file->path);
    vector_release(&places);
    arena_release(&arena);
    return is_allowed;
}

static Match match_of(const SymbolFinder *finder, const ListedName *listed, NameFit fit,
                      ScopeFit scope)
{
    Slice text = finder->wanted.matcher.text;
    Match match = {.id = listed->id,
                   .name = listed->name,
                   .scope = listed->scope,
                   .uses = listed->uses,
                   .tier = fit.cost ? TIER_SCORED : scope.tier,
                   .needs_typo = fit.needs_typo || scope.fit.needs_typo};
    bool is_as_typed = !text.length || (text.length == match.name.length &&
                                        !strncasecmp(text.data, match.name.data, text.length));
    if (!is_as_typed)
        match.tier = MAX(match.tier, TIER_SAME_LETTERS);
    int style = text.length ? name_style_cost(text, match.name) : 0;
    if (match.tier >= TIER_SAME_LETTERS)
        match.score = ranking_score(fit.cost + scope.fit.cost + style, match.uses);
    else
        match.score = text.length && !slice_equal(text, match.name);
    return match;
}

static void add_match(SymbolFinder *finder, const ListedName *listed, NameFit fit,
                      const Symbol *symbol)
{
    const WantedName *wanted = &finder->wanted;
    ScopeFit scope = *wanted->scopes ? wanted_scope_fit(wanted, symbol) : (ScopeFit){0};
    bool has_wrong_case = finder->search->terms.case_rule == CASE_MATTERS && *wanted->scopes &&
                          scope.tier != TIER_INHERITED &&
                          !strstr(symbol->qualified, wanted->scopes + strspn(wanted->scopes, ":"));
    if (scope.fit.cost >= COST_NO_MATCH || has_wrong_case)
        return;
    Match match = match_of(finder, listed, fit, scope);
    match.is_by_name = symbol->flags & SYMBOL_BY_NAME;
    match.is_guess = finder->ranking.most_guesses && fit.cost &&
                     !pattern_find(finder->pattern, match.name, &(MatchExtent){0});
    finder->least_cost = MIN(finder->least_cost, fit.cost);
    ranking_add(&finder->ranking, match);
}

static bool is_wanted(const SymbolFinder *finder, NameFit fit)
{
    return fit.cost < (finder->wanted.is_whole ? 1 : COST_NO_MATCH);
}

void finder_add_by_name(SymbolFinder *finder, const Symbol *symbol)
{
    ListedName listed = {.id = symbol->id,
                         .name = slice_of(symbol->name),
                         .scope = scopes_split(symbol_scopes(symbol)).inner};
    NameFit fit = fit_of_name(finder, listed.name, true);
    if (is_wanted(finder, fit) && (finder->wanted.kinds >> symbol->kind & 1))
        add_match(finder, &listed, fit, symbol);
}

/* Only some questions need more of a symbol than its list has. */
static void add_listed(SymbolFinder *finder, const ListedName *listed, NameFit fit)
{
    const Terms *terms = &finder->search->terms;
    bool has_paths = terms->paths.count || terms->excluded_paths.count;
    Arena arena = {0};
    StoredSymbol stored = {.symbol = {.id = listed->id, .name = "", .qualified = ""}};
    if (listed->is_open || has_paths || *finder->wanted.scopes)
        STORE_READ(finder->search->query, store_symbol, listed->id, &arena, &stored);
    if (!stored.has_twins && (!has_paths || lives_in_allowed_path(finder, &stored)))
        add_match(finder, listed, fit, &stored.symbol);
    arena_release(&arena);
}

typedef struct {
    SymbolFinder *finder;
    size_t seen;
    bool is_late;
} Pass;

/* Once time is up, the pass goes on for the very name alone. */
static bool consider(void *context, const ListedName *listed)
{
    Pass *pass = context;
    SymbolFinder *finder = pass->finder;
    const NameMatcher *matcher = &finder->wanted.matcher;
    if (pass->seen++ % NAMES_BETWEEN_CLOCKS == 0)
        pass->is_late = !search_goes_on(finder->search);
    if (!(finder->wanted.kinds >> listed->kind & 1) ||
        (pass->is_late && !slice_equal(listed->name, matcher->text)))
        return !finder->search->query->failed;

    bool may_be_same = !matcher->count || listed->letter_set == matcher->letter_set;
    Match at_best = {.tier = may_be_same ? TIER_EXACT : TIER_SCORED,
                     .score = ranking_score(COST_SHORTENED_WORD, listed->uses) - 1};
    /* A known scope is quicker to test than the name, and a guessed one is slower. */
    bool tests_scope_first = finder->wanted.has_known_scope;
    if (!ranking_admits(&finder->ranking, &at_best) ||
        (tests_scope_first && !wanted_scope_may_fit(&finder->wanted, listed->scope)))
        return true;
    NameFit fit = fit_of_name(finder, listed->name, !(matcher->letter_set & ~listed->letter_set));
    if (!is_wanted(finder, fit) ||
        (!tests_scope_first && !wanted_scope_may_fit(&finder->wanted, listed->scope)))
        return true;
    at_best = match_of(finder, listed, fit, (ScopeFit){0});
    if (ranking_admits(&finder->ranking, &at_best))
        add_listed(finder, listed, fit);
    return true;
}

static void find_matches(SymbolFinder *finder)
{
    Search *search = finder->search;
    const WantedName *wanted = &finder->wanted;
    Pass pass = {.finder = finder};
    STORE_READ(
        search->query, store_each_name,
        &(NameScan){wanted->matcher.letter_set, wanted->matcher.most_typos, consider, &pass});
    if (store_meta(search->query->store)->has_names)
        find_tags(finder);
    map_release(&finder->tags_seen);
}

static void look_for_name(SymbolFinder *finder, bool takes_keyword)
{
    Search *search = finder->search;
    const Terms *terms = &search->terms;
    WantedName *wanted = &finder->wanted;
    wanted_name_read(wanted, search->query, terms, takes_keyword);
    Pattern *literal = pattern_of_literal(wanted->name, terms->case_rule != CASE_MATTERS);
    finder->pattern = terms->is_regex ? search->name_pattern : literal;
    find_matches(finder);
    if (!finder->ranking.matches.count && wanted_name_loosen(wanted, terms))
        find_matches(finder);
    bool tries_again = !finder->ranking.matches.count && wanted->has_keyword;
    wanted_name_release(wanted);
    pattern_close(literal);
    if (tries_again)
        look_for_name(finder, false);
}

/* Its file is NULL if there is none. */
static Hit first_place(const SymbolFinder *finder, SymbolEntry *entry)
{
    Query *query = finder->search->query;
    uint32_t role_class = class_to_show(entry->definitions, entry->declarations);
    Hit first = hits_first(query, entry, role_class);
    if (!first.file || terms_allow_path(&finder->search->terms, first.file->path))
        return first;
    Hits all = {0};
    hits_all(query, (Wanted){.entry = entry, .role_class = role_class}, &all);
    for (size_t i = all.count; i-- > 0;)
        if (terms_allow_path(&finder->search->terms, all.items[i].file->path))
            first = all.items[i];
    vector_release(&all);
    return first;
}

typedef struct {
    VECTOR(Result) results;
    VECTOR(SymbolSummary) summaries;
} SymbolPage;

static bool is_overload_on_page(Query *query, const SymbolPage *page, const Symbol *symbol)
{
    vector_each (result, &page->results)
        if (query_are_overloads(query, result->symbol, symbol))
            return true;
    return false;
}

static void add_to_page(const SymbolFinder *finder, SymbolId id, SymbolPage *page)
{
    Search *search = finder->search;
    Query *query = search->query;
    SymbolEntry *entry = entry_find(query, id);
    if (!entry || (search->question->is_varied && is_overload_on_page(query, page, &entry->symbol)))
        return;
    Hit hit = first_place(finder, entry);
    if (!hit.file)
        return;
    Results one;
    vector_push(&page->results, *results_fill(query, &(Hits){&hit, 1, 1}, 1, (Paging){0}, &one));
    search_charge(search, one.items);
    SymbolSummary summary;
    if (search->question->summarizes &&
        query_summary(query, one.items->symbol, &summary, &(Error){0}))
        vector_push(&page->summaries, summary);
}

/* The best match is listed however late it is. */
static Results list_page(const SymbolFinder *finder, Paging paging)
{
    Search *search = finder->search;
    const Ranking *ranking = &finder->ranking;
    SymbolPage page = {0};
    for (size_t i = paging.offset;
         i < ranking->matches.count && paging_holds(paging, paging.offset + page.results.count) &&
         (i == 0 || search_goes_on(search));
         i++)
        add_to_page(finder, ranking->matches.items[i].id, &page);
    search->answer->summaries = answer_copy(search->query, &page.summaries);
    Results results = {.items = answer_copy(search->query, &page.results),
                       .count = page.results.count,
                       .total = ranking->matches.count};
    vector_release(&page.results);
    vector_release(&page.summaries);
    return results;
}

static size_t count_to_keep(const SearchQuestion *question, Paging paging)
{
    if (!question->needs_no_total || !paging.limit)
        return 0;
    return (paging.offset + paging.limit) * (question->is_varied ? USUAL_OVERLOADS : 1);
}

Results search_symbols(Search *search, Paging paging)
{
    const Terms *terms = &search->terms;
    SymbolFinder finder = {.search = search,
                           .ranking.kept = count_to_keep(search->question, paging),
                           .least_cost = COST_NO_MATCH};
    if (!terms->kinds && !search->answer->is_preview && !search->question->skips_lines)
        finder.ranking.most_guesses = GUESSES_BEFORE_LINES;

    /* Half of the time is kept for showing what was found. */
    double kept = (search->deadline - clock_wall()) / 2;
    search->deadline -= kept;
    look_for_name(&finder, true);
    search->deadline += kept;

    ranking_sort(&finder.ranking);
    search->answer->has_more |= finder.ranking.has_dropped;
    if (finder.ranking.matches.count && finder.ranking.matches.items->needs_typo)
        search->answer->hint = "no symbol has that name, so the nearest are listed";
    if (search->question->is_varied)
        ranking_vary(&finder.ranking);
    Results results = list_page(&finder, paging);
    ranking_release(&finder.ranking);
    return results;
}
