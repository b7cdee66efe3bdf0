/* Which symbols a target names, and search. */
#include "query/core/target.h"
#include "query/search/search.h"
#include "support/asking.h"

static const char *error_of(Asking *asking, const char *target)
{
    SymbolList symbols;
    Error error = {0};
    assert_false(query_target(asking_query(asking), target, NULL, &symbols, &error));
    return arena_string(&asking->scratch->arena, error.message);
}

static void add_queues(Asking *asking)
{
    SampleFile *fifo = asking_file(asking, "lib/fifo.h", "int take(int count);\n");
    mark_definition(fifo, 1, asking_symbol(asking, KIND_METHOD, "queue::Fifo::take", 0));
    mark_definition(fifo, 1, asking_symbol(asking, KIND_PARAMETER, "count", SYMBOL_LOCAL));
    SampleFile *heap = asking_file(asking, "old/lib/heap.h", "int take();\nint take();\n");
    mark_definition(heap, 1, asking_symbol(asking, KIND_METHOD, "Heap::take", 0));
    mark_definition(heap, 2, asking_symbol(asking, KIND_FUNCTION, "take", 0));
    asking_file(asking, "new/heap.h", "\n");
}

static void names_may_be_qualified(void **state)
{
    Asking *asking = *state;
    add_queues(asking);
    assert_names(asking, "take", "Heap::take queue::Fifo::take take");
    assert_names(asking, "Fifo::take", "queue::Fifo::take");
    assert_names(asking, "queue::Fifo::take", "queue::Fifo::take");
    assert_names(asking, "::take", "take");
    assert_names(asking, "ifo::take", "");
    assert_names(asking, "count", "");
}

static void files_narrow_a_name(void **state)
{
    Asking *asking = *state;
    add_queues(asking);
    assert_names(asking, "fifo.h:take", "queue::Fifo::take");
    assert_names(asking, "./lib/../lib/fifo.h:count", "count");
    assert_names(asking, "lib/heap.h:Heap::take", "Heap::take");
    assert_names(asking, "lib/heap.h:::take", "take");
    assert_names(asking, "lib/heap.h:2:take", "take");
    assert_names(asking, "lib/heap.h:1:Heap::take", "Heap::take");
    assert_names(asking, "lib/heap.h:1:8", "Heap::take");
    assert_names(asking, "lib/heap.h:1:9", "");
    assert_names(asking, "lib/heap.h:1:17", "");
}

static void an_id_names_its_symbol(void **state)
{
    Asking *asking = *state;
    add_queues(asking);
    SymbolIdText id = symbol_id_text(asking_target(asking, "Heap::take").items[0]->id);
    assert_names(asking, arena_format(&asking->scratch->arena, "id:%s", id.text), "Heap::take");
    assert_names(asking, "id:0000000000000001", "");
}

static void bad_targets_say_why(void **state)
{
    Asking *asking = *state;
    add_queues(asking);
    assert_contains(error_of(asking, ""), "empty");
    assert_contains(error_of(asking, "heap.h:take"), "new/heap.h, old/lib/heap.h");
    assert_contains(error_of(asking, "ifo.h:take"), "no file 'ifo.h'");
    assert_contains(error_of(asking, "fifo.h:0"), "count from 1");
    assert_contains(error_of(asking, "fifo.h:"), "is no target");
    assert_contains(error_of(asking, "fifo.h:0:1"), "count from 1");
    assert_contains(error_of(asking, "fifo.h:99999999999999999999:1"), "ends at line 1");
    assert_contains(error_of(asking, "id:12"), "16 hexadecimal digits");
}

static void the_innermost_spelled_name_wins(void **state)
{
    Asking *asking = *state;
    Symbol type = asking_symbol(asking, KIND_CLASS, "Size", 0);
    Symbol maker = asking_symbol(asking, KIND_CONSTRUCTOR, "Size::Size", 0);
    SampleFile *file = asking_file(asking, "a.cpp", "operator Size();\n~Size();\nauto s = {1};\n");
    mark_definition(file, 1, asking_symbol(asking, KIND_METHOD, "Box::operator Size", 0));
    mark_use(file, 1, type);
    mark_definition(file, 2, asking_symbol(asking, KIND_DESTRUCTOR, "Size::~Size", 0));
    mark_use(file, 2, type);
    mark_definition(file, 3, asking_symbol(asking, KIND_VARIABLE, "s", 0));
    sample_mark(file, 3, "s", ROLE_USE | ROLE_IMPLICIT, maker, NO_CONTAINER);
    sample_mark(file, 3, "{", ROLE_USE | ROLE_IMPLICIT, maker, NO_CONTAINER);
    sample_mark(file, 3, "1", ROLE_EXPANDED | ROLE_CALL, maker, NO_CONTAINER);

    assert_names(asking, "a.cpp:1:operator", "Box::operator Size");
    assert_names(asking, "a.cpp:1:Size", "Size");
    assert_names(asking, "a.cpp:2:~Size", "Size::~Size");
    assert_names(asking, "a.cpp:2:Size", "Size Size::~Size");
    assert_names(asking, "a.cpp:3:s", "s");
    assert_names(asking, "a.cpp:3:10", "Size::Size");
    assert_names(asking, "a.cpp:3:11", "");
    assert_names(asking, "a.cpp:3:Size", "Size::Size");
}

static const char *search(Asking *asking, const char *text, Paging paging, size_t total)
{
    Results results;
    Error error;
    assert_true(query_search(asking_query(asking), text, paging, &results, &error));
    assert_int_equal(results.total,
                     paging.limit ? MIN(total, paging.offset + paging.limit) : total);
    const Symbol *symbols[8] = {0};
    for (size_t i = 0; i < results.count; i++)
        symbols[i] = results.items[i].symbol;
    return spell_symbols(asking, (SymbolList){.items = symbols, .count = results.count});
}

static void search_ranks_by_match_and_uses(void **state)
{
    static const char *const names[] = {"retake", "take_all", "take_one", "Take", "a::Fifo::take"};
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.c", "retake take_all take_one Take take\ntake_one\n");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        mark_definition(file, 1, asking_symbol(asking, KIND_FUNCTION, names[i], 0));
    mark_use(file, 2, asking_symbol(asking, KIND_FUNCTION, "take_one", 0));

    Paging all = {0};
    assert_string_equal(search(asking, "take", all, 5),
                        "a::Fifo::take Take take_one take_all retake");
    assert_string_equal(search(asking, "take", (Paging){.offset = 1, .limit = 2}, 5),
                        "Take take_one");
    assert_string_equal(search(asking, "fifo::ta", all, 1), "a::Fifo::take");
    assert_string_equal(search(asking, "Fifo::", all, 1), "a::Fifo::take");
    assert_string_equal(search(asking, "::take", all, 4), "Take take_one take_all retake");
    assert_string_equal(search(asking, "give", all, 0), "");
}

static void a_stopped_question_about_a_qualified_name_ends(void **state)
{
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.cpp", "take\n");
    mark_definition(file, 1, asking_symbol(asking, KIND_FUNCTION, "a::Fifo::take", 0));
    Query *query = asking_query(asking);
    size_t left = 0;
    query_watch(query, allows_some, &left);
    SymbolList symbols;
    Error error;
    assert_false(query_target(query, "Fifo::take", NULL, &symbols, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(a_stopped_question_about_a_qualified_name_ends),
        asking_test(names_may_be_qualified),
        asking_test(files_narrow_a_name),
        asking_test(an_id_names_its_symbol),
        asking_test(bad_targets_say_why),
        asking_test(the_innermost_spelled_name_wins),
        asking_test(search_ranks_by_match_and_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
