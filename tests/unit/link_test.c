/* An updated index equals a fresh one, and an update does no more work than it must. */
#include "base/file.h"
#include "support/random_tree.h"
#include "support/test.h"

#include <unistd.h>

static const char *described(Scratch *scratch, const char *folder)
{
    Buffer text = {0};
    Error error;
    if (!describe_index(folder, &text, &error))
        fail_msg("%s", error.message);
    const char *copy = arena_slice(&scratch->arena, buffer_slice(&text));
    buffer_release(&text);
    return copy;
}

static FileStamp stamp_of(Scratch *scratch)
{
    FileStamp stamp = {0};
    assert_true(file_stamp(scratch_path(scratch, "index.db"), &stamp));
    return stamp;
}

static void fill(Sample *sample, uint64_t seed)
{
    sample->has_names = true;
    for (unsigned edit = 0; edit < 30; edit++)
        random_edit(sample, &seed);
}

/* The budgets are the default, and one that makes every file spill. */
static void updates_equal_a_fresh_link(void **state)
{
    Scratch *scratch = *state;
    const char *fresh = scratch_path(scratch, "fresh");
    const char *updated = scratch_path(scratch, "updated");
    Sample sample = {0};
    uint64_t seed = 1;
    for (unsigned round = 0; round < 60; round++) {
        for (uint32_t edits = 1 + random_below(&seed, 5); edits; edits--)
            random_edit(&sample, &seed);
        sample.has_names = round % 16 != 7;
        sample.posting_budget = round % 2;
        sample_link(&sample, updated);
        sample.posting_budget = random_below(&seed, 2);
        file_remove_all(fresh);
        sample_link(&sample, fresh);
        assert_string_equal(described(scratch, updated), described(scratch, fresh));
    }
    assert_contains(described(scratch, updated), " mention ");
    assert_contains(described(scratch, updated), "\ntag ");
    assert_contains(described(scratch, updated), "\nword ");

    sample_release(&sample);
    sample_link(&(Sample){.has_names = true}, updated);
    assert_string_equal(described(scratch, updated), "totals 0 0 0 0\n");
}

static void spilling_changes_nothing(void **state)
{
    Scratch *scratch = *state;
    Sample sample = {0};
    fill(&sample, 2);
    sample_link(&sample, scratch->folder);
    const char *expected = described(scratch, scratch->folder);
    for (sample.posting_budget = 1; sample.posting_budget < 100000; sample.posting_budget *= 10) {
        file_remove_all(scratch_path(scratch, "index.db"));
        sample_link(&sample, scratch->folder);
        assert_string_equal(described(scratch, scratch->folder), expected);
    }
    assert_false(file_exists(scratch_path(scratch, "index.db.spill")));
    sample_release(&sample);
}

static void reads_and_writes_only_what_changed(void **state)
{
    Scratch *scratch = *state;
    Sample sample = {0};
    Symbol a = sample_symbol(&sample, KIND_VARIABLE, "a", 0);
    SampleFile *file = sample_file(&sample, "a.c", "int a;\n");
    sample_mark(file, 1, "a", ROLE_DEFINITION, a, NO_CONTAINER);
    sample_file(&sample, "b.c", "");
    sample_file(&sample, "c.c", "");
    assert_int_equal(sample_link(&sample, scratch->folder).files_written, 3);

    sample_mark(file, 1, "a", ROLE_DEFINITION, a, NO_CONTAINER); /* a repeat adds no fact */
    assert_int_equal(sample_link(&sample, scratch->folder).files_written, 0);
    assert_int_equal(sample.reads, 1);
    FileStamp before = stamp_of(scratch);
    sample_link(&sample, scratch->folder);
    assert_int_equal(sample.reads, 0);
    FileStamp after = stamp_of(scratch);
    assert_memory_equal(&before, &after, sizeof before);

    sample_file(&sample, "b.c", "\n");
    sample_remove_file(&sample, "c.c");
    LinkTotals totals = sample_link(&sample, scratch->folder);
    assert_true(totals.files_written == 1 && totals.files_removed == 1 && totals.files == 2);
    assert_int_equal(totals.index_bytes, stamp_of(scratch).size);
    sample_release(&sample);
}

static void changes_run_figures_in_place_unless_linked(void **state)
{
    Scratch *scratch = *state;
    Sample sample = {.parsed = 300, .shared = 200};
    fill(&sample, 3);
    sample_link(&sample, scratch->folder);
    uint64_t inode = stamp_of(scratch).inode;
    for (sample.parsed = 0; sample.parsed < 2; sample.parsed++) {
        Store *store = sample_open(&sample, scratch->folder);
        assert_int_equal(store_meta(store)->parsed, sample.parsed);
        store_close(store);
        assert_int_equal(sample.reads, 0);
        assert_int_equal(stamp_of(scratch).inode, inode);
    }
    assert_int_equal(link(scratch_path(scratch, "index.db"), scratch_path(scratch, "kept")), 0);
    sample_link(&sample, scratch->folder);
    assert_int_not_equal(stamp_of(scratch).inode, inode);

    vector_push(&sample.units, (LinkUnit){"a.c", UNIT_FAILED, "no such file", false});
    Store *store = sample_open(&sample, scratch->folder);
    assert_int_equal(store_meta(store)->units, 1);
    store_close(store);
    sample_release(&sample);
}

static bool read_first_only(void *context, const LinkFile *file, Buffer *text, Facts *facts,
                            Error *error)
{
    (void)context;
    (void)facts;
    buffer_add_string(text, "text");
    return string_equal(file->path, "first") || error_set(error, "%s has changed", file->path);
}

static void leaves_the_old_index_on_failure(void **state)
{
    Scratch *scratch = *state;
    Sample sample = {0};
    fill(&sample, 4);
    scratch_write(scratch, "index.db.draft-0123456789abcdef", "left by a run that was killed");
    sample_link(&sample, scratch->folder);
    const char *expected = described(scratch, scratch->folder);

    LinkFile files[] = {{.path = "first"}, {.path = "second"}};
    LinkInput input = {.tree = &(Tree){.root = "/"},
                       .clang_version = "",
                       .files = {files, COUNT_OF(files), COUNT_OF(files)},
                       .read = read_first_only};
    LinkTotals totals;
    Error error;
    assert_false(link_index(scratch->folder, &input, &totals, &error));
    assert_string_equal(error.message, "second has changed");
    assert_string_equal(described(scratch, scratch->folder), expected);
    assert_false(file_exists(scratch_path(scratch, "index.db.draft-0123456789abcdef")));

    assert_false(link_index(scratch_path(scratch, "missing"), &input, &totals, &error));
    assert_contains(error.message, "missing/index.db.draft");
    assert_contains(error.message, ": No such file or directory");
    sample_release(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(updates_equal_a_fresh_link),
        scratch_test(spilling_changes_nothing),
        scratch_test(reads_and_writes_only_what_changed),
        scratch_test(changes_run_figures_in_place_unless_linked),
        scratch_test(leaves_the_old_index_on_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
