/* `refscope index`, from the top. It settles the options, loads the compile commands, locks the
 * index folder, and makes a task of each unit. rounds.c then does the work. run.h lists all the
 * steps. */
#include "index/driver/run.h"

#include "base/clock.h"
#include "base/path.h"
#include "index/driver/folder.h"
#include "index/driver/listing.h"
#include "index/driver/worker_memory.h"
#include "store/versions.h"

#include <signal.h>
#include <unistd.h>

/* The last quarter of the memory is for mapped preludes, for other programs, and for what the
 * workers gain between two measurements. */
static Allowance allowance(const Run *run)
{
    uint64_t usable = worker_memory_available("/") / 4 * 3;
    uint64_t each = run->options->memory_bytes;
    return (Allowance){run_seconds(run), each ? each : usable, usable};
}

/* From here on, no file that the run makes is more readable than the tree. */
static void limit_readers(Run *run)
{
    const IndexOptions *options = run->options;
    const char *root = run->compdb.tree.root;
    const char *written = run_is_shard(run) ? options->output : options->index_folder;
    run->privacy = privacy_start(&run->compdb, &run->compdb.excludes);
    run->privacy.public_files = &run->disk.public_files;
    run->denied_bits = privacy_denied_bits(run->privacy.ordinary, root,
                                           written ? path_resolve(&run->arena, written) : root);
    audience_deny(run->denied_bits);
}

/* The tasks of a cluster run side by side, so each has a cache and a lock of its own. */
static bool make_folders(Run *run, const char **guarded, Error *error)
{
    const IndexOptions *options = run->options;
    Arena *arena = &run->arena;
    limit_readers(run);
    run->folder = folder_make(arena, options->index_folder, run->compdb.tree.root, error);
    const char *cache = run->folder ? folder_make_cache(arena, run->folder, error) : NULL;
    if (cache && run_is_shard(run))
        cache = folder_make_inner(arena, cache,
                                  arena_format(arena, SHARD_CACHE_PREFIX "%u-of-%u",
                                               options->shard_number, options->shard_count),
                                  error);
    if (!cache)
        return false;
    *guarded = run_is_shard(run) ? cache : run->folder;
    run->index_path = path_join(arena, run->folder, STORE_FILE_NAME);
    run->cache_path = path_join(arena, cache, CACHE_FILE_NAME);
    run->prelude_folder = folder_make_inner(arena, cache, PRELUDE_FOLDER_NAME, error);
    return run->prelude_folder &&
           (!run_is_shard(run) || file_make_folders(path_folder(arena, options->output), error));
}

/* Makes sure that the old index may be replaced, and saves the settings. A shard replaces no index:
 * it keeps only its own tasks, and carries the settings to `link`. */
static bool prepare_output(Run *run, Error *error)
{
    progress_end(run->progress);
    if (!old_index_check_programs(run, error))
        return false;
    if (run_is_shard(run)) {
        bool is_dealt = shard_tasks_select(run, error);
        run->shard.settings = settings_to_text(&run->settings, &run->arena);
        return is_dealt;
    }
    if (!old_index_may_be_replaced(run, error))
        return false;
    settings_say_what_is_dropped(&run->last, &run->settings);
    return run_settings_save_early(run, error);
}

static bool make_tasks(Run *run, Error *error)
{
    foreign_cache_settle(run);
    run->cache = cache_open(run->cache_path, error);
    if (!run->cache)
        return false;
    run->pool = pool_create(run_jobs(run), allowance(run), error);
    disk_recall_stamps(&run->disk, run->cache);
    return run->pool && tasks_create(run, error);
}

static bool index_locked(Run *run, Error *error)
{
    progress_begin(run->progress, "Looking at the tree", 0, NULL);
    disk_forget(&run->disk);
    TreeListing *listing = run->options->compiled_only
                               ? NULL
                               : listing_start(run_files_request(run), run_jobs(run) > 1);
    bool has_tasks = make_tasks(run, error);
    return listing_finish(listing, run, error) && has_tasks && prepare_output(run, error) &&
           rounds_run(run, error);
}

static bool load_commands(Run *run, Error *error)
{
    progress_begin(run->progress, "Reading the compile commands", 0, NULL);
    bool is_loaded = compdb_load(&run->compdb, &run->options->sources, error);
    progress_end(run->progress);
    return is_loaded;
}

static void run_release(Run *run)
{
    progress_destroy(run->progress);
    pool_destroy(run->pool);
    inventory_release(&run->inventory);
    cache_close(run->cache);
    disk_release(&run->disk);
    privacy_release(&run->privacy);
    layers_release(run);
    vector_each (task, &run->tasks)
        vector_release(&task->macros);
    vector_each (dialect, &run->dialects)
        completion_release(&dialect->probed);
    vector_release(&run->tasks);
    vector_release(&run->dialects);
    toolchains_release(&run->toolchains);
    map_release(&run->dialect_by_flags);
    vector_release(&run->shard.own);
    vector_release(&run->front_notes);
    vector_release(&run->front_warnings);
    vector_release(&run->text_files);
    vector_release(&run->banned);
    vector_release(&run->fixed_names);
    buffer_release(&run->modules);
    vector_release(&run->notes);
    vector_release(&run->profile.notes);
    settings_release(&run->settings);
    settings_release(&run->last);
    compdb_release(&run->compdb);
    arena_release(&run->arena);
}

bool indexer_run(const IndexOptions *options, Error *error)
{
    Run run = {.chosen = *options, .started = clock_wall()};
    run.options = &run.chosen;
    run.progress = progress_create();
    run.disk.tree = &run.compdb.tree;
    signal(SIGPIPE, SIG_IGN); /* A worker may die while it is being written to. */
    const char *guarded = NULL;
    int lock = -1;
    bool done = (!options->save_as || version_name_check(options->save_as, error)) &&
                (!run_is_shard(&run) || shard_may_replace(options->output, error)) &&
                run_settings_find_sources(&run, error) && load_commands(&run, error) &&
                make_folders(&run, &guarded, error) &&
                (lock = folder_lock(guarded, run_seconds(&run), error)) >= 0 &&
                run_settings_complete(&run, error) && index_locked(&run, error);
    run_release(&run);
    if (lock >= 0)
        close(lock);
    return done;
}
