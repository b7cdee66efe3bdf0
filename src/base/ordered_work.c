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
} Progress;

/* Both steps are entered and left with the lock held. */

static void prepare_next(Progress *progress, unsigned thread)
{
    size_t item = progress->started++;
    pthread_mutex_unlock(&progress->lock);
    size_t bytes = progress->work->prepare(progress->work->context, item, thread);
    pthread_mutex_lock(&progress->lock);
    progress->items[item] = (Item){bytes, true};
    progress->held += bytes;
}

static void finish_next(Progress *progress)
{
    size_t item = progress->finished;
    progress->items[item].is_ready = false;
    pthread_mutex_unlock(&progress->lock);
    bool goes_on = progress->work->finish(progress->work->context, item);
    pthread_mutex_lock(&progress->lock);
    if (!goes_on)
        progress->end = progress->started;
    progress->held -= progress->items[item].bytes;
    progress->finished++;
    pthread_cond_broadcast(&progress->item_finished);
}

/* A thread may leave once all is started, since whoever makes an item the next and ready goes on to
 * finish it. */
static void *run_thread(void *argument)
{
    Progress *progress = argument;
    pthread_mutex_lock(&progress->lock);
    for (unsigned thread = progress->threads++;;) {
        if (progress->finished < progress->started && progress->items[progress->finished].is_ready)
            finish_next(progress);
        else if (progress->started == progress->end)
            break;
        else if (progress->held <= progress->work->budget)
            prepare_next(progress, thread);
        else
            pthread_cond_wait(&progress->item_finished, &progress->lock);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

void ordered_work_run(const OrderedWork *work)
{
    Progress progress = {.work = work,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .item_finished = PTHREAD_COND_INITIALIZER,
                         .items = memory_allocate(work->count, sizeof(Item)),
                         .end = work->count};
    pthread_t others[ORDERED_WORK_MOST_THREADS - 1];
    size_t wanted = MIN(work->threads, work->count);
    size_t count = 0;
    /* If the system grants fewer threads, those do all the work. */
    while (count + 1 < wanted && count < COUNT_OF(others) &&
           pthread_create(&others[count], NULL, run_thread, &progress) == 0)
        count++;
    run_thread(&progress);
    while (count)
        pthread_join(others[--count], NULL);
    pthread_cond_destroy(&progress.item_finished);
    pthread_mutex_destroy(&progress.lock);
    free(progress.items);
}
