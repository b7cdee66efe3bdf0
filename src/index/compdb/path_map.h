/* Leads the paths of a database that was made elsewhere, such as in a container, on a build server
 * or on Windows, to the same files on this machine. */
#ifndef REFSCOPE_INDEX_COMPDB_PATH_MAP_H
#define REFSCOPE_INDEX_COMPDB_PATH_MAP_H

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

/* Both folders are absolute and normal. A drive is spelled as windows_path does. */
typedef struct {
    const char *from, *to;
} Mapping;

/* All zeroes is a map that changes no path. The mappings' strings are borrowed. */
typedef struct PathMap {
    VECTOR(Mapping) mappings;

    /* How the paths of Windows that were asked for so far are spelled on disk. */
    Arena arena;
    Strings spellings;
    Map spelling_by_path;
} PathMap;

void path_map_release(PathMap *map);

/* Reads the FROM=TO of --map. The strings live in `arena`. */
bool mapping_parse(Mapping *mapping, const char *text, Arena *arena, Error *error);
/* As FROM=TO. */
const char *mapping_text(Mapping mapping, Arena *arena);

/* Where an absolute path lies here, or NULL if no mapping covers it. The longest FROM wins. */
const char *path_map_apply(const PathMap *map, Arena *arena, const char *path, bool ignores_case);

/* Windows ignores the case of names. So this gives the file or folder on disk whose absolute path
 * differs from `path` only in case, or else `path`. The result is `path` or the map's. */
const char *path_map_match_case(PathMap *map, const char *path);

#endif
