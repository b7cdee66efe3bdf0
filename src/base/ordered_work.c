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
    const OrderedWork *ordered;
    pthread_mutex_t lock; /* of all below */
    pthread_cond_t item_finished;
    Item *items;
    size_t started, finished, end;
    size_t held;
    unsigned threads;
} Course;

/* Both steps are entered and left with the lock held. */

static void prepare_next(Course *course, unsigned thread)
{
    size_t item = course->started++;
    pthread_mutex_unlock(&course->lock);
    size_t bytes = course->ordered->prepare(course->ordered->context, item, thread);
    pthread_mutex_lock(&course->lock);
    course->items[item] = (Item){bytes, true};
    course->held += bytes;
}

static void finish_next(Course *course)
{
    size_t item = course->finished;
    course->items[item].is_ready = false;
    pthread_mutex_unlock(&course->lock);
    bool goes_on = course->ordered->finish(course->ordered->context, item);
    pthread_mutex_lock(&course->lock);
    if (!goes_on)
        course->end = course->started;
    course->held -= course->items[item].bytes;
    course->finished++;
    pthread_cond_broadcast(&course->item_finished);
}

/* A thread may leave once all is started, since whoever makes an item the next and ready goes on to
 * finish it. */
static void *work(void *argument)
{
    Course *course = argument;
    pthread_mutex_lock(&course->lock);
    for (unsigned thread = course->threads++;;) {
        if (course->finished < course->started && course->items[course->finished].is_ready)
            finish_next(course);
        else if (course->started == course->end)
            break;
        else if (course->held <= course->ordered->budget)
            prepare_next(course, thread);
        else
            pthread_cond_wait(&course->item_finished, &course->lock);
    }
    pthread_mutex_unlock(&course->lock);
    return NULL;
}

void ordered_work_run(const OrderedWork *ordered)
{
    Course course = {.ordered = ordered,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .item_finished = PTHREAD_COND_INITIALIZER,
                     .items = memory_allocate(ordered->count, sizeof(Item)),
                     .end = ordered->count};
    pthread_t others[ORDERED_WORK_MOST_THREADS - 1];
    size_t wanted = MIN(ordered->threads, ordered->count);
    size_t count = 0;
    /* If the system grants fewer threads, those do all the work. */
    while (count + 1 < wanted && count < COUNT_OF(others) &&
           pthread_create(&others[count], NULL, work, &course) == 0)
        count++;
    work(&course);
    while (count)
        pthread_join(others[--count], NULL);
    pthread_cond_destroy(&course.item_finished);
    pthread_mutex_destroy(&course.lock);
    free(course.items);
}
