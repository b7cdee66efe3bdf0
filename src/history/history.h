/* Where the index and git meet: what git knows of the indexed files. Everything starts from the
 * commit that the index records, not from what is checked out now.
 *
 *   blame.h    who wrote each line         commit.h   one commit, with its diff
 *   log.h      the commits of a file or    range.h    what differs between two revisions
 *              of a definition
 *
 * History can hold what was deleted on purpose. So old text comes only from paths whose text the
 * index holds. Errors are for people, and say what is missing. Answers are in the arena. */
#ifndef REFSCOPE_HISTORY_HISTORY_H
#define REFSCOPE_HISTORY_HISTORY_H

#include "facts/checkout.h"
#include "git/log.h"
#include "query/core/results.h"

/* How much of a commit's hash, and of its date, people are shown. */
enum { SHORT_HASH = 10, DAY_LENGTH = sizeof "2024-03-09" - 1 };

/* From the least trusted, so that all zeroes is safe. */
typedef enum {
    ASKER_VISITOR, /* of a server: sees only commits that lead up to the indexed one */
    ASKER_AGENT,   /* may name any revision, and the work tree */
    ASKER_OWNER, /* at the command line: is also told of files that the index lacks or withholds */
} Asker;

typedef struct {
    Query *query;
    Arena *arena;
    Git git; /* without its folder */
    Asker asker;
} History;

/* An indexed file, as git knows it. */
typedef struct {
    Git git; /* in the root, or in the file's submodule */
    const Repository *repository;
    const char *path; /* from there */
} TrackedFile;

/* Whether the index holds the text of a file under the root. */
bool history_covers(const History *history, const char *index_path);
/* Fails if it does not, or if git or the recorded commit is not to be had. */
bool history_find_file(const History *history, const char *index_path, TrackedFile *file,
                       Error *error);
/* The same for a repository as a whole. NULL is that of an index without a commit. */
bool history_open(const History *history, const Repository *repository, Git *git, Error *error);
/* The whole hash of a revision that the asker may see. */
bool history_resolve(const History *history, Git git, const Repository *repository,
                     const char *revision, const char **commit, Error *error);
/* Sets `*note` in a shallow clone, whose history ends early, and else clears it. */
bool history_note_gap(const History *history, Git git, const char **note, Error *error);

/* For each line of the indexed text, from 0, its line as git counts those of `committed`: from 1,
 * and by line feeds alone. It is 0 for a line that is not there. The caller releases the vector. */
Numbers history_map_lines(Slice committed, Slice indexed);

#endif
