/* The reader of .td files, on a sound text and on seeded mutations of it. */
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_text_gives_no_warning),
        cmocka_unit_test(every_fact_of_a_mutated_text_lies_within_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
