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

/* A server's memory of what git has answered. Any thread may use it. */
typedef struct GitMemory GitMemory;

GitMemory *git_memory_open(void);
void git_memory_close(GitMemory *memory); /* NULL is fine */

typedef struct {
    const char *folder;       /* in which git runs */
    unsigned timeout_seconds; /* for each run; 0 for the default */
    GitMemory *memory;        /* or NULL. With one, git also yields the processors to others. */
    bool (*goes_on)(void *waiter); /* or NULL. A run is ended once it says no. */
    void *waiter;
} Git;

static inline Git git_in(Git git, const char *folder)
{
    git.folder = folder;
    return git;
}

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

/* What is checked out in the folder. Paths are from the folder, and lie under it. */
typedef struct {
    const char *commit; /* NULL before the first one, and then the rest is empty */
    const char *remote; /* origin's URL, else the first one's, else "". It may hold credentials. */
    Strings files, submodules; /* that are tracked; the files within submodules are left out */
    Strings changed;           /* those that are not as in the commit */
} GitState;

/* Release the state either way. */
bool git_read_state(Git git, Arena *arena, GitState *state, Error *error);
void git_state_release(GitState *state);

#endif
