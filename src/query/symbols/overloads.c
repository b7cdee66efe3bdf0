#include "query/symbols/overloads.h"

#include "base/hash.h"
#include "base/path.h"
#include "query/core/internal.h"
#include "text/parameters.h"

static bool is_function(const Symbol *symbol)
{
    return symbol->kind == KIND_FUNCTION || symbol->kind == KIND_METHOD ||
           symbol->kind == KIND_CONSTRUCTOR;
}

static bool look_alike(const Symbol *left, const Symbol *right)
{
    return is_function(left) && left->kind == right->kind &&
           string_equal(left->qualified, right->qualified) &&
           !((left->flags | right->flags) & SYMBOL_BY_NAME);
}

bool query_are_overloads(Query *query, const Symbol *left, const Symbol *right)
{
    return look_alike(left, right) &&
           (!((left->flags | right->flags) & SYMBOL_INTERNAL) ||
            entry_home_file(query, entry_of(left)) == entry_home_file(query, entry_of(right)));
}

size_t query_count_overloads(Query *query, const Symbol *symbol)
{
    StoredSymbols named = {0};
    if (look_alike(symbol, symbol))
        STORE_READ(query, store_symbols_named, symbol->name, &query->answers, &named);
    size_t count = 0;
    vector_each (stored, &named)
        count += look_alike(symbol, &stored->symbol) &&
                 query_are_overloads(query, symbol, &entry_adopt(query, stored)->symbol);
    vector_release(&named);
    return MAX(count, 1);
}

/* Its signature from the opening parenthesis on, or "". */
static const char *written_parameters(Query *query, const Symbol *symbol)
{
    SymbolSummary summary;
    if (!is_function(symbol) || !query_description(query, symbol, &summary, &(Error){0}))
        return "";
    const char *opening = arena_format(&query->answers, "%s(", symbol->name);
    const char *name = strstr(summary.signature, opening);
    const char *list = name ? name + strlen(opening) - 1 : strchr(summary.signature, '(');
    return list ? list : "";
}

static const char *short_parameters(Query *query, const Symbol *symbol)
{
    const char *list = written_parameters(query, symbol);
    if (!*list)
        return "";
    Buffer out = {0};
    parameters_shorten(slice_of(list + 1), &out);
    return answer_take_text(query, &out).data;
}

static const char *short_place(Query *query, const Symbol *symbol)
{
    Position home = entry_home(query, entry_of(symbol));
    return home.path ? arena_format(&query->answers, " in %s:%u", path_name(home.path), home.line)
                     : "";
}

/* Replaces the suffix of each symbol that another would be taken for. */
static void refine(Query *query, SymbolList symbols, const char **suffixes,
                   const char *(*suffix_of)(Query *query, const Symbol *symbol))
{
    Hashes labels = {0};
    Map first = {0};
    Map shared = {0};
    for (size_t i = 0; i < symbols.count; i++) {
        vector_push(&labels,
                    hash_add_string(hash_string(symbols.items[i]->qualified), suffixes[i]));
        if (symbols.items[map_intern(&first, vector_last(&labels), (uint32_t)i)] !=
            symbols.items[i])
            map_add(&shared, vector_last(&labels));
    }
    for (size_t i = 0; i < labels.count; i++)
        if (map_has(&shared, labels.items[i]))
            suffixes[i] = suffix_of(query, symbols.items[i]);
    vector_release(&labels);
    map_release(&first);
    map_release(&shared);
}

const char **query_tell_apart(Query *query, SymbolList symbols)
{
    const char **suffixes =
        (const char **)arena_allocate(&query->answers, symbols.count, sizeof *suffixes);
    for (size_t i = 0; i < symbols.count; i++)
        suffixes[i] = "";
    refine(query, symbols, suffixes, short_parameters);
    refine(query, symbols, suffixes, written_parameters);
    refine(query, symbols, suffixes, short_place);
    return suffixes;
}
