/* Lists the tree's text files on a thread of its own, since the driver meanwhile mostly waits for
 * the compilers' answers. */
#ifndef REFSCOPE_INDEX_DRIVER_LISTING_H
#define REFSCOPE_INDEX_DRIVER_LISTING_H

#include "index/driver/run.h"

typedef struct TreeListing TreeListing;

/* What the request points to must not change until the listing is finished. */
TreeListing *listing_start(FilesRequest request, bool may_use_thread);
/* Waits for it and frees it. The run gets its text files and notes, and its disk is told what was
 * seen, so the stamps must have been recalled. NULL is fine, and lists nothing. */
bool listing_finish(TreeListing *listing, Run *run, Error *error);

#endif
