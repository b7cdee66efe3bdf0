/* Narrows a run down to one shard's tasks. It estimates what each costs, and lets
 * index/shards/deal.h choose. It also fills in the shard's header, by which `link` later sees that
 * all shards were dealt from the same units. */
#include "index/driver/run.h"

#include "base/hash.h"

enum { UNPLANNED_HEADER_TOKENS = 50000 };

/* Drops the tasks that are not in the line, and empties it. */
static void keep_tasks(Run *run, DealtUnits *line)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->tasks.count; i++) {
        if (kept < line->count && line->items[kept].unit == i)
            run->tasks.items[kept++] = run->tasks.items[i];
        else
            vector_release(&run->tasks.items[i].macros);
    }
    run->tasks.count = kept;
    line->count = 0;
}

/* The root is left out of each path, so that the hash holds wherever the tree is checked out. */
static uint64_t hash_without_root(uint64_t hash, Words flags, const char *root)
{
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i];
        const char *rooted = strstr(flag, root);
        if (rooted)
            hash = hash_add_slice(hash, (Slice){flag, (size_t)(rooted - flag)});
        hash = hash_add_string(hash, rooted ? rooted + strlen(root) : flag);
    }
    return hash;
}

static uint64_t unit_hash(const Run *run, const Task *task)
{
    const Unit *unit = task->unit;
    const Words lists[] = {unit->dialect, unit->macros, unit->includes, unit->forced};
    uint64_t hash = hash_string(task->path);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        hash = hash_without_root(hash + i, lists[i], run->compdb.tree.root);
    return hash_add_number(hash, task->serial);
}

static uint64_t work_hash(const Run *run)
{
    const Strings *excludes = &run->compdb.excludes;
    uint64_t hash = hash_add_strings(run->options->compiled_only, excludes->items, excludes->count);
    hash = hash_add_number(hash, run->options->guess);
    vector_each (task, &run->tasks) {
        const char *built_ins = run_dialect_reply(run, task->dialect)->dialect.built_ins;
        hash = hash_add_number(hash_add_string(hash, built_ins ? built_ins : ""),
                               unit_hash(run, task));
    }
    return hash;
}

static bool line_up_by_plan(Run *run, DealtUnits *line, Error *error)
{
    vector_each (task, &run->tasks) {
        task->layer = task->fallback = NONE;
        bool can_be_planned = run_dialect_reply(run, task->dialect)->status == REPLY_DONE;
        task->state = can_be_planned ? TASK_UNPLANNED : TASK_DONE;
    }
    if (!planning_run(run, error))
        return false;
    Numbers users = {0};
    vector_fill(&users, run->layers.count, 0);
    vector_each (task, &run->tasks)
        for (uint32_t layer = task->layer; layer != NONE; layer = run->layers.items[layer].parent)
            users.items[layer]++;
    for (uint32_t i = 0; i < run->tasks.count; i++) {
        const Task *task = &run->tasks.items[i];
        DealtUnit lined = {map_pair(task->layer, task->affinity), task_cost(task), i};
        for (uint32_t layer = task->layer; layer != NONE; layer = run->layers.items[layer].parent)
            lined.cost += run->layers.items[layer].tokens / users.items[layer];
        vector_push(line, lined);
    }
    vector_release(&users);
    layers_release(run);
    run->profile.notes.count = 0;
    return true;
}

bool shard_tasks_select(Run *run, Error *error)
{
    ShardHeader *header = &run->shard;
    ShardPlace shard = run_shard(run);
    *header = (ShardHeader){.number = shard.number,
                            .count = shard.count,
                            .work = work_hash(run),
                            .units = run->tasks.count,
                            .compiler = run->compiler,
                            .audience = run->privacy.ordinary};

    DealtUnits line = {0};
    for (uint32_t i = 0; i < run->tasks.count; i++) {
        Task *task = &run->tasks.items[i];
        task->tokens = (file_size_of(task->unit->file) / BYTES_PER_TOKEN) + UNPLANNED_HEADER_TOKENS;
        vector_push(&line, (DealtUnit){task->dialect, task->tokens, i});
    }
    deal_band(shard, &line);
    keep_tasks(run, &line);
    if (!line_up_by_plan(run, &line, error)) {
        vector_release(&line);
        return false;
    }
    deal_within_band(shard, &line);
    keep_tasks(run, &line);
    vector_release(&line);
    vector_each (task, &run->tasks)
        vector_push(&header->own, unit_hash(run, task));
    return true;
}
