/* The pairing of lines, on seeded random edits. */
#include "base/map.h"
#include "support/random_tree.h"
#include "support/test.h"
#include "text/diff.h"

enum { LINES = 60 };

/* Each line is one letter. With few letters most of them repeat. */
static void check_edit(uint64_t *seed, size_t letters)
{
    Buffer old_text = {0};
    Buffer new_text = {0};
    size_t kept = 0;
    for (size_t line = 0; line < LINES; line++) {
        int letter = (int)('A' + (letters ? random_below(seed, letters) : line));
        buffer_format(&old_text, "%c\n", letter);
        if (!random_below(seed, 8))
            buffer_add_string(&new_text, "+\n");
        if (random_below(seed, 8)) {
            buffer_format(&new_text, "%c\n", letter);
            kept++;
        }
    }
    Diff diff = diff_lines(buffer_slice(&old_text), buffer_slice(&new_text));
    size_t paired = 0;
    for (size_t line = 0, next = 0; line < LINES; line++) {
        size_t twin = diff.new_of_old.items[line];
        if (twin == NONE)
            continue;
        assert_true(twin >= next);
        assert_int_equal(diff.old_of_new.items[twin], line);
        assert_int_equal(buffer_string(&old_text)[2 * line], buffer_string(&new_text)[2 * twin]);
        next = twin + 1;
        paired++;
    }
    assert_true(letters || paired == kept);
    diff_release(&diff);
    buffer_release(&old_text);
    buffer_release(&new_text);
}

static void twins_are_equal_and_in_order_and_no_distinct_line_is_lost(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < 600; round++)
        check_edit(&seed, round % 3 * 13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twins_are_equal_and_in_order_and_no_distinct_line_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
