#include "git/git.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

static const char *const environment[] = {
    /* Set when refscope runs in a hook, and then perhaps for another repository. */
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    /* It would hide the repository's settings from `git config`, but not from other commands. */
    "GIT_CONFIG",
    /* A partial clone would fetch what it lacks, through programs that it names. */
    "GIT_NO_LAZY_FETCH=1",
    "GIT_ALLOW_PROTOCOL=",
    "GIT_OPTIONAL_LOCKS=0",
    "LC_ALL=C",
    NULL,
};

static bool keep_output(void *output, Slice bytes, Error *error)
{
    buffer_add_slice(output, bytes);
    return ((Buffer *)output)->length <= FILE_SIZE_LIMIT ||
           error_set(error, "git's answer is over the limit of %zu bytes", FILE_SIZE_LIMIT);
}

/* NULL ends `words` and `changes`. */
static bool run(Git git, const char *const *words, const char *const *changes,
                ProcessResult *result, Error *error)
{
    const char *const always[] = {
        "git", "--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null",
        "-C",  git.folder};
    Strings arguments = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        vector_push(&arguments, always[i]);
    do
        vector_push(&arguments, *words);
    while (*words++);
    Program program = {.arguments = arguments.items, .changes = changes};
    Watch watch = {git.timeout_seconds ? git.timeout_seconds : GIT_DEFAULT_SECONDS, keep_output,
                   &result->output};
    bool done = process_run(&program, watch, result, error) &&
                (!result->was_late ||
                 error_set(error, "git took more than %u seconds in %s; --timeout allows more",
                           watch.timeout_seconds, git.folder));
    vector_release(&arguments);
    return done;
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

bool git_ignores(Git git, const char *folder)
{
    if (string_equal(git.folder, folder))
        return false;
    ProcessResult result;
    Error error;
    bool ignored = run(git, (const char *[]){"check-ignore", "--quiet", folder, NULL}, environment,
                       &result, &error) &&
                   result.status == 0;
    process_result_release(&result);
    return ignored;
}

static bool found_no_checkout(const ProcessResult *result)
{
    const char *complaint = buffer_string(&result->errors);
    return result->status == PROCESS_NOT_FOUND || strstr(complaint, "not a git repository") ||
           strstr(complaint, "invalid gitfile");
}

/* Changes `listing` only if git cannot tell. */
static bool list(Git git, const char *const *words, Arena *arena, Strings *paths,
                 GitListing *listing, Error *error)
{
    ProcessResult result;
    bool done = run(git, words, environment, &result, error);
    if (done && result.status == 0) {
        const char *names = arena_slice(arena, buffer_slice(&result.output));
        for (size_t at = 0; at < result.output.length; at += strlen(names + at) + 1)
            vector_push(paths, names + at);
    } else if (done && found_no_checkout(&result)) {
        *listing = GIT_CANNOT_TELL;
    } else if (done) {
        Slice complaint = buffer_slice(&result.errors);
        complaint.length -= slice_ends_with(complaint, "\n");
        done = error_set(error, "git says: %.*s", SLICE_ARGUMENTS(complaint));
    }
    process_result_release(&result);
    return done ||
           error_set(error, "cannot list the files of %s (--compiled-only needs no list); %s",
                     git.folder, error->message);
}

bool git_list_files(Git git, Arena *arena, Strings *paths, GitListing *listing, Error *error)
{
    static const char *const tracked[] = {"ls-files", "-z", "--recurse-submodules", NULL};
    static const char *const others[] = {"ls-files", "-z", "--others", "--exclude-standard", NULL};
    const char *top = git_top_level(arena, git.folder);
    *listing = top ? GIT_TRACKED : GIT_NO_CHECKOUT;
    if (!top)
        return true;
    size_t before = paths->count;
    if (!list(git, tracked, arena, paths, listing, error))
        return false;
    if (paths->count > before || *listing == GIT_CANNOT_TELL)
        return true;
    bool is_ignored = git_ignores((Git){top, git.timeout_seconds}, git.folder);
    *listing = is_ignored ? GIT_NO_CHECKOUT : GIT_UNTRACKED;
    return is_ignored || list(git, others, arena, paths, listing, error);
}

Strings git_list_worktrees(Git git, Arena *arena)
{
    static const char *const words[] = {"worktree", "list", "--porcelain", NULL};
    Strings worktrees = {0};
    ProcessResult result;
    Error ignored;
    if (run(git, words, environment, &result, &ignored) && result.status == 0) {
        char *rest = arena_slice(arena, buffer_slice(&result.output));
        for (const char *line; (line = strsep(&rest, "\n"));)
            if (string_starts_with(line, "worktree /"))
                vector_push(&worktrees, path_resolve(arena, strchr(line, '/')));
    }
    process_result_release(&result);
    return worktrees;
}

/* An older git ignores settings in its environment, and has none of this scope. */
static bool check_settings_are_heard(Git git, const Strings *settings, Error *error)
{
    const char *const words[] = {"config", "--show-scope", "--get", "refscope.heard", NULL};
    ProcessResult result;
    bool done =
        run(git, words, settings->items, &result, error) &&
        (slice_starts_with(buffer_slice(&result.output), "command\t") ||
         error_set(error,
                   "it takes git 2.31 or later to keep this checkout's filters from running"));
    process_result_release(&result);
    return done;
}

/* Comparing a work tree runs the filters that its attributes name, so each is switched off. */
static bool list_settings(Git git, Arena *arena, Strings *settings, Error *error)
{
    static const char *const parts[] = {"clean", "process", "required"};
    ProcessResult result;
    bool done = run(
        git, (const char *[]){"config", "-z", "--name-only", "--get-regexp", "^filter\\.", NULL},
        environment, &result, error);
    size_t count = 0;
    for (size_t at = 0; done && at < result.output.length;
         at += strlen(result.output.data + at) + 1) {
        const char *key = result.output.data + at;
        int driver = (int)(strrchr(key, '.') - key);
        for (size_t i = 0; i < COUNT_OF(parts); i++, count++) {
            vector_push(settings, arena_format(arena, "GIT_CONFIG_KEY_%zu=%.*s.%s", count, driver,
                                               key, parts[i]));
            vector_push(settings, arena_format(arena, "GIT_CONFIG_VALUE_%zu=", count));
        }
    }
    vector_push(settings, arena_format(arena, "GIT_CONFIG_KEY_%zu=refscope.heard", count));
    vector_push(settings, arena_format(arena, "GIT_CONFIG_VALUE_%zu=yes", count));
    vector_push(settings, arena_format(arena, "GIT_CONFIG_COUNT=%zu", count + 1));
    for (size_t i = 0; i < COUNT_OF(environment); i++)
        vector_push(settings, environment[i]);
    process_result_release(&result);
    return done && (!count || check_settings_are_heard(git, settings, error));
}

static bool succeeded(const ProcessResult *result, const char *what, Error *error)
{
    const char *complaint = buffer_string(&result->errors);
    return result->status == 0 ||
           error_set(error, "git cannot %s: %.*s", what, (int)strcspn(complaint, "\n"),
                     result->status == PROCESS_NOT_FOUND ? "it is not installed" : complaint);
}

/* Each change is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS" and a path, both ended by NUL. */
static void read_changes(Arena *arena, const Buffer *output, GitChanges *changes)
{
    enum { ID_AT = sizeof ":100644 100644 " - 1 };
    const char *list = arena_slice(arena, buffer_slice(output));
    for (size_t at = 0; at + strlen(list + at) < output->length;) {
        const char *head = list + at;
        const char *path = head + strlen(head) + 1;
        bool was_file = string_starts_with(head, ":100") && strlen(head) > ID_AT;
        vector_push(changes,
                    (GitChange){path, was_file
                                          ? arena_slice(arena, (Slice){head + ID_AT,
                                                                       strcspn(head + ID_AT, " ")})
                                          : NULL});
        at = MIN((size_t)(path - list) + strlen(path) + 1, output->length);
    }
}

/* In each of git's spellings. */
static bool is_range(const char *revision)
{
    return *revision == '^' || strstr(revision, "..") || strstr(revision, "^!") ||
           strstr(revision, "^@") || strstr(revision, "^-");
}

bool git_list_changes(Git git, Arena *arena, const char *revision, GitChanges *changes,
                      Error *error)
{
    if (!git_top_level(arena, git.folder))
        return error_set(error, "%s is not in a git checkout", git.folder);
    if (!*revision || *revision == '-' || is_range(revision))
        return error_set(error,
                         "'%s' is not one revision, which is compared with the indexed text; for "
                         "a branch, give $(git merge-base main HEAD)",
                         revision);
    const char *const words[] = {
        "diff-index", "-z", "--relative", "--no-renames", "--ignore-submodules=all",
        revision,     "--", NULL};
    Strings settings = {0};
    ProcessResult result = {0};
    bool done = list_settings(git, arena, &settings, error) &&
                run(git, words, settings.items, &result, error) &&
                succeeded(&result, "list the changes", error);
    if (done)
        read_changes(arena, &result.output, changes);
    process_result_release(&result);
    vector_release(&settings);
    return done;
}

bool git_read_old(Git git, const GitChange *change, Buffer *text, Error *error)
{
    buffer_release(text);
    if (!change->old_id)
        return true;
    ProcessResult result;
    bool done = run(git, (const char *[]){"cat-file", "blob", change->old_id, NULL}, environment,
                    &result, error) &&
                succeeded(&result, "read a file's old text", error);
    buffer_add_slice(text, buffer_slice(&result.output));
    process_result_release(&result);
    return done;
}
