/* A repository's commits, trees and files. Unless it is called a revision, a commit is given by its
 * whole hash. Paths are from the folder in which git runs, and results are in `arena`. */
#ifndef REFSCOPE_GIT_OBJECTS_H
#define REFSCOPE_GIT_OBJECTS_H

#include "git/git.h"

/* Whether it is a whole hash, of either length that git has. */
bool git_is_hash(Slice text);

/* `revision` may be any text. `*commit` is NULL if it names none that the repository has. */
bool git_resolve(Git git, Arena *arena, const char *revision, const char **commit, Error *error);
/* The newest commit that both descend from, which may be one of them; NULL if there is none. */
bool git_merge_base(Git git, Arena *arena, const char *one, const char *other, const char **base,
                    Error *error);
bool git_is_shallow(Git git, Arena *arena, bool *is_shallow, Error *error);

/* The name of a file as a commit has it, for git_read_files. */
const char *git_file_name(Arena *arena, const char *commit, const char *path);
/* Each name is such a one, or a file's id, or NULL. The `data` of a text is NULL if there is no
 * such file. */
bool git_read_files(Git git, Arena *arena, const char *const *names, size_t count, Slice *texts,
                    Error *error);
/* The commit at which `commit` has a submodule; NULL if it has none there. */
bool git_find_submodule(Git git, Arena *arena, const char *commit, const char *path,
                        const char **found, Error *error);

typedef struct {
    const char *path;
    const char *old_path;        /* NULL unless it was renamed */
    const char *old_id, *new_id; /* NULL where it is no regular file */
    bool is_submodule;
} GitChange;
typedef VECTOR(GitChange) GitChanges;

/* Appends, in path order, what differs under the folder. A `from` of NULL has no files. With a `to`
 * of NULL these are the tracked files that may differ on the disk, whose `new_id` means nothing. */
bool git_list_changes(Git git, Arena *arena, const char *from, const char *to, GitChanges *changes,
                      Error *error);

/* Appends the files under the folder that git neither tracks nor ignores. */
bool git_list_untracked(Git git, Arena *arena, GitChanges *changes, Error *error);

/* What git printed, in any bytes. They are public for the fuzzer. */
void git_parse_files(Slice output, size_t count, Slice *texts);
void git_parse_changes(Slice output, Arena *arena, GitChanges *changes);

#endif
