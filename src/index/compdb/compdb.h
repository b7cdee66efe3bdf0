/* From what the user named to the units to index and the tree that they lie in. */
#ifndef REFSCOPE_INDEX_COMPDB_COMPDB_H
#define REFSCOPE_INDEX_COMPDB_COMPDB_H

#include "base/error.h"
#include "facts/tree.h"
#include "index/compdb/unit.h"

typedef struct {
    Strings paths;    /* databases, folders that have one, or source trees; none means "." */
    const char *root; /* NULL to work it out */
    /* Without `root`, the root of an earlier run, or NULL. It stays the root, but unlike one that
     * the user names it does not vouch for a database that leads elsewhere. */
    const char *last_root;
    Strings excludes;     /* globs as they were typed, in the working folder */
    Strings mappings;     /* each FROM=TO of --map */
    unsigned git_seconds; /* for each run of git; 0 for the default */
} CompdbRequest;

typedef struct {
    Arena arena; /* owns every string here */
    Tree tree;
    Strings excludes;       /* canonical (exclude.h), and sorted */
    Strings excluded_units; /* the index paths of those that a glob left out */
    VECTOR(Unit) units;     /* without duplicates, sorted by file and then by flags */
    Strings flag_files;     /* the databases and other files that flags were read from, each once */
    Strings notes;          /* for the summary: sentences about what was guessed or left out */
    const char *guessed_folder; /* one that has no database, or NULL */
} Compdb;

/* Release `compdb` whether this succeeds or not. Having no unit at all is an error. */
bool compdb_load(Compdb *compdb, const CompdbRequest *request, Error *error);
void compdb_release(Compdb *compdb);
/* Adds canonical globs, such as an earlier run's, and drops the units that are now excluded. */
bool compdb_exclude(Compdb *compdb, const Strings *more, Error *error);

/* The database that a folder stands for, or NULL. */
const char *compdb_find_database(Arena *arena, const char *folder);

#endif
