/* Decides how many jobs may run side by side, so that all workers together keep within the memory.
 * It only does the sums. workers.c measures the processes, starts the jobs and ends them.
 *
 * Each worker has a *seat*. A job that is put on one is *held* until there is room for it, and the
 * oldest goes first. If the running jobs outgrow the limit all the same, the youngest is ended and
 * held again, and next time it runs beside at most half as many. A job that runs alone is never
 * ended here, so every job comes to its end, and none fails because of another. */
#ifndef REFSCOPE_INDEX_DRIVER_CROWD_H
#define REFSCOPE_INDEX_DRIVER_CROWD_H

#include "base/memory.h"

typedef enum { SEAT_FREE, SEAT_HELD, SEAT_RUNNING } SeatState;

typedef struct {
    SeatState state;
    uint64_t bytes; /* that its process holds; 0 without one. The caller keeps it up to date. */

    /* Of the job. */
    uint64_t serial, peak_bytes;
    size_t most_allowed; /* how many jobs may run while it does, itself included */
    size_t most_seen;    /* how many did, since it last started */
} Seat;

/* Set `limit`, add the seats, and zero the rest. */
typedef struct {
    uint64_t limit;
    uint64_t driver_bytes; /* They count too, and the caller keeps them up to date. */
    VECTOR(Seat) seats;
    uint64_t usual_bytes; /* a moving average of the jobs' peaks */
    uint64_t jobs;
} Crowd;

/* Puts a new job on a free seat. */
void crowd_hold(Crowd *crowd, Seat *seat);
/* The held job that may start now, or NULL. */
Seat *crowd_next(const Crowd *crowd);
void crowd_start(Crowd *crowd, Seat *seat);
void crowd_finish(Crowd *crowd, Seat *seat);

/* Call it each time that the processes were measured, until it gives NULL. The process of that seat
 * must end, and if it was running a job, that must be put back. Processes that wait go first. */
Seat *crowd_surplus(Crowd *crowd);
/* Holds a job again that was running. False if it ran alone, so that another try is of no use. */
bool crowd_put_back(Crowd *crowd, Seat *seat);

#endif
