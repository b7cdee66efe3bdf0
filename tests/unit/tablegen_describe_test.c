/* The reader of .td files, on a sound text, on seeded mutations of it, and at its limits. */
#include "support/random_tree.h"
#include "support/test.h"
#include "tablegen/describe.h"

static const char sound[] =
    "class Op<int n, list<int> l = [1]> { bits<4> B = {0, 1, ?, 1}; code C = [{ x }]; }\n"
    "multiclass M<string s> { def NAME#_a : Op<1> { let B{1-0} = 2; } }\n"
    "#ifdef X\ndefvar v = \"a\\\"\";\n#else\ndefvar v = !if(1, (op $a), (op 1:$b));\n#endif\n"
    "let B = 0 in { foreach i = 0...3 in defm D#i : M<\"s\">; }\n"
    "defset list<Op> S = { if 1 then { def : Op<n = !size([1])>; } else def E : Op<2>; }\n"
    "assert !eq(E.B, 0), \"no\"; /* a /* b */ c */\n";

static void a_sound_text_gives_no_warning(void **state)
{
    (void)state;
    Facts facts = {0};
    Buffer warnings = {0};
    tablegen_describe_text("a.td", slice_of(sound), &facts, &warnings);
    assert_string_equal(buffer_string(&warnings), "");
    assert_true(facts.occurrences.count > 15);
    facts_release(&facts);
    buffer_release(&warnings);
}

static void every_fact_of_a_mutated_text_lies_within_it(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        char text[sizeof sound];
        memcpy(text, sound, sizeof sound);
        size_t length = 1 + random_below(&seed, sizeof sound - 1);
        for (uint32_t left = random_below(&seed, 6); left; left--)
            text[random_below(&seed, length)] = sound[random_below(&seed, sizeof sound)];
        Facts facts = {0};
        Buffer warnings = {0};
        tablegen_describe_text("a.td", (Slice){text, length}, &facts, &warnings);
        vector_each (occurrence, &facts.occurrences) {
            assert_true(occurrence->offset + occurrence->length <= length);
            assert_non_null(facts_symbol(&facts, occurrence->symbol));
        }
        facts_release(&facts);
        buffer_release(&warnings);
    }
}

/* Gives the warnings, once it has seen that the class which ends the text is still linked. */
static const char *warnings_of(Scratch *scratch, const char *first, const char *second)
{
    Facts facts = {0};
    Buffer warnings = {0};
    const char *text = arena_format(&scratch->arena, "%s%s\nclass Last;", first, second);
    tablegen_describe_text("a.td", slice_of(text), &facts, &warnings);
    assert_true(facts.occurrences.count > 0);
    assert_string_equal(facts_symbol(&facts, vector_last(&facts.occurrences).symbol)->name, "Last");
    const char *kept = arena_slice(&scratch->arena, buffer_slice(&warnings));
    facts_release(&facts);
    buffer_release(&warnings);
    return kept;
}

static void values_and_statements_nest_to_a_limit(void **state)
{
    static const char *const values[] = {"(", "[", "{", "!if(", "A<", "a["};
    static const char *const statements[] = {"let a = 1 in ", "foreach i = [0] in {", "if 1 then ",
                                             "multiclass M {", "defset list<A> s = {"};
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_contains(
            warnings_of(scratch, "defvar v = ", scratch_repeat(scratch, values[i], 20000)),
            "this is nested too deeply");
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        assert_contains(warnings_of(scratch, scratch_repeat(scratch, statements[i], 5000),
                                    scratch_repeat(scratch, "}", 5000)),
                        "this is nested too deeply");
    assert_string_equal(warnings_of(scratch, scratch_repeat(scratch, "let a = 1 in ", 399), ";"),
                        "");
}

static void work_is_bounded_by_the_text(void **state)
{
    Scratch *scratch = *state;
    const char *doubling =
        scratch_repeat(scratch, "multiclass M@ { defm a : M$; defm b : M$; }\n", 64);
    assert_contains(warnings_of(scratch, "multiclass M0 { def x; }",
                                arena_format(&scratch->arena, "%s defm X : M64;", doubling)),
                    "too many names are pasted");
    assert_contains(
        warnings_of(scratch, "", scratch_repeat(scratch, "foreach i = 0-2000 in def;", 1000)),
        "too many names are pasted");
    assert_contains(warnings_of(scratch, "class C0 { int f; }",
                                scratch_repeat(scratch, "class C@ : C$ { let f = 1; }", 5000)),
                    "classes are too tangled");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_text_gives_no_warning),
        cmocka_unit_test(every_fact_of_a_mutated_text_lies_within_it),
        scratch_test(values_and_statements_nest_to_a_limit),
        scratch_test(work_is_bounded_by_the_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
