/* The merge sort, on every kind of order that its input may have. */
#include "base/sort.h"
#include "support/random_tree.h"
#include "support/test.h"

/* The lower half is the item's first position, and is not compared. */
static int compare_upper_halves(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left >> 32, *(const uint64_t *)right >> 32);
}

static void sorts_and_keeps_equal_items_in_order(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t count = 0; count < 600; count++) {
        Hashes items = {0};
        Hashes expected = {0};
        size_t period = random_below(&seed, count + 1) + 1;
        for (size_t i = 0; i < count; i++) {
            const uint64_t keys[] = {random_below(&seed, period), i % period, count - i, i};
            vector_push(&items, keys[count % COUNT_OF(keys)] << 32 | i);
            vector_push(&expected, vector_last(&items));
        }
        vector_merge_sort(&items, compare_upper_halves);
        vector_sort(&expected, compare_u64);
        assert_memory_equal(items.items, expected.items, count * sizeof *items.items);
        vector_release(&items);
        vector_release(&expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_and_keeps_equal_items_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
