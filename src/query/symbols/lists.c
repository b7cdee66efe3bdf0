#include "query/symbols/lists.h"

#include "query/names/internal.h"
#include "query/origins/origin.h"

const ListRow symbol_lists[LIST_COUNT] = {
    [LIST_DEFINITIONS] = {"definitions", "Definitions", ASK_DEFINITIONS, REACH_USUAL},
    [LIST_BASES] = {"bases", "Base classes", ASK_BASES, REACH_USUAL},
    [LIST_DERIVED] = {"derived", "Derived classes", ASK_DERIVED, REACH_USUAL},
    [LIST_OVERRIDES] = {"overrides", "Overrides", ASK_OVERRIDES, REACH_USUAL},
    [LIST_OVERRIDERS] = {"overriders", "Overridden by", ASK_OVERRIDERS, REACH_USUAL},
    [LIST_DECLARATIONS] = {"declarations", "Declarations", ASK_DECLARATIONS, REACH_USUAL},
    [LIST_REFERENCES] = {"references", "References", ASK_REFERENCES, REACH_USUAL},
    [LIST_OTHER_DEFINITIONS] = {"other-definitions", "Other definitions", ASK_DEFINITIONS,
                                REACH_ELSEWHERE},
    [LIST_OTHER_DECLARATIONS] = {"other-declarations", "Declarations by name", ASK_DECLARATIONS,
                                 REACH_ELSEWHERE},
    [LIST_USES_BY_NAME] = {"by-name", "References by name", ASK_REFERENCES, REACH_ELSEWHERE},
};

const char *list_title(ListKind list, const Symbol *symbol)
{
    if (symbol->kind == KIND_COMPATIBLE && list == LIST_DEFINITIONS)
        return "Drivers and bindings";
    if (symbol->kind == KIND_COMPATIBLE && list == LIST_USES_BY_NAME)
        return "Device trees and other uses";
    return symbol_lists[list].title;
}

Basis symbol_basis(const SymbolSummary *summary)
{
    if (summary->symbol->flags & SYMBOL_BY_NAME)
        return BASIS_NAME;
    return summary->basis == BASIS_GUESSED ? BASIS_GUESSED : BASIS_BUILT;
}

bool query_list(Query *query, const Symbol *symbol, ListKind list, Question narrowing,
                Results *results, Error *error)
{
    Question question = {.kind = symbol_lists[list].question,
                         .reach = symbol_lists[list].reach,
                         .symbols = {.items = &symbol, .count = 1},
                         .roles = narrowing.roles,
                         .files = narrowing.files,
                         .paging = narrowing.paging};
    *results = (Results){0};
    if (list == LIST_REFERENCES && !query_with_counterparts(query, &question.symbols, error))
        return false;
    /* All the definitions of a name are equally its own. */
    bool is_a_name = symbol->flags & SYMBOL_BY_NAME;
    if (is_a_name && list == LIST_DEFINITIONS)
        question.reach = REACH_EVERYWHERE;
    /* Declarations would stand in for missing definitions, but here they have their own list. */
    bool is_empty =
        (is_a_name && list == LIST_OTHER_DEFINITIONS) ||
        (question.kind == ASK_DEFINITIONS && !entry_definitions(query, entry_of(symbol)));
    return is_empty ? query_check(query, error) : query_ask(query, &question, results, error);
}

bool query_list_totals(Query *query, const Symbol *symbol, ListKind list, Results *results,
                       Error *error)
{
    return query_list(query, symbol, list, (Question){.paging.offset = SIZE_MAX}, results, error);
}

const Symbol *query_whole_name(Query *query, const Symbol *symbol)
{
    return &entry_of_shared_name(query, symbol->name, ALL_CLASSES)->symbol;
}
