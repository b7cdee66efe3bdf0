/* No thread has a role of its own. Each finishes the next item if that is ready and nobody else is
 * at it, and otherwise prepares another. */
#include "base/ordered_work.h"

#include "base/memory.h"

#include <pthread.h>

typedef struct {
    size_t bytes;
    bool is_ready; /* prepared, and not yet taken to be finished */
} Item;

typedef struct {
    const OrderedWork *work;
    pthread_mutex_t lock; /* of all below */
    pthread_cond_t item_finished;
    Item *items;
    size_t started, finished, end;
    size_t held;
    unsigned threads;
} WorkState;

/* Both steps are entered and left with the lock held. */

static void prepare_next(WorkState *state, unsigned thread)
{
    size_t item = state->started++;
    pthread_mutex_unlock(&state->lock);
    size_t bytes = state->work->prepare(state->work->context, item, thread);
    pthread_mutex_lock(&state->lock);
    state->items[item] = (Item){bytes, true};
    state->held += bytes;
}

static void finish_next(WorkState *state)
{
    size_t item = state->finished;
    state->items[item].is_ready = false;
    pthread_mutex_unlock(&state->lock);
    bool goes_on = state->work->finish(state->work->context, item);
    pthread_mutex_lock(&state->lock);
    if (!goes_on)
        state->end = state->started;
    state->held -= state->items[item].bytes;
    state->finished++;
    pthread_cond_broadcast(&state->item_finished);
}

/* A thread may leave once all is started, since whoever makes an item the next and ready goes on to
 * finish it. */
static void *run_thread(void *argument)
{
    WorkState *state = argument;
    pthread_mutex_lock(&state->lock);
    for (unsigned thread = state->threads++;;) {
        if (state->finished < state->started && state->items[state->finished].is_ready)
            finish_next(state);
        else if (state->started == state->end)
            break;
        else if (state->held <= state->work->budget)
            prepare_next(state, thread);
        else
            pthread_cond_wait(&state->item_finished, &state->lock);
    }
    pthread_mutex_unlock(&state->lock);
    return NULL;
}

void ordered_work_run(const OrderedWork *work)
{
    WorkState state = {.work = work,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .item_finished = PTHREAD_COND_INITIALIZER,
                       .items = memory_allocate(work->count, sizeof(Item)),
                       .end = work->count};
    pthread_t others[ORDERED_WORK_MOST_THREADS - 1];
    size_t wanted = MIN(work->threads, work->count);
    size_t count = 0;
    /* If the system grants fewer threads, those do all the work. */
    while (count + 1 < wanted && count < COUNT_OF(others) &&
           pthread_create(&others[count], NULL, run_thread, &state) == 0)
        count++;
    run_thread(&state);
    while (count)
        pthread_join(others[--count], NULL);
    pthread_cond_destroy(&state.item_finished);
    pthread_mutex_destroy(&state.lock);
    free(state.items);
}
