/* Kept versions. Each is a copy of index.db as it once was, in the folder versions/NAME beside it.
 *
 * A version is *barred* while it has the text of a file that has since been excluded or made
 * private. Only the command line may then open it. */
#ifndef REFSCOPE_STORE_VERSIONS_H
#define REFSCOPE_STORE_VERSIONS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

enum { LONGEST_VERSION_NAME = 100 };

bool version_name_check(const char *name, Error *error);

/* Appends the names, the highest first: v1.10 comes before v1.9. */
void versions_list(Arena *arena, const char *index_folder, Strings *names);
/* The folder that holds the version's index.db. The error lists the versions that there are. */
const char *version_find(Arena *arena, const char *index_folder, const char *name, Error *error);

/* Keeps the folder's index.db under a name, in place of any version that has it. The caller holds
 * the folder's lock. */
bool version_save(const char *index_folder, const char *name, Error *error);
bool version_remove(const char *index_folder, const char *name, Error *error);
/* Gives it the readers that index.db has now. */
void version_follow_readers(const char *index_folder, const char *version_folder);

bool version_is_barred(const char *version_folder);
/* The reasons are any bytes that the caller wants to get back. Without any, the bar is lifted. */
bool version_set_bar(const char *version_folder, Slice reasons, Error *error);
void version_read_bar(const char *version_folder, Buffer *reasons);

#endif
