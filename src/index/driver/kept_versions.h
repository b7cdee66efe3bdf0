/* What a run does about the kept versions (see store/versions.h), once it has linked. */
#ifndef REFSCOPE_INDEX_DRIVER_KEPT_VERSIONS_H
#define REFSCOPE_INDEX_DRIVER_KEPT_VERSIONS_H

#include "index/compdb/privacy.h"
#include "index/link/link.h"

typedef struct {
    const char *folder;  /* the index's, which is locked */
    const char *save_as; /* or NULL */
    const LinkInput *input;
    const LinkTotals *totals;
    const Strings *excludes;
    Privacy *privacy; /* NULL where the tree need not be on this machine */
} Keeping;

/* Saves the index if that is asked for, and bars each version that has text which is now withheld.
 * It says what it does. */
bool kept_versions_update(const Keeping *keeping, Error *error);

#endif
