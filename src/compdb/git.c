#include "compdb/git.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

static const char *const environment[] = {
    /* Set when refscope runs in a hook, and then perhaps for another repository. */
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    /* A partial clone would fetch what it lacks, through programs that it names. */
    "GIT_NO_LAZY_FETCH=1",
    "GIT_ALLOW_PROTOCOL=",
    "GIT_OPTIONAL_LOCKS=0",
    "LC_ALL=C",
    NULL,
};

static bool run(const char *folder, const char *command, const char *first, const char *second,
                ProcessResult *result, Error *error)
{
    const char *const arguments[] = {
        "git",   "--no-pager",
        "-c",    "core.fsmonitor=",
        "-c",    "core.hooksPath=/dev/null",
        "-C",    folder,
        command, first,
        second,  NULL,
    };
    return process_run(arguments, environment, result, error);
}

const char *git_top_level(Arena *arena, const char *folder)
{
    while (!file_exists(path_join(arena, folder, ".git"))) {
        if (string_equal(folder, "/"))
            return NULL;
        folder = path_folder(arena, folder);
    }
    return folder;
}

bool git_ignores(const char *top_level, const char *folder)
{
    if (string_equal(top_level, folder))
        return false;
    ProcessResult result;
    Error error;
    bool ignored =
        run(top_level, "check-ignore", "--quiet", folder, &result, &error) && result.status == 0;
    process_result_release(&result);
    return ignored;
}

static bool found_no_checkout(const ProcessResult *result)
{
    const char *complaint = buffer_string(&result->errors);
    return result->status == PROCESS_NOT_FOUND || strstr(complaint, "not a git repository") ||
           strstr(complaint, "invalid gitfile");
}

bool git_list_tracked(Arena *arena, const char *folder, Strings *paths, Error *error)
{
    if (!git_top_level(arena, folder))
        return true;
    ProcessResult result;
    bool done = run(folder, "ls-files", "-z", "--recurse-submodules", &result, error);
    if (done && result.status == 0) {
        const char *list = arena_slice(arena, buffer_slice(&result.output));
        for (size_t at = 0; at < result.output.length; at += strlen(list + at) + 1)
            vector_push(paths, list + at);
    } else if (done && !found_no_checkout(&result)) {
        Slice complaint = buffer_slice(&result.errors);
        complaint.length -= slice_ends_with(complaint, "\n");
        done = error_set(error,
                         "cannot list the files of %s (--compiled-only needs no list); git says: "
                         "%.*s",
                         folder, SLICE_ARGUMENTS(complaint));
    }
    process_result_release(&result);
    return done;
}
