#include "git/objects.h"

#include "git/run.h"

enum { SHA1_DIGITS = 40, SHA256_DIGITS = 64, LONGEST_REVISION = 1024 };

bool git_is_hash(Slice text)
{
    size_t digits = 0;
    while (digits < text.length && text.data[digits] &&
           strchr("0123456789abcdef", text.data[digits]))
        digits++;
    return digits == text.length && (digits == SHA1_DIGITS || digits == SHA256_DIGITS);
}

static const char *hash_or_null(Arena *arena, Slice text)
{
    return git_is_hash(text) ? arena_slice(arena, text) : NULL;
}

bool git_resolve(Git git, Arena *arena, const char *revision, const char **commit, Error *error)
{
    *commit = NULL;
    if (strlen(revision) > LONGEST_REVISION)
        return error_set(error, "a revision has at most %d bytes", LONGEST_REVISION);
    if (strchr(revision, '\n'))
        return true;
    GitCall call = {GIT_WORDS("cat-file", "--batch-check=%(objectname)"),
                    .purpose = "read the repository",
                    .input = slice_of(arena_format(arena, "%s^{commit}\n", revision)),
                    .is_cacheable = git_is_hash(slice_of(revision))};
    Slice output;
    if (!git_output(git, call, arena, &output, error))
        return false;
    *commit = hash_or_null(arena, git_take_field(&output, '\n'));
    return true;
}

bool git_merge_base(Git git, Arena *arena, const char *one, const char *other, const char **base,
                    Error *error)
{
    ProcessResult result;
    bool done = git_run(git, (GitCall){GIT_WORDS("merge-base", one, other), .is_cacheable = true},
                        &result, error);
    Slice output = buffer_slice(&result.output);
    *base = hash_or_null(arena, git_take_field(&output, '\n'));
    process_result_release(&result);
    return done;
}

bool git_is_shallow(Git git, Arena *arena, bool *is_shallow, Error *error)
{
    GitCall call = {GIT_WORDS("rev-parse", "--is-shallow-repository"),
                    .purpose = "read the repository", .is_cacheable = true};
    Slice output = {0};
    bool done = git_output(git, call, arena, &output, error);
    *is_shallow = slice_starts_with(output, "true");
    return done;
}

const char *git_file_name(Arena *arena, const char *commit, const char *path)
{
    return arena_format(arena, "%s:./%s", commit, path);
}

/* For each there is a line. It is "ID TYPE SIZE", with the content and a line end after it, or else
 * the name and "missing". */
void git_parse_files(Slice output, size_t count, Slice *texts)
{
    for (size_t i = 0; i < count; i++) {
        texts[i] = (Slice){0};
        Slice head = git_take_field(&output, '\n');
        if (slice_ends_with(head, " missing") || !git_is_hash(git_take_field(&head, ' ')))
            continue;
        bool is_file = slice_is(git_take_field(&head, ' '), "blob");
        size_t size = 0;
        for (size_t at = 0; at < head.length && size <= output.length; at++)
            size = (size * 10) + (unsigned char)(head.data[at] - '0');
        if (is_file)
            texts[i] = slice_range(output, 0, size);
        output = slice_range(output, size + 1, output.length);
    }
}

bool git_read_files(Git git, Arena *arena, const char *const *names, size_t count, Slice *texts,
                    Error *error)
{
    Buffer input = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&input, "%s\n", names[i] && !strchr(names[i], '\n') ? names[i] : "");
    GitCall call = {GIT_WORDS("cat-file", "--batch"), .purpose = "read a file's old text",
                    .input = buffer_slice(&input), .is_cacheable = true};
    Slice output = {0};
    bool done = !count || git_output(git, call, arena, &output, error);
    git_parse_files(output, count, texts);
    buffer_release(&input);
    return done;
}

bool git_find_submodule(Git git, Arena *arena, const char *commit, const char *path,
                        const char **found, Error *error)
{
    GitCall call = {GIT_WORDS("--literal-pathspecs", "ls-tree", commit, "--", path),
                    .purpose = "list the files", .is_cacheable = true};
    Slice output = {0};
    bool done = git_output(git, call, arena, &output, error);
    bool is_submodule = slice_is(git_take_field(&output, ' '), "160000");
    git_take_field(&output, ' ');
    *found = is_submodule ? hash_or_null(arena, git_take_field(&output, '\t')) : NULL;
    return done;
}

/* Each change is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS" and a path, both ended by NUL. A rename
 * has the status R, and two paths. */
void git_parse_changes(Slice output, Arena *arena, GitChanges *changes)
{
    while (output.length) {
        Slice head = git_take_field(&output, '\0');
        GitChange change = {.path = arena_slice(arena, git_take_field(&output, '\0'))};
        git_take_field(&head, ':');
        Slice old_mode = git_take_field(&head, ' ');
        Slice new_mode = git_take_field(&head, ' ');
        const char *old_id = hash_or_null(arena, git_take_field(&head, ' '));
        const char *new_id = hash_or_null(arena, git_take_field(&head, ' '));
        if (slice_starts_with(head, "R")) {
            change.old_path = change.path;
            change.path = arena_slice(arena, git_take_field(&output, '\0'));
        }
        change.old_id = slice_starts_with(old_mode, "100") ? old_id : NULL;
        change.new_id = slice_starts_with(new_mode, "100") ? new_id : NULL;
        change.is_submodule = slice_is(old_mode, "160000") || slice_is(new_mode, "160000");
        vector_push(changes, change);
    }
}

/* Every repository has it, though none stores it. */
static bool find_empty_tree(Git git, Arena *arena, const char **tree, Error *error)
{
    GitCall call = {GIT_WORDS("hash-object", "-t", "tree", "--stdin"),
                    .purpose = "list the changes", .is_cacheable = true};
    Slice output = {0};
    bool done = git_output(git, call, arena, &output, error);
    *tree = arena_slice(arena, git_take_field(&output, '\n'));
    return done;
}

bool git_list_changes(Git git, Arena *arena, const char *from, const char *to, GitChanges *changes,
                      Error *error)
{
    if (!from && !find_empty_tree(git, arena, &from, error))
        return false;
    GitCall call = {
        GIT_WORDS(to ? "diff-tree" : "diff-index", "-r", "-z", "--relative", "--find-renames",
                  "--ignore-submodules=dirty", from, to ? to : "--", to ? "--" : NULL),
        .purpose = "list the changes", .reads_work_tree = !to, .is_cacheable = to != NULL};
    Slice output = {0};
    bool done = git_output(git, call, arena, &output, error);
    git_parse_changes(output, arena, changes);
    return done;
}

bool git_list_untracked(Git git, Arena *arena, GitChanges *changes, Error *error)
{
    GitCall call = {GIT_WORDS("ls-files", "-z", "--others", "--exclude-standard"),
                    .purpose = "list the files"};
    Slice output = {0};
    bool done = git_output(git, call, arena, &output, error);
    while (output.length) {
        GitChange change = {.path = git_take_field(&output, '\0').data};
        vector_push(changes, change);
    }
    return done;
}
