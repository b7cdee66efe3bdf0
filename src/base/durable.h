/* Replacing a large file so that a crash at any moment leaves the old one or the new. */
#ifndef REFSCOPE_BASE_DURABLE_H
#define REFSCOPE_BASE_DURABLE_H

#include "base/error.h"

/* Makes the new file `to`, with the content of `from`, for its owner alone.
 * Where the file system can, the two share their blocks. */
bool durable_copy(const char *from, const char *to, Error *error);
/* Syncs `from`, renames it to `to`, and syncs `folder`, which holds both. */
bool durable_rename(const char *from, const char *to, const char *folder, Error *error);

#endif
