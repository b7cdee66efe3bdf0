/* The "unreferenced" mark, and the doubts that withhold it. */
#include "support/asking.h"

static const char *unused(Asking *asking, const char *path, bool doubtful)
{
    Results results;
    Error error;
    UnusedQuestion question = {.path = path, .doubtful = doubtful};
    assert_true(query_unused(asking_query(asking), &question, &results, &error));
    return spell_results(asking, results);
}

static void define(Asking *asking, SampleFile *file, SymbolKind kind, const char *name,
                   uint32_t flags)
{
    mark_definition(file, 1, asking_symbol(asking, kind, name, flags));
}

static void add_unit(Asking *asking, const char *path)
{
    vector_push(&asking->sample.units, (LinkUnit){path, UNIT_CLEAN, "", false});
}

static void only_definitions_in_the_tree_without_uses_are_marked(void **state)
{
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "lib/a.c", "spare used space argument main\nused far\n");
    define(asking, file, KIND_FUNCTION, "spare", 0);
    define(asking, file, KIND_FUNCTION, "used", 0);
    define(asking, file, KIND_NAMESPACE, "space", 0);
    define(asking, file, KIND_PARAMETER, "argument", SYMBOL_LOCAL);
    define(asking, file, KIND_FUNCTION, "main", SYMBOL_ENTRY_POINT);
    mark_use(file, 2, asking_symbol(asking, KIND_FUNCTION, "used", 0));
    mark_declaration(file, 2, asking_symbol(asking, KIND_FUNCTION, "far", 0));
    define(asking, asking_file(asking, "library.c", "other\n"), KIND_FUNCTION, "other", 0);
    define(asking, asking_file(asking, "/usr/s.h", "system\n"), KIND_FUNCTION, "system", 0);

    assert_string_equal(unused(asking, "", false), "lib/a.c:1:1 spare, library.c:1:1 other");
    assert_string_equal(unused(asking, "lib", false), "lib/a.c:1:1 spare");
    assert_string_equal(unused(asking, "library.c", false), "library.c:1:1 other");
    assert_string_equal(unused(asking, "", true), "lib/a.c:1:27 main entry-point");
    assert_true(asking_summary(asking, "a.c:argument").unreferenced);
    assert_false(asking_summary(asking, "far").unreferenced);
    assert_false(asking_summary(asking, "system").unreferenced);
}

static void a_mention_matters_only_where_it_could_mean_the_symbol(void **state)
{
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.c", "shared private seen local PRIVATE\n");
    define(asking, file, KIND_FUNCTION, "shared", 0);
    define(asking, file, KIND_FUNCTION, "private", SYMBOL_INTERNAL);
    define(asking, file, KIND_FUNCTION, "seen", SYMBOL_INTERNAL);
    define(asking, file, KIND_VARIABLE, "local", SYMBOL_LOCAL);
    define(asking, file, KIND_MACRO, "PRIVATE", 0);
    asking_file(asking, "b.c", "\nshared private PRIVATE\n")->role = FILE_UNPARSED;
    sample_activate(asking_file(asking, "c.h", "\nseen local\n"), 1, 1);
    add_unit(asking, "a.c");
    add_unit(asking, "b.c");

    assert_string_equal(unused(asking, "", false), "a.c:1:8 private, a.c:1:27 PRIVATE");
    assert_string_equal(unused(asking, "", true),
                        "a.c:1:1 shared failed-unit b.c:2, a.c:1:16 seen inactive-code c.h:2");
    assert_true(asking_summary(asking, "a.c:local").unreferenced);
}

static void a_macro_body_uses_macros_and_casts_doubt_on_the_rest(void **state)
{
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.h", "#define INNER 1\n#define OUTER INNER f\nf\n");
    define(asking, file, KIND_MACRO, "INNER", 0);
    mark_definition(file, 2, asking_symbol(asking, KIND_MACRO, "OUTER", 0));
    mark_definition(file, 3, asking_symbol(asking, KIND_FUNCTION, "f", 0));

    assert_string_equal(unused(asking, "", false), "a.h:2:9 OUTER");
    assert_string_equal(unused(asking, "", true), "a.h:3:1 f macro-body a.h:2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(only_definitions_in_the_tree_without_uses_are_marked),
        asking_test(a_mention_matters_only_where_it_could_mean_the_symbol),
        asking_test(a_macro_body_uses_macros_and_casts_doubt_on_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
