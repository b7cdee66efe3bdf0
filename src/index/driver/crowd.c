#include "index/driver/crowd.h"

enum {
    HEADROOM_SHARE = 10, /* A job starts only if a tenth of the limit is free, whatever is usual. */
    AVERAGED_JOBS = 4,
};

void crowd_hold(Crowd *crowd, Seat *seat)
{
    *seat = (Seat){SEAT_HELD, seat->bytes, .serial = crowd->jobs++, .most_allowed = SIZE_MAX};
}

/* Jobs start small. If only their present size counted, all would start at once. */
static uint64_t expected_bytes(const Crowd *crowd, const Seat *seat)
{
    return MAX(MAX(seat->bytes, seat->peak_bytes), crowd->usual_bytes);
}

static size_t count_running(const Crowd *crowd)
{
    size_t count = 0;
    vector_each (seat, &crowd->seats)
        count += seat->state == SEAT_RUNNING;
    return count;
}

/* Waiting processes do not count, since they can be ended at no loss. */
static bool has_room_for(const Crowd *crowd, const Seat *held)
{
    size_t running = count_running(crowd);
    size_t most_allowed = held->most_allowed;
    uint64_t bytes =
        crowd->driver_bytes + MAX(expected_bytes(crowd, held), crowd->limit / HEADROOM_SHARE);
    vector_each (seat, &crowd->seats) {
        if (seat->state != SEAT_RUNNING)
            continue;
        bytes += expected_bytes(crowd, seat);
        most_allowed = MIN(most_allowed, seat->most_allowed);
    }
    return !running || (running < most_allowed && bytes <= crowd->limit);
}

Seat *crowd_next(const Crowd *crowd)
{
    Seat *oldest = NULL;
    vector_each (seat, &crowd->seats)
        if (seat->state == SEAT_HELD && (!oldest || seat->serial < oldest->serial))
            oldest = seat;
    return oldest && has_room_for(crowd, oldest) ? oldest : NULL;
}

void crowd_start(Crowd *crowd, Seat *seat)
{
    seat->state = SEAT_RUNNING;
    seat->most_seen = 0;
    size_t running = count_running(crowd);
    vector_each (other, &crowd->seats)
        other->most_seen = MAX(other->most_seen, running);
}

static void learn_from(Crowd *crowd, Seat *seat)
{
    seat->peak_bytes = MAX(seat->peak_bytes, seat->bytes);
    crowd->usual_bytes =
        ((crowd->usual_bytes * (AVERAGED_JOBS - 1)) + seat->peak_bytes) / AVERAGED_JOBS;
}

void crowd_finish(Crowd *crowd, Seat *seat)
{
    learn_from(crowd, seat);
    seat->state = SEAT_FREE;
}

Seat *crowd_surplus(Crowd *crowd)
{
    uint64_t bytes = crowd->driver_bytes;
    Seat *waiting = NULL;
    Seat *youngest = NULL;
    vector_each (seat, &crowd->seats) {
        bytes += seat->bytes;
        if (seat->state == SEAT_RUNNING) {
            seat->peak_bytes = MAX(seat->peak_bytes, seat->bytes);
            youngest = youngest && youngest->serial > seat->serial ? youngest : seat;
        } else if (seat->bytes > (waiting ? waiting->bytes : 0)) {
            waiting = seat;
        }
    }
    if (bytes <= crowd->limit)
        return NULL;
    return waiting || count_running(crowd) < 2 ? waiting : youngest;
}

bool crowd_put_back(Crowd *crowd, Seat *seat)
{
    if (seat->most_seen < 2)
        return false;
    learn_from(crowd, seat);
    seat->state = SEAT_HELD;
    seat->most_allowed = seat->most_seen / 2;
    return true;
}
