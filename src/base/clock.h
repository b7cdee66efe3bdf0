/* Clocks for measuring and waiting. Their times are seconds from an arbitrary start, so only
 * differences mean anything. */
#ifndef REFSCOPE_BASE_CLOCK_H
#define REFSCOPE_BASE_CLOCK_H

#include <pthread.h>
#include <stdint.h>
#include <time.h>

static inline double clock_seconds(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

static inline double clock_wall(void)
{
    return clock_seconds(CLOCK_MONOTONIC);
}

static inline double clock_cpu(void)
{
    return clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
}

/* For a deadline by clock_wall, the condition must come from clock_condition_init. */
static inline struct timespec clock_moment(double seconds)
{
    time_t whole = (time_t)seconds;
    return (struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)};
}

static inline void clock_sleep(double seconds)
{
    struct timespec span = clock_moment(seconds);
    nanosleep(&span, NULL);
}

static inline void clock_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

/* Nanoseconds since 1970 by the clock that stamps files, which lags by up to a tick. */
static inline int64_t clock_of_files(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return ((int64_t)now.tv_sec * 1000000000) + now.tv_nsec;
}

#endif
