/* What every unit test includes: cmocka, and a scratch folder to lay files out in. */
#ifndef REFSCOPE_TESTS_SUPPORT_TEST_H
#define REFSCOPE_TESTS_SUPPORT_TEST_H

#include "base/arena.h"

/* cmocka.h needs these before it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

typedef struct {
    Arena arena;        /* for the test's own strings too */
    const char *folder; /* empty at first; absolute, with links resolved */
} Scratch;

/* A test whose `*state` is a Scratch, which is removed afterwards. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_set_up, scratch_tear_down)
int scratch_set_up(void **state);
int scratch_tear_down(void **state);

/* Each takes a path inside the folder, and gives the absolute one. The last two make the folders
 * above it. */
const char *scratch_path(Scratch *scratch, const char *path);
const char *scratch_write(Scratch *scratch, const char *path, const char *content);
const char *scratch_link(Scratch *scratch, const char *path, const char *target);

/* `pattern` once for each number below `count`, with $ as the number and @ as the next. */
const char *scratch_repeat(Scratch *scratch, const char *pattern, size_t count);

#endif
