/* Worker processes. Each takes one job at a time. One that dies, or takes too long or too much
 * memory, is replaced, and its job ends with the reason. None outlives the driver.
 *
 * When memory is short, a job may wait in the pool, or be ended and begun again: see crowd.h. To
 * the caller it is in progress all the while, and only its last try counts toward its time. */
#ifndef REFSCOPE_INDEX_DRIVER_WORKERS_H
#define REFSCOPE_INDEX_DRIVER_WORKERS_H

#include "index/job/job.h"

typedef struct WorkerPool WorkerPool;

typedef struct {
    unsigned seconds;        /* for one job */
    uint64_t bytes;          /* the same */
    uint64_t bytes_together; /* for the driver and all workers, unless only one is at work */
} Allowance;

/* Finds the worker's program relative to this one; NULL if it is not there. Workers start when they
 * are first needed. */
WorkerPool *pool_create(unsigned size, Allowance allowance, Error *error);
/* Ends the workers, busy or not. NULL is fine. */
void pool_destroy(WorkerPool *pool);

/* Ends the jobs in progress, with no completion. */
void pool_cancel(WorkerPool *pool);

/* The time that one job may take. */
unsigned pool_seconds(const WorkerPool *pool);
void pool_allow_seconds(WorkerPool *pool, unsigned seconds);

size_t pool_size(const WorkerPool *pool);
bool pool_has_room(const WorkerPool *pool);
bool pool_is_busy(const WorkerPool *pool);

/* Jobs of one *family* differ only in their file; 0 is no family. They start *warm*: the worker
 * loads their prelude once, and forks for each of them. It can then do no other jobs, so it is
 * replaced if it is needed for one. */
bool pool_has_warm(const WorkerPool *pool, uint64_t family);
/* Ends the idle workers that are warm, as they remember what the disk held. */
void pool_cool(WorkerPool *pool);

/* There must be room. `ticket` comes back with the reply. It fails only if no worker can start. */
bool pool_submit(WorkerPool *pool, const Job *job, uint64_t family, size_t ticket, Error *error);

typedef struct {
    size_t ticket;
    Reply reply;    /* REPLY_FAILED with the reason if the worker was lost */
    double seconds; /* by the clock on the wall */
    bool was_late;  /* it was ended for taking too long */
    Buffer bytes;   /* what `reply` points into */
} Completion;

void completion_release(Completion *completion);

/* Waits at most `seconds` for a job to end. */
bool pool_wait(WorkerPool *pool, double seconds, Completion *completion);

#endif
