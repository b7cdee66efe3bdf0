/* Finds the folders of a tree that refscope itself has written to: exported sites, and the folders
 * of indexes. Indexed as source, a site would double with each export. */
#ifndef REFSCOPE_INDEX_COMPDB_OUTPUTS_H
#define REFSCOPE_INDEX_COMPDB_OUTPUTS_H

#include "base/memory.h"

/* Removes refscope's own files from `paths`, which are sorted and relative to `root`. The user's
 * files in the same folders stay. It goes by the disk, since git may track only part of a site. */
void outputs_remove(const char *root, Strings *paths);

#endif
