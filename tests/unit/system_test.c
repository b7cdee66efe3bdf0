/* Files, child processes, and the errors that they give. */
#include "base/file.h"
#include "base/process.h"
#include "support/test.h"

#include <signal.h>
#include <sys/stat.h>

static void files_are_read_whole_up_to_a_limit(void **state)
{
    const char *path = scratch_write(*state, "a/b/file", "12345");
    Buffer content = {0};
    Error error;
    assert_true(file_read(path, 5, &content, &error));
    assert_string_equal(buffer_string(&content), "12345");
    assert_false(file_read(path, 4, &content, &error));
    assert_contains(error.message, "file: it is over the limit of 4 bytes");
    buffer_release(&content);
}

static void only_regular_files_are_read(void **state)
{
    const char *path = scratch_path(*state, "pipe");
    Buffer content = {0};
    Error error;
    assert_false(file_read(path, 9, &content, &error));
    assert_contains(error.message, "pipe: No such file");
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_false(file_read(path, 9, &content, &error));
    assert_contains(error.message, "pipe: it is not a regular file");
    buffer_release(&content);
}

static void writing_replaces_the_file_and_its_stamp(void **state)
{
    FileStamp before;
    FileStamp after;
    Error error;
    assert_true(file_stamp(scratch_write(*state, "file", "a"), &before));
    assert_true(file_stamp(scratch_write(*state, "file", "b"), &after));
    assert_int_not_equal(before.inode, after.inode);
    assert_false(file_make_folders(scratch_path(*state, "file/below"), &error));
    assert_contains(error.message, "cannot make the folder");
    assert_false(file_write(scratch_path(*state, "gone/file"), slice_of(""), &error));
    assert_contains(error.message, "gone/file: No such file");
}

static void removal_follows_no_link(void **state)
{
    const char *kept = scratch_write(*state, "kept/file", "");
    scratch_link(*state, "doomed/deep/link", "../../kept");
    file_remove_all(scratch_path(*state, "doomed"));
    assert_false(file_exists(scratch_path(*state, "doomed")));
    assert_true(file_exists(kept));
}

static void an_error_can_quote_itself(void **state)
{
    (void)state;
    Error error;
    error_format(&error, "inner");
    assert_false(error_set(&error, "outer: %s", error.message));
    assert_string_equal(error.message, "outer: inner");
}

static ProcessResult run_script(const char *script, unsigned seconds)
{
    static const char *const changes[] = {"ADDED=new", "HOME", NULL};
    const char *const arguments[] = {"sh", "-c", script, NULL};
    ProcessResult result;
    Error error;
    Program shell = {.arguments = arguments, .changes = changes};
    assert_true(process_run(&shell, (Watch){.timeout_seconds = seconds}, &result, &error));
    return result;
}

static void a_child_gives_its_output_and_status(void **state)
{
    (void)state;
    ProcessResult result = run_script("cat; head -c 300000 /dev/zero >&2; "
                                      "echo $ADDED ${HOME-unset}; exit 3",
                                      0);
    assert_int_equal(result.status, 3);
    assert_string_equal(buffer_string(&result.output), "new unset\n");
    assert_in_range(result.errors.length, 1000, 200000);
    process_result_release(&result);

    result = run_script("kill -KILL $$", 0);
    assert_int_equal(result.status, 128 + SIGKILL);
    assert_false(result.was_late);
    process_result_release(&result);

    result = run_script("exec sleep 200 >&- 2>&-", 1);
    assert_true(result.was_late);
    process_result_release(&result);
}

static void a_missing_program_is_a_status_and_a_broken_one_an_error(void **state)
{
    const char *const arguments[] = {scratch_path(*state, "program"), NULL};
    ProcessResult result;
    Error error;
    Program program = {.arguments = arguments};
    assert_true(process_run(&program, (Watch){0}, &result, &error));
    assert_int_equal(result.status, PROCESS_NOT_FOUND);
    process_result_release(&result);

    scratch_write(*state, "program", "");
    assert_false(process_run(&program, (Watch){0}, &result, &error));
    assert_contains(error.message, "program: Permission denied");
    process_result_release(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(files_are_read_whole_up_to_a_limit),
        scratch_test(only_regular_files_are_read),
        scratch_test(writing_replaces_the_file_and_its_stamp),
        scratch_test(removal_follows_no_link),
        scratch_test(an_error_can_quote_itself),
        scratch_test(a_child_gives_its_output_and_status),
        scratch_test(a_missing_program_is_a_status_and_a_broken_one_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
