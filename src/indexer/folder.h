/* The folder that holds an index and its cache. One process writes it at a time. */
#ifndef REFSCOPE_INDEXER_FOLDER_H
#define REFSCOPE_INDEXER_FOLDER_H

#include "base/arena.h"
#include "base/error.h"

/* Makes the folder that the user chose, or with NULL the one in `root`. Gives its path or NULL. */
const char *folder_make(Arena *arena, const char *chosen, const char *root, Error *error);

/* Waits for any other writer, and says so. Gives a descriptor whose closing unlocks, or -1. The
 * lock also goes with the process, however that ends. */
int folder_lock(const char *path, Error *error);

#endif
