/* Sorts records into partitions, as the first step of a sort whose memory does not follow their
 * number. Beyond a budget they wait in a temporary file, until each partition is taken in turn. */
#ifndef REFSCOPE_INDEX_LINK_SPILL_H
#define REFSCOPE_INDEX_LINK_SPILL_H

#include "base/buffer.h"
#include "base/error.h"

typedef struct Spill Spill;

/* `folder` is borrowed, and gets the temporary file. */
Spill *spill_open(const char *folder, size_t partition_count, size_t budget);
void spill_close(Spill *spill);

void spill_add(Spill *spill, size_t partition, Slice record);
/* Moves all to disk, if it is over the budget. */
bool spill_keep_budget(Spill *spill, Error *error);
/* Empties a partition, and replaces `records` with all that it had, end to end and in order. */
bool spill_take(Spill *spill, size_t partition, Buffer *records, Error *error);

#endif
