/* The symbols that were touched between two revisions, or between one and the indexed text. */
#ifndef REFSCOPE_HISTORY_RANGE_H
#define REFSCOPE_HISTORY_RANGE_H

#include "history/history.h"
#include "query/history/touched.h"

/* Release it either way. */
typedef struct {
    TouchedSymbols touched;
    size_t files;               /* that differ, and were looked into */
    size_t left_out;            /* more that may differ, but whose text the index does not hold */
    const char *first_left_out; /* only for the owner; else NULL */
    const char *submodule_note; /* if one could not be looked into; else NULL */
    bool ends_elsewhere;        /* at another commit than the indexed one */
} RangeChanges;

/* `range` is REVISION, A..B or A...B, as git has them. It cites the files that it compares with the
 * indexed text, since that may lack their changes. */
bool history_range(const History *history, const char *range, RangeChanges *changes, Error *error);
void range_changes_release(RangeChanges *changes);

#endif
