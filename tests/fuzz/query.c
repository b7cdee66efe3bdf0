/* What a user types. The first byte chooses a target, a search, or a table's sort column with a
 * condition on each further line. No input may pass for damage to the index. */
#include "support/fuzz.h"

#include "query/core/target.h"
#include "query/search/search.h"
#include "query/tables/table.h"
#include "support/index.h"

static void ask_target(Query *query, const char *text, Error *error)
{
    SymbolList symbols;
    Position spot;
    if (query_target_spot(query, text, FUZZ_ROOT "/src", &spot, error))
        assert(spot.path && spot.line);
    if (!query_target(query, text, FUZZ_ROOT "/src", &symbols, error)) {
        assert(*error->message);
        return;
    }
    Position place = query_target_place(query, text, FUZZ_ROOT "/src");
    SymbolList again = {0};
    bool is_placed = place.path && query_symbols_at(query, place, &again, error);
    assert(!place.path || (is_placed && again.count == symbols.count));
    for (size_t i = 0; i < symbols.count; i++) {
        bool is_named = query_target(query, symbols.items[i]->qualified, NULL, &again, error);
        assert(is_named && again.count == 1 && again.items[0] == symbols.items[i]);
    }
    if (!symbols.count)
        query_suggest_name(query, text);
}

static void ask_search(Query *query, const char *text, Error *error)
{
    SearchQuestion question = {
        .text = text + (*text == '~'), .is_regex = *text == '~', .seconds = 0.05};
    SearchAnswer answer;
    if (!query_search_all(query, &question, &answer, error)) {
        assert(answer.is_malformed && answer.fault_offset <= strlen(question.text));
        return;
    }
    assert(answer.count == answer.symbols.count + answer.files.count + answer.lines.count);
    for (size_t i = 0; i < answer.lines.count; i++) {
        const Result *line = &answer.lines.items[i];
        assert(line->place.column >= 1 && line->place.column <= line->end_column);
    }
}

static void ask_table(Query *query, const char *text, Error *error)
{
    SymbolList symbols;
    Tables tables = {0};
    bool has_table = query_target(query, "rows", NULL, &symbols, error) &&
                     query_tables(query, symbols.items[0], &tables, error);
    assert(has_table && tables.count == 1);
    TableQuestion question = {.descending = *text == '-'};
    char *lines = strdup(text);
    char *rest = lines;
    question.sort = strsep(&rest, "\n") + question.descending;
    Strings conditions = {0};
    while (rest)
        vector_push(&conditions, strsep(&rest, "\n"));
    question.conditions = conditions.items;
    question.condition_count = conditions.count;
    TableRows rows;
    if (query_table_rows(query, tables.items, &question, &rows, error))
        assert(rows.count == rows.total && (conditions.count ? rows.count <= 2 : rows.count == 2));
    else
        assert(*error->message);
    vector_release(&conditions);
    free(lines);
}

static void run(void *fixture, Slice input)
{
    static void (*const askers[])(Query *, const char *, Error *) = {ask_target, ask_search,
                                                                     ask_table};
    Query *query = ((FuzzIndex *)fixture)->query;
    if (!input.length)
        return;
    Error error = {0};
    bool has_begun = query_begin(query, &error);
    assert(has_begun);
    char *text = strndup(input.data + 1, input.length - 1);
    askers[(unsigned char)input.data[0] % COUNT_OF(askers)](query, text, &error);
    assert(!query_has_failed(query));
    query_end(query);
    free(text);
}

const FuzzTarget fuzz_target = {fuzz_index_set_up, fuzz_index_tear_down, run};
