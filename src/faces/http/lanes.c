#include "faces/http/lanes.h"

#include "base/clock.h"
#include "base/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

static const struct {
    size_t places;
    double allowance; /* seconds of processor time */
} lane_limits[] = {{4, 0.03}, {2, 0.3}, {2, INFINITY}};

typedef struct {
    pthread_cond_t called;
    bool has_place;
} Waiter;

/* Nobody waits while a place is free. */
typedef struct {
    size_t taken;
    VECTOR(Waiter *) waiters;
} Lane;

struct Lanes {
    double seconds;
    atomic_bool is_shut;
    pthread_mutex_t lock; /* guards the lanes and their waiters */
    Lane lanes[COUNT_OF(lane_limits)];
};

Lanes *lanes_open(double seconds)
{
    Lanes *lanes = memory_allocate(1, sizeof *lanes);
    lanes->seconds = seconds;
    pthread_mutex_init(&lanes->lock, NULL);
    return lanes;
}

void lanes_shut(Lanes *lanes)
{
    pthread_mutex_lock(&lanes->lock);
    lanes->is_shut = true;
    for (size_t i = 0; i < COUNT_OF(lane_limits); i++)
        vector_each (waiter, &lanes->lanes[i].waiters)
            pthread_cond_signal(&(*waiter)->called);
    pthread_mutex_unlock(&lanes->lock);
}

void lanes_release(Lanes *lanes)
{
    for (size_t i = 0; i < COUNT_OF(lane_limits); i++)
        vector_release(&lanes->lanes[i].waiters);
    pthread_mutex_destroy(&lanes->lock);
    free(lanes);
}

/* ---- Places. The caller holds the lock. ---- */

static bool take_free_place(Lanes *lanes, size_t number)
{
    bool is_free = lanes->lanes[number].taken < lane_limits[number].places;
    lanes->lanes[number].taken += is_free;
    return is_free;
}

static void remove_waiter(Lane *lane, const Waiter *leaving)
{
    vector_keep_if(waiter, &lane->waiters, *waiter != leaving);
}

static void pass_place_on(Lane *lane)
{
    if (!lane->waiters.count) {
        lane->taken--;
        return;
    }
    Waiter *first = lane->waiters.items[0];
    remove_waiter(lane, first);
    first->has_place = true;
    pthread_cond_signal(&first->called);
}

static bool wait_for_place(Lanes *lanes, Lane *lane, double end)
{
    struct timespec until = clock_moment(end);
    Waiter waiter = {0};
    clock_condition_init(&waiter.called);

    vector_push(&lane->waiters, &waiter);
    int fault = 0;
    while (!waiter.has_place && !lanes->is_shut && !fault)
        fault = pthread_cond_timedwait(&waiter.called, &lanes->lock, &until);
    remove_waiter(lane, &waiter);
    pthread_cond_destroy(&waiter.called);
    return waiter.has_place;
}

/* ---- Turns ---- */

Turn turn_start(Lanes *lanes)
{
    return (Turn){.lanes = lanes, .deadline = clock_wall() + lanes->seconds};
}

bool turn_take(Turn *turn)
{
    Lanes *lanes = turn->lanes;
    if (turn->state != TURN_WAITING)
        return false;
    turn->lane += turn->has_outgrown_lane;
    turn->has_outgrown_lane = false;
    double end = MIN(turn->deadline, clock_wall() + (lanes->seconds / 3));
    pthread_mutex_lock(&lanes->lock);
    bool has_place =
        take_free_place(lanes, turn->lane) || wait_for_place(lanes, &lanes->lanes[turn->lane], end);
    pthread_mutex_unlock(&lanes->lock);
    turn->state = has_place ? TURN_RUNNING : TURN_REFUSED;
    turn->processor_start = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    turn->next_look = 0;
    return has_place;
}

static void move_on(Turn *turn)
{
    Lanes *lanes = turn->lanes;
    pthread_mutex_lock(&lanes->lock);
    if (take_free_place(lanes, turn->lane + 1)) {
        pass_place_on(&lanes->lanes[turn->lane++]);
    } else {
        turn->has_outgrown_lane = true;
        turn->state = TURN_WAITING;
    }
    pthread_mutex_unlock(&lanes->lock);
}

/* The processor's clock takes a system call, so it is read only when the allowance may be spent. */
static void look_at_allowance(Turn *turn, double now)
{
    double used = clock_seconds(CLOCK_THREAD_CPUTIME_ID) - turn->processor_start;
    double left = lane_limits[turn->lane].allowance - used;
    turn->next_look = now + left;
    if (left <= 0)
        move_on(turn);
}

bool turn_goes_on(Turn *turn)
{
    if (turn->state != TURN_RUNNING)
        return false;
    double now = clock_wall();
    if (turn->lanes->is_shut)
        turn->state = TURN_REFUSED;
    else if (now > turn->deadline)
        turn->state = TURN_LATE;
    else if (now > turn->next_look)
        look_at_allowance(turn, now);
    return turn->state == TURN_RUNNING;
}

void turn_leave(Turn *turn)
{
    pthread_mutex_lock(&turn->lanes->lock);
    pass_place_on(&turn->lanes->lanes[turn->lane]);
    pthread_mutex_unlock(&turn->lanes->lock);
}

bool turn_may_wait(Turn *turn)
{
    if (turn->lanes->is_shut)
        turn->state = TURN_REFUSED;
    else
        turn->state = clock_wall() > turn->deadline ? TURN_LATE : TURN_WAITING;
    return turn->state == TURN_WAITING;
}
