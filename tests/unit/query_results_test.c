/* Lists of places: definitions, uses, relations and calls, whole and in pages. */
#include "support/asking.h"

#define CALL (ROLE_USE | ROLE_CALL)

static void definitions_fall_back_to_declarations(void **state)
{
    Asking *asking = *state;
    Symbol own = asking_symbol(asking, KIND_FUNCTION, "own", 0);
    SampleFile *file = asking_file(asking, "a.c", "int own(), puts();\r\nint own() {}");
    mark_declaration(file, 1, own);
    mark_declaration(file, 1, asking_symbol(asking, KIND_FUNCTION, "puts", 0));
    mark_definition(file, 2, own);

    assert_answer(asking, "own", "a.c:2:5 own", .kind = ASK_DEFINITIONS);
    assert_answer(asking, "own", "a.c:1:5 own", .kind = ASK_DECLARATIONS);
    assert_answer(asking, "own", "", .kind = ASK_REFERENCES);
    Result puts = asking_results(asking, "puts", (Question){.kind = ASK_DEFINITIONS}).items[0];
    assert_int_equal(puts.roles, ROLE_DECLARATION);
    assert_int_equal(puts.end_column, 16);
    assert_true(slice_is(puts.text, "int own(), puts();"));
}

static void open_symbols_stand_for_their_twins(void **state)
{
    Asking *asking = *state;
    Symbol open = asking_symbol(asking, KIND_STRUCT, "pool", SYMBOL_OPEN);
    Symbol pool = asking_symbol(asking, KIND_STRUCT, "pool", 0);
    Symbol child = asking_symbol(asking, KIND_STRUCT, "child", 0);
    SampleFile *header =
        asking_file(asking, "a.h", "struct pool;\nstruct pool *p;\nstruct lone;\n");
    mark_declaration(header, 1, open);
    mark_use(header, 2, open);
    mark_use(header, 2, pool);
    mark_declaration(header, 3, asking_symbol(asking, KIND_STRUCT, "lone", SYMBOL_OPEN));
    SampleFile *source = asking_file(asking, "b.c", "struct pool {};\nchild : pool\n#ifdef NONE\n");
    mark_definition(source, 1, pool);
    mark_definition(source, 2, child);
    mark_use(source, 2, open);
    mark_use(source, 3, asking_symbol(asking, KIND_MACRO, "NONE", SYMBOL_OPEN));
    sample_relate(source, RELATION_TWIN, pool, open);
    sample_relate(source, RELATION_DERIVES, child, open);

    assert_names(asking, "pool", "pool");
    assert_names(asking, "a.h:2:pool", "pool");
    assert_names(asking, "a.h:3:lone", "lone");
    assert_names(asking, "b.c:3:NONE", "");
    assert_answer(asking, "a.h:1:pool", "b.c:1:8 pool", .kind = ASK_DEFINITIONS);
    assert_answer(asking, "pool", "a.h:1:8 pool", .kind = ASK_DECLARATIONS);
    assert_answer(asking, "pool", "a.h:2:8 pool, b.c:2:9 pool", .kind = ASK_REFERENCES);
    assert_answer(asking, "pool", "b.c:2:1 child", .kind = ASK_DERIVED);
    assert_answer(asking, "child", "b.c:1:8 pool", .kind = ASK_BASES);
    SymbolSummary summary = asking_summary(asking, "pool");
    assert_int_equal(summary.uses, 2);
    assert_int_equal(summary.declarations, 1);
    assert_int_equal(summary.derived, 1);
}

/* Three files of several chunks, in which `x` is read on even lines and written on odd ones. In
 * the last, its open twin stands at the same places. */
static void add_many_uses(Asking *asking, uint32_t lines)
{
    static const char *const paths[] = {"c.c", "a.c", "b.c"};
    Symbol x = asking_symbol(asking, KIND_VARIABLE, "x", 0);
    Symbol open = asking_symbol(asking, KIND_VARIABLE, "x", SYMBOL_OPEN);
    SampleFile *file = NULL;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        file = asking_file(asking, paths[i], "");
        for (uint32_t line = 1; line <= lines; line++) {
            buffer_format(&file->text, "x; /* %900u */\n", line);
            sample_mark(file, line, "x", ROLE_USE | (line % 2 ? ROLE_WRITE : ROLE_READ), x,
                        NO_CONTAINER);
        }
    }
    for (uint32_t line = 1; line <= lines; line++)
        mark_use(file, line, open);
    sample_relate(file, RELATION_TWIN, x, open);
}

static void check_pages(Asking *asking, uint32_t roles, size_t total)
{
    Question question = {.kind = ASK_REFERENCES, .roles = roles};
    Results whole = asking_results(asking, "x", question);
    assert_int_equal(whole.count, total);
    for (size_t offset = 0; offset < total + 20; offset += 13) {
        question.paging = (Paging){.offset = offset, .limit = 17};
        Results page = asking_results(asking, "x", question);
        size_t start = MIN(offset, total);
        Results expected = {.items = whole.items + start, .count = MIN(17, total - start)};
        assert_string_equal(spell_results(asking, page), spell_results(asking, expected));
        assert_int_equal(page.total, total);
        assert_int_equal(page.truncated, offset + 17 < total);
    }
}

static void pages_are_parts_of_the_whole(void **state)
{
    Asking *asking = *state;
    add_many_uses(asking, 50);
    check_pages(asking, 0, 150);
    check_pages(asking, ROLE_WRITE, 75);
    check_pages(asking, ROLE_READ | ROLE_WRITE, 150);
    check_pages(asking, ROLE_CALL, 0);
    assert_answer(asking, "x", "a.c:50:1 x, b.c:1:1 x", .kind = ASK_REFERENCES, .paging = {49, 2});
}

static void virtual_calls_reach_overriders(void **state)
{
    Asking *asking = *state;
    Symbol base = asking_symbol(asking, KIND_METHOD, "A::run", 0);
    Symbol middle = asking_symbol(asking, KIND_METHOD, "B::run", 0);
    Symbol leaf = asking_symbol(asking, KIND_METHOD, "C::run", 0);
    Symbol user = asking_symbol(asking, KIND_FUNCTION, "user", 0);
    SampleFile *file = asking_file(asking, "a.cpp", "run\nrun\nrun\nuser\na.run\nA::run\n");
    mark_declaration(file, 1, base);
    mark_definition(file, 2, middle);
    mark_definition(file, 3, leaf);
    mark_definition(file, 4, user);
    sample_mark(file, 5, "run", CALL | ROLE_VIRTUAL, base, user);
    sample_mark(file, 6, "run", CALL, base, user);
    sample_relate(file, RELATION_OVERRIDES, middle, base);
    sample_relate(file, RELATION_OVERRIDES, leaf, middle);

    assert_answer(asking, "B::run", "a.cpp:1:1 A::run", .kind = ASK_OVERRIDES);
    assert_answer(asking, "A::run", "a.cpp:2:1 B::run", .kind = ASK_OVERRIDERS);
    assert_answer(asking, "C::run", "a.cpp:5:3 C::run indirect", .kind = ASK_CALLERS);
    assert_answer(asking, "user",
                  "a.cpp:5:3 A::run, a.cpp:5:3 B::run indirect, a.cpp:5:3 C::run indirect, "
                  "a.cpp:6:4 A::run",
                  .kind = ASK_CALLEES);
}

static void calls_follow_pointers_and_stop_at_cycles(void **state)
{
    Asking *asking = *state;
    Symbol f = asking_symbol(asking, KIND_FUNCTION, "f", 0);
    Symbol g = asking_symbol(asking, KIND_FUNCTION, "g", 0);
    Symbol first = asking_symbol(asking, KIND_FIELD, "first", 0);
    Symbol copy = asking_symbol(asking, KIND_VARIABLE, "copy", 0);
    SampleFile *file = asking_file(asking, "a.c", "f() { g(); }\ng() { copy(); }\nfirst = f\n");
    sample_mark(file, 1, "g", CALL, g, f);
    sample_mark(file, 2, "copy", CALL, copy, g);
    sample_mark(file, 3, "f", ROLE_USE | ROLE_ADDRESS, f, NO_CONTAINER);
    sample_relate(file, RELATION_STORED_IN, f, first);
    sample_relate(file, RELATION_STORED_IN, first, copy);
    sample_relate(file, RELATION_STORED_IN, copy, first);

    assert_answer(asking, "f", "a.c:2:7 f indirect", .kind = ASK_CALLERS);
    assert_answer(asking, "f", "a.c:2:7 f indirect, a.c:1:7 g depth 2", .kind = ASK_CALLERS,
                  .depth = 9);
    assert_answer(asking, "f", "a.c:1:7 g", .kind = ASK_CALLEES);
    assert_answer(asking, "f", "a.c:1:7 g, a.c:2:7 copy depth 2, a.c:2:7 f indirect depth 2",
                  .kind = ASK_CALLEES, .depth = 9);
}

static void a_macro_calls_for_the_function_that_expands_it(void **state)
{
    Asking *asking = *state;
    Symbol macro = asking_symbol(asking, KIND_MACRO, "GO", 0);
    Symbol f = asking_symbol(asking, KIND_FUNCTION, "f", 0);
    Symbol g = asking_symbol(asking, KIND_FUNCTION, "g", 0);
    SampleFile *file = asking_file(asking, "a.c", "#define GO f()\ng() { GO; }\n");
    sample_mark(file, 1, "f", CALL, f, macro);
    sample_mark(file, 2, "GO", ROLE_USE, macro, g);
    sample_mark(file, 2, "GO", ROLE_EXPANDED | ROLE_CALL, f, g);

    assert_answer(asking, "f", "a.c:1:12 f", .kind = ASK_REFERENCES);
    assert_answer(asking, "f", "a.c:2:7 f", .kind = ASK_CALLERS);
    assert_answer(asking, "g", "a.c:2:7 f", .kind = ASK_CALLEES);
}

static void a_query_moves_on_to_a_new_index_when_it_begins(void **state)
{
    Asking *asking = *state;
    Symbol x = asking_symbol(asking, KIND_VARIABLE, "x", 0);
    mark_definition(asking_file(asking, "a.c", "int x;\n"), 1, x);
    Query *query = asking_query(asking);
    mark_definition(asking_file(asking, "a.c", "\nlong x;\n"), 2, x);
    sample_link(&asking->sample, asking->scratch->folder);
    assert_answer(asking, "x", "a.c:1:5 x", .kind = ASK_DEFINITIONS);

    query_end(query);
    Error error;
    assert_true(query_begin(query, &error));
    assert_answer(asking, "x", "a.c:2:6 x", .kind = ASK_DEFINITIONS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(definitions_fall_back_to_declarations),
        asking_test(open_symbols_stand_for_their_twins),
        asking_test(pages_are_parts_of_the_whole),
        asking_test(virtual_calls_reach_overriders),
        asking_test(calls_follow_pointers_and_stop_at_cycles),
        asking_test(a_macro_calls_for_the_function_that_expands_it),
        asking_test(a_query_moves_on_to_a_new_index_when_it_begins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
