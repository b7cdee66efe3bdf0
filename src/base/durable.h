/* Replacing a file so that a crash at any moment leaves the old one or the new. */
#ifndef REFSCOPE_BASE_DURABLE_H
#define REFSCOPE_BASE_DURABLE_H

#include "base/error.h"

#include <sys/types.h>

/* Makes the new file `to`, with the content of `from`, for its owner alone.
 * Where the file system can, the two share their blocks. */
bool durable_copy(const char *from, const char *to, Error *error);
/* To replace the file at `path` with new bytes: durable_create a draft beside it, write to that,
 * and then durable_finish it. Their errors name `path`, which is the file that users know. */

/* Makes the empty file `draft`, with the group and the mode of the file at `path`, but without the
 * `denied` bits. Gives its descriptor, or -1. */
int durable_create(const char *draft, const char *path, mode_t denied, Error *error);
/* Closes the draft. If it `is_whole` it takes the place of `path`, and otherwise it is removed and
 * `error` is left alone. */
bool durable_finish(int descriptor, bool is_whole, const char *draft, const char *path,
                    Error *error);

/* Syncs `from`, renames it to `to`, and syncs `folder`, which holds both. */
bool durable_rename(const char *from, const char *to, const char *folder, Error *error);

#endif
