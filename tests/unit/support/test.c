#include "support/test.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

#include <stdio.h>
#include <unistd.h>

/* `make test TESTS=unit/NAME:CASE` runs only the tests that have CASE in their names. */
__attribute__((constructor)) static void choose_tests(void)
{
    static char pattern[256];
    const char *wanted = getenv("TEST_CASE");
    snprintf(pattern, sizeof pattern, "*%s*", wanted ? wanted : "");
    cmocka_set_test_filter(pattern);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part))
        fail_msg("%s:%d: \"%s\" is not in \"%s\"", file, line, part, text);
}

int scratch_set_up(void **state)
{
    Scratch *scratch = memory_allocate(1, sizeof *scratch);
    *state = scratch;
    const char *parent = getenv("TMPDIR");
    char *folder = arena_format(&scratch->arena, "%s/refscope-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder));
    scratch->folder = path_resolve(&scratch->arena, folder);
    return 0;
}

int scratch_tear_down(void **state)
{
    Scratch *scratch = *state;
    file_remove_all(scratch->folder);
    arena_release(&scratch->arena);
    free(scratch);
    return 0;
}

const char *scratch_path(Scratch *scratch, const char *path)
{
    return path_join(&scratch->arena, scratch->folder, path);
}

static const char *make_room(Scratch *scratch, const char *path)
{
    Error error;
    const char *absolute = scratch_path(scratch, path);
    if (!file_make_folders(path_folder(&scratch->arena, absolute), &error))
        fail_msg("%s", error.message);
    return absolute;
}

const char *scratch_write(Scratch *scratch, const char *path, const char *content)
{
    Error error;
    const char *absolute = make_room(scratch, path);
    if (!file_write(absolute, slice_of(content), &error))
        fail_msg("%s", error.message);
    return absolute;
}

const char *scratch_link(Scratch *scratch, const char *path, const char *target)
{
    const char *absolute = make_room(scratch, path);
    assert_int_equal(symlink(target, absolute), 0);
    return absolute;
}

const char *scratch_repeat(Scratch *scratch, const char *pattern, size_t count)
{
    Buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        for (const char *at = pattern; *at; at++) {
            if (*at == '$' || *at == '@')
                buffer_format(&text, "%zu", i + (*at == '@'));
            else
                buffer_add_byte(&text, *at);
        }
    }
    const char *kept = arena_slice(&scratch->arena, buffer_slice(&text));
    buffer_release(&text);
    return kept;
}
