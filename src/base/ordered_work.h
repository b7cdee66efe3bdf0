/* Works through a list on several threads. Items are prepared side by side, and then finished one
 * at a time and in order, so the result does not depend on the number of threads. */
#ifndef REFSCOPE_BASE_ORDERED_WORK_H
#define REFSCOPE_BASE_ORDERED_WORK_H

#include <stdbool.h>
#include <stddef.h>

/* Finishing is serial, so more would only wait. */
enum { ORDERED_WORK_MOST_THREADS = 4 };

typedef struct {
    size_t count;
    unsigned threads; /* the most to use, the caller's included; 0 means 1 */
    size_t budget;    /* no item is started while the prepared ones hold more bytes than this */
    void *context;
    /* Gives about how many bytes the item holds until it is finished. `thread` is below
     * ORDERED_WORK_MOST_THREADS, and no two calls at a time have the same. */
    size_t (*prepare)(void *context, size_t item, unsigned thread);
    /* False lets no more items start. Every item that was started still comes here. */
    bool (*finish)(void *context, size_t item);
} OrderedWork;

/* Its threads have ended when it returns. */
void ordered_work_run(const OrderedWork *work);

#endif
