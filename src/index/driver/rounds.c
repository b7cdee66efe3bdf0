/* Goes from the tasks to a written index. One *round* parses what the cache lacks, runs the other
 * front ends, guesses at the files that no command reads, and then links the facts or writes them
 * to a shard.
 *
 * Usually that is all. But if a file changed while it was being parsed, or the cache proved
 * damaged, the round gives up before it writes, and another begins. The last one writes whatever it
 * has. */
#include "index/driver/run.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/cache/sweep.h"
#include "index/driver/kept_versions.h"
#include "index/driver/summary.h"
#include "index/front/front_ends.h"
#include "index/front/host/host.h"
#include "text/terminal.h"

enum { MOST_ROUNDS = 4 };

static void describe_units(const Run *run, LinkInput *input)
{
    vector_each (task, &run->tasks) {
        vector_push(&input->units, (LinkUnit){task->path, task->outcome, task->reason, false});
        input->parsed += task->was_parsed;
        input->shared += task->was_shared;
    }
    if (!run_is_shard(run))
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

static void run_front_ends(Run *run)
{
    run->front_warnings.count = run->front_notes.count = 0;
    FrontHost host = {.inventory = &run->inventory,
                      .text_files = &run->text_files,
                      .listing = run_files_request(run),
                      .shard = run_shard(run),
                      .seconds = run_seconds(run),
                      .jobs = run_jobs(run),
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

static void tidy_and_summarize(Run *run, const LinkInput *input, const LinkTotals *totals)
{
    vector_each (path, &run->inventory.unsteady)
        vector_push(&run->notes,
                    arena_format(&run->arena,
                                 "%s kept changing, so it may lack links until the next run.",
                                 *path));
    if (!run_is_shard(run))
        old_index_note_written(run);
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
    if (!run_is_shard(run))
        summary_coverage(input, totals);
    summary_totals(input, run_is_shard(run) ? run->options->output : run->index_path, totals,
                   clock_wall() - run->started);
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
    bool written = run_is_shard(run)
                       ? shard_write(run->options->output, &run->shard, input, &totals, error)
                       : summary_has_facts(input, error) && run_settings_save(run, error) &&
                             link_index(run->folder, input, &totals, error);
    progress_end(run->progress);
    inventory_note_reads(&run->inventory);
    run->profile.linking += clock_cpu() - start;
    if (!written)
        return false;
    tidy_and_summarize(run, input, &totals);
    return run_is_shard(run) ||
           kept_versions_update(&(Keeping){run->folder, run->options->save_as, input, &totals,
                                           &run->compdb.excludes, &run->privacy},
                                error);
}

/* It also fails if another round is needed, which prepare_next_round finds out. */
static bool run_round(Run *run, bool is_last, Error *error)
{
    run->inventory = (Inventory){.cache = run->cache,
                                 .disk = &run->disk,
                                 .privacy = &run->privacy,
                                 .is_partial = run_is_shard(run),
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
                       .threads = run_jobs(run),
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

bool rounds_run(Run *run, Error *error)
{
    for (int round = 1; !run_round(run, round == MOST_ROUNDS, error); round++)
        if (round == MOST_ROUNDS || !prepare_next_round(run, error))
            return false;
    return true;
}
