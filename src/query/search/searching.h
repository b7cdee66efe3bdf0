/* What the files of search share: the query taken apart, and a search under way. */
#ifndef REFSCOPE_QUERY_SEARCH_SEARCHING_H
#define REFSCOPE_QUERY_SEARCH_SEARCHING_H

#include "query/core/internal.h"
#include "query/search/pattern.h"
#include "query/search/search.h"

/* What `kind:` chooses: a bit for each SymbolKind, and these. */
enum {
    WANTS_SYMBOLS = (1 << KIND_COUNT) - 1,
    WANTS_FILES = 1 << KIND_COUNT,
    WANTS_LINES = 1 << (KIND_COUNT + 1),
};

typedef enum { CASE_SMART, CASE_MATTERS, CASE_IGNORED } CaseRule;

/* ---- terms.c ---- */

typedef struct {
    const char *text; /* without filters and slashes; it may be empty */
    size_t offset;    /* of `text`, or of a fault, in what was typed */
    bool is_regex;
    bool is_verbatim; /* it follows `text:` */
    uint32_t kinds;   /* 0 if there is no `kind:` */
    CaseRule case_rule;
    Strings paths, excluded_paths; /* see query/core/path_filter.h; none starts with `-` */
} Terms;

/* Whether a name may match that does not contain the text. */
static inline bool terms_are_loose(const Terms *terms)
{
    return !terms->is_regex && terms->case_rule != CASE_MATTERS;
}

/* The strings are in `arena`. Release the terms even if it fails. */
bool terms_parse(Terms *terms, const char *typed, bool is_regex, Arena *arena, Error *error);
void terms_release(Terms *terms);
bool terms_ignore_case_of_lines(const Terms *terms);
/* Whether it is literal text that starts like a regular expression. */
bool terms_lack_last_slash(const Terms *terms);
bool terms_allow_path(const Terms *terms, const char *path);
/* The same, but a file outside the tree must be asked for by the start of its path. */
bool terms_allow_file(const Terms *terms, const char *path);

/* ---- search.c ---- */

typedef struct {
    Query *query;
    const SearchQuestion *question;
    SearchAnswer *answer;
    Terms terms;
    Pattern *pattern;      /* for lines */
    Pattern *name_pattern; /* only of a regular expression */
    Pattern *path_pattern;
    Candidates candidates;
    double deadline;
} Search;

/* False after a failure, and once time is up, which it notes in the answer. */
bool search_goes_on(Search *search);
/* Sets aside the time that printing a result will take. */
void search_charge(Search *search, const Result *result);

/* ---- Each gives one page of one kind of result. An offset of SIZE_MAX only counts. ---- */

Results search_symbols(Search *search, Paging paging);
Results search_files(Search *search, Paging paging);
Results search_lines(Search *search, Paging paging);

/* What follows the last `::`. One that is part of an operator's name does not count. */
const char *search_plain_name(const char *text);

#endif
