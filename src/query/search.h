/* Symbols by name. */
#ifndef REFSCOPE_QUERY_SEARCH_H
#define REFSCOPE_QUERY_SEARCH_H

#include "query/results.h"

/* One result for each symbol that matches, at its first definition, else its first declaration,
 * else its first use. The best come first: the exact name, then the end of a qualified name
 * (`Fifo::take`), then the start of a name, then any part of one; among equals, the most used.
 * Case is ignored, but a name in the same case ranks higher. Local symbols are left out. */
bool query_search(Query *query, const char *text, Paging paging, Results *results, Error *error);

#endif
