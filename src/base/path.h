/* Paths as text. Only path_resolve looks at the disk. */
#ifndef REFSCOPE_BASE_PATH_H
#define REFSCOPE_BASE_PATH_H

#include "base/arena.h"

static inline bool path_is_absolute(const char *path)
{
    return path[0] == '/';
}

/* `path` itself if it is absolute, else `path` under `folder`. */
const char *path_join(Arena *arena, const char *folder, const char *path);
/* Without ".", ".." and doubled or trailing slashes. It can change the meaning of "link/..". */
const char *path_normalize(Arena *arena, const char *path);
/* Absolute, with links resolved as far as the path exists. */
const char *path_resolve(Arena *arena, const char *path);
/* All but the last part: "/" for a top entry, "." where there is no slash. */
const char *path_folder(Arena *arena, const char *path);
/* The last part, inside `path`. */
const char *path_name(const char *path);
/* From the last part's last dot, inside `path`; "" without one. */
const char *path_extension(const char *path);
/* What follows `folder` in `path` ("" for the folder itself), or NULL. Both are normal. */
const char *path_under(const char *folder, const char *path);
/* Whether `path` is `ending`, or ends in a slash and `ending`. */
bool path_ends_in(const char *path, const char *ending);
/* The deepest folder at or above `folder` that holds `path`. Both are absolute and normal. */
const char *path_common_folder(Arena *arena, const char *folder, const char *path);
/* The way from `folder` to `path`, both absolute and normal. */
const char *path_relative(Arena *arena, const char *folder, const char *path);

#endif
