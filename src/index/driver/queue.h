/* The order in which units are parsed. The longest go first, so that no worker is left alone with
 * one at the end. But while there is time, a warm worker keeps to its family (see workers.h),
 * and the others to one prelude, whose record they have loaded. */
#ifndef REFSCOPE_INDEX_DRIVER_QUEUE_H
#define REFSCOPE_INDEX_DRIVER_QUEUE_H

#include "index/driver/run.h"

typedef struct {
    uint64_t cost;
    uint64_t family; /* 0 if it is to start cold */
    uint32_t task;
} Queued;

/* All zeroes is a queue that is yet to be filled. */
typedef struct {
    VECTOR(Queued) waiting; /* the longest last */
    uint64_t cost;          /* of them all */
    uint32_t layer;         /* of the last that was taken, plus one */
    bool is_current;        /* clear it when a task or a layer changes its state otherwise */
} Queue;

void queue_release(Queue *queue);

/* False if no unit is ready to be parsed. */
bool queue_take(Queue *queue, Run *run, Queued *taken);

#endif
