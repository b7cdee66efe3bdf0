/* Asks git about a checkout that may be a stranger's: nothing that the repository's configuration
 * names is run, nothing is fetched and nothing is written. Folders are absolute. */
#ifndef REFSCOPE_COMPDB_GIT_H
#define REFSCOPE_COMPDB_GIT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

/* The nearest top level at or above `folder`, or NULL. It needs no git. */
const char *git_top_level(Arena *arena, const char *folder);

/* Whether the checkout ignores `folder`, and tracks nothing in it. False if git cannot tell. */
bool git_ignores(const char *top_level, const char *folder);

/* Appends the tracked paths under `folder`, relative to it, submodules included. There are none
 * outside a checkout, or where git is not installed. A checkout that git refuses is an error. */
bool git_list_tracked(Arena *arena, const char *folder, Strings *paths, Error *error);

typedef struct {
    const char *path;   /* from the folder */
    const char *old_id; /* NULL if it was no file then */
} GitChange;
typedef VECTOR(GitChange) GitChanges;

/* Appends the tracked files under `folder` that may differ from `revision`. */
bool git_list_changes(Arena *arena, const char *folder, const char *revision, GitChanges *changes,
                      Error *error);
/* Replaces `text`. */
bool git_read_old(const char *folder, const GitChange *change, Buffer *text, Error *error);

#endif
