/* Shares the processors among requests, so that costly ones cannot keep quick ones waiting.
 *
 * Nobody can tell from a URL what it will cost, so the cost is measured. A request starts in the
 * first lane. When it has used that lane's allowance of processor time it moves on to the next,
 * which allows more. If no place is free there, it drops its work, waits, and starts again.
 * A lane has few places, and gives them out in order of arrival. Any thread may use the lanes. */
#ifndef REFSCOPE_FACES_HTTP_LANES_H
#define REFSCOPE_FACES_HTTP_LANES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Lanes Lanes;

/* A request has `seconds` in all, and waits for a place for at most a third of that at a time. */
Lanes *lanes_open(double seconds);
/* From now on, every turn ends as TURN_REFUSED. */
void lanes_shut(Lanes *lanes);
/* No turn may be left. */
void lanes_release(Lanes *lanes);

typedef enum {
    TURN_WAITING, /* for turn_take */
    TURN_RUNNING,
    TURN_REFUSED, /* no place came free in time */
    TURN_LATE,    /* the work took too long */
} TurnState;

/* One request's way through the lanes. It belongs to the thread that does the work. */
typedef struct {
    Lanes *lanes;
    TurnState state;
    size_t lane; /* where it has a place, or had one */
    bool has_outgrown_lane;
    double deadline, next_look; /* by clock_wall */
    double processor_start;
} Turn;

Turn turn_start(Lanes *lanes);
/* Waits for a place. After true, call turn_leave. It is false unless the turn was waiting. */
bool turn_take(Turn *turn);
/* To be asked often during the work. It never waits. After false, the state says why. */
bool turn_goes_on(Turn *turn);
void turn_leave(Turn *turn);
/* To be asked often by a turn that has left its place to wait for something else. After true it
 * may take a place again. After false, the state says why not. */
bool turn_may_wait(Turn *turn);

#endif
