/* Keeps the workers busy. Plans go first, then the layers of preludes, since units wait for those,
 * and then units. If the disk has no room for a layer, units go first, which frees the layers that
 * they were on.
 *
 * A worker *rejects* a parse if the prelude does not give what the unit's own headers would, and
 * names the headers to blame, the *culprits*. The unit then moves down to the highest layer that
 * lacks them. If that loses much of the prelude, it waits for a new plan with other such units, in
 * which it *shuns* those headers. In the end it is parsed without a prelude. A unit that runs out
 * of time is not tried again, since with less of a prelude it would only take longer.
 *
 * A layer that has errors is *mended*. Most often a header needs another that it expects to come
 * first, so the #include lines to blame are put last, and the next time dropped. Only if that fails
 * too are its units planned again. */
#include "index/driver/queue.h"

#include "base/clock.h"
#include "base/hash.h"

#include <unistd.h>

enum { MOST_REJECTIONS = 3, MOST_MENDINGS = 2, SMALL_LOSS = 5 /* a fifth of a prelude */ };
#define PROGRESS_INTERVAL 0.2

typedef struct {
    Run *run;
    Queue queue;
} Schedule;

static size_t layer_ticket(const Run *run, size_t layer)
{
    return run->tasks.count + layer;
}

static Layer *next_layer(Schedule *schedule)
{
    Run *run = schedule->run;
    vector_each (layer, &run->layers) {
        if (layer->state != LAYER_WAITING || !layer_is_ready(run, layer->parent))
            continue;
        if (!layer_find(run, layer))
            return layer;
        schedule->queue.is_current = false;
    }
    return NULL;
}

static Job job_on_layer(const Run *run, Job job, uint32_t dialect, uint32_t layer)
{
    job.tree = run->compdb.tree;
    job.dialect = run_dialect_reply(run, dialect)->dialect;
    job.prelude_folder = run->prelude_folder;
    layer_chain(run, layer, &job.layers);
    return job;
}

static bool submit(Run *run, Job job, uint64_t family, size_t ticket, Error *error)
{
    bool submitted = pool_submit(run->pool, &job, family, ticket, error);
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
               .macros = layer->recipe.macros,
               .includes = layer->recipe.includes,
               .varying = layer->recipe.varying,
               .id = layer->id};
    Buffer text = {0};
    recipe_write(&layer->recipe, &text);
    bool is_written = file_write(job.file, buffer_slice(&text), error);
    buffer_release(&text);
    return is_written && submit(run, job_on_layer(run, job, layer->dialect, layer->parent), 0,
                                layer_ticket(run, index), error);
}

static bool submit_task(Run *run, Queued queued, Error *error)
{
    Task *task = &run->tasks.items[queued.task];
    task->state = TASK_RUNNING;
    task->started = clock_of_files();
    Job job = {.kind = JOB_UNIT,
               .file = task->unit->file,
               .macros = task->macros,
               .includes = borrow_words(task->unit->includes),
               .forced = borrow_words(task->unit->forced),
               .starts_warm = queued.family != 0,
               .has_modules = task->has_modules,
               .modules = task->has_modules ? modules_list(run) : (Slice){0}};
    return submit(run, job_on_layer(run, job, task->dialect, task->layer), queued.family,
                  queued.task, error);
}

static bool fill_pool(Schedule *schedule, Error *error)
{
    Run *run = schedule->run;
    while (pool_has_room(run->pool)) {
        if (planning_has_more(run)) {
            if (!planning_submit(run, error))
                return false;
            continue;
        }
        Layer *layer = next_layer(schedule);
        Queued queued;
        bool has_room = layer && prelude_room_make(run);
        if (!has_room && queue_take(&schedule->queue, run, &queued)) {
            if (!submit_task(run, queued, error))
                return false;
        } else if (has_room || (layer && !pool_is_busy(run->pool))) {
            /* When nothing else can be done, a layer may yet prove smaller than expected. */
            if (!submit_layer(run, layer, error))
                return false;
        } else if (!layer && planning_gather(run)) {
            schedule->queue.is_current = false;
        } else {
            break;
        }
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

static void ban(Run *run, Strings *banned, const Strings *culprits)
{
    vector_each (culprit, culprits)
        vector_push(banned, arena_string(&run->arena, *culprit));
    vector_sort_unique(banned, compare_strings);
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

static void shun(Run *run, Task *task, const Strings *culprits)
{
    size_t count = task->shunned.count + culprits->count;
    const char **paths = (const char **)arena_allocate(&run->arena, count, sizeof *paths);
    for (size_t i = 0; i < count; i++)
        paths[i] = i < culprits->count ? arena_string(&run->arena, culprits->items[i])
                                       : task->shunned.items[i - culprits->count];
    task->shunned = (Words){paths, count};
}

static void reject_task(Run *run, Task *task, const Reply *reply)
{
    uint32_t lower = layer_without(run, task->layer, &reply->culprits);
    uint64_t all = chain_tokens(run, task->layer);
    shun(run, task, &reply->culprits);
    move_down(run, task, lower,
              reply->culprits.count && all - chain_tokens(run, lower) > all / SMALL_LOSS,
              reply->reason);
}

static void reject_layer(Run *run, uint32_t index, const Reply *reply)
{
    Layer *layers = run->layers.items;
    const char *reason = arena_format(&run->arena, "its prelude failed: %s", reply->reason);
    vector_push(&run->profile.notes,
                arena_format(&run->arena, "a prelude failed: %s", reply->reason));
    if (reply->bad_lines.count && layers[index].mendings < MOST_MENDINGS) {
        recipe_put_off(&layers[index].recipe, &reply->bad_lines, layers[index].mendings++ > 0);
        layers[index].state = LAYER_WAITING;
        return;
    }
    ban(run, &run->banned, &reply->culprits);
    ban(run, &run->fixed_names, &reply->fixed_names);
    layers[index].state = LAYER_USELESS;
    for (size_t i = index + 1; i < run->layers.count; i++)
        if (layers[i].parent != NONE && layers[layers[i].parent].state == LAYER_USELESS)
            layers[i].state = LAYER_USELESS;
    vector_each (task, &run->tasks)
        if (task->state == TASK_WAITING && task->layer != NONE &&
            layers[task->layer].state == LAYER_USELESS)
            move_down(run, task, layers[index].parent,
                      reply->culprits.count || reply->fixed_names.count, reason);
}

static void save_fragments(Run *run, const Reply *reply)
{
    vector_each (fragment, &reply->fragments)
        cache_put_packed_fragment(run->cache, fragment->hash, fragment->compressed);
}

/* Gives whether the work was of use. */
static bool finish_layer(Run *run, uint32_t index, Completion *completion)
{
    Layer *layer = &run->layers.items[index];
    Reply *reply = &completion->reply;
    layer->seconds = completion->seconds;
    run->work_done += layer_work(layer);
    if (reply->status == REPLY_DONE && !disk_agrees(&run->disk, &reply->manifest)) {
        reply->status = REPLY_REJECTED;
        reply->reason = "a header changed meanwhile";
    }
    if (reply->status == REPLY_DONE && !prelude_room_admit(run, layer)) {
        reply->status = REPLY_REJECTED;
        reply->reason = "it does not fit in --cache-size";
    }
    if (reply->status != REPLY_DONE) {
        reject_layer(run, index, reply);
        return false;
    }
    save_fragments(run, reply);
    layer_save(run, layer, &reply->manifest);
    layer_accept(layer, &reply->manifest);
    return true;
}

static bool finish_task(Run *run, Task *task, const Completion *completion)
{
    const Reply *reply = &completion->reply;
    task->seconds += completion->seconds;
    run->work_done += task_work(task);
    if (reply->status == REPLY_HAS_MODULES) {
        modules_take_task(task);
        return false;
    }
    if (reply->status != REPLY_DONE && task->layer != NONE && !completion->was_late) {
        reject_task(run, task, reply);
        return false;
    }
    task->was_parsed = true;
    task->was_shared = task->layer != NONE && reply->status == REPLY_DONE;
    if (reply->status != REPLY_DONE) {
        task_fail(run, task, reply->reason);
        /* A worker may also be lost by mischance, so a built unit gets another try in the next run.
         */
        if (completion->was_late || task->unit->is_guessed)
            failure_save(run, task);
        return false;
    }
    save_fragments(run, reply);
    task_accept(run, task, &reply->manifest);
    return true;
}

static bool finish(Schedule *schedule, Completion *completion, Error *error)
{
    Run *run = schedule->run;
    if (planning_finish(run, completion)) {
        schedule->queue.is_current = false;
        completion_release(completion);
        return true;
    }
    bool is_task = completion->ticket < run->tasks.count;
    bool was_of_use =
        is_task ? finish_task(run, &run->tasks.items[completion->ticket], completion)
                : finish_layer(run, (uint32_t)(completion->ticket - run->tasks.count), completion);
    schedule->queue.is_current &= is_task && was_of_use;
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
    Schedule schedule = {.run = run};
    report_start(run);
    planning_gather(run);
    bool is_well = fill_pool(&schedule, error);
    while (is_well && pool_is_busy(run->pool)) {
        Completion completion;
        if (pool_wait(run->pool, PROGRESS_INTERVAL, &completion))
            is_well = finish(&schedule, &completion, error) && fill_pool(&schedule, error);
        report_progress(run);
    }
    pool_cool(run->pool);
    queue_release(&schedule.queue);
    return is_well;
}
