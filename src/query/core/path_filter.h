/* The one way to choose files by their path: in `--path`, in a page's field and after `path:`.
 *
 *     fs/ext4    a part of the path; "/fs/" also fits fs/ at the root
 *     *.h        a glob for the whole path, or for what follows one of its slashes
 *     ^fs/  .c$  either of those, tied to the start or to the end
 *     -test      the other files */
#ifndef REFSCOPE_QUERY_CORE_PATH_FILTER_H
#define REFSCOPE_QUERY_CORE_PATH_FILTER_H

#include "query/core/query.h"

/* Whether it starts with the `-` that turns it around. */
bool path_filter_is_turned(const char *filter);
/* For a filter from which that `-` has been taken. */
bool path_filter_fits(const char *filter, const char *path);
/* For a whole filter. It may have a search's `path:` or `-path:` in front. */
bool path_filter_keeps(const char *filter, const char *path);
/* Whether the filter spells the start of a path outside the tree, and so asks for that file. */
bool path_filter_reaches_outside(const char *filter, const char *path);
/* The filter for just one file, or for just one folder if `path` ends with a slash. */
const char *path_filter_of(Arena *arena, Slice path);

/* A note for the reader if the whole filter keeps no file of the index; else NULL. */
const char *query_doubt_path_filter(Query *query, const char *filter);

#endif
