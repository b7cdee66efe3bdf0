/* Runs a search: takes the query apart, asks the index for candidates, and shares one page and one
 * deadline among symbols, files and lines. */
#include "query/search/searching.h"

#include "base/clock.h"
#include "query/core/path_filter.h"

/* Of the 3 seconds that are promised, the rest is for sorting, starting and a busy machine. */
#define SEARCH_SECONDS 2.0
#define SECONDS_TO_PRINT_A_LINE 10e-6
#define SECONDS_TO_PRINT_A_SYMBOL 40e-6
#define SECONDS_TO_PRINT_A_BYTE 2e-8

bool search_goes_on(Search *search)
{
    bool is_late = clock_wall() > search->deadline;
    search->answer->cut_short = search->answer->cut_short || is_late;
    return !is_late && query_goes_on(search->query);
}

void search_charge(Search *search, const Result *result)
{
    search->deadline -= (result->symbol ? SECONDS_TO_PRINT_A_SYMBOL : SECONDS_TO_PRINT_A_LINE) +
                        ((double)result->text.length * SECONDS_TO_PRINT_A_BYTE);
}

static Search start_search(Query *query, const SearchQuestion *question, SearchAnswer *answer)
{
    *answer = (SearchAnswer){0};
    double seconds = question->seconds > 0 ? question->seconds : SEARCH_SECONDS;
    return (Search){
        .query = query, .question = question, .answer = answer, .deadline = clock_wall() + seconds};
}

static void end_search(Search *search)
{
    SearchAnswer *answer = search->answer;
    Pattern *patterns[] = {search->pattern, search->name_pattern, search->path_pattern};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        answer->cut_short = answer->cut_short || (patterns[i] && pattern_gave_up(patterns[i]));
        pattern_close(patterns[i]);
    }
    answer->has_more = answer->has_more || answer->cut_short;
    terms_release(&search->terms);
    candidates_release(&search->candidates);
}

static void prepare_literal(Search *search)
{
    const Terms *terms = &search->terms;
    search->pattern = pattern_of_literal(terms->text, terms_ignore_case_of_lines(terms));
    search->path_pattern = pattern_of_literal(terms->text, terms->case_rule != CASE_MATTERS);
    STORE_READ(search->query, store_candidates, &(TextNeed){.text = slice_of(terms->text)},
               &search->candidates);
}

/* Quotes the expression up to its fault, so that the message points at it by itself. */
static bool report_regex(Terms *terms, size_t fault, Error *error)
{
    enum { QUOTED_BYTES = 40 };
    size_t start = fault > QUOTED_BYTES ? fault - QUOTED_BYTES : 0;
    terms->offset += fault;
    return error_set(
        error, "bad regular expression at column %zu: %s: %s%.*s<-- HERE %.*s", terms->offset + 1,
        error->message, start ? "..." : "",
        SLICE_ARGUMENTS(slice_range(slice_of(terms->text), start, fault + 1)),
        SLICE_ARGUMENTS(slice_range(slice_of(terms->text), fault + 1, fault + QUOTED_BYTES)));
}

static bool allows_matching(void *search)
{
    return search_goes_on(search);
}

static bool prepare_regex(Search *search, Error *error)
{
    Terms *terms = &search->terms;
    Pattern **patterns[] = {&search->pattern, &search->name_pattern, &search->path_pattern};
    const uint32_t kinds[] = {UINT32_MAX, terms->kinds & WANTS_SYMBOLS, terms->kinds & WANTS_FILES};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        size_t fault = 0;
        if (!kinds[i])
            continue;
        *patterns[i] = pattern_of_regex(terms->text, terms_ignore_case_of_lines(terms),
                                        allows_matching, search, &fault, error);
        if (!*patterns[i])
            return report_regex(terms, fault, error);
    }
    STORE_READ(search->query, store_candidates, regex_need(terms->text, &search->query->answers),
               &search->candidates);
    return true;
}

static uint32_t kinds_to_find(const Search *search)
{
    const Terms *terms = &search->terms;
    uint32_t kinds = WANTS_SYMBOLS | WANTS_FILES | WANTS_LINES;
    if (terms->kinds)
        kinds = terms->kinds;
    else if (terms->is_regex)
        kinds = WANTS_LINES;
    else if (!*terms->text)
        kinds = WANTS_FILES;
    return search->question->skips_lines ? kinds & ~(uint32_t)WANTS_LINES : kinds;
}

/* What is left of a page after `skipped` results. */
static Paging paging_after(Paging paging, size_t skipped)
{
    if (paging.offset >= skipped)
        return (Paging){paging.offset - skipped, paging.limit};
    if (!paging.limit)
        return (Paging){0};
    size_t end = paging.offset + paging.limit;
    return end > skipped ? (Paging){.limit = end - skipped} : (Paging){.offset = SIZE_MAX};
}

static bool has_later(const Results *results, Paging paging)
{
    if (paging.offset == SIZE_MAX)
        return results->total > 0;
    return paging.offset + results->count < results->total;
}

static void find_all(Search *search)
{
    const SearchQuestion *question = search->question;
    const Terms *terms = &search->terms;
    SearchAnswer *answer = search->answer;
    const struct {
        uint32_t kinds;
        Results (*find)(Search *search, Paging paging);
        Results *results;
    } parts[] = {
        {WANTS_SYMBOLS, search_symbols, &answer->symbols},
        {WANTS_FILES, search_files, &answer->files},
        {WANTS_LINES, search_lines, &answer->lines},
    };
    answer->is_preview = question->preview && *terms->text && !terms->kinds && !terms->is_regex;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        bool is_previewed = answer->is_preview && parts[i].kinds != WANTS_LINES;
        if (!(kinds_to_find(search) & parts[i].kinds) || (is_previewed && question->paging.offset))
            continue;
        Paging paging = paging_after(question->paging, answer->is_preview ? 0 : answer->total);
        if (is_previewed)
            paging = (Paging){.limit = question->preview};
        Results *results = parts[i].results;
        *results = parts[i].find(search, paging);
        results->truncated = has_later(results, paging);
        answer->count += results->count;
        answer->total += results->total;
        answer->truncated = answer->truncated || results->truncated;
    }
}

/* What may be wrong with a query that found nothing, or NULL. */
static const char *explain_nothing(Search *search)
{
    const Terms *terms = &search->terms;
    vector_each (filter, &terms->paths) {
        const char *complaint = query_doubt_path_filter(search->query, *filter);
        if (complaint)
            return complaint;
    }
    if (terms_lack_last_slash(terms))
        return "this was looked for as plain text; a regular expression needs a slash at its end "
               "too";
    return NULL;
}

bool query_search_all(Query *query, const SearchQuestion *question, SearchAnswer *answer,
                      Error *error)
{
    Search search = start_search(query, question, answer);
    bool is_sound =
        terms_parse(&search.terms, question->text, question->is_regex, &query->answers, error);
    if (is_sound && search.terms.is_regex)
        is_sound = prepare_regex(&search, error);
    else if (is_sound)
        prepare_literal(&search);
    if (is_sound)
        find_all(&search);
    else
        *answer = (SearchAnswer){.is_malformed = true, .fault_offset = search.terms.offset};
    if (is_sound && !answer->total && !answer->cut_short && !question->needs_no_total)
        answer->hint = explain_nothing(&search);
    end_search(&search);
    answer->truncated = answer->truncated || answer->has_more;
    return is_sound && query_check(query, error);
}

bool query_search(Query *query, const char *text, Paging paging, Results *results, Error *error)
{
    *results = (Results){0};
    text = arena_slice(&query->answers, slice_trim(slice_of(text), " \t\r\n"));
    if (!*text)
        return true;
    const SearchQuestion question = {
        .text = text, .paging = paging, .skips_lines = true, .needs_no_total = true};
    SearchAnswer answer;
    Search search = start_search(query, &question, &answer);
    search.terms.text = text;
    prepare_literal(&search);
    *results = search_symbols(&search, paging);
    end_search(&search);
    results->truncated = has_later(results, paging) || answer.has_more;
    return query_check(query, error);
}
