/* The planner, on small trees. A plan is compared as text: each unit with the headers of its
 * layers, the lowest first, as in "x.c: [base.h] [net.h]". */
#include "index/prelude/plan/plan.h"
#include "support/random_tree.h"
#include "support/test.h"

/* In tokens. A large header is worth a layer for two units, and a small one is not. */
enum { SMALL = 30, LARGE = 60000, MOST_UNITS = 80, RANDOM_UNITS = 12 };

typedef struct {
    Scratch *scratch;
    Language language;
    bool at_any_cost;
    const char *banned, *shunned /* by the first unit */, *fixed, *include;
    size_t count;
    Unit units[MOST_UNITS];
    const char *flags[MOST_UNITS];
    /* Of the last plan. */
    const char *note;
    PlannedUnit first;
} Project;

static Project project_in(Scratch *scratch)
{
    return (Project){.scratch = scratch,
                     .language = LANGUAGE_CXX,
                     .include = arena_format(&scratch->arena, "-I%s", scratch->folder)};
}

static const char *code(Project *project, size_t tokens)
{
    return scratch_repeat(project->scratch, "int i;\n", tokens / 3);
}

static void add_header(Project *project, const char *path, const char *text, size_t tokens)
{
    scratch_write(project->scratch, path,
                  arena_format(&project->scratch->arena, "#pragma once\n%s\n%s", text,
                               code(project, tokens)));
}

/* `flag` is a -D word, or NULL. */
static void add_unit(Project *project, const char *path, const char *flag, const char *text)
{
    project->flags[project->count] = flag;
    project->units[project->count++] = (Unit){.file = scratch_write(project->scratch, path, text),
                                              .language = project->language,
                                              .includes = {&project->include, 1}};
}

static void describe_layer(const Plan *plan, uint32_t index, Buffer *out)
{
    if (index == NONE)
        return;
    const PlannedLayer *layer = &plan->layers.items[index];
    assert_true(layer->parent == NONE || layer->parent < index);
    describe_layer(plan, layer->parent, out);
    const char *before = " [";
    const Strings *lists[] = {&layer->recipe.macros, &layer->recipe.stand_ins};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        vector_each (word, lists[i]) {
            buffer_format(out, "%s%s", before, *word);
            before = " ";
        }
    }
    vector_each (line, &layer->recipe.lines) {
        const char *name = strchr(*line, '<') + 1;
        buffer_format(out, "%s%s%.*s", before,
                      string_starts_with(*line, "#import") ? "import " : "",
                      (int)strcspn(name, ">"), name);
        before = " ";
    }
    buffer_add_byte(out, ']');
}

static const char *plan_of(Project *project)
{
    Scratch *scratch = project->scratch;
    Plan plan = {.tree = &(Tree){.root = scratch->folder},
                 .dialect = &(Dialect){.language = project->language, .built_ins = ""},
                 .banned = {&project->banned, project->banned != NULL},
                 .fixed = {&project->fixed, project->fixed != NULL},
                 .at_any_cost = project->at_any_cost};
    for (size_t i = 0; i < project->count; i++)
        vector_push(&plan.units,
                    (PlannedUnit){.file = project->units[i].file,
                                  .macros = {&project->flags[i], project->flags[i] != NULL},
                                  .includes = project->units[i].includes,
                                  .shunned = {&project->shunned, project->shunned && !i}});
    plan_make(&plan);
    Buffer text = {0};
    vector_each (unit, &plan.units) {
        buffer_format(&text, "%s%s:", text.length ? " " : "",
                      unit->file + strlen(scratch->folder) + 1);
        describe_layer(&plan, unit->layer, &text);
    }
    project->note = plan.notes.count ? arena_string(&scratch->arena, plan.notes.items[0]) : "";
    project->first = plan.units.items[0];
    const char *kept = arena_slice(&scratch->arena, buffer_slice(&text));
    buffer_release(&text);
    plan_release(&plan);
    return kept;
}

#define BASE "#include <base.h>\n"
#define EXTRA "#include <extra.h>\n"

static void a_large_common_header_becomes_a_layer(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "", LARGE);
    add_unit(&project, "x.c", NULL, BASE EXTRA);
    assert_string_equal(plan_of(&project), "x.c:");
    add_unit(&project, "y.c", NULL, BASE);
    assert_string_equal(plan_of(&project), "x.c: [base.h] y.c: [base.h]");
    assert_int_equal(project.first.tokens, LARGE);
    assert_int_equal(project.first.plain_tokens, 2 * LARGE);
}

static void a_layer_must_save_more_than_it_costs(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE / 4);
    add_unit(&project, "x.c", NULL, BASE);
    add_unit(&project, "y.c", NULL, BASE);
    assert_string_equal(plan_of(&project), "x.c: y.c:");
    project.at_any_cost = true;
    assert_string_equal(plan_of(&project), "x.c: [base.h] y.c: [base.h]");
    project.at_any_cost = false;
    add_unit(&project, "z.c", NULL, BASE);
    add_unit(&project, "w.c", NULL, BASE);
    assert_string_equal(plan_of(&project),
                        "x.c: [base.h] y.c: [base.h] z.c: [base.h] w.c: [base.h]");
}

static void a_folders_own_headers_get_a_layer_on_top(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "", LARGE);
    add_unit(&project, "a/x.c", NULL, BASE EXTRA);
    add_unit(&project, "a/y.c", NULL, BASE EXTRA);
    add_unit(&project, "b/z.c", NULL, BASE);
    assert_string_equal(plan_of(&project),
                        "a/x.c: [base.h] [extra.h] a/y.c: [base.h] [extra.h] b/z.c: [base.h]");
}

static void in_cxx_a_header_stays_out_if_it_would_slow_many_that_do_not_read_it(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "", LARGE);
    for (size_t i = 0; i < MOST_UNITS; i++)
        add_unit(&project, arena_format(&project.scratch->arena, "%c/%zu.c", "ab"[i % 2], i), NULL,
                 i < 2 ? BASE EXTRA : BASE);
    assert_null(strstr(plan_of(&project), "extra.h"));
    project.language = LANGUAGE_C;
    assert_non_null(strstr(plan_of(&project), "a/2.c: [base.h extra.h]"));
    project.language = LANGUAGE_CXX;
    project.count = MOST_UNITS / 2;
    assert_non_null(strstr(plan_of(&project), "a/2.c: [base.h extra.h]"));
}

static void units_are_split_by_a_header_that_they_read_in_two_ways(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "config.h", "#ifdef DEBUG\n#endif", SMALL);
    add_header(&project, "extra.h", "#include <config.h>", LARGE);
    add_unit(&project, "w.c", "-DDEBUG", BASE EXTRA);
    add_unit(&project, "x.c", NULL, BASE EXTRA);
    add_unit(&project, "y.c", "-DDEBUG", BASE EXTRA);
    add_unit(&project, "z.c", "-DUNUSED", BASE EXTRA);
    assert_string_equal(plan_of(&project),
                        "w.c: [base.h] [-DDEBUG extra.h] x.c: [base.h] [extra.h] "
                        "y.c: [base.h] [-DDEBUG extra.h] z.c: [base.h] [extra.h]");
    assert_contains(project.note, "2 of 4 units read config.h in another way, for DEBUG");
}

static void a_small_header_that_reads_in_two_ways_is_just_left_out(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "int level = LEVEL;", SMALL);
    add_unit(&project, "x.c", "-DLEVEL=1", BASE EXTRA);
    add_unit(&project, "y.c", "-DLEVEL=1", BASE EXTRA);
    add_unit(&project, "z.c", "-DLEVEL=2", BASE EXTRA);
    assert_string_equal(plan_of(&project), "x.c: [base.h] y.c: [base.h] z.c: [base.h]");
    assert_string_equal(project.note, "");
}

static void a_header_that_needs_the_units_own_macro_is_left_out(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "int level = LEVEL;", LARGE);
    add_unit(&project, "x.c", NULL, BASE "#define LEVEL 1\n" EXTRA);
    add_unit(&project, "y.c", NULL, BASE "#define LEVEL 1\n" EXTRA);
    assert_string_equal(plan_of(&project), "x.c: [base.h] y.c: [base.h]");
}

static void a_macro_that_only_gives_strings_gets_a_stand_in(void **state)
{
    Project project = project_in(*state);
    project.language = LANGUAGE_C;
    add_header(&project, "base.h", "void f(void) { puts(NAME); }", LARGE);
    add_unit(&project, "x.c", "-DNAME=\"x\"", BASE);
    add_unit(&project, "y.c", "-DNAME=\"y\"", BASE);
    assert_string_equal(plan_of(&project), "x.c: [NAME \"\" base.h] y.c: [NAME \"\" base.h]");
    project.fixed = "NAME";
    assert_string_equal(plan_of(&project), "x.c: y.c:");
    project.fixed = NULL;
    project.language = LANGUAGE_CXX;
    assert_string_equal(plan_of(&project), "x.c: y.c:");
}

static void one_misfit_keeps_no_header_from_the_rest(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "swap.h", "#define swap(a, b)", SMALL);
    add_header(&project, "base.h", "#include <swap.h>", LARGE);
    add_unit(&project, "a/x.c", NULL, BASE);
    add_unit(&project, "b/y.c", NULL, BASE);
    add_unit(&project, "c/z.c", NULL, BASE);
    add_unit(&project, "c/sort.c", NULL, "void swap(int *, int *);");
    assert_string_equal(plan_of(&project),
                        "a/x.c: [base.h] b/y.c: [base.h] c/z.c: [base.h] c/sort.c:");
    assert_contains(project.note, "1 of 4 units clash with swap.h");
}

static void a_clashing_header_is_kept_for_its_own_readers(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "#define RED 1", LARGE);
    add_unit(&project, "x.c", NULL, BASE EXTRA);
    add_unit(&project, "y.c", NULL, BASE EXTRA);
    add_unit(&project, "z.c", NULL, BASE "enum { BLUE };");
    assert_string_equal(plan_of(&project),
                        "x.c: [base.h extra.h] y.c: [base.h extra.h] z.c: [base.h extra.h]");
    scratch_write(*state, "z.c", BASE "enum { RED };");
    assert_string_equal(plan_of(&project),
                        "x.c: [base.h] [extra.h] y.c: [base.h] [extra.h] z.c: [base.h]");
}

static void a_unit_that_clashes_with_what_all_read_is_set_aside(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "#define RED 1", LARGE);
    add_unit(&project, "x.c", NULL, BASE);
    add_unit(&project, "y.c", NULL, BASE);
    add_unit(&project, "z.c", NULL, "enum { RED };\n" BASE);
    assert_string_equal(plan_of(&project), "x.c: [base.h] y.c: [base.h] z.c:");
}

static void an_unguarded_header_is_imported_before_the_macro_that_would_change_it(void **state)
{
    Project project = project_in(*state);
    scratch_write(*state, "extra.h", "enum { RED };\n");
    add_header(&project, "base.h", "#define GREEN 1", LARGE);
    add_unit(&project, "x.c", NULL, EXTRA BASE);
    add_unit(&project, "y.c", NULL, EXTRA BASE);
    assert_string_equal(plan_of(&project), "x.c: [base.h] y.c: [base.h]");
    add_header(&project, "base.h", "#define RED 1", LARGE);
    assert_string_equal(plan_of(&project),
                        "x.c: [import extra.h base.h] y.c: [import extra.h base.h]");
}

static void a_banned_header_stays_out_with_all_that_include_it(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "guarded.h", "", SMALL);
    scratch_write(*state, "list.def", "int unguarded;\n");
    add_header(&project, "extra.h", "#include <guarded.h>\n#include <list.def>", LARGE);
    add_unit(&project, "x.c", NULL, BASE EXTRA);
    add_unit(&project, "y.c", NULL, BASE EXTRA);
    assert_contains(plan_of(&project), "x.c: [base.h extra.h] ");
    project.banned = "guarded.h";
    assert_contains(plan_of(&project), "x.c: [base.h] ");
    project.banned = "list.def";
    assert_contains(plan_of(&project), "x.c: [base.h guarded.h] ");
}

static void a_shunned_header_stays_out_for_that_unit_alone(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "", LARGE);
    add_unit(&project, "x.c", NULL, BASE);
    add_unit(&project, "y.c", NULL, BASE EXTRA);
    add_unit(&project, "z.c", NULL, BASE EXTRA);
    assert_contains(plan_of(&project), "x.c: [base.h extra.h] ");
    project.shunned = "extra.h";
    assert_string_equal(plan_of(&project),
                        "x.c: [base.h] y.c: [base.h] [extra.h] z.c: [base.h] [extra.h]");
}

static void a_unit_that_surely_lacks_a_header_gets_no_layer(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_unit(&project, "x.c", NULL, BASE "#include \"missing.h\"\n");
    add_unit(&project, "y.c", NULL, BASE "#if __has_builtin(f)\n#include \"missing.h\"\n#endif\n");
    add_unit(&project, "z.c", NULL, BASE);
    assert_string_equal(plan_of(&project), "x.c: y.c: [base.h] z.c: [base.h]");
}

static void in_c_a_header_that_only_follows_unshared_code_stays_out(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "", LARGE);
    add_unit(&project, "x.c", NULL, BASE "typedef int handle;\n" EXTRA);
    add_unit(&project, "y.c", NULL, BASE "typedef int handle;\n" EXTRA);
    assert_contains(plan_of(&project), "x.c: [base.h extra.h] ");
    project.language = LANGUAGE_C;
    assert_contains(plan_of(&project), "x.c: [base.h] ");
    scratch_write(*state, "y.c", BASE EXTRA);
    assert_contains(plan_of(&project), "x.c: [base.h extra.h] ");
}

static void a_huge_unit_keeps_off_a_layer_that_saves_it_little(void **state)
{
    Project project = project_in(*state);
    add_header(&project, "base.h", "", LARGE);
    add_header(&project, "extra.h", "", (size_t)LARGE * 10);
    add_unit(&project, "x.c", NULL, BASE EXTRA);
    add_unit(&project, "y.c", NULL, BASE);
    assert_string_equal(plan_of(&project), "x.c: y.c: [base.h]");
}

static const char *plan_random_project(Scratch *scratch, const char *folder, uint64_t seed)
{
    enum { HEADERS = 6 };
    Scratch inner = {.folder = scratch_path(scratch, folder)};
    Arena *arena = &inner.arena;
    Project project = project_in(&inner);
    project.at_any_cost = true;
    for (int i = 0; i < HEADERS; i++)
        add_header(&project, arena_format(arena, "h%d.h", i),
                   arena_format(arena, "int M%u;\n#define M%d", random_below(&seed, 20), i), SMALL);
    for (int i = 0; i < RANDOM_UNITS; i++) {
        const char *text = "";
        for (int count = 0; count < 3; count++)
            text = arena_format(arena, "%s#include <h%u.h>\n", text, random_below(&seed, HEADERS));
        const char *flag = random_below(&seed, 4) ? NULL : "-DM7";
        add_unit(&project, arena_format(arena, "d%u/u%d.c", random_below(&seed, 3), i), flag, text);
    }
    const char *plan = arena_string(&scratch->arena, plan_of(&project));
    arena_release(arena);
    return plan;
}

/* The shards of a cluster run each make the plan, in checkouts of their own, and must agree. */
static void a_plan_does_not_depend_on_where_the_tree_lies(void **state)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        const char *plan = plan_random_project(*state, "here", seed);
        assert_contains(plan, ".h]");
        assert_string_equal(plan_random_project(*state, "some/where/else", seed), plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_large_common_header_becomes_a_layer),
        scratch_test(a_layer_must_save_more_than_it_costs),
        scratch_test(a_folders_own_headers_get_a_layer_on_top),
        scratch_test(in_cxx_a_header_stays_out_if_it_would_slow_many_that_do_not_read_it),
        scratch_test(units_are_split_by_a_header_that_they_read_in_two_ways),
        scratch_test(a_small_header_that_reads_in_two_ways_is_just_left_out),
        scratch_test(a_header_that_needs_the_units_own_macro_is_left_out),
        scratch_test(a_macro_that_only_gives_strings_gets_a_stand_in),
        scratch_test(one_misfit_keeps_no_header_from_the_rest),
        scratch_test(a_clashing_header_is_kept_for_its_own_readers),
        scratch_test(a_unit_that_clashes_with_what_all_read_is_set_aside),
        scratch_test(an_unguarded_header_is_imported_before_the_macro_that_would_change_it),
        scratch_test(a_banned_header_stays_out_with_all_that_include_it),
        scratch_test(a_shunned_header_stays_out_for_that_unit_alone),
        scratch_test(a_unit_that_surely_lacks_a_header_gets_no_layer),
        scratch_test(in_c_a_header_that_only_follows_unshared_code_stays_out),
        scratch_test(a_huge_unit_keeps_off_a_layer_that_saves_it_little),
        scratch_test(a_plan_does_not_depend_on_where_the_tree_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
