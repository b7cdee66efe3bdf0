/* Runs `git blame --incremental`, and reads what it prints. */
#include "git/log.h"

#include "base/hash.h"
#include "base/map.h"
#include "git/run.h"

#include <time.h>

/* It reads the digits that the text starts with, and stays below a trillion. */
static int64_t number_of(Slice text)
{
    enum { MOST_DIGITS = 12 };
    int64_t number = 0;
    for (size_t i = 0; i < MIN(text.length, MOST_DIGITS); i++) {
        if (text.data[i] < '0' || text.data[i] > '9')
            break;
        number = (number * 10) + (text.data[i] - '0');
    }
    return number;
}

static uint32_t take_number(Slice *rest)
{
    int64_t number = number_of(git_take_field(rest, ' '));
    return (uint32_t)MIN(number, INT32_MAX);
}

/* `zone` is such as "+0100". */
static const char *format_date(Arena *arena, int64_t seconds, Slice zone)
{
    int hours = (int)number_of(slice_range(zone, 1, 3));
    int minutes = (int)number_of(slice_range(zone, 3, 5));
    bool is_west = slice_starts_with(zone, "-");
    time_t local = seconds + ((int64_t)((hours * 60) + minutes) * (is_west ? -60 : 60));
    struct tm parts = {0};
    gmtime_r(&local, &parts);
    char text[sizeof "292277026596-12-04T15:30:07"] = "";
    (void)strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts);
    return arena_format(arena, "%s%c%02d:%02d", text, is_west ? '-' : '+', hours, minutes);
}

/* The lines after a run's first, up to its "filename". They describe a commit only once. */
static void take_details(Slice *rest, const char *path, Arena *arena, Commit *commit, BlameRun *run)
{
    int64_t seconds = 0;
    Slice earlier_name = {0};
    while (rest->length) {
        Slice value = git_take_field(rest, '\n');
        Slice key = git_take_field(&value, ' ');
        if (slice_is(key, "author")) {
            commit->author = arena_slice(arena, value);
        } else if (slice_is(key, "author-time")) {
            seconds = number_of(value);
        } else if (slice_is(key, "author-tz")) {
            commit->date = format_date(arena, seconds, value);
        } else if (slice_is(key, "summary")) {
            commit->summary = arena_slice(arena, value);
        } else if (slice_is(key, "previous")) {
            git_take_field(&value, ' ');
            earlier_name = value;
        } else if (slice_is(key, "filename")) {
            /* These names start at the top level, and an unusual one is quoted. */
            run->has_before = slice_equal(earlier_name, value) &&
                              (slice_ends_with(value, path) || slice_starts_with(value, "\""));
            return;
        }
    }
}

/* A run starts with "HASH ORIGINAL_LINE LINE COUNT". */
void git_parse_blame(Slice output, const char *path, Arena *arena, GitBlame *blame)
{
    Map commit_by_hash = {0};
    while (output.length) {
        Slice head = git_take_field(&output, '\n');
        Slice hash = git_take_field(&head, ' ');
        if (!git_is_hash(hash))
            continue;
        BlameRun run = {.original_line = take_number(&head)};
        run.line = take_number(&head);
        run.count = take_number(&head);
        run.commit = map_intern(&commit_by_hash, hash_slice(hash), (uint32_t)blame->commits.count);
        if (run.commit == blame->commits.count)
            vector_push(&blame->commits, (Commit){.hash = arena_slice(arena, hash),
                                                  .author = "",
                                                  .date = "",
                                                  .summary = ""});
        take_details(&output, path, arena, &blame->commits.items[run.commit], &run);
        vector_push(&blame->runs, run);
    }
    map_release(&commit_by_hash);
}

/* git gives up at a line that is no hash, so it gets only those that are. */
static void add_hashes(Slice text, size_t digits, Buffer *out)
{
    while (text.length) {
        Slice line = git_take_field(&text, '\n');
        line = git_take_field(&line, '#');
        for (size_t at = 0; at + digits <= line.length; at++)
            if (git_is_hash(slice_range(line, at, at + digits))) {
                buffer_format(out, "%.*s\n", (int)digits, line.data + at);
                break;
            }
    }
}

bool git_blame(Git git, Arena *arena, const char *commit, const char *path, Slice ignored,
               GitBlame *blame, Error *error)
{
    Buffer hashes = {0};
    add_hashes(ignored, strlen(commit), &hashes);
    /* The repository's settings could name any file, whose first line git would then quote. */
    GitCall call = {GIT_WORDS("--literal-pathspecs", "blame", "--incremental", "--no-textconv",
                              "--no-progress", "--encoding=UTF-8", "--no-ignore-revs-file",
                              "--ignore-revs-file=/dev/stdin", commit, "--", path),
                    .purpose = "blame the file", .input = buffer_slice(&hashes),
                    .is_cacheable = true};
    Slice output = {0};
    bool done = git_output(git, call, arena, &output, error);
    *blame = (GitBlame){0};
    git_parse_blame(output, path, arena, blame);
    buffer_release(&hashes);
    return done;
}

void git_blame_release(GitBlame *blame)
{
    vector_release(&blame->commits);
    vector_release(&blame->runs);
}
