/* Symbols by name. Every match is ranked, unless the total is not needed, but only those on the
 * page are looked up. */
#include "query/search/searching.h"

#include "base/clock.h"
#include "base/sort.h"
#include "query/names/internal.h"

#include <strings.h>

/* Definitions by name have no index of their own. Past this, the total is "at least". */
enum { MOST_CHUNKS_OF_TAGS = 4000 };

typedef enum {
    MATCH_EXACT,
    MATCH_SUFFIX,
    MATCH_PREFIX,
    MATCH_PART,
    MATCH_INITIALS,
    MATCH_FIRST_INITIALS,
    MATCH_NONE
} MatchKind;

typedef struct {
    SymbolId id;
    const char *qualified;
    uint32_t uses;
    MatchKind kind;
    bool differs_in_case;
    bool is_by_name;
} Match;

typedef struct {
    Search *search;
    const char *text;  /* as typed, without `::` in front */
    const char *plain; /* its last part */
    size_t plain_length;
    bool is_rooted; /* it had `::` in front */
    bool has_scopes, has_path_filters;
    MatchKind name_kind; /* of the name that was last seen */
    Arena arena;
    VECTOR(Match) matches;
    Map looked_up; /* the ids of the symbols that have the very name */
    Map tags_seen; /* by the ids of their entries */
} Finder;

const char *search_plain_name(const char *text)
{
    const char *scopes_end = NULL;
    while (!string_starts_with(text, "operator ") && (scopes_end = strstr(text, "::")))
        text = scopes_end + 2;
    return text;
}

static MatchKind match_initials(const Finder *finder, const char *name)
{
    name += strspn(name, "_");
    if (finder->plain_length < 2 || (*name | 0x20) != (*finder->plain | 0x20))
        return MATCH_NONE;
    Initials initials = name_initials(name);
    if (strncasecmp(initials.text, finder->plain, finder->plain_length) != 0)
        return MATCH_NONE;
    return initials.text[finder->plain_length] ? MATCH_FIRST_INITIALS : MATCH_INITIALS;
}

static MatchKind match_name(const Finder *finder, const char *name)
{
    MatchExtent match;
    if (!pattern_find(finder->search->name_pattern, slice_of(name), &match)) {
        const Terms *terms = &finder->search->terms;
        bool is_loose = !terms->is_regex && terms->case_rule != CASE_MATTERS;
        return is_loose && !finder->has_scopes ? match_initials(finder, name) : MATCH_NONE;
    }
    if (match.start)
        return finder->has_scopes ? MATCH_NONE : MATCH_PART;
    return name[match.end] ? MATCH_PREFIX : MATCH_EXACT;
}

static bool name_matches(void *context, const char *name)
{
    Finder *finder = context;
    finder->name_kind = match_name(finder, name);
    return finder->name_kind != MATCH_NONE;
}

/* The symbol's name starts with the last part of the text, so the scopes before it must agree. */
static MatchKind match_scopes(const Finder *finder, const Symbol *symbol)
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
    if (finder->name_kind == MATCH_PREFIX)
        return MATCH_PREFIX;
    return start ? MATCH_SUFFIX : MATCH_EXACT;
}

static uint32_t class_to_show(uint32_t definitions, uint32_t declarations)
{
    if (definitions)
        return ROLE_DEFINITION;
    return declarations ? ROLE_DECLARATION : ROLE_USE;
}

static bool lives_in_allowed_path(Finder *finder, const StoredSymbol *stored)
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

static void consider(Finder *finder, const StoredSymbol *stored)
{
    const Terms *terms = &finder->search->terms;
    const Symbol *symbol = &stored->symbol;
    Match match = {
        .id = symbol->id, .uses = stored->uses, .is_by_name = symbol->flags & SYMBOL_BY_NAME};
    match.kind = finder->has_scopes ? match_scopes(finder, symbol) : finder->name_kind;
    match.differs_in_case =
        !terms->is_regex &&
        !strstr(finder->has_scopes ? symbol->qualified : symbol->name, finder->text);
    if (match.kind == MATCH_NONE || (terms->kinds && !(terms->kinds >> symbol->kind & 1)) ||
        (match.differs_in_case && terms->case_rule == CASE_MATTERS) ||
        !(stored->definitions || stored->declarations || stored->uses))
        return;
    if (!finder->has_path_filters || match.is_by_name || lives_in_allowed_path(finder, stored)) {
        match.qualified = arena_string(&finder->arena, symbol->qualified);
        vector_push(&finder->matches, match);
    }
}

static bool consider_looked_up(void *context, const StoredSymbol *stored)
{
    Finder *finder = context;
    map_add(&finder->looked_up, stored->symbol.id);
    consider(finder, stored);
    return true;
}

static bool consider_scanned(void *context, const StoredSymbol *stored)
{
    Finder *finder = context;
    if (!map_has(&finder->looked_up, stored->symbol.id))
        consider(finder, stored);
    return search_goes_on(finder->search);
}

static void consider_tags(Finder *finder, const FoundTags *tags)
{
    vector_each (found, tags) {
        if ((found->tag.flags & TAG_DECLARATION) || !name_matches(finder, found->tag.name) ||
            !terms_allow_path(&finder->search->terms, found->file->path))
            continue;
        const SymbolEntry *entry = entry_of_tag(finder->search->query, found);
        if (map_add(&finder->tags_seen, entry->symbol.id))
            consider(finder, &(StoredSymbol){.symbol = entry->symbol, .definitions = 1});
    }
}

static void find_exact_tags(Finder *finder)
{
    Search *search = finder->search;
    WordKey key = word_key(slice_of(finder->plain));
    WordFiles files = {0};
    FoundTags tags = {0};
    STORE_READ(search->query, store_word_files, key, WORD_IS_DEFINED | WORD_IS_DEFINED_PRIVATELY,
               &files);
    vector_keep_if(word, &files, terms_allow_path(&search->terms, word->file->path));
    search->answer->has_more |= files.count > MOST_CHUNKS_OF_TAGS;
    for (size_t i = 0; i < MIN(files.count, MOST_CHUNKS_OF_TAGS); i++)
        tags_of_word(search->query, &files.items[i], key, &tags);
    consider_tags(finder, &tags);
    vector_release(&tags);
    vector_release(&files);
}

/* A tag's name stands in the text, so the chunks that may match as text have all that match. */
static void find_other_tags(Finder *finder)
{
    Search *search = finder->search;
    Query *query = search->query;
    FoundTags tags = {0};
    size_t read = 0;
    vector_each (address, &search->candidates.chunks) {
        const StoredFile *file = NULL;
        STORE_READ(query, store_candidate_file, *address, &file);
        if (!file || !search_goes_on(search) || read > MOST_CHUNKS_OF_TAGS)
            break;
        if (!terms_allow_path(&search->terms, file->path))
            continue;
        tags.count = 0;
        tags_matching(query, file, address->chunk, name_matches, finder, &tags);
        consider_tags(finder, &tags);
        read++;
    }
    search->answer->has_more |= read > MOST_CHUNKS_OF_TAGS;
    vector_release(&tags);
}

static int compare_matches(const void *left_item, const void *right_item)
{
    const Match *left = left_item;
    const Match *right = right_item;
    int order = COMPARE(left->kind, right->kind);
    if (!order)
        order = COMPARE(left->differs_in_case, right->differs_in_case);
    if (!order)
        order = COMPARE(left->is_by_name, right->is_by_name);
    if (!order)
        order = COMPARE(right->uses, left->uses);
    if (!order)
        order = strcmp(left->qualified, right->qualified);
    return order ? order : COMPARE(left->id, right->id);
}

/* Its file is NULL if there is none. */
static Hit first_place(const Finder *finder, SymbolEntry *entry)
{
    Query *query = finder->search->query;
    uint32_t role_class = class_to_show(entry->definitions, entry->declarations);
    Hit first = hits_first(query, entry, role_class);
    if (!first.file || terms_allow_path(&finder->search->terms, first.file->path))
        return first;
    Hits all = {0};
    hits_find(query, &(Wanted){.entry = entry, .role_class = role_class}, 1, 0, (Paging){0}, &all);
    for (size_t i = all.count; i-- > 0;)
        if (terms_allow_path(&finder->search->terms, all.items[i].file->path))
            first = all.items[i];
    vector_release(&all);
    return first;
}

/* The best match is listed however late it is. */
static Results list_page(const Finder *finder, Paging paging)
{
    Search *search = finder->search;
    Query *query = search->query;
    VECTOR(Result) page = {0};
    VECTOR(SymbolSummary) summaries = {0};
    for (size_t i = paging.offset;
         i < finder->matches.count && paging_holds(paging, i) && (i == 0 || search_goes_on(search));
         i++) {
        SymbolEntry *entry = entry_find(query, finder->matches.items[i].id);
        Hit hit = entry ? first_place(finder, entry) : (Hit){0};
        if (!hit.file)
            continue;
        Results one;
        vector_push(&page, *results_fill(query, &(Hits){&hit, 1, 1}, 1, (Paging){0}, &one));
        search_charge(search, one.items);
        SymbolSummary summary;
        if (search->question->summarizes &&
            query_summary(query, one.items->symbol, &summary, &(Error){0}))
            vector_push(&summaries, summary);
    }
    search->answer->summaries = answer_copy(query, &summaries);
    Results results = {
        .items = answer_copy(query, &page), .count = page.count, .total = finder->matches.count};
    vector_release(&page);
    vector_release(&summaries);
    return results;
}

/* A name that starts with the text outranks every other match, and is far quicker to find. True if
 * such names are all that the page can have, or if there is no time for others. */
static bool find_by_start(Finder *finder, Paging paging)
{
    Search *search = finder->search;
    if (!search->question->needs_no_total || !paging.limit || search->terms.is_regex ||
        search->terms.case_rule == CASE_MATTERS || finder->has_scopes || !finder->plain_length)
        return false;
    size_t before = finder->matches.count;
    STORE_READ(search->query, store_names_starting, finder->plain, name_matches, consider_scanned,
               finder);
    size_t count = 0;
    vector_each (match, &finder->matches)
        count += !match->is_by_name;
    bool is_full = count >= paging.limit && count - paging.limit >= paging.offset;
    if (is_full || !search_goes_on(search)) {
        search->answer->has_more = true;
        return true;
    }
    finder->matches.count = before; /* The scan finds them again. */
    return false;
}

Results search_symbols(Search *search, Paging paging)
{
    const Terms *terms = &search->terms;
    Finder finder = {.search = search,
                     .is_rooted = !terms->is_regex && string_starts_with(terms->text, "::"),
                     .has_path_filters = terms->paths.count || terms->excluded_paths.count};
    finder.text = finder.is_rooted ? terms->text + 2 : terms->text;
    finder.plain = terms->is_regex ? finder.text : search_plain_name(finder.text);
    finder.plain_length = strlen(finder.plain);
    finder.has_scopes = finder.plain != terms->text;

    /* The very name is the best match, so it is looked up first, and without regard to time. */
    bool has_tags = store_meta(search->query->store)->has_names;
    if (!terms->is_regex)
        STORE_READ(search->query, store_names_equal, finder.plain, name_matches, consider_looked_up,
                   &finder);
    if (has_tags && !terms->is_regex)
        find_exact_tags(&finder);

    /* Half of the time is kept for showing what was found. */
    double kept = (search->deadline - clock_wall()) / 2;
    search->deadline -= kept;
    const Numbers *ranges = &search->name_ranges;
    bool is_found = find_by_start(&finder, paging);
    for (size_t i = 0; !is_found && i < ranges->count && search_goes_on(search); i++)
        STORE_READ(search->query, store_name_range, ranges->items[i], name_matches,
                   consider_scanned, &finder);
    if (has_tags && !is_found)
        find_other_tags(&finder);
    search->deadline += kept;

    vector_merge_sort(&finder.matches, compare_matches);
    Results results = list_page(&finder, paging);
    vector_release(&finder.matches);
    map_release(&finder.looked_up);
    map_release(&finder.tags_seen);
    arena_release(&finder.arena);
    return results;
}
