/* The index that is already in the folder: whether a run may build on it or replace it, and what
 * would be lost by that. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/files.h"
#include "index/driver/folder.h"
#include "index/front/front_ends.h"
#include "index/front/host/host.h"
#include "text/terminal.h"

/* Keys in the cache. Nothing writes the second any more: it is all that a format-1 index, which has
 * no settings, tells of how it was made. */
#define STAMP_KEY hash_string("the stamp of the index")
#define DATABASE_KEY hash_string("whether it came of a database")

/* Nobody can choose a file's inode and change time, as they could its content. 0 without a file. */
static uint64_t hash_stamp(Run *run)
{
    FileStamp stamp;
    if (!file_stamp(run->index_path, &stamp))
        return 0;
    return hash_add_number(hash_add_number(stamp.size, stamp.inode), (uint64_t)stamp.changed);
}

bool old_index_is_ours(Run *run)
{
    return cache_get_hash(run->cache, STAMP_KEY) == hash_stamp(run);
}

/* NULL if it is missing or damaged, which says nothing about the run that made it. */
static Store *open_old(const char *folder)
{
    Error ignored;
    return store_open(folder, &ignored);
}

const char *old_index_root(Arena *arena, const char *folder)
{
    const char *bound = settings_bound(arena, folder);
    if (folder_has_usual_name(path_normalize(arena, folder)))
        return file_exists(path_join(arena, folder, STORE_FILE_NAME)) ||
                       file_exists(path_join(arena, folder, SETTINGS_FILE_NAME))
                   ? bound
                   : NULL;
    Store *old = open_old(folder);
    const char *root = old ? path_resolve(arena, store_meta(old)->tree.root) : NULL;
    store_close(old);
    return root && path_under(bound, root) ? root : NULL;
}

bool old_index_may_hold(const char *folder, const char *index_path)
{
    Arena arena = {0};
    FolderEntries entries = {0};
    Error ignored;
    Store *old = open_old(folder);
    bool may_hold =
        !old || !store_folder(old, index_path, &arena, &entries, &ignored) || entries.count;
    vector_release(&entries);
    store_close(old);
    arena_release(&arena);
    return may_hold;
}

/* ---- What a run would change ---- */

typedef struct {
    size_t count;
    const char *example;
} Dropped;

/* The units that the run lacks, though their files are still there and not excluded. A file that is
 * compiled in two ways is two units. */
static Dropped find_dropped_units(Run *run, Store *old)
{
    Arena scratch = {0};
    Map left = {0};
    vector_each (unit, &run->compdb.units) {
        uint64_t key = hash_string(unit->file);
        map_put(&left, key, map_intern(&left, key, 0) + 1);
    }
    Tree tree = store_meta(old)->tree;
    if (run->options->sources.last_root && !run->options->sources.root)
        tree.root = run->options->sources.last_root;
    Dropped dropped = {0};
    StoredUnits units = {0};
    Error ignored;
    store_units(old, &scratch, &units, &ignored);
    vector_keep_if(unit, &units, unit_is_built(unit));
    vector_each (unit, &units) {
        const char *file = tree_disk_path(&tree, &scratch, unit->path);
        uint32_t count = map_intern(&left, hash_string(file), 0);
        if (count)
            map_put(&left, hash_string(file), count - 1);
        else if (file_exists(file) && !files_excluded(&run->compdb.excludes, unit->path) &&
                 !dropped.count++)
            dropped.example = arena_string(&run->arena, unit->path);
    }
    vector_release(&units);
    map_release(&left);
    arena_release(&scratch);
    return dropped;
}

/* A file that was there when the old index was made, and is not in it, was left out on purpose. */
static bool was_left_out(Run *run, Store *old, const char *path, int64_t made)
{
    const StoredFile *stored = NULL;
    Error ignored;
    if (!store_file_by_path(old, path, &stored, &ignored) || stored)
        return false;
    const DiskFile *file = disk_file(&run->disk, path);
    return file->hash && file->is_text && file->stamp.modified <= made;
}

static const char *find_left_out(Run *run, Store *old)
{
    FileStamp index = {0};
    file_stamp(run->index_path, &index);
    vector_each (path, &run->text_files)
        if (was_left_out(run, old, *path, index.modified))
            return *path;
    vector_each (task, &run->tasks)
        if (tree_holds(task->path) && was_left_out(run, old, task->path, index.modified))
            return task->path;
    return NULL;
}

static void find_forgotten_programs(Run *run, Store *old, Strings *changes)
{
    const FrontEnd *front_end;
    for (size_t i = 0; (front_end = front_end_at(i)); i++) {
        const ProgramOption *option = front_end->program;
        if (option && !run_program(run, front_end) && option->was_used(old))
            vector_push(changes,
                        arena_format(&run->arena, "drops the old index's %s %s, for want of --%s",
                                     front_end->name, option->gives, option->setting.name));
    }
}

/* An index may have no settings beside it, as when it was copied alone. Then only its content tells
 * how it was made. A run without a PATH is meant to repeat that, so it stops where it would not. */
static bool check_changes(Run *run, Store *old, Error *error)
{
    Arena *arena = &run->arena;
    Strings changes = {0};
    Dropped dropped = find_dropped_units(run, old);
    if (dropped.count)
        vector_push(&changes, arena_format(arena, "drops %zu unit%s of the old index, such as %s",
                                           dropped.count, plural(dropped.count), dropped.example));
    bool is_unknown = !run->last.exists && !run->options->forget;
    const char *left_out = is_unknown ? find_left_out(run, old) : NULL;
    if (left_out)
        vector_push(&changes, arena_format(arena,
                                           "adds %s, which the old index left out, as --exclude "
                                           "and --compiled-only do",
                                           left_out));
    if (is_unknown)
        find_forgotten_programs(run, old, &changes);
    bool may_go_on = !is_unknown || !run->is_bare || !changes.count;
    vector_each (change, &changes)
        terminal_say("note: this run %s.", *change);
    vector_release(&changes);
    return may_go_on ||
           error_set(error,
                     "%s does not say how its index was made, so it was left as it is; run "
                     "`refscope index PATH` once with all the options that you want, and they "
                     "will be remembered",
                     run->folder);
}

/* A failed build may have removed the database. Guessed flags must not then take its place. */
static bool check_guess(Run *run, Error *error)
{
    bool had_database =
        run->last.exists ? run->last.had_database : cache_get_hash(run->cache, DATABASE_KEY) != 0;
    if (!run->compdb.guessed_folder || !had_database || !hash_stamp(run) ||
        (run->options->forget && !run->is_bare))
        return true;
    return error_set(error,
                     "%s has no compile_commands.json, but the index was made from one; generate "
                     "it again or name it, or to index with guessed flags give both a PATH and "
                     "--forget",
                     run->compdb.guessed_folder);
}

static bool check_program(Run *run, const FrontEnd *front_end, Error *error)
{
    const char *name = run_program(run, front_end);
    FrontProgram program;
    Error cause;
    if (!name || host_find_program(&run->arena, name, &program, &cause))
        return true;
    const ProgramOption *option = front_end->program;
    Store *old = open_old(run->folder);
    bool loses_facts = old && option->was_used(old);
    store_close(old);
    return !loses_facts ||
           error_set(error,
                     "%s, so the index would lose its %s %s and was left as it is; name "
                     "another with --%s, or do without them by --forget",
                     cause.message, front_end->name, option->gives, option->setting.name);
}

bool old_index_check_programs(Run *run, Error *error)
{
    const FrontEnd *front_end;
    for (size_t i = 0; (front_end = front_end_at(i)); i++)
        if (!check_program(run, front_end, error))
            return false;
    return true;
}

bool old_index_may_be_replaced(Run *run, Error *error)
{
    if (!check_guess(run, error))
        return false;
    Store *old = open_old(run->folder);
    bool may = !old || check_changes(run, old, error);
    store_close(old);
    return may;
}

void old_index_note_written(Run *run)
{
    uint64_t stamp = hash_stamp(run);
    if (cache_get_hash(run->cache, STAMP_KEY) != stamp)
        cache_put_hash(run->cache, STAMP_KEY, stamp);
    vector_push(&run->inventory.manifests, STAMP_KEY);
}
