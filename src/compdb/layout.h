/* Works out a tree's root and its build folders from where the sources were compiled. */
#ifndef REFSCOPE_COMPDB_LAYOUT_H
#define REFSCOPE_COMPDB_LAYOUT_H

#include "base/map.h"
#include "facts/tree.h"

/* A folder in which a compiler ran. */
typedef struct {
    const char *directory;
    const char *top; /* of the build that it belongs to, which may be the source tree itself */
} WorkFolder;

/* All zeroes is an empty layout. Paths are absolute, with links resolved, and are borrowed. */
typedef struct {
    unsigned git_seconds; /* for each run of git; 0 for the default */
    Arena arena;
    Strings sources;      /* the files that exist */
    Strings held_folders; /* which the root must hold too, unless a build made them */
    VECTOR(WorkFolder) work_folders;
    VECTOR(struct Build) builds;
    Map build_by_directory, build_by_top;
} Layout;

void layout_release(Layout *layout);

/* Records that a database in `database_folder` compiles `file` in `directory`. */
void layout_add(Layout *layout, const char *file, const char *directory,
                const char *database_folder);

/* Fills `tree`, whose strings live in `arena`. `root` is NULL to work it out, which takes at least
 * one source. */
bool layout_make_tree(Layout *layout, const char *root, Arena *arena, Tree *tree, Error *error);

#endif
