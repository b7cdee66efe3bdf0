/* `refscope index`, from the top. It finds the units, locks the index folder, and then makes a
 * *round*: it parses what the cache lacks, runs the other front ends, and links the facts or writes
 * them to a shard. If a file changed meanwhile, or the cache proved damaged, it goes round again.
 */
#include "index/driver/run.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "index/cache/sweep.h"
#include "index/compdb/files.h"
#include "index/driver/folder.h"
#include "index/driver/kept_versions.h"
#include "index/driver/listing.h"
#include "index/driver/summary.h"
#include "index/driver/worker_memory.h"
#include "index/front/front_ends.h"
#include "index/front/host/host.h"
#include "store/versions.h"
#include "text/terminal.h"

#include <signal.h>
#include <unistd.h>

enum { MOST_ROUNDS = 4 };

static unsigned jobs(const Run *run)
{
    return run->options->jobs ? run->options->jobs : process_processors();
}

static unsigned timeout_seconds(const Run *run)
{
    return run->options->timeout_seconds ? run->options->timeout_seconds : INDEXER_DEFAULT_SECONDS;
}

/* The last quarter of the memory is for mapped preludes, for other programs, and for what the
 * workers gain between two weighings. */
static Allowance allowance(const Run *run)
{
    uint64_t usable = worker_memory_available("/") / 4 * 3;
    uint64_t each = run->options->memory_bytes;
    return (Allowance){timeout_seconds(run), each ? each : usable, usable};
}

static bool is_shard(const Run *run)
{
    return run->options->shard_count > 0;
}

/* From here on, no file that the run makes is more readable than the tree. */
static void limit_readers(Run *run)
{
    const IndexOptions *options = run->options;
    const char *root = run->compdb.tree.root;
    const char *written = is_shard(run) ? options->output : options->index_folder;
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
    if (cache && is_shard(run))
        cache = folder_make_inner(arena, cache,
                                  arena_format(arena, SHARD_CACHE_PREFIX "%u-of-%u",
                                               options->shard_number, options->shard_count),
                                  error);
    if (!cache)
        return false;
    *guarded = is_shard(run) ? cache : run->folder;
    run->cache_path = path_join(arena, cache, CACHE_FILE_NAME);
    run->prelude_folder = folder_make_inner(arena, cache, PRELUDE_FOLDER_NAME, error);
    return run->prelude_folder &&
           (!is_shard(run) || file_make_folders(path_folder(arena, options->output), error));
}

static void describe_units(const Run *run, LinkInput *input)
{
    vector_each (task, &run->tasks) {
        vector_push(&input->units, (LinkUnit){task->path, task->outcome, task->reason, false});
        input->parsed += task->was_parsed;
        input->shared += task->was_shared;
    }
    if (!is_shard(run))
        vector_each (guess, &input->guesses)
            vector_push(&input->units, guess->unit);
}

static void describe_skipped_entries(Run *run, LinkInput *input)
{
    vector_each (unit, &run->compdb.units)
        if (unit->language == LANGUAGE_OTHER)
            vector_push(&input->units,
                        (LinkUnit){tree_index_path(&run->compdb.tree, &run->arena, unit->file),
                                   UNIT_SKIPPED, "it is not C or C++", false});
    vector_each (path, &run->compdb.excluded_units)
        vector_push(&input->units, (LinkUnit){*path, UNIT_EXCLUDED, "it is excluded", false});
}

/* With `--index .` the settings lie among the tree's files, and they name what is excluded. */
static void add_text_files(Run *run)
{
    vector_each (path, &run->text_files)
        if (deal_by_hash(run_shard(run), hash_string(*path)) &&
            !string_equal(path_name(*path), SETTINGS_FILE_NAME))
            inventory_add_file(&run->inventory, *path, FILE_TEXT);
}

static FilesRequest files_request(Run *run)
{
    return (FilesRequest){
        .root = {run->compdb.tree.root, .timeout_seconds = run->options->sources.git_seconds},
        .excludes = &run->compdb.excludes,
        .skipped_folder = run->folder,
        .notes = &run->notes};
}

static void run_front_ends(Run *run)
{
    run->front_warnings.count = run->front_notes.count = 0;
    FrontHost host = {.inventory = &run->inventory,
                      .text_files = &run->text_files,
                      .listing = files_request(run),
                      .shard = run_shard(run),
                      .seconds = timeout_seconds(run),
                      .jobs = jobs(run),
                      .progress = run->progress,
                      .arena = &run->arena,
                      .warnings = &run->front_warnings,
                      .notes = &run->front_notes,
                      .profile_notes = &run->profile.notes};
    host_start(&host);
    const FrontEnd *front_end;
    for (size_t i = 0; (front_end = front_end_at(i)); i++)
        host_run(&host, front_end, run_program(run, front_end));
    host_release(&host);
}

static void tidy_cache(Run *run, bool index_changed)
{
    layers_keep_in_cache(run);
    sweep_cache(&(Sweep){.inventory = &run->inventory,
                         .cache_path = run->cache_path,
                         .prelude_folder = run->prelude_folder,
                         .most_bytes = run->options->cache_bytes / run_shard(run).count,
                         .index_changed = index_changed,
                         .arena = &run->arena,
                         .notes = &run->notes});
}

static void say_each(const char *label, const Strings *messages)
{
    vector_each (message, messages)
        terminal_say("%s: %s", label, *message);
}

static void conclude(Run *run, const LinkInput *input, const LinkTotals *totals)
{
    vector_each (path, &run->inventory.unsteady)
        vector_push(&run->notes,
                    arena_format(&run->arena,
                                 "%s kept changing, so it may lack links until the next run.",
                                 *path));
    if (!is_shard(run))
        old_index_note_successor(run);
    tidy_cache(run, input->parsed || run->has_parsed_guesses || totals->files_written ||
                        totals->files_removed);
    if (run->options->profile)
        report_profile(run);
    exclude_notes_add(run);
    summary_failures(input);
    summary_withheld(input);
    say_each("warning", &run->front_warnings);
    say_each("note", &run->compdb.notes);
    say_each("note", &run->front_notes);
    say_each("note", &run->notes);
    if (!is_shard(run))
        summary_coverage(input, totals);
    summary_totals(input,
                   is_shard(run) ? run->options->output
                                 : path_join(&run->arena, run->folder, STORE_FILE_NAME),
                   totals, clock_wall() - run->started);
}

static bool write_result(Run *run, LinkInput *input, Error *error)
{
    double start = clock_cpu();
    progress_begin(run->progress, "Gathering the files", 0, NULL);
    if (input->parsed || run->has_parsed_guesses)
        inventory_look_again(&run->inventory);
    inventory_finish(&run->inventory, input);
    if (run->inventory.lacks_facts || (run->inventory.unsteady.count && !run->inventory.is_final))
        return error_set(error, "the cache keeps losing facts; delete %s", run->cache_path);
    commit_record(run, input);
    LinkTotals totals;
    bool written = is_shard(run)
                       ? shard_write(run->options->output, &run->shard, input, &totals, error)
                       : summary_has_facts(input, error) && run_settings_save(run, error) &&
                             link_index(run->folder, input, &totals, error);
    progress_end(run->progress);
    inventory_note_reads(&run->inventory);
    run->profile.linking += clock_cpu() - start;
    if (!written)
        return false;
    conclude(run, input, &totals);
    return is_shard(run) ||
           kept_versions_update(&(Keeping){run->folder, run->options->save_as, input, &totals,
                                           &run->compdb.excludes, &run->privacy},
                                error);
}

/* Parses what is needed and links. It also fails if the inventory says to go round again. */
static bool go_round(Run *run, bool is_last, Error *error)
{
    run->inventory = (Inventory){.cache = run->cache,
                                 .disk = &run->disk,
                                 .privacy = &run->privacy,
                                 .is_partial = is_shard(run),
                                 .is_final = is_last};
    run->has_listed_modules = false;
    progress_begin(run->progress, "Looking for changes", 0, NULL);
    tasks_recall(run);
    if (!schedule_run(run, error))
        return false;
    task_groups_save(run);
    disk_forget_if_old(&run->disk);
    run_front_ends(run);
    add_text_files(run);
    LinkInput input = {.tree = &run->compdb.tree,
                       .clang_version = run->compiler,
                       .has_names = !run->options->compiled_only,
                       .threads = jobs(run),
                       .progress = run->progress,
                       .flags_withheld = privacy_withholds_flags(&run->privacy, &run->compdb),
                       .denied_bits = run->denied_bits,
                       .starts_afresh = !old_index_is_ours(run)};
    progress_begin(run->progress, "Looking for files that no command reads", 0, NULL);
    bool written = guessed_units_run(run, &input, error) && cache_commit(run->cache, error);
    describe_units(run, &input);
    if (run_shard(run).number == 0)
        describe_skipped_entries(run, &input);
    written = written && write_result(run, &input, error);
    link_input_release(&input);
    return written;
}

/* Forgets the last round. False if another would fare no better. */
static bool prepare_next_round(Run *run, Error *error)
{
    bool is_damaged = run->inventory.lacks_facts || cache_is_damaged(run->cache);
    if (!is_damaged && !run->inventory.unsteady.count)
        return false;
    pool_cancel(run->pool);
    if (is_damaged) {
        vector_push(&run->notes, "The cache was damaged, and has been made anew.");
        cache_close(run->cache);
        cache_remove(run->cache_path);
        run->cache = cache_open(run->cache_path, error);
    }
    inventory_release(&run->inventory);
    layers_release(run);
    disk_forget(&run->disk);
    return run->cache != NULL;
}

/* A shard replaces no index and leaves no settings, but carries them to `link`. */
static bool take_over(Run *run, Error *error)
{
    progress_end(run->progress);
    if (!old_index_check_programs(run, error))
        return false;
    if (is_shard(run)) {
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
    run->pool = pool_create(jobs(run), allowance(run), error);
    disk_recall_stamps(&run->disk, run->cache);
    return run->pool && tasks_create(run, error);
}

static bool index_locked(Run *run, Error *error)
{
    progress_begin(run->progress, "Looking at the tree", 0, NULL);
    disk_forget(&run->disk);
    TreeListing *listing =
        run->options->compiled_only ? NULL : listing_start(files_request(run), jobs(run) > 1);
    bool has_tasks = make_tasks(run, error);
    if (!listing_finish(listing, run, error) || !has_tasks || !take_over(run, error))
        return false;
    for (int round = 1; !go_round(run, round == MOST_ROUNDS, error); round++)
        if (round == MOST_ROUNDS || !prepare_next_round(run, error))
            return false;
    return true;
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
                (!is_shard(&run) || shard_may_replace(options->output, error)) &&
                run_settings_find_sources(&run, error) && load_commands(&run, error) &&
                make_folders(&run, &guarded, error) &&
                (lock = folder_lock(guarded, timeout_seconds(&run), error)) >= 0 &&
                run_settings_complete(&run, error) && index_locked(&run, error);
    run_release(&run);
    if (lock >= 0)
        close(lock);
    return done;
}
