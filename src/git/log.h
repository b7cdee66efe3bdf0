/* Which commits made a file, and each of its lines. Commits, paths and results are as in objects.h.
 * Lines count from 1, and only a line feed ends one. */
#ifndef REFSCOPE_GIT_LOG_H
#define REFSCOPE_GIT_LOG_H

#include "git/objects.h"

typedef struct {
    const char *hash;
    const char *author; /* the name alone */
    const char *date;   /* when it was written, there: "2024-03-09T17:05:00+01:00" */
    const char *summary;
    const char *parent, *body; /* only from git_read_commit. The first parent, or NULL. */
} Commit;
typedef VECTOR(Commit) Commits;

bool git_read_commit(Git git, Arena *arena, const char *hash, Commit *commit, Error *error);

typedef struct {
    const char *commit; /* to go back from */
    const char *path;
    uint32_t first_line, last_line; /* both 0 for the whole file */
    size_t most;                    /* 0 for all */
} LogRequest;

/* Appends the commits that changed those lines, newest first. It follows a file that was renamed,
 * but not into the original of a copy, which is another file with its own readers. */
bool git_log(Git git, Arena *arena, LogRequest request, Commits *commits, Error *error);

/* Lines in a row that one commit wrote. */
typedef struct {
    uint32_t line, count;
    uint32_t commit;        /* its place in `commits` */
    uint32_t original_line; /* of the first, in that commit */
    bool has_before;        /* the commit changed a file that had this path before it too */
} BlameRun;

typedef struct {
    Commits commits;
    VECTOR(BlameRun) runs; /* in no order */
} GitBlame;

/* `ignored` is the text of a .git-blame-ignore-revs. Release the blame either way. */
bool git_blame(Git git, Arena *arena, const char *commit, const char *path, Slice ignored,
               GitBlame *blame, Error *error);
void git_blame_release(GitBlame *blame);

/* What git printed, in any bytes. They are public for the fuzzer. */
void git_parse_log(Slice output, Arena *arena, Commits *commits);
void git_parse_blame(Slice output, const char *path, Arena *arena, GitBlame *blame);

#endif
