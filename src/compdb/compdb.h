/* From what the user named to the units to index and the tree that they lie in. */
#ifndef REFSCOPE_COMPDB_COMPDB_H
#define REFSCOPE_COMPDB_COMPDB_H

#include "base/error.h"
#include "compdb/unit.h"
#include "facts/tree.h"

typedef struct {
    Strings paths;    /* databases, folders that have one, or source trees; none means "." */
    const char *root; /* NULL to work it out */
    Strings excludes; /* globs over index paths */
} CompdbRequest;

typedef struct {
    Arena arena; /* owns every string here */
    Tree tree;
    VECTOR(Unit) units; /* without duplicates, sorted by file and then by flags */
    Strings notes;      /* for the summary: sentences about what was guessed or left out */
} Compdb;

/* Release `compdb` whether this succeeds or not. Having no unit at all is an error. */
bool compdb_load(Compdb *compdb, const CompdbRequest *request, Error *error);
void compdb_release(Compdb *compdb);

/* Whether an index path, or a folder above it, matches one of the globs. */
bool compdb_excludes(const Strings *globs, const char *index_path);

/* Appends, sorted, the index paths of the tree's regular files: those that git tracks, or without
 * git those that are not hidden. `skipped_folder` (absolute; the index's own) is left out. The
 * strings live in `arena`. */
bool compdb_list_files(const Tree *tree, const Strings *excludes, const char *skipped_folder,
                       Arena *arena, Strings *paths, Error *error);

#endif
