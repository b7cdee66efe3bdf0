/* Looks up the built tasks in the cache a group at a time, by the unions of index/cache/groups.h.
 * If some file of a union has changed, each of its tasks is looked up by itself, and the union is
 * made again once they are all done. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "index/cache/groups.h"
#include "index/cache/states.h"

enum { USUAL_GROUP = 64, SMALLEST_GROUP = 8 };

typedef struct {
    size_t start, end; /* among the tasks */
    uint64_t key;
} Group;

/* The paths decide where groups end, so a unit that comes or goes changes only its own group. */
static bool next_group(const Run *run, Group *group)
{
    *group = (Group){group->end, group->end, hash_string("a group of units")};
    while (group->end < run->tasks.count) {
        const Task *task = &run->tasks.items[group->end++];
        group->key = hash_add_number(group->key, task->key);
        if (hash_string(task->path) % USUAL_GROUP == 0)
            break;
    }
    return group->end > group->start;
}

static void recall_group(Run *run, Group group)
{
    StateGroup stored;
    bool holds = group_load(&stored, run->cache, group.key) &&
                 stored.states.count == group.end - group.start &&
                 disk_agrees(&run->disk, &stored.stored.manifest);
    if (holds) {
        inventory_add_unit(&run->inventory, &stored.stored.manifest);
        map_add(&run->inventory.held_groups, group.key);
    }
    for (size_t i = group.start; i < group.end; i++) {
        uint64_t state = holds ? stored.states.items[i - group.start] : 0;
        if (state)
            task_accept_in_group(run, &run->tasks.items[i], state);
        else
            task_recall(run, &run->tasks.items[i]);
    }
    group_release(&stored);
}

void task_groups_recall(Run *run)
{
    for (Group group = {0}; next_group(run, &group);)
        recall_group(run, group);
}

void task_groups_save(Run *run)
{
    Hashes states = {0};
    for (Group group = {0}; next_group(run, &group);) {
        if (group.end - group.start < SMALLEST_GROUP)
            continue;
        vector_push(&run->inventory.manifests, group.key);
        if (map_has(&run->inventory.held_groups, group.key))
            continue;
        states.count = 0;
        for (size_t i = group.start; i < group.end; i++) {
            const Task *task = &run->tasks.items[i];
            bool is_clean = task->outcome == UNIT_CLEAN;
            vector_push(&states, is_clean ? states_load(run->cache, task->key).items[0] : 0);
        }
        group_save(run->cache, group.key, &states);
    }
    vector_release(&states);
}
