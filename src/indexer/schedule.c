/* Keeps the workers busy: layers first, since units wait for them, and then the longest units.
 *
 * A unit that its prelude does not suit goes down to the highest layer that lacks the headers to
 * blame. If little is left of the prelude there, it waits for a new plan among its like, in which
 * those headers are banned. In the end it is parsed plainly. */
#include "indexer/run.h"

#include "base/clock.h"
#include "base/hash.h"

#include <unistd.h>

enum { MOST_REJECTIONS = 3 };
#define PROGRESS_INTERVAL 0.2

typedef struct {
    uint64_t tokens;
    uint32_t task;
} Queued;

typedef struct {
    Run *run;
    VECTOR(Queued) queue; /* the longest last */
    bool is_stale;
} Schedule;

static size_t layer_ticket(const Run *run, size_t layer)
{
    return run->tasks.count + layer;
}

static int compare_queued(const void *left, const void *right)
{
    const Queued *a = left;
    const Queued *b = right;
    return a->tokens != b->tokens ? COMPARE(a->tokens, b->tokens) : COMPARE(b->task, a->task);
}

static bool is_ready(const Run *run, uint32_t layer)
{
    return layer == NONE || run->layers.items[layer].state == LAYER_READY;
}

static Task *next_task(Schedule *schedule)
{
    Run *run = schedule->run;
    if (schedule->is_stale) {
        schedule->queue.count = 0;
        for (uint32_t i = 0; i < run->tasks.count; i++)
            if (run->tasks.items[i].state == TASK_WAITING &&
                is_ready(run, run->tasks.items[i].layer))
                vector_push(&schedule->queue, (Queued){run->tasks.items[i].tokens, i});
        vector_sort(&schedule->queue, compare_queued);
        schedule->is_stale = false;
    }
    return schedule->queue.count
               ? &run->tasks.items[schedule->queue.items[--schedule->queue.count].task]
               : NULL;
}

static Layer *next_layer(Schedule *schedule)
{
    Run *run = schedule->run;
    vector_each (layer, &run->layers) {
        if (layer->state != LAYER_WAITING || !is_ready(run, layer->parent))
            continue;
        if (!layer_find(run, layer))
            return layer;
        schedule->is_stale = true;
    }
    return NULL;
}

static bool submit(Run *run, Job job, uint32_t dialect, uint32_t layer, size_t ticket, Error *error)
{
    job.tree = run->compdb.tree;
    job.dialect = run->dialects.items[dialect].probed.reply.dialect;
    job.prelude_folder = run->prelude_folder;
    layer_chain(run, layer, &job.layers);
    bool submitted = pool_submit(run->pool, &job, ticket, error);
    vector_release(&job.layers);
    return submitted;
}

static bool submit_layer(Run *run, Layer *layer, Error *error)
{
    size_t index = (size_t)(layer - run->layers.items);
    layer->id =
        hash_add_number(layer->key + index, (uint64_t)clock_of_files() + (uint64_t)getpid());
    layer->state = LAYER_RUNNING;
    Job job = {.kind = JOB_PRELUDE,
               .file = prelude_path(&run->arena, run->prelude_folder, layer->id, "h"),
               .macros = layer->macros,
               .includes = layer->includes,
               .id = layer->id};
    return file_write(job.file, slice_of(layer->text), error) &&
           submit(run, job, layer->dialect, layer->parent, layer_ticket(run, index), error);
}

static bool submit_task(Run *run, Task *task, Error *error)
{
    task->state = TASK_RUNNING;
    Job job = {.kind = JOB_UNIT,
               .file = task->unit->file,
               .macros = task->macros,
               .includes = borrow_words(task->unit->includes),
               .forced = borrow_words(task->unit->forced)};
    return submit(run, job, task->dialect, task->layer, (size_t)(task - run->tasks.items), error);
}

static bool has_unplanned(const Run *run)
{
    vector_each (task, &run->tasks)
        if (task->state == TASK_UNPLANNED)
            return true;
    return false;
}

static bool fill_pool(Schedule *schedule, Error *error)
{
    Run *run = schedule->run;
    while (pool_has_room(run->pool)) {
        Layer *layer = next_layer(schedule);
        Task *task = layer ? NULL : next_task(schedule);
        if (layer ? !submit_layer(run, layer, error) : task && !submit_task(run, task, error))
            return false;
        if (layer || task)
            continue;
        if (!has_unplanned(run))
            break;
        layers_plan(run);
        schedule->is_stale = true;
    }
    return true;
}

static uint64_t chain_tokens(const Run *run, uint32_t layer)
{
    uint64_t tokens = 0;
    for (; layer != NONE; layer = run->layers.items[layer].parent)
        tokens += run->layers.items[layer].tokens;
    return tokens;
}

/* The highest layer under `top` that has none of the culprits, or NONE. */
static uint32_t layer_without(const Run *run, uint32_t top, const Strings *culprits)
{
    uint32_t clean = culprits->count ? run->layers.items[top].parent : NONE;
    for (uint32_t layer = clean; layer != NONE; layer = run->layers.items[layer].parent)
        vector_each (culprit, culprits)
            if (map_has(&run->layers.items[layer].files, hash_string(*culprit)))
                clean = run->layers.items[layer].parent;
    return clean;
}

static void ban(Run *run, const Strings *culprits)
{
    vector_each (culprit, culprits)
        vector_push(&run->banned, arena_string(&run->arena, *culprit));
    vector_sort_unique(&run->banned, compare_strings);
}

static void move_down(Run *run, Task *task, uint32_t layer, bool plans_again, const char *reason)
{
    if (!task->first_rejection)
        task->first_rejection = arena_string(&run->arena, reason);
    bool is_last = ++task->rejections >= MOST_REJECTIONS;
    task->layer = task->fallback = task->rejections > MOST_REJECTIONS ? NONE : layer;
    task->state = plans_again && !is_last ? TASK_UNPLANNED : TASK_WAITING;
    task->tokens = MAX(task->tokens, task->plain_tokens -
                                         MIN(task->plain_tokens, chain_tokens(run, task->layer)));
}

static void reject_task(Run *run, Task *task, const Reply *reply)
{
    uint32_t lower = layer_without(run, task->layer, &reply->culprits);
    bool plans_again =
        reply->culprits.count && chain_tokens(run, lower) * 2 < chain_tokens(run, task->layer);
    if (plans_again)
        ban(run, &reply->culprits);
    move_down(run, task, lower, plans_again, reply->reason);
}

static void reject_layer(Run *run, uint32_t index, const Reply *reply)
{
    Layer *layers = run->layers.items;
    const char *reason = arena_format(&run->arena, "its prelude failed: %s", reply->reason);
    vector_push(&run->profile.notes,
                arena_format(&run->arena, "a prelude failed: %s", reply->reason));
    ban(run, &reply->culprits);
    layers[index].state = LAYER_USELESS;
    for (size_t i = index + 1; i < run->layers.count; i++)
        if (layers[i].parent != NONE && layers[layers[i].parent].state == LAYER_USELESS)
            layers[i].state = LAYER_USELESS;
    vector_each (task, &run->tasks)
        if (task->state == TASK_WAITING && task->layer != NONE &&
            layers[task->layer].state == LAYER_USELESS)
            move_down(run, task, layers[index].parent, reply->culprits.count > 0, reason);
}

static void store(Run *run, const Reply *reply, uint64_t key)
{
    vector_each (fragment, &reply->fragments)
        cache_put_frame(run->cache, SHELF_FRAGMENTS, fragment->hash, fragment->compressed);
    stored_manifest_save(&reply->manifest, run->cache, key);
}

/* Gives whether the work was of use. */
static bool finish_layer(Run *run, uint32_t index, Completion *completion)
{
    Layer *layer = &run->layers.items[index];
    Reply *reply = &completion->reply;
    layer->seconds = completion->seconds;
    run->progress.tokens_done += layer->tokens;
    if (reply->status == REPLY_DONE && !disk_agrees(&run->disk, &reply->manifest)) {
        reply->status = REPLY_REJECTED;
        reply->reason = "a header changed meanwhile";
    }
    if (reply->status != REPLY_DONE) {
        reject_layer(run, index, reply);
        return false;
    }
    store(run, reply, layer->id);
    layer_remember(run, layer);
    layer_accept(layer, &reply->manifest);
    return true;
}

static bool finish_task(Run *run, Task *task, const Completion *completion)
{
    const Reply *reply = &completion->reply;
    task->seconds += completion->seconds;
    run->progress.tokens_done += task_cost(task);
    if (reply->status != REPLY_DONE && task->layer != NONE) {
        reject_task(run, task, reply);
        return false;
    }
    task->was_parsed = true;
    task->was_shared = task->layer != NONE;
    if (reply->status != REPLY_DONE) {
        task_fail(run, task, reply->reason);
        return false;
    }
    store(run, reply, task->key);
    task_accept(run, task, &reply->manifest);
    return true;
}

static bool finish(Schedule *schedule, Completion *completion, Error *error)
{
    Run *run = schedule->run;
    bool is_task = completion->ticket < run->tasks.count;
    bool was_of_use =
        is_task ? finish_task(run, &run->tasks.items[completion->ticket], completion)
                : finish_layer(run, (uint32_t)(completion->ticket - run->tasks.count), completion);
    schedule->is_stale |= !is_task || !was_of_use;
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        *(was_of_use ? &run->profile.phases[is_task ? JOB_UNIT : JOB_PRELUDE][phase]
                     : &run->profile.rejected) +=
            (double)completion->reply.microseconds[phase] / 1e6;
    run->profile.worker_memory = MAX(run->profile.worker_memory, completion->reply.peak_memory);
    completion_release(completion);
    return cache_commit(run->cache, error);
}

bool schedule_run(Run *run, Error *error)
{
    Schedule schedule = {.run = run, .is_stale = true};
    layers_plan(run);
    report_start(run);
    bool is_well = fill_pool(&schedule, error);
    while (is_well && pool_is_busy(run->pool)) {
        Completion completion;
        if (pool_wait(run->pool, PROGRESS_INTERVAL, &completion))
            is_well = finish(&schedule, &completion, error) && fill_pool(&schedule, error);
        report_progress(run);
    }
    report_end_of_progress(run);
    vector_release(&schedule.queue);
    return is_well;
}
