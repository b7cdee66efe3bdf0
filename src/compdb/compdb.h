/* From what the user named to the units to index and the tree that they lie in. */
#ifndef REFSCOPE_COMPDB_COMPDB_H
#define REFSCOPE_COMPDB_COMPDB_H

#include "base/error.h"
#include "compdb/unit.h"
#include "facts/tree.h"

typedef struct {
    Strings paths;         /* databases, folders that have one, or source trees; none means "." */
    const char *root;      /* NULL to work it out */
    Strings excludes;      /* globs as they were typed, in the working folder */
    Strings kept_excludes; /* canonical globs, from an earlier run */
    unsigned git_seconds;  /* for each run of git; 0 for the default */
} CompdbRequest;

typedef struct {
    Arena arena; /* owns every string here */
    Tree tree;
    Strings excludes;           /* canonical (exclude.h): the kept ones, then the typed */
    VECTOR(Unit) units;         /* without duplicates, sorted by file and then by flags */
    Strings notes;              /* for the summary: sentences about what was guessed or left out */
    const char *guessed_folder; /* one that has no database, or NULL */
} Compdb;

/* Release `compdb` whether this succeeds or not. Having no unit at all is an error. */
bool compdb_load(Compdb *compdb, const CompdbRequest *request, Error *error);
void compdb_release(Compdb *compdb);

#endif
