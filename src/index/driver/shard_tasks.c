/* Chooses a shard's units. Every task of a cluster makes the same choice by itself: it lines the
 * units up by the prelude that a plan gives them, and cuts the line into stretches of equal cost.
 *
 * Planning takes about a hundredth of the time that parsing does. So that it stays a small part of
 * each task, the units are first cut by path into bands of a few shards, and a task plans only its
 * band. */
#include "index/driver/run.h"

#include "base/hash.h"

enum { SHARDS_IN_A_BAND = 8, UNPLANNED_HEADER_TOKENS = 50000 };

typedef struct {
    uint64_t order, cost;
    uint32_t task;
} Lined;

typedef VECTOR(Lined) Line;

static int compare_lined(const void *left, const void *right)
{
    const Lined *a = left;
    const Lined *b = right;
    return a->order != b->order ? COMPARE(a->order, b->order) : COMPARE(a->task, b->task);
}

/* Keeps the tasks whose middles fall in the stretches from `first` up to `end`, of `count`. */
static void keep_stretches(Run *run, Line *line, unsigned first, unsigned end, unsigned count)
{
    vector_sort(line, compare_lined);
    double total = 0;
    vector_each (lined, line)
        total += (double)lined->cost;
    bool *is_kept = memory_allocate(run->tasks.count, sizeof *is_kept);
    double before = 0;
    vector_each (lined, line) {
        double stretch = (before + ((double)lined->cost / 2)) / total * count;
        is_kept[lined->task] = stretch >= first && stretch < end;
        before += (double)lined->cost;
    }
    size_t kept = 0;
    for (size_t i = 0; i < run->tasks.count; i++) {
        if (is_kept[i])
            run->tasks.items[kept++] = run->tasks.items[i];
        else
            vector_release(&run->tasks.items[i].macros);
    }
    run->tasks.count = kept;
    line->count = 0;
    free(is_kept);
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
    vector_each (task, &run->tasks) {
        const char *built_ins = run->dialects.items[task->dialect].probed.reply.dialect.built_ins;
        hash = hash_add_number(hash_add_string(hash, built_ins ? built_ins : ""),
                               unit_hash(run, task));
    }
    return hash;
}

static void line_up_by_plan(Run *run, Line *line)
{
    vector_each (task, &run->tasks) {
        task->layer = task->fallback = NONE;
        bool can_be_planned = run->dialects.items[task->dialect].probed.reply.status == REPLY_DONE;
        task->state = can_be_planned ? TASK_UNPLANNED : TASK_DONE;
    }
    layers_plan(run);
    Numbers users = {0};
    vector_fill(&users, run->layers.count, 0);
    vector_each (task, &run->tasks)
        for (uint32_t layer = task->layer; layer != NONE; layer = run->layers.items[layer].parent)
            users.items[layer]++;
    for (uint32_t i = 0; i < run->tasks.count; i++) {
        const Task *task = &run->tasks.items[i];
        Lined lined = {map_pair(task->layer, task->affinity), task_cost(task), i};
        for (uint32_t layer = task->layer; layer != NONE; layer = run->layers.items[layer].parent)
            lined.cost += run->layers.items[layer].tokens / users.items[layer];
        vector_push(line, lined);
    }
    vector_release(&users);
    layers_release(run);
    run->profile.notes.count = 0;
}

void shard_select_tasks(Run *run, ShardHeader *header)
{
    unsigned number = run->options->shard_number;
    unsigned count = run->options->shard_count;
    *header = (ShardHeader){.number = number,
                            .count = count,
                            .work = work_hash(run),
                            .units = run->tasks.count,
                            .compiler = run->compiler,
                            .audience = run->privacy.ordinary};

    unsigned first = number - (number % SHARDS_IN_A_BAND);
    unsigned end = MIN(first + SHARDS_IN_A_BAND, count);
    Line line = {0};
    for (uint32_t i = 0; i < run->tasks.count; i++) {
        Task *task = &run->tasks.items[i];
        FileStamp stamp = {0};
        file_stamp(task->unit->file, &stamp);
        task->tokens = (stamp.size / BYTES_PER_TOKEN) + UNPLANNED_HEADER_TOKENS;
        vector_push(&line, (Lined){task->dialect, task->tokens, i});
    }
    keep_stretches(run, &line, first, end, count);
    line_up_by_plan(run, &line);
    keep_stretches(run, &line, number - first, number - first + 1, end - first);
    vector_release(&line);
    vector_each (task, &run->tasks)
        vector_push(&header->own, unit_hash(run, task));
}
