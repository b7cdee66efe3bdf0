/* How one function reaches another. */
#ifndef REFSCOPE_QUERY_CALLS_CHAINS_H
#define REFSCOPE_QUERY_CALLS_CHAINS_H

#include "query/core/results.h"

enum { MOST_CHAINS = 100 };

typedef struct {
    SymbolList from, to;
    Reach reach;
    bool is_direct, with_via; /* as in a Question */
    unsigned count;           /* of the chains that are wanted, from 1 to MOST_CHAINS */
} ChainQuestion;

/* The calls of the shortest chains, each chain in the order of its calls. Chains of one length
 * come with the surest first: built, and then direct. No two have the same functions in the same
 * order. */
bool query_chains(Query *query, const ChainQuestion *question, Results *results, Error *error);

#endif
