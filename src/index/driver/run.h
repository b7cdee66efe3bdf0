/* One run of the indexer, shared by its steps:
 *
 *     indexer.c   the order of the steps, the lock, and going round again if files change meanwhile
 *     run_settings.c    the settings that it takes over from the last run
 *     old_index.c  the index that it replaces
 *     tasks.c     units and their dialects; which of them the cache already has
 *     shard_tasks.c   which of them a shard takes
 *     layers.c    the preludes of this run, planned or remembered
 *     queue.c     says which unit is next
 *     schedule.c  hands jobs to workers, and decides what follows a rejection
 *     records.c   runs the user's TableGen for the generated files that were read
 *     descriptions.c  the facts of .td files
 *     exclude_notes.c  says where a glob matches less than it seems to
 *     cache_sweep.c    keeps the cache within bounds
 *     report.c    progress and the profile */
#ifndef REFSCOPE_INDEX_DRIVER_RUN_H
#define REFSCOPE_INDEX_DRIVER_RUN_H

#include "index/cache/inventory.h"
#include "index/driver/indexer.h"
#include "index/driver/workers.h"
#include "index/shards/shard.h"

enum { BYTES_PER_TOKEN = 4 };

/* For a job, which only reads them. The result must be neither changed nor released. */
static inline Strings borrow_words(Words words)
{
    return (Strings){(const char **)words.items, words.count, 0};
}

typedef struct {
    const Unit *example;
    Completion probed; /* its reply has the dialect, or the reason why there is none */
    uint64_t key;
} RunDialect;

typedef enum {
    TASK_UNPLANNED, /* it must be parsed, and has no prelude yet */
    TASK_WAITING,
    TASK_RUNNING,
    TASK_DONE,
} TaskState;

/* A unit to index. */
typedef struct {
    const Unit *unit;
    const char *path; /* in the index */
    Strings macros;   /* sorted, with one word for each name */
    uint32_t serial;  /* among all the units */
    uint32_t dialect;
    uint64_t key;       /* of its manifest */
    uint64_t flags_key; /* 0 until it is needed */

    TaskState state;
    uint32_t layer;    /* to parse it on, or NONE */
    uint32_t fallback; /* a layer that it is known not to clash with, or NONE */
    uint32_t rejections;
    uint32_t affinity;             /* see PlannedUnit */
    uint64_t tokens, plain_tokens; /* estimates, for the order of work and the time left */
    UnitOutcome outcome;
    const char *reason;
    const char *first_rejection;
    double seconds;
    bool was_parsed, was_shared;
} Task;

/* Whatever its size, a unit has a prelude to load and templates to instantiate. */
static inline uint64_t task_cost(const Task *task)
{
    return task->tokens + (task->plain_tokens / 16) + 1;
}

typedef enum { LAYER_WAITING, LAYER_RUNNING, LAYER_READY, LAYER_USELESS } LayerState;

typedef struct {
    LayerState state;
    uint32_t parent, dialect;
    uint64_t id;
    uint64_t key; /* of what it is made of, to find it in a later run; 0 if it was found by id */
    Strings macros, includes;
    const char *text;
    uint64_t tokens;
    Map files; /* hashes of the index paths that it read */
    double seconds;
} Layer;

/* Processor seconds, for the profile. */
typedef struct {
    double phases[JOB_KIND_COUNT][PHASE_COUNT];
    double rejected, planning, linking;
    uint64_t worker_memory;
    Strings notes;
} Profile;

typedef struct {
    double started, shown;
    uint64_t tokens_done;
    bool is_terminal, has_bar;
} Progress;

/* A TableGen root as the build runs it. The run's arena owns all of it. */
typedef struct {
    const char *path; /* in the index */
    Words folders;    /* -I, in order, as absolute paths on disk */
    Words macros;     /* -D, the names */
} DescriptionRoot;

typedef struct {
    const IndexOptions *options; /* points to `chosen`, which only run_settings.c changes */
    IndexOptions chosen;
    Settings settings, last; /* of this run, and of the one before */
    bool is_bare;            /* it was given no PATH */
    bool repeats;            /* and takes the last run's instead */
    Arena arena;
    Compdb compdb;
    const char *folder, *cache_path, *prelude_folder;
    Cache *cache;
    Disk disk;
    Privacy privacy;
    mode_t denied_bits; /* of all that it writes */
    WorkerPool *pool;
    Inventory inventory;
    ShardHeader shard;

    VECTOR(RunDialect) dialects;
    VECTOR(Task) tasks;
    VECTOR(Layer) layers;
    VECTOR(DescriptionRoot) description_roots;
    Strings description_warnings;
    Strings text_files;
    Strings banned; /* index paths that have spoiled a prelude */
    Strings notes;  /* for the summary */
    const char *compiler;

    double started;
    Progress progress;
    Profile profile;
} Run;

/* NONE, which is no prelude, is always ready. */
static inline bool layer_is_ready(const Run *run, uint32_t layer)
{
    return layer == NONE || run->layers.items[layer].state == LAYER_READY;
}

/* tasks.c */
bool tasks_create(Run *run, Error *error);
/* Adds what the cache still has to the inventory, and marks the other tasks for parsing. */
void tasks_recall(Run *run);
void task_fail(Run *run, Task *task, const char *reason);
void task_accept(Run *run, Task *task, const Manifest *manifest);

/* shard_tasks.c: drops the tasks of the other shards. */
void shard_select_tasks(Run *run, ShardHeader *header);

/* layers.c */
/* The highest of a stale manifest's layers that can still be loaded, or NONE. */
uint32_t layers_recall(Run *run, const Task *task, const Manifest *manifest);
/* Gives every unplanned task a layer, or none, and makes it wait. */
void layers_plan(Run *run);
/* Whether a layer is in the cache already; if so it becomes ready. */
bool layer_find(Run *run, Layer *layer);
/* Lets layer_find find it in a later run. */
void layer_save(Run *run, const Layer *layer, Manifest *manifest);
void layer_accept(Layer *layer, const Manifest *manifest);
/* The ids of a layer and those under it, the lowest first. */
void layer_chain(const Run *run, uint32_t layer, Hashes *ids);
void layers_release(Run *run);

/* schedule.c: parses every task that is not done. */
bool schedule_run(Run *run, Error *error);

/* records.c: adds TableGen's records to the inventory, and names their roots. It only warns. */
void records_add(Run *run, unsigned timeout_seconds);
/* descriptions.c: the first shard takes all .td files, and any other just its own roots. */
void descriptions_add(Run *run, unsigned seconds);
void descriptions_warn(const Run *run);

/* run_settings.c, in the order of the calls */
/* Chooses the paths and the root, and the index folder if that is known before them. */
bool run_settings_find_sources(Run *run, Error *error);
/* Under the lock: completes the options with those that the folder remembers. */
bool run_settings_complete(Run *run, Error *error);
void recall_say_what_is_dropped(const Settings *last, const Settings *now);
/* Before parsing: saves new excludes, so that they hold even if the run is cut short. The other
 * settings stay those of the old index for as long as it stays. */
bool run_settings_save_early(Run *run, Error *error);
/* Just before the index is replaced. */
bool run_settings_save(Run *run, Error *error);

/* exclude_notes.c: adds notes, once the inventory has every file that was read. */
void exclude_notes_add(Run *run);

/* old_index.c */
/* The root of an index that has no settings, if it lies within settings_bound. Else NULL. */
const char *old_index_root(Arena *arena, const char *folder);
/* False if the index in `folder` is known to have nothing under that path. */
bool old_index_may_hold(const char *folder, const char *index_path);
/* Whether index.db is the very file that the last run left. Any other may have come with the
 * checkout, and claim to hold what it does not. */
bool old_index_is_ours(Run *run);
/* Says which units the run drops. Fails if guessed flags would take the place of a database's, as
 * after a failed build, or if the run was to repeat one of which too little is known. */
bool old_index_may_be_replaced(Run *run, Error *error);
/* Fails if the old index has TableGen's records, and the program that should give them is gone. */
bool previous_keeps_records(Run *run, Error *error);
/* Call it once this run's index has taken its place. */
void old_index_note_successor(Run *run);

/* cache_sweep.c */
void stamps_recall(Run *run);
/* Drops what this run's index does not need, and preludes beyond the cache's size. */
void sweep_cache(Run *run, bool index_changed);

/* report.c */
void report_start(Run *run);
void report_progress(Run *run);
void report_end_of_progress(Run *run);
void report_profile(const Run *run);

#endif
