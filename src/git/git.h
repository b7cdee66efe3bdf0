/* Asks git about a checkout that may be a stranger's: nothing that the repository's configuration
 * names is run, nothing is fetched and nothing is written. Folders are absolute. */
#ifndef REFSCOPE_GIT_GIT_H
#define REFSCOPE_GIT_GIT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

/* A FIFO among git's own files would keep it waiting for ever. */
enum { GIT_DEFAULT_SECONDS = 60 };

typedef struct {
    const char *folder;       /* in which git runs */
    unsigned timeout_seconds; /* for each run; 0 for the default */
} Git;

/* The nearest top level at or above `folder`, or NULL. It needs no git. */
const char *git_top_level(Arena *arena, const char *folder);

/* Whether the checkout ignores `folder`, which lies below git's, and tracks nothing in it. False if
 * git cannot tell. */
bool git_ignores(Git git, const char *folder);

typedef enum {
    GIT_NO_CHECKOUT, /* or one that ignores the folder */
    GIT_CANNOT_TELL, /* there is a .git, but git is not installed or finds no repository in it */
    GIT_TRACKED,     /* submodules included */
    GIT_UNTRACKED,   /* it tracks nothing in the folder: these are the files that it does not ignore
                      */
} GitListing;

/* Appends paths under the folder, relative to it, and says which they are. A checkout that git
 * refuses is an error. */
bool git_list_files(Git git, Arena *arena, Strings *paths, GitListing *listing, Error *error);

/* The top levels of all the repository's worktrees, with links resolved. None if git cannot tell.
 * The caller releases the vector. */
Strings git_list_worktrees(Git git, Arena *arena);

typedef struct {
    const char *path;   /* from the folder */
    const char *old_id; /* NULL if it was no file then */
} GitChange;
typedef VECTOR(GitChange) GitChanges;

/* Appends the tracked files under the folder that may differ from `revision`. */
bool git_list_changes(Git git, Arena *arena, const char *revision, GitChanges *changes,
                      Error *error);
/* Replaces `text`. */
bool git_read_old(Git git, const GitChange *change, Buffer *text, Error *error);

#endif
