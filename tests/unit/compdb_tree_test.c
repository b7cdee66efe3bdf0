/* The root, the build folders outside it, and the list of a tree's files. */
#include "base/file.h"
#include "index/compdb/database.h"
#include "index/compdb/files.h"
#include "support/databases.h"

#include <sys/stat.h>

/* A database's place, then for each entry its directory and file, all inside the scratch folder. */
#define WRITE_DATABASE(scratch, folder, ...)                                                       \
    write_database(scratch, folder, (const char *const[]){__VA_ARGS__, NULL})

static void write_database(Scratch *scratch, const char *folder, const char *const *pairs)
{
    Buffer text = {0};
    buffer_add_string(&text, "[");
    for (; *pairs; pairs += 2) {
        buffer_format(&text, ENTRY("$/%s", "$/%s", "cc -I../include") ",", pairs[0], pairs[1]);
        touch_files(scratch, pairs[1]);
    }
    buffer_add_string(&text, "]");
    write_expanded(scratch, arena_format(&scratch->arena, "%s/" DATABASE_NAME, folder), text.data);
    buffer_release(&text);
}

static const char *tree_of(Scratch *scratch, const char *paths, const char *root)
{
    Compdb compdb = load_paths(scratch, paths, root);
    const char *text = arena_string(&scratch->arena, compdb.tree.root);
    vector_each (build, &compdb.tree.builds)
        text = arena_format(&scratch->arena, "%s %s=%s", text, build->name, build->path);
    compdb_release(&compdb);
    return show_path(scratch, text);
}

static const char *files_of(Scratch *scratch, const char *root, const char *exclude)
{
    Strings excludes = {&exclude, exclude ? 1 : 0, 1};
    Strings paths = {0};
    Error error;
    FilesRequest request = {.root = {.folder = scratch_path(scratch, root)},
                            .excludes = &excludes,
                            .skipped_folder = scratch_path(scratch, "p/index")};
    const char *text = files_list(&request, &scratch->arena, &paths, &error)
                           ? show_words(scratch, (Words){paths.items, paths.count})
                           : show_path(scratch, error.message);
    vector_release(&paths);
    return text;
}

static void root_is_the_deepest_folder_with_all_sources(void **state)
{
    WRITE_DATABASE(*state, "p/build", "p/build", "p/src/x/a.c", "p/build", "p/src/y/b.c");
    assert_string_equal(tree_of(*state, "p", NULL), "$/p/src @build=$/p/build");
    assert_string_equal(tree_of(*state, "p", "p"), "$/p");
    touch_files(*state, "p/include/a.h");
    assert_string_equal(tree_of(*state, "p", NULL), "$/p");
}

static void generated_sources_do_not_widen_the_root(void **state)
{
    WRITE_DATABASE(*state, "out", "out/x", "p/a.c", "out/y", "out/y/made.c");
    assert_string_equal(tree_of(*state, "out", NULL), "$/p @out=$/out");

    WRITE_DATABASE(*state, ".", "out/x", "p/a.c", "out/y", "out/y/1.c", "out/y", "out/y/2.c");
    touch_files(*state, "out/CMakeCache.txt");
    assert_string_equal(tree_of(*state, ".", NULL), "$/p @out=$/out");
}

static void root_is_the_checkout_of_the_sources(void **state)
{
    WRITE_DATABASE(*state, "p", "p", "p/src/a.c", "p", "p/src/b.c");
    run_git(*state, "p", "init");
    assert_string_equal(tree_of(*state, "p", NULL), "$/p");

    WRITE_DATABASE(*state, "p", "p", "p/src/a.c", "p", "p/src/b.c", "p", "library/c.c");
    assert_string_equal(tree_of(*state, "p", NULL), "$/p");
}

static void an_ignored_project_is_its_own_root(void **state)
{
    WRITE_DATABASE(*state, "p/unpacked", "p/unpacked", "p/unpacked/a.c");
    scratch_write(*state, "p/.gitignore", "unpacked/\n");
    run_git(*state, "p", "init");
    run_git(*state, "p", "add .");
    assert_string_equal(tree_of(*state, "p/unpacked", NULL), "$/p/unpacked");
    assert_string_equal(files_of(*state, "p/unpacked", NULL), "a.c " DATABASE_NAME);
}

static void build_folders_of_one_name_stay_apart(void **state)
{
    WRITE_DATABASE(*state, "x86/build", "x86/build", "p/a.c");
    WRITE_DATABASE(*state, "arm/build", "arm/build", "p/a.c");
    assert_string_equal(tree_of(*state, "x86/build arm/build", NULL),
                        "$/p @build=$/arm/build @build-2=$/x86/build");
    touch_files(*state, "p/@build/b.h");
    assert_string_equal(tree_of(*state, "x86/build", NULL), "$/p @build-2=$/x86/build");
}

static void a_folder_above_the_root_is_no_build_folder(void **state)
{
    WRITE_DATABASE(*state, ".", ".", "p/a.c", "out", "p/b.c");
    assert_string_equal(tree_of(*state, ".", NULL), "$/p @out=$/out");
}

static void globs_match_paths_and_the_folders_above_them(void **state)
{
    (void)state;
    static const struct {
        const char *glob, *path;
        bool excluded;
    } examples[] = {
        {"lib", "lib/a.c", true},    {"a/**/b", "a/b/a.c", true},    {"lib", "library/a.c", false},
        {"lib", "x/lib/a.c", false}, {"*/lib", "x/y/lib/a.c", true}, {"**/lib", "lib/a.c", true},
        {"*.inc", "x/a.inc", true},  {"@build", "@build/a.h", true}, {"", "/usr/a.h", false},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const char *glob = examples[i].glob;
        if (files_excluded(&(Strings){&glob, 1, 1}, examples[i].path) != examples[i].excluded)
            fail_msg("%s against %s", glob, examples[i].path);
    }
}

static void the_walk_lists_regular_files_that_are_not_hidden(void **state)
{
    touch_files(*state, "p/b.c p/a/x.h p/.env p/.hidden/y p/index/index.db p/old/z.c outside/s");
    scratch_link(*state, "p/out", "../outside");
    scratch_link(*state, "p/secret", "../outside/s");
    scratch_link(*state, "p/again.c", "b.c");
    scratch_link(*state, "p/a/loop", "..");
    assert_int_equal(mkfifo(scratch_path(*state, "p/pipe"), 0600), 0);
    assert_string_equal(files_of(*state, "p", "old"), "a/x.h b.c");
    assert_contains(files_of(*state, "gone", NULL), "cannot list $/gone");
}

static void a_checkout_lists_what_git_tracks(void **state)
{
    touch_files(*state, "p/.clang-format 'p/d/é b.c' p/deleted.c p/moved/s outside/s p/m/m.c");
    scratch_link(*state, "p/secret", "../outside/s");
    run_git(*state, "p", "init");
    assert_string_equal(files_of(*state, "p", NULL), "d/é b.c deleted.c m/m.c moved/s");

    run_git(*state, "p/m", "init");
    run_git(*state, "p/m", "add .");
    run_git(*state, "p/m", "commit -m m");
    run_git(*state, "p", "submodule add ./m m");
    run_git(*state, "p", "add .");
    touch_files(*state, "p/untracked.c");
    file_remove_all(scratch_path(*state, "p/deleted.c"));
    file_remove_all(scratch_path(*state, "p/moved"));
    scratch_link(*state, "p/moved", "../outside");
    assert_string_equal(files_of(*state, "p", NULL), ".clang-format .gitmodules d/é b.c m/m.c");
    assert_string_equal(files_of(*state, "p/d", NULL), "é b.c");
}

static void git_runs_no_program_that_the_repository_names(void **state)
{
    WRITE_DATABASE(*state, "p", "p", "p/src/a.c");
    assert_int_equal(chmod(write_expanded(*state, "p/.hook", "#!/bin/sh\ntouch '$/ran'\n"), 0700),
                     0);
    run_git(*state, "p", "init");
    run_git(*state, "p", "add src");
    run_git(*state, "p", "config core.fsmonitor ./.hook");
    assert_string_equal(tree_of(*state, "p", NULL), "$/p");
    assert_string_equal(files_of(*state, "p", NULL), "src/a.c");
    assert_false(file_exists(scratch_path(*state, "ran")));

    run_git(*state, "p", "ls-files");
    assert_true(file_exists(scratch_path(*state, "ran")));
}

/* Walking it instead would take in the files that it ignores. */
static void a_checkout_that_git_cannot_read_is_an_error(void **state)
{
    touch_files(*state, "p/a.c p/.git/unrelated");
    assert_string_equal(files_of(*state, "p", NULL), "a.c");
    run_git(*state, "p", "init");
    scratch_write(*state, "p/.git/index", "damaged");
    assert_contains(files_of(*state, "p", NULL), "cannot list the files of $/p");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(root_is_the_deepest_folder_with_all_sources),
        scratch_test(generated_sources_do_not_widen_the_root),
        scratch_test(root_is_the_checkout_of_the_sources),
        scratch_test(an_ignored_project_is_its_own_root),
        scratch_test(build_folders_of_one_name_stay_apart),
        scratch_test(a_folder_above_the_root_is_no_build_folder),
        scratch_test(globs_match_paths_and_the_folders_above_them),
        scratch_test(the_walk_lists_regular_files_that_are_not_hidden),
        scratch_test(a_checkout_lists_what_git_tracks),
        scratch_test(git_runs_no_program_that_the_repository_names),
        scratch_test(a_checkout_that_git_cannot_read_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
