/* How much of an index is read. Linux counts the bytes, so nothing here is timed. */
#include "base/map.h"
#include "support/asking.h"

#include <inttypes.h>
#include <stdio.h>

enum { FILES = 100, SYMBOLS_OF_FILE = 200, NAME_BYTES = 240 };

static uint64_t bytes_read(void)
{
    char line[64] = "";
    FILE *counters = fopen("/proc/self/io", "re");
    assert_non_null(counters);
    assert_non_null(fgets(line, sizeof line, counters));
    fclose(counters);
    assert_true(string_starts_with(line, "rchar:"));
    return strtoull(line + strlen("rchar:"), NULL, 10);
}

/* Long names make the table of symbols far larger than the cache is at first. Gives the size of the
 * index. */
static uint64_t link_many_symbols(Asking *asking)
{
    Arena *arena = &asking->scratch->arena;
    for (unsigned number = 0; number < FILES; number++) {
        SampleFile *file = asking_file(asking, arena_format(arena, "%u.c", number), "");
        for (uint32_t line = 1; line <= SYMBOLS_OF_FILE; line++) {
            const char *name =
                arena_format(arena, "f%0*" PRIu64, NAME_BYTES, map_pair(number, line));
            buffer_format(&file->text, "void %s() {}\n", name);
            mark_definition(file, line, asking_symbol(asking, KIND_FUNCTION, name, 0));
        }
    }
    return sample_link(&asking->sample, asking->scratch->folder).index_bytes;
}

static void a_question_about_all_symbols_reads_few_pages_twice(void **state)
{
    Asking *asking = *state;
    uint64_t size = link_many_symbols(asking);
    Query *query = asking_query(asking);
    Results results;
    Error error;
    uint64_t before = bytes_read();
    assert_true(
        query_unused(query, &(UnusedQuestion){.path = "", .paging.limit = 20}, &results, &error));
    assert_in_range(bytes_read() - before, 1, size);
    assert_int_equal(results.total, FILES * SYMBOLS_OF_FILE);
}

static void a_link_without_a_change_reads_little(void **state)
{
    Asking *asking = *state;
    uint64_t size = link_many_symbols(asking);
    uint64_t before = bytes_read();
    assert_int_equal(sample_link(&asking->sample, asking->scratch->folder).files, FILES);
    assert_in_range(bytes_read() - before, 1, size / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(a_question_about_all_symbols_reads_few_pages_twice),
        asking_test(a_link_without_a_change_reads_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
