/* Which run of TableGen made a generated file, as its build folder tells. Build files are only
 * read: of a command, nothing is kept but its .td file, its folder, -I and -D. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_ROOTS_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_ROOTS_H

#include "base/arena.h"
#include "base/map.h"
#include "base/memory.h"
#include "facts/tree.h"

/* Paths are absolute, with links resolved. */
typedef struct {
    const char *file;
    const char *directory; /* where it runs */
    Strings folders;       /* of -I */
    Strings macros;        /* of -D */
    const char *way_out;   /* a path of the command that leads out of the tree, or NULL */
} Recipe;

/* Set `tree`, and zero the rest. */
typedef struct {
    const Tree *tree;
    Arena arena;
    VECTOR(Recipe) recipes;
    Map by_output, by_dependencies, visited;
} Recipes;

void recipes_release(Recipes *recipes);
/* Looks in the folders from the file's own up to the top of its build, or to the root. The result
 * is NULL if nothing tells, and else lasts until the next call. */
const Recipe *recipes_find(Recipes *recipes, const char *generated);

/* Whether an absolute path is named as if it were in the tree, but a link leads out of it. */
bool path_leads_out(const Tree *tree, const char *path);

/* Whether a file begins with TableGen's notice. */
bool file_is_from_tablegen(const char *path);

typedef struct {
    const char *path; /* absolute, with links resolved */
    Slice text;
} RootSource;

/* What a root reads: its own file first. Set `tree`, and zero the rest. */
typedef struct {
    const Tree *tree;
    Arena arena;
    VECTOR(RootSource) files;
    Map seen;
    bool is_incomplete;  /* some file was not found */
    const char *refusal; /* why TableGen must not be run on it, or NULL */
} RootSources;

void root_sources_release(RootSources *sources);
/* Follows every `include`, whatever conditional it stands in. */
void root_sources_read(RootSources *sources, const Recipe *recipe);

/* For the .td files that a dependency file lists, which leave the root out: finds the only file
 * beside them that includes exactly those, and the folders that it takes. Strings are in `arena`.
 */
bool recipe_deduce(const Tree *tree, Arena *arena, const Strings *dependencies, Recipe *recipe);

#endif
