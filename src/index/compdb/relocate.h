/* Finds out where the tree was when a database was made, if that was not here. */
#ifndef REFSCOPE_INDEX_COMPDB_RELOCATE_H
#define REFSCOPE_INDEX_COMPDB_RELOCATE_H

#include "index/compdb/path_map.h"

typedef struct {
    const char *database;
    const char *folder; /* of the database, with links resolved */
    /* The database may be a stranger's, so no mapping that is found leads out of this folder. */
    const char *bound;
} Relocation;

/* If most of the database's sources are missing under `map`, and one more mapping plainly finds
 * them, adds it. A build folder that lay apart gets a second one. The strings live in `arena`. */
void relocate(const Relocation *request, PathMap *map, Arena *arena);

#endif
