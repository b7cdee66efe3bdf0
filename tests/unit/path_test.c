/* Paths as text, and resolved against the disk. */
#include "base/path.h"
#include "support/test.h"

static void joins_unless_absolute(void **state)
{
    Arena *arena = &((Scratch *)*state)->arena;
    assert_string_equal(path_join(arena, "/a", "b/c"), "/a/b/c");
    assert_string_equal(path_join(arena, "/", "b"), "/b");
    assert_string_equal(path_join(arena, "/a", "/b"), "/b");
}

static void normalizes(void **state)
{
    Arena *arena = &((Scratch *)*state)->arena;
    assert_string_equal(path_normalize(arena, "/a//b/./c/../d/"), "/a/b/d");
    assert_string_equal(path_normalize(arena, "/../a"), "/a");
    assert_string_equal(path_normalize(arena, "a/../../b"), "../b");
    assert_string_equal(path_normalize(arena, "a/.."), ".");
}

static void splits(void **state)
{
    Arena *arena = &((Scratch *)*state)->arena;
    assert_string_equal(path_folder(arena, "/a/b.c"), "/a");
    assert_string_equal(path_folder(arena, "/a"), "/");
    assert_string_equal(path_folder(arena, "a"), ".");
    assert_string_equal(path_name("/a/b.c"), "b.c");
    assert_string_equal(path_extension("a/b.tar.gz"), ".gz");
    assert_string_equal(path_extension("a.d/b"), "");
}

static void relates_whole_parts_only(void **state)
{
    Arena *arena = &((Scratch *)*state)->arena;
    assert_string_equal(path_under("/a", "/a/b"), "b");
    assert_string_equal(path_under("/a", "/a"), "");
    assert_string_equal(path_under("/", "/a"), "a");
    assert_null(path_under("/a", "/ab"));
    assert_string_equal(path_relative(arena, "/a/b", "/a/bc/d"), "../bc/d");
    assert_string_equal(path_relative(arena, "/a/b", "/"), "../..");
    assert_string_equal(path_relative(arena, "/a", "/a"), ".");
}

static void resolves_links_as_far_as_the_path_exists(void **state)
{
    Scratch *scratch = *state;
    const char *file = scratch_write(scratch, "deep/real/a.c", "");
    scratch_link(scratch, "link", "deep/real");
    assert_string_equal(path_resolve(&scratch->arena, scratch_path(scratch, "link/a.c")), file);
    assert_string_equal(path_resolve(&scratch->arena, scratch_path(scratch, "link/../new/b.c")),
                        scratch_path(scratch, "deep/new/b.c"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(joins_unless_absolute),
        scratch_test(normalizes),
        scratch_test(splits),
        scratch_test(relates_whole_parts_only),
        scratch_test(resolves_links_as_far_as_the_path_exists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
