/* Functions that share a name, and would look alike in a list. */
#ifndef REFSCOPE_QUERY_SYMBOLS_OVERLOADS_H
#define REFSCOPE_QUERY_SYMBOLS_OVERLOADS_H

#include "query/symbols/symbol.h"

/* Whether they are functions of one qualified name, and of one file if either is static. A function
 * is its own overload. */
bool query_are_overloads(Query *query, const Symbol *left, const Symbol *right);
/* Itself included. Anything else than a function gives 1. */
size_t query_count_overloads(Query *query, const Symbol *symbol);
/* For each symbol, what to put after its name so that it differs from the list's others of that
 * name: its parameters' types in short, as in "(Block&, iterator) const", or else as they are
 * written, or else its place, as in " in a.c:12". It is "" if there are no such others. */
const char **query_tell_apart(Query *query, SymbolList symbols);

#endif
