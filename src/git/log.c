/* Runs `git log`, and reads what it prints. */
#include "git/log.h"

#include "git/run.h"

/* These keep the repository's settings from running programs, and from changing the output. */
#define LOG                                                                                        \
    "--literal-pathspecs", "log", "--no-show-signature", "--no-ext-diff", "--no-textconv",         \
        "--no-color", "--encoding=UTF-8", "--root", "-z"
#define FORMAT "--format=%H%x00%aN%x00%aI%x00%s%x00"

static const char *take_text(Slice *rest, Arena *arena)
{
    return arena_slice(arena, git_take_field(rest, '\0'));
}

static Commit take_commit(Slice hash, Slice *rest, Arena *arena)
{
    Commit commit = {.hash = arena_slice(arena, hash)};
    commit.author = take_text(rest, arena);
    commit.date = take_text(rest, arena);
    commit.summary = take_text(rest, arena);
    return commit;
}

bool git_read_commit(Git git, Arena *arena, const char *hash, Commit *commit, Error *error)
{
    const char *format = FORMAT "%P%x00%b";
    GitCall call = {GIT_WORDS(LOG, format, "--max-count=1", "--no-patch", hash, "--"),
                    .purpose = "read the commit", .is_cacheable = true};
    Slice rest;
    if (!git_output(git, call, arena, &rest, error))
        return false;
    git_take_field(&rest, '\0');
    *commit = take_commit(slice_of(hash), &rest, arena);
    Slice parents = git_take_field(&rest, '\0');
    Slice parent = git_take_field(&parents, ' ');
    commit->parent = git_is_hash(parent) ? arena_slice(arena, parent) : NULL;
    commit->body = take_text(&rest, arena);
    return true;
}

/* After a commit's fields may come a status and a path. A rename (R) and a copy (C) have two. */
void git_parse_log(Slice output, Arena *arena, Commits *commits)
{
    while (output.length) {
        Slice field = git_take_field(&output, '\0');
        while (slice_starts_with(field, "\n"))
            field = slice_range(field, 1, field.length);
        if (git_is_hash(field)) {
            Commit commit = take_commit(field, &output, arena);
            vector_push(commits, commit);
        } else if (slice_starts_with(field, "C")) {
            break;
        } else if (field.length) {
            git_take_field(&output, '\0');
            if (slice_starts_with(field, "R"))
                git_take_field(&output, '\0');
        }
    }
}

bool git_log(Git git, Arena *arena, LogRequest request, Commits *commits, Error *error)
{
    const char *most = arena_format(arena, "--max-count=%d",
                                    request.most ? (int)MIN(request.most, INT32_MAX) : -1);
    const char *lines =
        arena_format(arena, "-L%u,%u:%s", request.first_line, request.last_line, request.path);
    GitCall of_file = {GIT_WORDS(LOG, FORMAT, most, "--follow", "--name-status", request.commit,
                                 "--", request.path)};
    GitCall of_lines = {
        GIT_WORDS(LOG, FORMAT, most, "--find-renames", "--no-patch", lines, request.commit, "--")};
    GitCall call = request.first_line ? of_lines : of_file;
    call.purpose = "list the commits";
    call.is_cacheable = true;
    Slice output = {0};
    bool done = git_output(git, call, arena, &output, error);
    git_parse_log(output, arena, commits);
    return done;
}
