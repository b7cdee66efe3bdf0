/* What a search looks for in a line or a name: literal bytes, or a regular expression. */
#ifndef REFSCOPE_QUERY_SEARCH_PATTERN_H
#define REFSCOPE_QUERY_SEARCH_PATTERN_H

#include "store/search.h"

typedef struct Pattern Pattern;

typedef struct {
    size_t start, end;
} MatchExtent;

/* Both borrow `text`, which holds no line end. Only ASCII letters have a case. */
Pattern *pattern_of_literal(const char *text, bool ignores_case);
/* Matching often asks `allows`, and gives up when that says no. A faulty expression gives NULL,
 * and sets `*fault` to the offset of the byte at fault, which may be the end. */
Pattern *pattern_of_regex(const char *text, bool ignores_case, bool (*allows)(void *context),
                          void *context, size_t *fault, Error *error);
void pattern_close(Pattern *pattern); /* NULL is fine */

/* False only if none of the `lines` has a match. It is quicker than trying each. */
bool pattern_may_be_in(Pattern *pattern, Slice lines);
/* The first match in one line, which has no line end. */
bool pattern_find(Pattern *pattern, Slice line, MatchExtent *match);
/* Whether pattern_find has ever said no without knowing. */
bool pattern_gave_up(const Pattern *pattern);

/* What each match of a valid expression contains. The need lives in `arena`. */
const TextNeed *regex_need(const char *regex, Arena *arena);

#endif
