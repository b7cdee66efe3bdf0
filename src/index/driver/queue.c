#include "index/driver/queue.h"

#include "base/hash.h"

enum {
    SMALLEST_FAMILY = 3,   /* that repays a warm start */
    LARGEST_WARM = 150000, /* tokens; a warm parse starts quicker, but runs a little slower */
    MARGIN = 4,            /* by which a unit's cost may be underestimated */
};

void queue_release(Queue *queue)
{
    vector_release(&queue->waiting);
}

static int compare_queued(const void *left, const void *right)
{
    const Queued *a = left;
    const Queued *b = right;
    return a->cost != b->cost ? COMPARE(a->cost, b->cost) : COMPARE(b->task, a->task);
}

/* C has no templates, so its units load little of a prelude. */
static uint64_t family_of(const Run *run, Task *task)
{
    const Unit *unit = task->unit;
    if (task->layer == NONE || unit->language != LANGUAGE_CXX || task->tokens > LARGEST_WARM ||
        !run_dialect_reply(run, task->dialect)->gains_by_warm_starts)
        return 0;
    if (!task->flags_key) {
        uint64_t key = hash_add_strings(task->dialect, task->macros.items, task->macros.count);
        key = hash_add_strings(key, unit->includes.items, unit->includes.count);
        task->flags_key = hash_add_strings(key, unit->forced.items, unit->forced.count);
    }
    return hash_add_number(task->flags_key, run->layers.items[task->layer].id);
}

static void leave_small_families_cold(Queue *queue, const Run *run)
{
    uint32_t smallest = run->options->share == SHARE_ALWAYS ? 2 : SMALLEST_FAMILY;
    Map sizes = {0};
    vector_each (queued, &queue->waiting) {
        uint32_t size = map_get(&sizes, queued->family);
        map_put(&sizes, queued->family, size == NONE ? 1 : size + 1);
    }
    vector_each (queued, &queue->waiting)
        if (map_get(&sizes, queued->family) < smallest && !pool_has_warm(run->pool, queued->family))
            queued->family = 0;
    map_release(&sizes);
}

static void fill(Queue *queue, Run *run)
{
    queue->waiting.count = 0;
    queue->cost = 0;
    for (uint32_t i = 0; i < run->tasks.count; i++) {
        Task *task = &run->tasks.items[i];
        if (task->state != TASK_WAITING || !layer_is_ready(run, task->layer))
            continue;
        vector_push(&queue->waiting, (Queued){task_cost(task), family_of(run, task), i});
        queue->cost += task_cost(task);
    }
    vector_sort(&queue->waiting, compare_queued);
    leave_small_families_cold(queue, run);
    queue->is_current = true;
}

static size_t choose(const Queue *queue, const Run *run)
{
    size_t longest = queue->waiting.count - 1;
    if (queue->waiting.items[longest].cost * pool_size(run->pool) * MARGIN > queue->cost &&
        queue->waiting.items[longest].cost > queue->waiting.items[longest / 2].cost * MARGIN)
        return longest;
    for (size_t i = queue->waiting.count; i--;)
        if (pool_has_warm(run->pool, queue->waiting.items[i].family))
            return i;
    for (size_t i = queue->waiting.count; queue->layer && i--;)
        if (run->tasks.items[queue->waiting.items[i].task].layer + 1 == queue->layer &&
            !queue->waiting.items[i].family)
            return i;
    return longest;
}

bool queue_take(Queue *queue, Run *run, Queued *taken)
{
    if (!queue->is_current)
        fill(queue, run);
    if (!queue->waiting.count)
        return false;
    size_t index = choose(queue, run);
    Queued *chosen = &queue->waiting.items[index];
    *taken = *chosen;
    memmove(chosen, chosen + 1, (--queue->waiting.count - index) * sizeof *chosen);
    queue->cost -= taken->cost;
    queue->layer = run->tasks.items[taken->task].layer + 1;
    return true;
}
