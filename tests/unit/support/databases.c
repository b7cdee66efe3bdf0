#include "support/databases.h"

#include "base/process.h"
#include "index/compdb/shell.h"

static const char *replace(Scratch *scratch, const char *text, const char *old, const char *new)
{
    Buffer result = {0};
    for (const char *at = NULL; (at = strstr(text, old)); text = at + strlen(old)) {
        buffer_add(&result, text, (size_t)(at - text));
        buffer_add_string(&result, new);
    }
    const char *copy = arena_format(&scratch->arena, "%s%s", buffer_string(&result), text);
    buffer_release(&result);
    return copy;
}

static Strings split_paths(Scratch *scratch, const char *paths)
{
    Strings words = {0};
    assert_true(shell_split(&scratch->arena, slice_of(paths), &words));
    vector_each (word, &words)
        *word = scratch_path(scratch, *word);
    return words;
}

const char *write_expanded(Scratch *scratch, const char *path, const char *content)
{
    return scratch_write(scratch, path, replace(scratch, content, "$", scratch->folder));
}

void touch_files(Scratch *scratch, const char *paths)
{
    Strings files = split_paths(scratch, paths);
    vector_each (file, &files)
        scratch_write(scratch, *file, "");
    vector_release(&files);
}

void run_git(Scratch *scratch, const char *folder, const char *arguments)
{
    static const char *const environment[] = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE",
                                              "GIT_CONFIG_GLOBAL=/dev/null", NULL};
    const char *line = arena_format(
        &scratch->arena, "git -c user.name=Test -c user.email=test@example.org -C '%s' %s",
        scratch_path(scratch, folder), arguments);
    Strings words = {0};
    assert_true(shell_split(&scratch->arena, slice_of(line), &words));
    vector_push(&words, NULL);
    ProcessResult result;
    Error error;
    Program git = {.arguments = words.items, .changes = environment};
    assert_true(process_run(&git, (Watch){0}, &result, &error));
    if (result.status != 0)
        fail_msg("%s: %s", line, buffer_string(&result.errors));
    process_result_release(&result);
    vector_release(&words);
}

const char *show_path(Scratch *scratch, const char *path)
{
    return replace(scratch, path, scratch->folder, "$");
}

const char *show_words(Scratch *scratch, Words words)
{
    const char *text = "";
    for (size_t i = 0; i < words.count; i++)
        text = arena_format(&scratch->arena, "%s%s%s", text, i ? " " : "", words.items[i]);
    return show_path(scratch, text);
}

static bool load(Scratch *scratch, const char *paths, const char *root, Compdb *compdb,
                 Error *error)
{
    CompdbRequest request = {.paths = split_paths(scratch, paths),
                             .root = root ? scratch_path(scratch, root) : NULL};
    bool done = compdb_load(compdb, &request, error);
    vector_release(&request.paths);
    return done;
}

Compdb load_paths(Scratch *scratch, const char *paths, const char *root)
{
    Compdb compdb;
    Error error;
    if (!load(scratch, paths, root, &compdb, &error))
        fail_msg("%s", error.message);
    return compdb;
}

const char *load_error(Scratch *scratch, const char *paths)
{
    Compdb compdb;
    Error error;
    assert_false(load(scratch, paths, NULL, &compdb, &error));
    compdb_release(&compdb);
    return show_path(scratch, error.message);
}
