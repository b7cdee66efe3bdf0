/* Works out a tree's root and its build folders from where the sources were compiled. */
#ifndef REFSCOPE_INDEX_COMPDB_LAYOUT_H
#define REFSCOPE_INDEX_COMPDB_LAYOUT_H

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
    Strings held_folders; /* folders that the root must hold too, unless a build made them */
    VECTOR(WorkFolder) work_folders;
    VECTOR(struct Build) builds;
    Map build_by_directory, build_by_top;
} TreeLayout;

void layout_release(TreeLayout *layout);

/* Records that a database in `database_folder` compiles `file` in `directory`. */
void layout_add(TreeLayout *layout, const char *file, const char *directory,
                const char *database_folder);

/* The root that the sources suggest, which is "/" if they have nothing in common. */
const char *layout_find_root(TreeLayout *layout);
/* The folder at or above `folder` that is a copy of the tree at `root`, or NULL. It has its own
 * versions of most of the sources, but no compiler ran in it, as one would have in a build. */
const char *layout_find_copy(TreeLayout *layout, const char *folder, const char *root);

/* Fills `tree`, whose strings live in `arena`. */
void layout_make_tree(TreeLayout *layout, const char *root, Arena *arena, Tree *tree);

#endif
