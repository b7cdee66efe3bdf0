/* The sharing check's rules about text: rules 4 to 6 of docs/dev/preludes.md. */
#include "support/random_tree.h"
#include "support/sharing.h"

#define A "#include \"a.h\"\n"
#define B "#include \"b.h\"\n"
#define TESTS_X "#ifdef X\nint x;\n#endif"

static const char *verdict(Sharing *sharing, const char *prelude, const char *unit)
{
    sharing_prelude(sharing, NULL, prelude);
    sharing_unit(sharing, NULL, unit);
    return sharing_verdict(sharing);
}

static void parts_are_timed_in_the_units_order(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "a.h", "int a;");
    sharing_header(sharing, "b.h", "int b;");
    sharing_header(sharing, "c.h", "int c;");
    assert_string_equal(verdict(sharing, A B "#include \"c.h\"\n", B A B "int m;"), "accepted");
    const uint32_t *time = sharing->check.time.items;
    assert_in_range(time[sharing_part(sharing, "b.h")], 1, time[sharing_part(sharing, "a.h")] - 1);
    assert_int_equal(time[sharing_part(sharing, "c.h")], 0);
    assert_int_equal(sharing->check.files.count, 3);
}

static void shared_text_must_see_the_same_macros(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "a.h", TESTS_X);
    sharing_header(sharing, "b.h", "#define X 1");
    assert_string_equal(verdict(sharing, A B, A B), "accepted");
    assert_string_equal(verdict(sharing, A B, B A), "a.h would see another X");
    assert_string_equal(sharing_culprits(sharing), "a.h");
    assert_string_equal(verdict(sharing, B A, A B), "a.h would see another X");
    assert_string_equal(verdict(sharing, B A, B "#undef X\n" A), "a.h would see another X");
    assert_string_equal(verdict(sharing, A, "#define X\n" A), "a.h would see another X");
    assert_string_equal(verdict(sharing, A, "#define Y\n" A), "accepted");
}

static void the_units_text_must_not_see_a_macro_that_it_lacks(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "b.h", "#define X 1");
    assert_string_equal(verdict(sharing, B, B "int i = X;"), "accepted");
    assert_string_equal(verdict(sharing, B, "int X;"), "main.c would see another X");
    assert_string_equal(sharing_culprits(sharing), "b.h");
}

static void flags_count_as_definitions(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "a.h", TESTS_X);
    const char *const cases[][3] = {{"-DX", "-DX", "accepted"},
                                    {NULL, "-DY", "accepted"},
                                    {NULL, "-DX", "a.h would see another X"},
                                    {"-DX", NULL, "a.h would see another X"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sharing_prelude(sharing, cases[i][0], A);
        sharing_unit(sharing, cases[i][1], A);
        assert_string_equal(sharing_verdict(sharing), cases[i][2]);
    }
}

static void pragmas_count_as_definitions(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "a.h", "struct a { int i; };\n" TESTS_X);
    assert_contains(verdict(sharing, A, "#pragma pack(1)\n" A), "a.h would see another");
    assert_string_equal(verdict(sharing, A, A "#pragma pack(1)\n"), "accepted");
#define POP "#pragma pop_macro(\"X\")\n"
#define PUSH "#pragma push_macro(\"X\")\n"
    assert_string_equal(verdict(sharing, A, PUSH "#define X\n" POP A), "accepted");
    assert_string_equal(verdict(sharing, A, "#define X\n" PUSH "#undef X\n" POP A),
                        "a.h would see another X");
}

static void a_macro_with_parameters_matters_only_before_a_parenthesis(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "b.h", "#define max(a, b) a");
    assert_string_equal(verdict(sharing, B, "int max;"), "accepted");
    assert_string_equal(verdict(sharing, B, "int max(int, int);"), "main.c would see another max");
}

/* A scan does not find these kinds of use, so the test sets the kind itself. */
static bool differs(Sharing *sharing, UseKind kind, const char *one, const char *other)
{
    Trace *trace = &sharing->record.trace;
    uint32_t first = trace_name(trace, slice_of(one));
    uint32_t second = trace_name(trace, slice_of(other));
    Event use = {first, trace->defined.items[first], EVENT_USE, (uint8_t)kind, true};
    return trace_use_differs(trace, &use, trace->defined.items[second]);
}

static void quoted_constants_and_equal_attributes_pass(void **state)
{
    Sharing *sharing = *state;
    sharing_prelude(sharing, NULL,
                    "#define EIGHT (4 + 4)\n#define WORD word\n"
                    "#define COLD __attribute__((cold))\n#define RARE __attribute__((cold))\n"
                    "#define HOT __attribute__((hot))\n");
    assert_false(differs(sharing, USE_QUOTED, "EIGHT", "UNDEFINED"));
    assert_false(differs(sharing, USE_QUOTED, "UNDEFINED", "EIGHT"));
    assert_true(differs(sharing, USE_QUOTED, "WORD", "UNDEFINED"));
    assert_true(differs(sharing, USE_BARE, "EIGHT", "UNDEFINED"));
    assert_false(differs(sharing, USE_ATTRIBUTE, "COLD", "RARE"));
    assert_true(differs(sharing, USE_ATTRIBUTE, "COLD", "HOT"));
    assert_true(differs(sharing, USE_FULL, "COLD", "RARE"));
}

static void system_headers_may_differ_among_themselves(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "../system/tests.h", TESTS_X);
    sharing_header(sharing, "../system/sets.h", "#define X 1");
    const char *prelude = "#include <tests.h>\n#include <sets.h>\n";
    assert_string_equal(verdict(sharing, prelude, "#include <sets.h>\n#include <tests.h>\n"),
                        "accepted");
    assert_contains(verdict(sharing, prelude, "#define X 1\n#include <tests.h>\n"),
                    "tests.h would see another X");
}

static void a_lookup_must_find_the_same_file(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "one/config.h", "int one;");
    sharing_header(sharing, "two/config.h", "int two;");
    sharing_header(sharing, "a.h", "#include <config.h>");
    sharing_header(sharing, "b.h", "#if __has_include(<config.h>)\n#endif");
    const char *const cases[][3] = {{A, "-Ione", "accepted"},
                                    {A, "-Itwo", "a.h would find another config.h"},
                                    {B, "-Itwo", "accepted"},
                                    {B, NULL, "b.h would find another config.h"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sharing_prelude(sharing, "-Ione", cases[i][0]);
        sharing_unit(sharing, cases[i][1], cases[i][0]);
        assert_string_equal(sharing_verdict(sharing), cases[i][2]);
    }
}

/* The prelude reads the chain from its far end, so it never nests deeply itself. */
static void includes_must_not_nest_too_deeply(void **state)
{
    Sharing *sharing = *state;
    Arena *arena = &sharing->scratch->arena;
    enum { LENGTH = 210 };
    for (int i = 0; i < LENGTH; i++)
        sharing_header(sharing, arena_format(arena, "h%d.h", i),
                       i ? arena_format(arena, "#include \"h%d.h\"", i - 1) : "");
    const char *prelude = scratch_repeat(sharing->scratch, "#include \"h$.h\"\n", LENGTH);
    assert_string_equal(verdict(sharing, prelude, "#include \"h198.h\"\n"), "accepted");
    assert_string_equal(verdict(sharing, prelude, "#include \"h199.h\"\n"),
                        "h0.h would be included too deeply");
}

static void a_region_must_stand_in_the_same_braces(void **state)
{
    Sharing *sharing = *state;
    sharing_header(sharing, "a.h", "int a;");
    sharing_header(sharing, "b.h", "#define ONLY_A_MACRO");
    const char *in_c = "extern \"C\" {\n" A "}\n";
    assert_string_equal(verdict(sharing, in_c, in_c), "accepted");
    assert_string_equal(verdict(sharing, A, in_c), "a.h would be read inside other braces");
    assert_string_equal(verdict(sharing, A, "namespace n {\n" A "}\n"),
                        "a.h would be read inside other braces");
    assert_string_equal(verdict(sharing, A, "namespace n {}\n" A), "accepted");
    assert_string_equal(verdict(sharing, B, "namespace n {\n" B "}\n"), "accepted");
}

static void a_region_must_be_read_just_once(void **state)
{
    Sharing *sharing = *state;
    scratch_write(sharing->scratch, "tree/a.h", "#ifndef A_H\n#define A_H\nint a;\n#endif\n");
    sharing_header(sharing, "b.h", A "#undef A_H\n");
    sharing_header(sharing, "c.h", A);
    const char *prelude = "#include \"c.h\"\n" B;
    assert_string_equal(verdict(sharing, prelude, prelude), "accepted");
    assert_string_equal(verdict(sharing, prelude, B "#include \"c.h\"\n"),
                        "a.h would be read twice");
    assert_string_equal(verdict(sharing, A, "#define A_H\n" A),
                        "a.h would be skipped for its guard A_H");
}

static void an_unguarded_header_is_shared_only_for_one_direct_include(void **state)
{
    Sharing *sharing = *state;
    scratch_write(sharing->scratch, "tree/a.h", "int a;\n");
    sharing_header(sharing, "b.h", A);
    const char *refusal = "a.h has no guard, and would be read twice or by another header";
    const char *const cases[][2] = {{A, "accepted"}, {A A, refusal}, {B, refusal}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sharing_prelude(sharing, NULL, A);
        vector_last(&sharing->record.trace.pieces).is_imported = true; /* A scan has no #import. */
        sharing_unit(sharing, NULL, cases[i][0]);
        assert_string_equal(sharing_verdict(sharing), cases[i][1]);
    }
}

/* Header N defines MN and tests one other header's macro. So an order of the headers reads as the
 * prelude does just if each finds that macro defined, or not, as it did there. */
static void random_orders_pass_just_if_each_header_reads_alike(void **state)
{
    Sharing *sharing = *state;
    Arena *arena = &sharing->scratch->arena;
    enum { HEADERS = 5, ROUNDS = 100 };
    uint64_t seed = 14;
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t tested[HEADERS];
        for (uint32_t i = 0; i < HEADERS; i++) {
            tested[i] = random_below(&seed, HEADERS);
            sharing_header(sharing, arena_format(arena, "h%u.h", i),
                           arena_format(arena, "#ifdef M%u\n#endif\n#define M%u", tested[i], i));
        }
        bool is_read[HEADERS] = {0};
        bool reads_alike = true;
        const char *unit = "";
        for (int count = 0; count < 3; count++) {
            uint32_t i = random_below(&seed, HEADERS);
            reads_alike &= is_read[i] || is_read[tested[i]] == (tested[i] < i);
            is_read[i] = true;
            unit = arena_format(arena, "%s#include \"h%u.h\"\n", unit, i);
        }
        verdict(sharing, scratch_repeat(sharing->scratch, "#include \"h$.h\"\n", HEADERS), unit);
        assert_int_equal(!sharing->check.failed, reads_alike);
        accepted += reads_alike;
    }
    assert_in_range(accepted, 10, ROUNDS - 10);
}

static void a_damaged_record_is_refused(void **state)
{
    Sharing *sharing = *state;
    verdict(sharing, "#define X\n", "");
    const char *path = scratch_path(sharing->scratch, "record");
    Buffer bytes = {0};
    Error error;
    assert_true(file_read(path, FILE_SIZE_LIMIT, &bytes, &error));
    bytes.data[bytes.length / 2] ^= 1;
    assert_true(file_write(path, buffer_slice(&bytes), &error));
    ParseRecord record = {0};
    assert_false(record_load(&record, path, &error));
    assert_contains(error.message, "is damaged");
    record_release(&record);
    buffer_release(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sharing_test(parts_are_timed_in_the_units_order),
        sharing_test(shared_text_must_see_the_same_macros),
        sharing_test(the_units_text_must_not_see_a_macro_that_it_lacks),
        sharing_test(flags_count_as_definitions),
        sharing_test(pragmas_count_as_definitions),
        sharing_test(a_macro_with_parameters_matters_only_before_a_parenthesis),
        sharing_test(quoted_constants_and_equal_attributes_pass),
        sharing_test(system_headers_may_differ_among_themselves),
        sharing_test(a_lookup_must_find_the_same_file),
        sharing_test(includes_must_not_nest_too_deeply),
        sharing_test(a_region_must_stand_in_the_same_braces),
        sharing_test(a_region_must_be_read_just_once),
        sharing_test(an_unguarded_header_is_shared_only_for_one_direct_include),
        sharing_test(random_orders_pass_just_if_each_header_reads_alike),
        sharing_test(a_damaged_record_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
