/* What the decoder of fragments makes of bytes that no encoder wrote. */
#include "facts/fragment.h"
#include "facts/rows.h"
#include "support/test.h"

static void a_count_takes_no_room_that_the_bytes_cannot_fill(void **state)
{
    (void)state;
    enum { LENGTH = 60000 };
    const uint32_t tags[] = {SECTION_SYMBOLS, 3 /* occurrences */};
    for (size_t nth = 0; nth < COUNT_OF(tags); nth++) {
        Buffer bytes = {0};
        wire_put_number(&bytes, LENGTH);
        for (int i = 0; i < LENGTH; i++)
            buffer_add_byte(&bytes, 1);
        section_finish(&bytes, 0, tags[nth]);
        Facts facts = {0};
        assert_false(fragment_decode(buffer_slice(&bytes), slice_of(""), &facts));
        assert_true(facts.symbols.capacity + facts.occurrences.capacity < 100);
        facts_release(&facts);
        buffer_release(&bytes);
    }
}

static bool survives(Occurrence occurrence, Detail detail)
{
    Facts facts = {0};
    Facts copy = {0};
    Buffer bytes = {0};
    occurrence.symbol = 1;
    detail.symbol = 2;
    detail.signature = "";
    vector_push(&facts.symbols, (Symbol){1, KIND_FUNCTION, 0, "f", "f"});
    vector_push(&facts.symbols, (Symbol){2, KIND_FUNCTION, 0, "g", "g"});
    vector_push(&facts.occurrences, occurrence);
    vector_push(&facts.details, detail);
    facts_normalize(&facts);
    fragment_encode(&facts, &bytes);
    bool is_sound = fragment_decode(buffer_slice(&bytes), slice_of(""), &copy);
    facts_release(&facts);
    facts_release(&copy);
    buffer_release(&bytes);
    return is_sound;
}

static void places_that_wrap_round_are_damage(void **state)
{
    (void)state;
    const Occurrence name = {.offset = 4, .length = 1};
    const Detail extent = {.offset = 4, .start = 0, .end = 9};
    assert_true(survives(name, extent));
    assert_false(survives((Occurrence){.offset = 4, .length = UINT32_MAX}, extent));
    assert_false(survives(name, (Detail){.offset = 4, .start = 5, .end = 9}));
    assert_false(survives(name, (Detail){.offset = 4, .start = 0, .end = 3}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_takes_no_room_that_the_bytes_cannot_fill),
        cmocka_unit_test(places_that_wrap_round_are_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
