/* The lists that bear on a symbol, as its page shows them when it is served and when it is
 * exported. What only a name ties to the symbol has lists of its own, after the exact ones. */
#ifndef REFSCOPE_QUERY_SYMBOLS_LISTS_H
#define REFSCOPE_QUERY_SYMBOLS_LISTS_H

#include "query/core/results.h"

typedef enum {
    LIST_DEFINITIONS,
    LIST_BASES,
    LIST_DERIVED,
    LIST_OVERRIDES,
    LIST_OVERRIDERS,
    LIST_DECLARATIONS,
    LIST_REFERENCES,
    LIST_OTHER_DEFINITIONS,
    LIST_OTHER_DECLARATIONS,
    LIST_USES_BY_NAME,
    LIST_COUNT
} ListKind;

typedef struct {
    const char *name; /* in addresses, and as an anchor */
    const char *title;
    QuestionKind question;
    Reach reach;
} ListRow;

extern const ListRow symbol_lists[LIST_COUNT];

/* The row's title, or one that says more of such a symbol. */
const char *list_title(ListKind list, const Symbol *symbol);

/* Unlike the summary's basis, this is exact for a compiled symbol whose definition is by name. */
Basis symbol_basis(const SymbolSummary *summary);

/* Of `narrowing`, only the roles, the files and the paging count. */
bool query_list(Query *query, const Symbol *symbol, ListKind list, Question narrowing,
                Results *results, Error *error);
/* The same with only its totals. */
bool query_list_totals(Query *query, const Symbol *symbol, ListKind list, Results *results,
                       Error *error);

/* The symbol known by name whose uses are all the words that are spelled like `symbol`. */
const Symbol *query_whole_name(Query *query, const Symbol *symbol);

#endif
