/* Remembers the parses that timed out, so that a unit that hangs does not cost its --timeout in
 * each run. The same goes for any failure of a guessed unit.
 *
 * Such a parse leaves no manifest, so nobody knows which files it read. The failure therefore holds
 * for as long as its *circumstances* stay the same: the limits on time and memory, and each file
 * that an #include line of the unit may lead to. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/include_lines.h"

typedef struct {
    Run *run;
    Arena arena;
    Strings folders; /* the unit's search path */
    Strings files;   /* index paths */
    Map tried, found;
} Reach;

static void try_path(Reach *reach, const char *folder, const char *name)
{
    const char *path = path_join(&reach->arena, folder, name);
    if (!map_add(&reach->tried, hash_string(path)) || !file_is_regular(path))
        return;
    path =
        tree_index_path(&reach->run->compdb.tree, &reach->arena, path_resolve(&reach->arena, path));
    if (map_add(&reach->found, hash_string(path)))
        vector_push(&reach->files, path);
}

/* Every folder that has the name counts, since #include_next may go on to it. */
static void look_for(Reach *reach, const char *own_folder, const char *name)
{
    try_path(reach, own_folder, name);
    vector_each (folder, &reach->folders)
        try_path(reach, *folder, name);
}

/* False if a file of the project has a line such as `#include HEADER`, which cannot be followed. */
static bool find_files(Reach *reach, const Task *task)
{
    const Run *run = reach->run;
    const Unit *unit = task->unit;
    for (size_t i = 0; i < unit->includes.count; i++)
        if (strchr(unit->includes.items[i], '/'))
            vector_push(&reach->folders, strchr(unit->includes.items[i], '/'));
    vector_each (folder, &run_dialect_reply(run, task->dialect)->dialect.system_folders)
        vector_push(&reach->folders, *folder);
    try_path(reach, "/", unit->file);
    for (size_t i = 0; i < unit->forced.count; i++)
        look_for(reach, run->compdb.tree.root, unit->forced.items[i]);
    bool is_complete = true;
    IncludeLines lines = {0};
    for (size_t i = 0; i < reach->files.count; i++) {
        const char *path = tree_disk_path(&run->compdb.tree, &reach->arena, reach->files.items[i]);
        lines.count = 0;
        is_complete &=
            include_lines_read(path, &reach->arena, &lines) || !tree_holds(reach->files.items[i]);
        vector_each (line, &lines)
            look_for(reach, path_folder(&reach->arena, path), line->name);
    }
    vector_release(&lines);
    return is_complete;
}

/* 0 if they are not known, as when a file changed after `since`: the parse may have read either
 * text. Where the lines cannot be followed, any file of the tree may be meant. */
static uint64_t hash_circumstances(Run *run, const Task *task, int64_t since)
{
    Reach reach = {.run = run};
    bool is_known = find_files(&reach, task);
    if (!is_known) {
        vector_each (path, &run->text_files)
            vector_push(&reach.files, *path);
        is_known = run->text_files.count > 0;
    }
    uint64_t hash = hash_add_number(pool_seconds(run->pool), run->options->memory_bytes);
    vector_each (path, &reach.files) {
        const DiskFile *file = disk_file(&run->disk, *path);
        is_known &= file->stamp.changed < since;
        hash = hash_add_string(hash + file->hash, *path);
    }
    vector_release(&reach.folders);
    vector_release(&reach.files);
    map_release(&reach.tried);
    map_release(&reach.found);
    arena_release(&reach.arena);
    return is_known ? hash : 0;
}

static uint64_t failure_key(const Task *task)
{
    return hash_add_string(task->key, "its failure");
}

bool failure_recall(Run *run, Task *task)
{
    Buffer bytes = {0};
    cache_get(run->cache, SHELF_MANIFESTS, failure_key(task), &bytes);
    Reader reader = wire_reader(buffer_slice(&bytes));
    uint64_t circumstances = wire_hash(&reader);
    const char *reason = wire_string(&reader);
    bool holds = wire_done(&reader) && circumstances == hash_circumstances(run, task, INT64_MAX);
    if (holds) {
        task_fail(run, task, reason);
        vector_push(&run->inventory.manifests, failure_key(task));
    }
    buffer_release(&bytes);
    return holds;
}

void failure_save(Run *run, const Task *task)
{
    uint64_t circumstances = hash_circumstances(run, task, task->started);
    if (!circumstances)
        return;
    Buffer bytes = {0};
    wire_put_hash(&bytes, circumstances);
    wire_put_string(&bytes, task->reason);
    cache_put(run->cache, SHELF_MANIFESTS, failure_key(task), buffer_slice(&bytes));
    vector_push(&run->inventory.manifests, failure_key(task));
    buffer_release(&bytes);
}
