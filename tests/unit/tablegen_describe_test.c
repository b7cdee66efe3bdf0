/* The reader of .td files, on a sound text, on seeded mutations of it, and at its limits. */
#include "facts/fragment.h"
#include "index/front/tablegen/describe.h"
#include "support/random_tree.h"
#include "support/test.h"

static const char sound[] =
    "class Op<int n, list<int> l = [1]> { bits<4> B = {0, 1, ?, 1}; code C = [{ x }]; }\n"
    "multiclass M<string s> { def NAME#_a : Op<1> { let B{1-0} = 2; } }\n"
    "#ifdef X\ndefvar v = \"a\\\"\";\n#else\ndefvar v = !if(1, (op $a), (op 1:$b));\n#endif\n"
    "let B = 0 in { foreach i = 0...3 in defm D#i : M<\"s\">; }\n"
    "defset list<Op> S = { if 1 then { def : Op<n = !size([1])>; } else def E : Op<2>; }\n"
    "assert !eq(E.B, 0), \"no\"; /* a /* b */ c */\n";

typedef struct {
    Slice text;
    Buffer warnings;
    size_t occurrences;
    bool ends_with_last; /* its last name is that of the class Last */
} Reading;

static bool read_text(void *reading, const char *path, Buffer *text)
{
    assert_string_equal(path, "a.td");
    buffer_set_length(text, 0);
    buffer_add_slice(text, ((const Reading *)reading)->text);
    return true;
}

static void check_facts(void *context, const char *path, Slice text, Facts *facts)
{
    Reading *reading = context;
    assert_string_equal(path, "a.td");
    facts_normalize(facts);
    reading->occurrences = facts->occurrences.count;
    vector_each (occurrence, &facts->occurrences) {
        const Symbol *symbol = facts_symbol(facts, occurrence->symbol);
        assert_non_null(symbol);
        assert_true(occurrence->offset + occurrence->length <= text.length);
        reading->ends_with_last = string_equal(symbol->name, "Last");
    }
    Buffer bytes = {0};
    Facts copy = {0};
    fragment_encode(facts, &bytes);
    assert_true(fragment_decode(buffer_slice(&bytes), slice_of(""), &copy));
    facts_release(&copy);
    buffer_release(&bytes);
}

static void keep_warning(void *reading, const char *message)
{
    buffer_format(&((Reading *)reading)->warnings, "%s\n", message);
}

/* Reads the text as a file that can include nothing. The caller releases the warnings. */
static Reading describe(Slice text)
{
    Reading reading = {.text = text};
    DescribeRequest request = {
        .context = &reading, .read = read_text, .accept = check_facts, .warn = keep_warning};
    vector_push(&request.roots, (DescribedRoot){.path = "a.td"});
    tablegen_describe(&request);
    vector_release(&request.roots);
    return reading;
}

static void a_sound_text_gives_no_warning(void **state)
{
    (void)state;
    Reading reading = describe(slice_of(sound));
    assert_string_equal(buffer_string(&reading.warnings), "");
    assert_true(reading.occurrences > 15);
    buffer_release(&reading.warnings);
}

static void every_fact_of_a_mutated_text_lies_within_it(void **state)
{
    (void)state;
    uint64_t seed = 1;
    size_t checked = 0;
    for (int round = 0; round < 3000; round++) {
        char text[sizeof sound];
        memcpy(text, sound, sizeof sound);
        size_t length = 1 + random_below(&seed, sizeof sound - 1);
        for (uint32_t left = random_below(&seed, 6); left; left--)
            text[random_below(&seed, length)] = sound[random_below(&seed, sizeof sound)];
        Reading reading = describe((Slice){text, length});
        checked += reading.occurrences;
        buffer_release(&reading.warnings);
    }
    assert_true(checked > 3000);
}

/* Gives the warnings, once it has seen that the class which ends the text is still linked. */
static const char *warnings_of(Scratch *scratch, const char *first, const char *second)
{
    Reading reading =
        describe(slice_of(arena_format(&scratch->arena, "%s%s\nclass Last;", first, second)));
    assert_true(reading.ends_with_last);
    const char *kept = arena_slice(&scratch->arena, buffer_slice(&reading.warnings));
    buffer_release(&reading.warnings);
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

static void no_limit_is_passed_in_silence(void **state)
{
    Scratch *scratch = *state;
    assert_contains(warnings_of(scratch, "foreach i = 0-5000 in def R#i;", ""), "too many values");
    assert_contains(warnings_of(scratch, scratch_repeat(scratch, "let a = 1 in ", 300), "def A;"),
                    "too many fields");
    assert_contains(warnings_of(scratch, "", scratch_repeat(scratch, "if 1 then { def A; }", 20)),
                    "too many conditional defs");
    const char *name = scratch_repeat(scratch, "n", 300);
    assert_contains(warnings_of(scratch, arena_format(&scratch->arena, "def %s;", name), ""),
                    "name is too long");
    const char *chain = scratch_repeat(scratch, "multiclass M@ : M$ { def x@; }", 300);
    assert_contains(warnings_of(scratch, "multiclass M0 { def x; }",
                                arena_format(&scratch->arena, "%s defm X : M300;", chain)),
                    "multiclasses are nested too deeply");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_text_gives_no_warning),
        cmocka_unit_test(every_fact_of_a_mutated_text_lies_within_it),
        scratch_test(values_and_statements_nest_to_a_limit),
        scratch_test(work_is_bounded_by_the_text),
        scratch_test(no_limit_is_passed_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
