/* Counts of uses, graphs, includes, tallies of unused code, and the places of errors. */
#include "query/browse/health.h"
#include "query/browse/includes.h"
#include "query/calls/graph.h"
#include "query/symbols/uses.h"
#include "support/asking.h"

static const Symbol *symbol_named(Asking *asking, const char *name)
{
    return asking_target(asking, name).items[0];
}

static const char *finish(Asking *asking, Buffer *text)
{
    const char *copy = arena_string(&asking->scratch->arena, buffer_string(text));
    buffer_release(text);
    return copy;
}

/* Each file reads `x` and then writes it. In the last, an open twin stands at the first place. */
static void add_uses(Asking *asking)
{
    static const char *const paths[] = {"lib/a.c", "lib/a.cpp", "lib/deep/b.c", "x/lib/c.c"};
    Symbol x = asking_symbol(asking, KIND_VARIABLE, "x", 0);
    Symbol open = asking_symbol(asking, KIND_VARIABLE, "x", SYMBOL_OPEN);
    SampleFile *file = NULL;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        file = asking_file(asking, paths[i],
                           i == 1 ? "// Generated. DO NOT EDIT.\nx\nx\n" : "\nx\nx\n");
        sample_mark(file, 2, "x", ROLE_USE | ROLE_READ, x, NO_CONTAINER);
        sample_mark(file, 3, "x", ROLE_USE | ROLE_WRITE, x, NO_CONTAINER);
    }
    mark_use(file, 2, open);
    sample_relate(file, RELATION_TWIN, x, open);
}

static size_t total_of(Asking *asking, uint32_t role, const char *within, Origin origin)
{
    Question question = {.kind = ASK_REFERENCES, .roles = role, .files = {within, origin}};
    return asking_results(asking, "x", question).total;
}

static void a_path_filter_may_be_tied_to_either_end_or_turned(void **state)
{
    Asking *asking = *state;
    add_uses(asking);
    static const struct {
        const char *within;
        size_t files;
    } cases[] = {{"lib/", 4},
                 {"^lib/", 3},
                 {"^lib/a.c", 2},
                 {"^lib/a.c$", 1},
                 {".c$", 3},
                 {"-deep", 3},
                 {"-^lib/", 1},
                 {"-", 0},
                 {"^", 4},
                 {"^$", 0},
                 {"^much/longer/than/any", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(total_of(asking, ROLE_WRITE, cases[i].within, ORIGIN_ANY), cases[i].files);
    assert_answer(asking, "x", "lib/a.cpp:3:1 x", .kind = ASK_REFERENCES,
                  .files.origin = ORIGIN_GENERATED, .paging.offset = 1);
}

static void check_counts(Asking *asking, uint32_t role, const char *within, Origin origin)
{
    UseCounts counts;
    Error error;
    assert_true(query_use_counts(asking_query(asking), symbol_named(asking, "x"), role,
                                 (FileFilter){within, origin}, &counts, &error));
    assert_int_equal(counts.any_role, total_of(asking, 0, within, origin));
    assert_int_equal(counts.reads, total_of(asking, ROLE_READ, within, origin));
    assert_int_equal(counts.writes, total_of(asking, ROLE_WRITE, within, origin));
    assert_int_equal(counts.written, total_of(asking, role, within, ORIGIN_WRITTEN));
    assert_int_equal(counts.generated, total_of(asking, role, within, ORIGIN_GENERATED));
    for (size_t i = 0; i < counts.part_count; i++)
        assert_int_equal(counts.parts[i].uses,
                         total_of(asking, role, counts.parts[i].within, origin));
    if (!role && !origin && within && string_equal(within, "^lib/"))
        assert_int_equal(counts.part_count, 3);
}

static void each_count_is_the_total_that_its_choice_gives(void **state)
{
    static const char *const paths[] = {NULL, "^lib/", "c.c", "-deep"};
    add_uses(*state);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        for (Origin origin = ORIGIN_ANY; origin <= ORIGIN_GENERATED; origin++) {
            check_counts(*state, 0, paths[i], origin);
            check_counts(*state, ROLE_WRITE, paths[i], origin);
        }
    }
}

/* "A B+2 C*": two children of B are left out, and C is a repeat. */
static const char *spell_graph(Asking *asking, GraphQuestion question)
{
    Graph graph;
    Error error;
    Buffer text = {0};
    assert_true(query_graph(asking_query(asking), &question, &graph, &error));
    for (const GraphNode *node = graph.nodes; node < graph.nodes + graph.count; node++) {
        buffer_format(&text, "%s%s%s", text.length ? " " : "", node->symbol->name,
                      node->repeated ? "*" : "");
        if (node->omitted)
            buffer_format(&text, "+%zu", node->omitted);
    }
    return finish(asking, &text);
}

static void a_graph_opens_each_symbol_once_and_counts_what_it_leaves_out(void **state)
{
    Asking *asking = *state;
    static const char *const pairs[] = {"BA", "CA", "DB", "DC", "ED", "AE"};
    SampleFile *file = asking_file(asking, "a.h", "A B C D E\n");
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Symbol derived = asking_symbol(asking, KIND_CLASS,
                                       arena_format(&asking->scratch->arena, "%.1s", pairs[i]), 0);
        mark_definition(file, 1, derived);
        sample_relate(file, RELATION_DERIVES, derived,
                      asking_symbol(asking, KIND_CLASS, pairs[i] + 1, 0));
    }
    const Symbol *top = symbol_named(asking, "A");
    assert_string_equal(spell_graph(asking, (GraphQuestion){ASK_DERIVED, top, 9, 9, 9, 99}),
                        "A B C D D* E A*");
    assert_string_equal(spell_graph(asking, (GraphQuestion){ASK_DERIVED, top, 1, 9, 9, 99}),
                        "A B+1 C+1");
    assert_string_equal(spell_graph(asking, (GraphQuestion){ASK_DERIVED, top, 2, 1, 9, 99}),
                        "A+1 B D+1");
    assert_string_equal(spell_graph(asking, (GraphQuestion){ASK_DERIVED, top, 9, 9, 9, 3}),
                        "A B C+1 D+1");
    assert_string_equal(spell_graph(asking, (GraphQuestion){ASK_BASES, top, 3, 9, 1, 99}),
                        "A E D+1 B+1");
}

static void includes_are_followed_around_a_circle(void **state)
{
    Asking *asking = *state;
    sample_include(asking_file(asking, "a.c", "\n#include \"b.h\"\n"), 2, "\"b.h\"", "b.h");
    sample_include(asking_file(asking, "b.h", "#include \"c.h\"\n"), 1, "\"c.h\"", "c.h");
    sample_include(asking_file(asking, "c.h", "#include \"b.h\"\n\n\n"), 1, "\"b.h\"", "b.h");
    Includes found;
    Error error;
    assert_true(query_includes(asking_query(asking), "c.h", &found, &error));
    assert_int_equal(found.included.files, 1);
    assert_int_equal(found.includers.count, 1);
    assert_string_equal(found.includers.items[0].path, "b.h");
    assert_int_equal(found.includers.files, 2);
    assert_int_equal(found.includers.lines, 3);
}

static const char *spell_unused(Asking *asking, bool doubtful, size_t offset)
{
    Results results;
    Error error;
    UnusedQuestion question = {.path = "", .doubtful = doubtful, .paging = {offset, 7}};
    assert_true(query_unused(asking_query(asking), &question, &results, &error));
    return arena_format(&asking->scratch->arena, "%zu: %s", results.total,
                        spell_results(asking, results));
}

static void tallies_change_no_page_of_unused_code(void **state)
{
    enum { LINES = 45, PAGES = 20 };
    Asking *asking = *state;
    static const char *const paths[] = {"lib.c", "lib/a.c", "lib/deep/b.c", "/usr/c.h"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        SampleFile *file = asking_file(asking, paths[i], "");
        for (uint32_t line = 1; line <= LINES; line++) {
            const char *name = arena_format(&asking->scratch->arena, "f%zu_%u", i / 2, line);
            Symbol symbol =
                asking_symbol(asking, KIND_FUNCTION, name, line % 3 == 1 ? SYMBOL_ENTRY_POINT : 0);
            buffer_format(&file->text, "%s /* %900u */\n", name, line);
            (line % 3 ? mark_definition : mark_use)(file, line, symbol);
        }
    }
    const char *plain[PAGES];
    for (size_t i = 0; i < PAGES; i++)
        plain[i] = spell_unused(asking, i % 2, i * 3);

    UnusedFolder folder;
    Error error;
    assert_true(query_unused_folder(asking_query(asking), "lib", ORIGIN_ANY, &folder, &error));
    assert_int_equal(folder.counts.unreferenced, 30);
    assert_int_equal(folder.part_count, 2);
    assert_string_equal(folder.parts[0].path, "lib/deep");
    assert_int_equal(folder.parts[0].counts.doubtful, 15);
    for (size_t i = 0; i < PAGES; i++)
        assert_string_equal(spell_unused(asking, i % 2, i * 3), plain[i]);
}

static void an_error_has_a_place_only_in_a_file_of_the_index(void **state)
{
    Asking *asking = *state;
    asking_file(asking, "a:1:2: b.c", "one\ntwo\n");
    Diagnosis found;
    Error error;
    UnitTrouble trouble = {"gone.c", "a:1:2: b.c:2:3: bad: 4:5: worse"};
    assert_true(query_diagnosis(asking_query(asking), &trouble, &found, &error));
    assert_false(found.has_source);
    assert_int_equal(found.place.line, 2);
    assert_string_equal(found.message, "bad: 4:5: worse");
    assert_true(slice_is(found.text, "two"));

    trouble.reason = "gone.c:1:1: bad";
    assert_true(query_diagnosis(asking_query(asking), &trouble, &found, &error));
    assert_null(found.place.path);
    assert_string_equal(found.message, trouble.reason);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(a_path_filter_may_be_tied_to_either_end_or_turned),
        asking_test(each_count_is_the_total_that_its_choice_gives),
        asking_test(a_graph_opens_each_symbol_once_and_counts_what_it_leaves_out),
        asking_test(includes_are_followed_around_a_circle),
        asking_test(tallies_change_no_page_of_unused_code),
        asking_test(an_error_has_a_place_only_in_a_file_of_the_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
