/* The folder that holds an index and its cache. One process writes it at a time.
 *
 * A checkout may come with a .refscope of its author's making, so no link in it is written through.
 */
#ifndef REFSCOPE_INDEX_DRIVER_FOLDER_H
#define REFSCOPE_INDEX_DRIVER_FOLDER_H

#include "base/arena.h"
#include "base/error.h"
#include "base/output.h"

#define CACHE_FOLDER_NAME "cache"
#define CACHE_PATH CACHE_FOLDER_NAME "/" CACHE_FILE_NAME
/* In that folder, each shard has a cache of its own, whose name starts with this. */
#define SHARD_CACHE_PREFIX "shard-"

/* Whether it is a .refscope, and so holds nothing but refscope's files. */
bool folder_has_usual_name(const char *folder);

/* Makes the folder that the user chose, or with NULL the one in `root`. Gives its path, or NULL
 * if it cannot be written or has a foreign file in the place of one of refscope's. */
const char *folder_make(Arena *arena, const char *chosen, const char *root, Error *error);
/* The same for a folder of refscope's own inside `parent`. A new one is for its owner alone. */
const char *folder_make_inner(Arena *arena, const char *parent, const char *name, Error *error);
/* Makes the cache's folder in an index folder. One that is there already is closed to other users
 * too, unless it is the user's and has other things in it. */
const char *folder_make_cache(Arena *arena, const char *index_folder, Error *error);

/* Waits up to `seconds` for any other writer, and says so. Gives a descriptor whose closing
 * unlocks, or -1. The lock also goes with the process, however that ends. */
int folder_lock(const char *path, unsigned seconds, Error *error);
/* Keeps writers out in the same way, but gives -1 at once if there is one. */
int folder_lock_to_read(const char *path);

#endif
