/* Has workers plan the preludes of the tasks that have none. A plan's time and memory grow with its
 * units, so many units make several plans, which are made side by side. Units are sorted by path,
 * so each plan gets folders that belong together. */
#include "index/driver/run.h"

#include "index/prelude/plan/plan.h"

/* Each plan builds the common headers once more, so it takes many workers to repay a small one. */
enum { MOST_PLANNED = 3000, FEWEST_PLANNED = 500, WORKERS_PER_PLAN = 4 };

static bool is_unplanned_in(const Task *task, uint32_t dialect)
{
    return task->state == TASK_UNPLANNED && task->dialect == dialect;
}

static bool may_share(const Run *run, uint32_t dialect)
{
    /* Any header may declare the method that a message means, or add one to a class, and the check
     * of a shared parse does not follow that. */
    return run->dialects.items[dialect].example->superset != SUPERSET_OBJECTIVE_C &&
           run->options->share != SHARE_NEVER;
}

/* The shards of a cluster run must all make the same plans, however many workers each has. */
static size_t plan_count(const Run *run, size_t units)
{
    size_t workers = run_is_shard(run) ? 1 : pool_size(run->pool);
    return MAX((units + MOST_PLANNED - 1) / MOST_PLANNED,
               MIN(workers / WORKERS_PER_PLAN, units / FEWEST_PLANNED));
}

static void gather_dialect(Run *run, uint32_t dialect)
{
    size_t units = 0;
    vector_each (task, &run->tasks)
        units += is_unplanned_in(task, dialect);
    size_t plans = units > 1 && may_share(run, dialect) ? plan_count(run, units) : 0;
    size_t first = run->plans.count;
    vector_fill(&run->plans, first + plans, (Numbers){0});
    for (uint32_t i = 0, taken = 0; i < run->tasks.count; i++) {
        Task *task = &run->tasks.items[i];
        if (!is_unplanned_in(task, dialect))
            continue;
        task->state = plans ? TASK_PLANNING : TASK_WAITING;
        task->layer = task->fallback;
        if (!plans)
            continue;
        Numbers *plan = &run->plans.items[first + (taken++ * plans / units)];
        vector_push(plan, i);
    }
}

bool planning_gather(Run *run)
{
    bool has_any = false;
    vector_each (task, &run->tasks) {
        has_any |= task->state == TASK_UNPLANNED;
        if (task->state == TASK_UNPLANNED)
            gather_dialect(run, task->dialect);
    }
    return has_any;
}

bool planning_submit(Run *run, Error *error)
{
    size_t index = run->plans_submitted++;
    const Numbers *tasks = &run->plans.items[index];
    Plan plan = {.banned = words_of(&run->banned),
                 .fixed = words_of(&run->fixed_names),
                 .at_any_cost = run->options->share == SHARE_ALWAYS};
    vector_each (at, tasks) {
        const Task *task = &run->tasks.items[*at];
        vector_push(&plan.units,
                    (PlannedUnit){task->unit->file, words_of(&task->macros), task->unit->includes,
                                  .forced = task->unit->forced, .shunned = task->shunned});
    }
    Buffer inputs = {0};
    plan_encode_inputs(&plan, &inputs);
    Job job = {.kind = JOB_PLAN,
               .tree = run->compdb.tree,
               .dialect =
                   run_dialect_reply(run, run->tasks.items[tasks->items[0]].dialect)->dialect,
               .plan = buffer_slice(&inputs)};
    bool submitted = pool_submit(run->pool, &job, 0, SIZE_MAX - index, error);
    buffer_release(&inputs);
    plan_release(&plan);
    return submitted;
}

/* Rejected units may have lower layers to fall back on, which the plan knows nothing of. */
static bool beats_fallbacks(const Run *run, const Plan *plan, const Numbers *tasks)
{
    uint64_t with_plan = 0;
    uint64_t without = 0;
    vector_each (layer, &plan->layers)
        with_plan += layer->tokens * 3 / 2;
    for (size_t i = 0; i < tasks->count; i++) {
        const Task *task = &run->tasks.items[tasks->items[i]];
        const PlannedUnit *planned = &plan->units.items[i];
        if (!task->rejections)
            return true;
        with_plan += planned->layer == NONE ? task->tokens : planned->tokens;
        without += task->tokens;
    }
    return with_plan < without || run->options->share == SHARE_ALWAYS;
}

static void adopt(Run *run, Plan *plan, const Numbers *tasks)
{
    if (!beats_fallbacks(run, plan, tasks))
        return;
    uint32_t first = (uint32_t)run->layers.count;
    vector_each (planned, &plan->layers) {
        Layer layer = {.parent = planned->parent == NONE ? NONE : first + planned->parent,
                       .dialect = run->tasks.items[tasks->items[0]].dialect,
                       .tokens = planned->tokens};
        for (size_t i = 0; i < RECIPE_LISTS; i++)
            vector_each (word, &planned->recipe.lists[i])
                vector_push(&layer.recipe.lists[i], arena_string(&run->arena, *word));
        vector_push(&run->layers, layer);
    }
    for (size_t i = 0; i < tasks->count; i++) {
        Task *task = &run->tasks.items[tasks->items[i]];
        const PlannedUnit *planned = &plan->units.items[i];
        if (planned->layer != NONE)
            task->layer = first + planned->layer;
        task->tokens = planned->tokens;
        task->affinity = planned->affinity;
        task->plain_tokens = planned->plain_tokens;
    }
    vector_each (note, &plan->notes)
        vector_push(&run->profile.notes, arena_string(&run->arena, *note));
}

bool planning_finish(Run *run, const Completion *completion)
{
    if (SIZE_MAX - completion->ticket >= run->plans.count)
        return false;
    Numbers *tasks = &run->plans.items[SIZE_MAX - completion->ticket];
    const Reply *reply = &completion->reply;
    Plan plan = {0};
    if (reply->status == REPLY_DONE && plan_decode_results(&plan, reply->plan) &&
        plan.units.count == tasks->count)
        adopt(run, &plan, tasks);
    else
        vector_push(
            &run->notes,
            arena_format(&run->arena,
                         "Choosing preludes for %zu units failed, which slows indexing: %s.",
                         tasks->count, reply->reason));
    vector_each (at, tasks)
        run->tasks.items[*at].state = TASK_WAITING;
    run->profile.planning += (double)reply->microseconds[PHASE_PARSE] / 1e6;
    run->profile.worker_memory = MAX(run->profile.worker_memory, reply->peak_memory);
    vector_release(tasks);
    plan_release(&plan);
    return true;
}

bool planning_run(Run *run, Error *error)
{
    planning_gather(run);
    progress_begin(run->progress, PLANNING_PHASE, 0, NULL);
    while (planning_has_more(run) || pool_is_busy(run->pool)) {
        Completion completion;
        if (planning_has_more(run) && pool_has_room(run->pool)) {
            if (!planning_submit(run, error))
                return false;
        } else if (pool_wait(run->pool, 1, &completion)) {
            bool has_failed = completion.reply.status != REPLY_DONE;
            if (has_failed)
                error_format(error, "cannot share out the units: %s", completion.reply.reason);
            planning_finish(run, &completion);
            completion_release(&completion);
            if (has_failed)
                return false;
        }
    }
    progress_end(run->progress);
    return true;
}

void planning_release(Run *run)
{
    vector_each (tasks, &run->plans)
        vector_release(tasks);
    vector_release(&run->plans);
    run->plans_submitted = 0;
}
