/* Makes a unit for a file that no command reads, out of the most similar unit of the database, its
 * *model*. The choice follows from the database and the tree's text, and never from a parse, so
 * that every shard of a cluster run makes the same one. */
#ifndef REFSCOPE_INDEX_COMPDB_SIMILAR_H
#define REFSCOPE_INDEX_COMPDB_SIMILAR_H

#include "base/chains.h"
#include "index/compdb/compdb.h"
#include "index/compdb/interning.h"

typedef struct {
    const Unit *unit;
    uint32_t peers; /* how many units have its flags, macros aside */
} Model;
typedef VECTOR(Model) Models;

typedef struct {
    const Tree *tree;
    const Strings *files;          /* the index paths of the tree's own */
    const Strings *system_folders; /* where the compiler looks by itself */
    Chains files_by_name;          /* by their last parts; filled when first needed */
    Interner interner;
    /* Sorted by file. A superset's units are in the first two only if there are no others. */
    Models all, of_language[LANGUAGE_OTHER], of_superset[SUPERSET_COUNT][LANGUAGE_OTHER];
    bool has_supersets;
} Similarity;

/* The database has a C or C++ unit. All is borrowed, and the units that are made live in `arena`.
 */
Similarity similar_start(const Compdb *compdb, const Strings *files, const Strings *system_folders,
                         Arena *arena);
void similar_release(Similarity *similarity);

/* Whether a file's name makes it a C or C++ source or header that is worth a guess. */
bool similar_takes(const char *index_path);
/* The same for a file of a superset. It is worth one only if the build has a unit like it, as a .m
 * file may well be MATLAB's. */
bool similar_takes_superset(const Similarity *similarity, const char *index_path);
bool similar_is_header(const char *index_path);

/* Gives a unit for the file, and sets `*model`. */
const Unit *similar_unit(Similarity *similarity, const char *index_path, const Unit **model);

#endif
