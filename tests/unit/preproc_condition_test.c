/* The value of a #if, and which branches a scan reads. */
#include "support/random_tree.h"
#include "support/scanning.h"

static bool holds(Scanning *scanning, const char *condition)
{
    scanning_restart(scanning);
    preprocessor_define_built_ins(scanning->pp, "TWO 2\nBLANK\nSUM 1 + 2\nAT_LEAST(n) (TWO >= n)");
    const char *text =
        arena_format(&scanning->scratch->arena, "#if %s\n#define HELD\n#endif\n", condition);
    assert_true(scan_text(scanning, text));
    return scan_has_defined(scanning, "HELD");
}

/* Its negation must not hold. */
static void assert_holds(void **state, const char *condition)
{
    Scanning *scanning = *state;
    if (!holds(scanning, condition) ||
        holds(scanning, arena_format(&scanning->scratch->arena, "!(%s)", condition)))
        fail_msg("misjudged: %s", condition);
}

static void operators_bind_as_in_c(void **state)
{
    assert_holds(state, "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 8 - 3 - 2 == 3");
    assert_holds(state, "1 << 2 + 1 == 8 && (6 & 3 ^ 1 | 8) == 11");
    assert_holds(state, "1 || 0 && 0");
    assert_holds(state, "(1 ? 2 : 0 ? 3 : 4) == 2 && (0 ? 2 : 0 ? 3 : 4) == 4");
    assert_holds(state, "- -1 == +1 && ~0 == -1 && !5 == 0 && 1 <= 1 && 1 != 2");
    assert_holds(state, "not false and (0 or true)");
}

static void numbers_and_characters(void **state)
{
    assert_holds(state, "0x1F == 31 && 017 == 15 && 0b101 == 5 && 1'000L == 1000");
    assert_holds(state, "'A' == 65 && L'A' == 65 && '\\n' == 10 && '\\0' == 0");
    assert_holds(state, "'\\x41' == '\\101' && '\\'' == 39 && '\\\\' == 92");
}

static void arithmetic_is_signed_until_an_operand_is_not(void **state)
{
    assert_holds(state, "-1 < 0 && -1 > 0u && (1 ? -1 : 0U) > 0");
    assert_holds(state, "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4");
    assert_holds(state, "0xFFFFFFFFFFFFFFFF >> 31 >> 31 == 3 && ~0UL / 2 == 0x7FFFFFFFFFFFFFFF");
    assert_holds(state, "1 || 1 / 0 || (-0x7FFFFFFFFFFFFFFF - 1) / -1");
}

static void macros_are_expanded_but_not_after_defined(void **state)
{
    assert_holds(state, "SUM * 3 == 7 && AT_LEAST(2) && !AT_LEAST(3) && UNKNOWN == 0");
    assert_holds(state, "defined BLANK && defined(AT_LEAST) && !defined(UNKNOWN)");
    assert_holds(state, "__has_include(\"main.c\") && !__has_include(<main.c>)");
}

static void broken_conditions_end(void **state)
{
    static const char *const conditions[] = {
        "", "(", "0 +", "0 ?", "defined", "'", "__has_include(", "AT_LEAST(9"};
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        if (holds(*state, conditions[i]))
            fail_msg("held: %s", conditions[i]);
}

static void only_a_reached_error_breaks_the_scan(void **state)
{
    assert_true(scan_text(*state, "#if 0\n#error don't\n#include \"absent.h\"\n#endif\n"));
    scanning_restart(*state);
    assert_false(scan_text(*state, "#if 0\n#else\n#error\n#endif\n"));
}

enum { SWITCHES = 4, DEEPEST_NESTING = 4 };

/* Writes a random file, and works out what it does along the way. Each block defines a mark. */
typedef struct {
    uint64_t seed;
    Buffer text;
    bool is_set[SWITCHES];
    VECTOR(bool) is_read; /* by mark */
} Writer;

/* `prefix` is "" or "el". */
static bool write_test(Writer *writer, const char *prefix)
{
    uint32_t one = random_below(&writer->seed, SWITCHES);
    uint32_t other = random_below(&writer->seed, SWITCHES);
    switch (random_below(&writer->seed, 5)) {
    case 0:
        buffer_format(&writer->text, "#%sifdef S%u\n", prefix, one);
        return writer->is_set[one];
    case 1:
        buffer_format(&writer->text, "#%sifndef S%u\n", prefix, one);
        return !writer->is_set[one];
    case 2:
        buffer_format(&writer->text, "#%sif !defined(S%u) || S%u\n", prefix, one, other);
        return !writer->is_set[one] || writer->is_set[other];
    case 3:
        buffer_format(&writer->text, "#%sif !defined S%u && S%u\n", prefix, one, other);
        return !writer->is_set[one] && writer->is_set[other];
    default:
        buffer_format(&writer->text, " # %sif S%u == \\\n S%u\n", prefix, one, other);
        return writer->is_set[one] == writer->is_set[other];
    }
}

static void write_block(Writer *writer, bool is_read, int depth);

static void write_conditional(Writer *writer, bool is_read, int depth)
{
    uint32_t tests = 1 + (random_below(&writer->seed, 4) / 2);
    for (uint32_t i = 0; i < tests; i++) {
        bool is_taken = write_test(writer, i ? "el" : "") && is_read;
        write_block(writer, is_taken, depth + 1);
        is_read &= !is_taken;
    }
    if (random_below(&writer->seed, 2)) {
        buffer_format(&writer->text, "#else\n");
        write_block(writer, is_read, depth + 1);
    }
    buffer_format(&writer->text, "#endif\n");
}

static void write_block(Writer *writer, bool is_read, int depth)
{
    buffer_format(&writer->text, "#define M%zu\ncode; /*\n#endif */\n", writer->is_read.count);
    vector_push(&writer->is_read, is_read);
    for (uint32_t count = depth ? random_below(&writer->seed, 4) : 8; count > 0; count--) {
        if (depth < DEEPEST_NESTING && random_below(&writer->seed, 2)) {
            write_conditional(writer, is_read, depth);
            continue;
        }
        uint32_t which = random_below(&writer->seed, SWITCHES);
        bool sets = random_below(&writer->seed, 3);
        buffer_format(&writer->text, "#%s S%u%s\n", sets ? "define" : "undef", which,
                      sets ? " 1" : "");
        if (is_read)
            writer->is_set[which] = sets;
    }
}

static void random_conditionals_take_the_right_branches(void **state)
{
    Scanning *scanning = *state;
    for (uint64_t seed = 1; seed <= 500; seed++) {
        Writer writer = {.seed = seed};
        write_block(&writer, true, 0);
        scanning_restart(scanning);
        assert_true(scan_text(scanning, buffer_string(&writer.text)));
        for (size_t i = 0; i < writer.is_read.count; i++) {
            const char *mark = arena_format(&scanning->scratch->arena, "M%zu", i);
            if (scan_has_defined(scanning, mark) != writer.is_read.items[i])
                fail_msg("%s is misjudged in:\n%s", mark, buffer_string(&writer.text));
        }
        buffer_release(&writer.text);
        vector_release(&writer.is_read);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scanning_test(operators_bind_as_in_c),
        scanning_test(numbers_and_characters),
        scanning_test(arithmetic_is_signed_until_an_operand_is_not),
        scanning_test(macros_are_expanded_but_not_after_defined),
        scanning_test(broken_conditions_end),
        scanning_test(only_a_reached_error_breaks_the_scan),
        scanning_test(random_conditionals_take_the_right_branches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
