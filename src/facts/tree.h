/* The tree being indexed, and the paths that its files have in the index: relative under the root,
 * "@name/..." under a build folder outside the root, and absolute elsewhere. */
#ifndef REFSCOPE_FACTS_TREE_H
#define REFSCOPE_FACTS_TREE_H

#include "base/arena.h"
#include "base/wire.h"

typedef struct {
    const char *name; /* with its "@" */
    const char *path;
} BuildFolder;

/* Paths are absolute, with links resolved. The strings are borrowed. */
typedef struct {
    const char *root;
    VECTOR(BuildFolder) builds; /* those outside the root */
    Strings inner_builds;       /* the index paths of those under it */
} Tree;

void tree_release(Tree *tree);

/* `path` is absolute, with links resolved. */
const char *tree_index_path(const Tree *tree, Arena *arena, const char *path);
const char *tree_disk_path(const Tree *tree, Arena *arena, const char *index_path);

/* Whether an absolute path starts with the root or a build folder. */
bool tree_contains(const Tree *tree, const char *path);

/* Whether a file is the project's own: under the root or a build folder. */
static inline bool tree_holds(const char *index_path)
{
    return index_path[0] != '/';
}

/* Whether a file lies in a build folder, under the root or not. */
bool tree_is_built(const Tree *tree, const char *index_path);

typedef struct {
    uint64_t files, lines;
} FileCount;

/* The tree's own files, by how their names are known. */
typedef struct {
    FileCount built, guessed;
    FileCount by_name; /* code that no compiler read */
    FileCount prose;   /* what is no code, such as documents and data */
} CodeCoverage;

void tree_encode(const Tree *tree, Buffer *out);
/* The strings point into the reader's input. */
void tree_decode(Tree *tree, Reader *reader);

#endif
