/* The order in which units are parsed. The longest go first, so that no worker is left alone with a
 * long one at the end. But while there is time, units are taken that start quickly: one of the
 * family of an idle warm worker (see workers.h), or else one on the same prelude as the last. */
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
    bool is_current;        /* clear it when more units may have become ready */
} Queue;

void queue_release(Queue *queue);

/* False if no unit is ready to be parsed. */
bool queue_take(Queue *queue, Run *run, Queued *taken);

#endif
