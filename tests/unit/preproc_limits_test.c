/* The preprocessor's limits: below each the answer is right, and past it a scan says why it ends.
 */
#include "support/scanning.h"

#define scan_format(scanning, ...)                                                                 \
    (scanning_restart(scanning),                                                                   \
     scan_text(scanning, arena_format(&(scanning)->scratch->arena, __VA_ARGS__)))

static void assert_refusal(const Scanning *scanning, bool is_sound, const char *refusal)
{
    assert_false(is_sound);
    assert_non_null(preprocessor_refusal(scanning->pp));
    assert_string_equal(preprocessor_refusal(scanning->pp), refusal);
}

#define HOLDS "\n#else\n#error\n#endif\n"

static bool scan_nested(Scanning *scanning, const char *opener, size_t depth)
{
    return scan_format(scanning, "#define F(x) x\n#if %s1%s" HOLDS,
                       scratch_repeat(scanning->scratch, opener, depth),
                       scratch_repeat(scanning->scratch, ")", depth));
}

static void conditions_and_calls_nest_to_a_limit(void **state)
{
    Scanning *scanning = *state;
    assert_true(scan_nested(scanning, "(", 511));
    assert_refusal(scanning, scan_nested(scanning, "(", 100000),
                   "main.c: a condition nests more than 512 deep");
    assert_true(scan_nested(scanning, "F(", 1000));
    assert_refusal(scanning, scan_nested(scanning, "F(", 1001),
                   "main.c: macro calls nest more than 1,000 deep");
}

static void long_and_wide_text_has_no_limit(void **state)
{
    Scanning *scanning = *state;
    assert_true(scan_format(scanning, "#define ONE 1\n#if 20000 == 0%s" HOLDS,
                            scratch_repeat(scanning->scratch, " + ONE", 20000)));
    const char *names = scratch_repeat(scanning->scratch, "p$,", 60000);
    assert_true(scan_format(scanning, "#define F(%sq) %s q\n#if F(%s7) == 7" HOLDS, names,
                            scratch_repeat(scanning->scratch, "p$ ", 60000),
                            scratch_repeat(scanning->scratch, ",", 60000)));
}

static void a_token_that_doubles_is_refused(void **state)
{
    Scanning *scanning = *state;
    bool is_sound = scan_format(
        scanning, "#define J(x) x ## x\n#define D(x) J(x)\n#if %sa%s\n#endif",
        scratch_repeat(scanning->scratch, "D(", 64), scratch_repeat(scanning->scratch, ")", 64));
    assert_refusal(scanning, is_sound, "main.c: a macro expands to too many tokens");
}

static void tokens_that_multiply_are_refused(void **state)
{
    Scanning *scanning = *state;
    bool is_sound =
        scan_format(scanning, "%s%s", scratch_repeat(scanning->scratch, "#define M@ M$ + M$\n", 64),
                    scratch_repeat(scanning->scratch, "#if M64\n#endif\n", 10000));
    assert_refusal(scanning, is_sound, "main.c: a macro expands to too many tokens");
    is_sound = scan_format(scanning, "#define F(x) %s\n#if F(%s)\n#endif\n",
                           scratch_repeat(scanning->scratch, "x ", 50000),
                           scratch_repeat(scanning->scratch, "1 ", 50000));
    assert_refusal(scanning, is_sound, "main.c: a macro expands to too many tokens");
}

static void includes_that_nest_or_multiply_are_refused(void **state)
{
    Scanning *scanning = *state;
    assert_refusal(
        scanning,
        scan_text(scanning, scratch_repeat(scanning->scratch, "#include \"main.c\"\n", 1000)),
        "main.c: includes nest more than 200 deep");
    Arena *arena = &scanning->scratch->arena;
    for (int i = 0; i < 64; i++)
        scratch_write(scanning->scratch, arena_format(arena, "%d.h", i),
                      scratch_repeat(scanning->scratch,
                                     arena_format(arena, "#include \"%d.h\"\n", i + 1), 2));
    preprocessor_limit_steps(scanning->pp, 100000);
    assert_false(preprocessor_scan_include(scanning->pp, scratch_path(scanning->scratch, "0.h")));
    assert_contains(preprocessor_refusal(scanning->pp), ".h: it takes too many steps to scan");
    assert_true(preprocessor_scan_main(scanning->pp, scratch_write(scanning->scratch, "b.c", "")));
    assert_null(preprocessor_refusal(scanning->pp));
}

static void conditionals_nest_freely_but_regions_do_not(void **state)
{
    Scanning *scanning = *state;
    assert_true(scan_format(scanning, "%s%s",
                            scratch_repeat(scanning->scratch, "#ifndef G$\n#define G$\n", 20000),
                            scratch_repeat(scanning->scratch, "#endif\n", 20000)));
    assert_true(scan_has_defined(scanning, "G19999"));
    assert_int_equal(scanning->trace.pieces.count, 32);
}

static void the_stack_of_packings_is_bounded(void **state)
{
    Scanning *scanning = *state;
    assert_true(
        scan_text(scanning, scratch_repeat(scanning->scratch, "#pragma pack(push, 16)\n", 300)));
    assert_refusal(
        scanning,
        scan_format(scanning, "%s", scratch_repeat(scanning->scratch, "#pragma pack(push)\n", 600)),
        "main.c: #pragma pack is pushed too many times");
    assert_true(scan_format(scanning, "#define $packs\n#pragma pack(pop)\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scanning_test(conditions_and_calls_nest_to_a_limit),
        scanning_test(long_and_wide_text_has_no_limit),
        scanning_test(a_token_that_doubles_is_refused),
        scanning_test(tokens_that_multiply_are_refused),
        scanning_test(includes_that_nest_or_multiply_are_refused),
        scanning_test(conditionals_nest_freely_but_regions_do_not),
        scanning_test(the_stack_of_packings_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
