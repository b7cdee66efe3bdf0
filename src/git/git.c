/* Where a checkout is, and which files it has. */
#include "git/run.h"

#include "base/file.h"
#include "base/path.h"
#include "git/objects.h"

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
    bool ignored =
        git_run(git, (GitCall){GIT_WORDS("check-ignore", "--quiet", folder)}, &result, &error) &&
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
    bool done = git_run(git, (GitCall){.words = words}, &result, error);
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
    bool is_ignored = git_ignores(git_in(git, top), git.folder);
    *listing = is_ignored ? GIT_NO_CHECKOUT : GIT_UNTRACKED;
    return is_ignored || list(git, others, arena, paths, listing, error);
}

Strings git_list_worktrees(Git git, Arena *arena)
{
    static const char *const words[] = {"worktree", "list", "--porcelain", NULL};
    Strings worktrees = {0};
    ProcessResult result;
    Error ignored;
    if (git_run(git, (GitCall){.words = words}, &result, &ignored) && result.status == 0) {
        char *rest = arena_slice(arena, buffer_slice(&result.output));
        for (const char *line; (line = strsep(&rest, "\n"));)
            if (string_starts_with(line, "worktree /"))
                vector_push(&worktrees, path_resolve(arena, strchr(line, '/')));
    }
    process_result_release(&result);
    return worktrees;
}

/* Each entry is "MODE ID STAGE", a tab and a path. */
static bool list_tracked(Git git, Arena *arena, GitState *state, Error *error)
{
    GitCall call = {GIT_WORDS("ls-files", "-z", "--stage"), .purpose = "list the files"};
    Slice rest;
    if (!git_output(git, call, arena, &rest, error))
        return false;
    while (rest.length) {
        const char *entry = git_take_field(&rest, '\0').data;
        const char *tab = strchr(entry, '\t');
        Strings *list = string_starts_with(entry, "160000") ? &state->submodules : &state->files;
        if (tab)
            vector_push(list, tab + 1);
    }
    return true;
}

/* Each entry is two letters, a blank and a path from the top level. */
static bool list_changed(Git git, Arena *arena, GitState *state, Error *error)
{
    GitCall call = {GIT_WORDS("status", "--porcelain", "-z", "--untracked-files=no", "--no-renames",
                              "--ignore-submodules=dirty", "--", "."),
                    .purpose = "list the changes", .reads_work_tree = true};
    Slice rest;
    if (!git_output(git, call, arena, &rest, error))
        return false;
    const char *top = git_top_level(arena, git.folder);
    while (top && rest.length) {
        Slice entry = git_take_field(&rest, '\0');
        const char *path = path_join(arena, top, slice_range(entry, 3, entry.length).data);
        if (path_under(git.folder, path))
            vector_push(&state->changed, path_under(git.folder, path));
    }
    return true;
}

/* Each entry is a setting's name, a line end and its value. Without any, git fails. */
static const char *find_remote(Git git, Arena *arena)
{
    GitCall call = {GIT_WORDS("config", "-z", "--get-regexp", "^remote\\..*\\.url$"),
                    .purpose = "list the remotes"};
    Slice rest = {0};
    Error ignored;
    git_output(git, call, arena, &rest, &ignored);
    const char *remote = "";
    while (rest.length) {
        Slice value = git_take_field(&rest, '\0');
        if (slice_is(git_take_field(&value, '\n'), "remote.origin.url") || !*remote)
            remote = value.data;
    }
    return remote;
}

bool git_read_state(Git git, Arena *arena, GitState *state, Error *error)
{
    *state = (GitState){0};
    if (!git_resolve(git, arena, "HEAD", &state->commit, error))
        return false;
    if (!state->commit)
        return true;
    state->remote = find_remote(git, arena);
    return list_tracked(git, arena, state, error) && list_changed(git, arena, state, error);
}

void git_state_release(GitState *state)
{
    vector_release(&state->files);
    vector_release(&state->submodules);
    vector_release(&state->changed);
}
