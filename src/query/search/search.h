/* Search: symbols, then file names, then text. docs/search.md gives the syntax and the ranking. */
#ifndef REFSCOPE_QUERY_SEARCH_SEARCH_H
#define REFSCOPE_QUERY_SEARCH_SEARCH_H

#include "query/core/results.h"

enum { SEARCH_MOST_BYTES = 1000 };

/* Symbols alone, the best first, and `text` has no filters. Blank text finds none. Each is at its
 * first definition, else its first declaration, else its first use. With a limit, the total counts
 * no further than the page. */
bool query_search(Query *query, const char *text, Paging paging, Results *results, Error *error);

/* The qualified name that a target which names nothing most likely meant, or NULL. */
const char *query_suggest_name(Query *query, const char *target);

typedef struct {
    const char *text; /* as typed, with its filters */
    bool is_regex;    /* even without slashes */
    Paging paging;    /* of the symbols, files and lines as one list */
    /* If not 0, and the text is a literal without `kind:`, only the lines are paged, and the first
     * page has up to this many symbols and as many files before them. */
    size_t preview;
    bool skips_lines;
    bool needs_no_total; /* so it may stop once the page is certain, with `has_more` */
    /* For a short first page: only the best of a function's overloads is listed, and many symbols
     * of one name do not crowd out other names. */
    bool is_varied;
    bool summarizes; /* fill `summaries` */
    double seconds;  /* 0 for as long as any search may take */
} SearchQuestion;

typedef struct {
    /* A file's result is at its start, and has no text. A line's is at its first match. Neither has
     * a symbol. Each total is of its own kind. */
    Results symbols, files, lines;
    const SymbolSummary *summaries; /* one for each of `symbols` */
    size_t count, total;            /* of all three */
    bool truncated;                 /* more follow this page */
    bool is_preview;                /* `preview` applied */
    bool has_more;  /* `total` is a lower bound: counting stops some way past the page */
    bool cut_short; /* time ran out, or a line was too much for the regex: matches may be missing */
    const char *hint; /* for the reader, worded like an Error; or NULL */

    /* If the query itself is at fault, which fails the call: the byte of it to point at. */
    bool is_malformed;
    size_t fault_offset;
} SearchAnswer;

/* It leaves time to print the answer, so that a whole request ends within 3 seconds. */
bool query_search_all(Query *query, const SearchQuestion *question, SearchAnswer *answer,
                      Error *error);

#endif
