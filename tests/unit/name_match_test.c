/* The cost of each liberty that typed text may take with a name. */
#include "text/name_match.h"

#include "base/arena.h"
#include "base/memory.h"
#include "support/test.h"

static NameFit fit(const char *text, const char *name, bool forgives)
{
    NameMatcher matcher;
    name_matcher_init(&matcher, slice_of(text), forgives);
    return name_fit(&matcher, slice_of(name), strcasestr(name, text) != NULL);
}

static void each_liberty_has_its_cost(void **state)
{
    (void)state;
    static const struct {
        const char *text, *name;
        int cost;
    } cases[] = {
        {"eliminate frame index", "eliminateFrameIndex", 0},
        {"getHttpServer", "get_HTTP_server", 0},
        {"elimFrameIndex", "eliminateFrameIndex", COST_SHORTENED_WORD},
        {"Reg12", "Register12", COST_SHORTENED_WORD},
        {"ghs", "getHTTPServer", COST_INITIALS},
        {"gfi", "GET_FRAME_INDEX_AT", COST_INITIALS + COST_WORDS_AFTER},
        {"frame_index", "getFrameIndex", COST_WORDS_BEFORE},
        {"getIndex", "getFrameIndex", COST_SKIPPED_WORD},
        {"work_queue", "workqueue", COST_SPLIT_WORD},
        {"gfi", "bigfish", COST_INSIDE_WORD},
        {"getFrameIndx", "getFrameIndex", COST_MISSING_LETTER},
        {"FrameIdx", "getFrameIndex", COST_WORDS_BEFORE + (2 * COST_MISSING_LETTER)},
        {"tkae", "take", COST_SWAP},
        {"xgetFrame", "getFrame", COST_TYPO},
        {"getFramey", "getFrame", COST_TYPO},
        {"betFrameImdex", "getFrameIndex", 2 * COST_TYPO},
        {"betFrumeImdex", "getFrameIndex", COST_NO_MATCH},
        {"gte", "get", COST_NO_MATCH},
        {"tkae", "take_it_all", COST_NO_MATCH},
        {"frame;", "frames", COST_NO_MATCH},
        {"ram", "getFooArm", COST_NO_MATCH},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int cost = fit(cases[i].text, cases[i].name, true).cost;
        if (cost != cases[i].cost)
            fail_msg("%s for %s costs %d", cases[i].text, cases[i].name, cost);
    }
    assert_true(fit("tkae", "take", true).needs_typo);
    assert_false(fit("etFrame", "getFrame", true).needs_typo);
    assert_int_equal(fit("tkae", "take", false).cost, COST_NO_MATCH);
}

static void one_error_is_forgiven_anywhere_in_a_long_name(void **state)
{
    (void)state;
    const char *name = "SGPR_128_with_sub1_sub2_sub3_and_SGPR_128_with_sub0_sub1_in_Gfx_CCR_SGPR_64"
                       "SubClassMask";
    for (size_t at = 0; name[at + 1]; at++) {
        Arena arena = {0};
        const char *texts[] = {
            arena_format(&arena, "%.*sz%s", (int)at, name, name + at + 1),
            arena_format(&arena, "%.*sz%s", (int)at, name, name + at),
            arena_format(&arena, "%.*s%c%c%s", (int)at, name, name[at + 1], name[at],
                         name + at + 2),
        };
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            assert_in_range(fit(texts[i], name, true).cost, 0, COST_TYPO + (2 * COST_SPLIT_WORD));
        arena_release(&arena);
    }
}

static void scopes_part_at_the_last_one(void **state)
{
    (void)state;
    Scopes scopes = scopes_split(slice_of("llvm::Map<a::b, c<d>>::"));
    assert_true(slice_is(scopes.outer, "llvm::") && slice_is(scopes.inner, "Map"));
    scopes = scopes_split(slice_of("::"));
    assert_int_equal(scopes.outer.length + scopes.inner.length, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_liberty_has_its_cost),
        cmocka_unit_test(one_error_is_forgiven_anywhere_in_a_long_name),
        cmocka_unit_test(scopes_part_at_the_last_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
