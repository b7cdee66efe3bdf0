/* Work on several threads: its order, its budget, and stopping early. */
#include "base/ordered_work.h"
#include "support/test.h"

#include <sched.h>
#include <stdatomic.h>

enum { ITEM_COUNT = 500, BUDGET = 5 };

typedef struct {
    size_t last; /* the item that stops the work */
    bool is_prepared[ITEM_COUNT];
    atomic_size_t prepared;
    size_t finished, faults;
} Race;

static size_t prepare(void *context, size_t item, unsigned thread)
{
    Race *race = context;
    if (item % 7 == 0)
        sched_yield();
    race->is_prepared[item] = thread < ORDERED_WORK_MOST_THREADS;
    race->prepared++;
    return 1;
}

static bool finish(void *context, size_t item)
{
    Race *race = context;
    race->faults += item != race->finished++ || !race->is_prepared[item] ||
                    race->prepared - item > BUDGET + ORDERED_WORK_MOST_THREADS;
    return item != race->last;
}

static size_t count_finished(unsigned threads, size_t count, size_t last)
{
    Race race = {.last = last};
    ordered_work_run(&(OrderedWork){count, threads, BUDGET, &race, prepare, finish});
    assert_int_equal(race.faults, 0);
    assert_int_equal(race.finished, race.prepared);
    return race.finished;
}

static void finishes_in_order_all_that_it_starts(void **state)
{
    (void)state;
    for (unsigned threads = 0; threads <= ORDERED_WORK_MOST_THREADS + 1; threads++) {
        assert_int_equal(count_finished(threads, 0, SIZE_MAX), 0);
        assert_int_equal(count_finished(threads, ITEM_COUNT, SIZE_MAX), ITEM_COUNT);
        assert_in_range(count_finished(threads, ITEM_COUNT, 100), 101,
                        100 + BUDGET + ORDERED_WORK_MOST_THREADS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finishes_in_order_all_that_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
