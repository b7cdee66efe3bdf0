#include "indexer/run.h"

#include "base/clock.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT = 600, MOST_ROUNDS = 4 };

static unsigned processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

/* The lock goes with the process, however that ends. Gives its descriptor, or -1. */
static int lock_folder(const char *path, Error *error)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        error_format_system(error, "cannot open %s", path);
        return -1;
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fprintf(stderr, "Waiting for another refscope that is writing %s\n", path);
        while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR) {
        }
    }
    return descriptor;
}

static bool make_folders(Run *run, Error *error)
{
    const char *chosen = run->options->index_folder;
    run->folder = chosen ? path_resolve(&run->arena, chosen)
                         : path_join(&run->arena, run->compdb.tree.root, ".refscope");
    run->cache_path = path_join(&run->arena, run->folder, "cache/facts.db");
    run->prelude_folder = path_join(&run->arena, run->folder, "cache/preludes");
    /* Only a folder that is refscope's own may hide from git: the user's may hold other things. */
    bool is_own = !chosen || !file_exists(run->folder);
    const char *ignore = path_join(&run->arena, run->folder, ".gitignore");
    return file_make_folders(run->prelude_folder, error) &&
           (!is_own || file_exists(ignore) || file_write(ignore, slice_of("*\n"), error));
}

static bool describe_units(const Run *run, LinkInput *input, Error *error)
{
    bool has_facts = false;
    vector_each (task, &run->tasks) {
        vector_push(&input->units, (LinkUnit){task->path, task->outcome, task->reason});
        input->parsed += task->was_parsed;
        input->shared += task->was_shared;
        has_facts |= task->outcome != UNIT_FAILED;
    }
    if (has_facts)
        return true;
    report_units(run, UNIT_FAILED);
    return error_set(error, "no unit could be parsed, so the index was left as it was");
}

static int compare_units(const void *left, const void *right)
{
    const LinkUnit *a = left;
    const LinkUnit *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->reason, b->reason);
}

/* Parses what is needed and links. It also fails if the assembly says to go round again. */
static bool go_round(Run *run, const Strings *text_files, bool is_last, LinkTotals *totals,
                     Error *error)
{
    tasks_recall(run);
    if (!schedule_run(run, error))
        return false;
    vector_each (path, text_files)
        assembly_add_file(&run->assembly, *path, FILE_TEXT);
    double start = clock_cpu();
    LinkInput input = {.tree = &run->compdb.tree, .clang_version = run->compiler};
    bool linked = describe_units(run, &input, error);
    if (linked) {
        vector_sort(&input.units, compare_units);
        if (input.parsed)
            disk_forget(&run->disk);
        assembly_finish(&run->assembly, &input);
        if (run->assembly.lacks_facts || (run->assembly.unsteady.count && !is_last))
            linked = error_set(error, "the cache keeps losing facts; delete %s", run->cache_path);
    }
    linked = linked && link_index(run->folder, &input, totals, error);
    run->profile.linking += clock_cpu() - start;
    vector_release(&input.units);
    vector_release(&input.files);
    return linked;
}

/* Forgets the last round. False if another would fare no better. */
static bool prepare_next_round(Run *run, Error *error)
{
    bool is_damaged = run->assembly.lacks_facts || cache_is_damaged(run->cache);
    if (!is_damaged && !run->assembly.unsteady.count)
        return false;
    pool_cancel(run->pool);
    if (is_damaged) {
        vector_push(&run->notes, "The cache was damaged, and has been made anew.");
        cache_close(run->cache);
        file_remove_all(run->cache_path);
        run->cache = cache_open(run->cache_path, error);
    }
    assembly_release(&run->assembly);
    layers_release(run);
    disk_forget(&run->disk);
    return run->cache != NULL;
}

static bool update(Run *run, const Strings *text_files, Error *error)
{
    LinkTotals totals;
    for (int round = 1;; round++) {
        run->assembly = (Assembly){.cache = run->cache, .disk = &run->disk};
        if (go_round(run, text_files, round == MOST_ROUNDS, &totals, error))
            break;
        if (round == MOST_ROUNDS || !prepare_next_round(run, error))
            return false;
    }
    vector_each (path, &run->assembly.unsteady)
        vector_push(&run->notes, arena_format(&run->arena,
                                              "%s kept changing, so it may lack links "
                                              "until the next run.",
                                              *path));
    upkeep_sweep(run, totals.files_written || totals.files_removed || run->progress.tokens_done);
    if (run->options->profile)
        report_profile(run);
    report_summary(run, path_join(&run->arena, run->folder, "index.db"), &totals);
    return true;
}

static bool index_locked(Run *run, Error *error)
{
    const IndexOptions *options = run->options;
    Strings text_files = {0};
    bool done =
        (options->compiled_only ||
         compdb_list_files(&run->compdb.tree, &options->sources.excludes, run->folder, &run->arena,
                           &text_files, error)) &&
        (run->cache = cache_open(run->cache_path, error)) &&
        (run->pool = pool_create(
             options->jobs ? options->jobs : processors(),
             options->timeout_seconds ? options->timeout_seconds : DEFAULT_TIMEOUT, error)) &&
        tasks_create(run, error);
    if (done) {
        upkeep_recall_stamps(run);
        done = update(run, &text_files, error);
    }
    vector_release(&text_files);
    return done;
}

static void run_release(Run *run)
{
    pool_destroy(run->pool);
    assembly_release(&run->assembly);
    cache_close(run->cache);
    disk_release(&run->disk);
    layers_release(run);
    vector_each (task, &run->tasks)
        vector_release(&task->macros);
    vector_each (dialect, &run->dialects)
        completion_release(&dialect->probed);
    vector_release(&run->tasks);
    vector_release(&run->dialects);
    vector_release(&run->banned);
    vector_release(&run->notes);
    vector_release(&run->profile.notes);
    compdb_release(&run->compdb);
    arena_release(&run->arena);
}

bool indexer_run(const IndexOptions *options, Error *error)
{
    Run run = {.options = options, .started = clock_wall()};
    run.disk.tree = &run.compdb.tree;
    signal(SIGPIPE, SIG_IGN); /* A worker may die while it is being written to. */
    int lock = -1;
    bool done = compdb_load(&run.compdb, &options->sources, error) && make_folders(&run, error) &&
                (lock = lock_folder(run.folder, error)) >= 0 && index_locked(&run, error);
    run_release(&run);
    if (lock >= 0)
        close(lock);
    return done;
}
