/* One run of `refscope index`, shared by the driver's steps. Nothing outside this folder sees it.
 * In the order in which they act:
 *
 *     indexer.c        calls the first steps, and holds the lock
 *     run_settings.c   joins the options with those that the index remembers
 *     listing.c        lists the tree's text files
 *     foreign_cache.c  drops a committed cache, or copies that of another worktree
 *     tasks.c          makes a task of each unit, and finds which of them the cache already has
 *     old_index.c      refuses to replace an index if something would be lost unnoticed
 *     shard_tasks.c    keeps only one shard's tasks
 *     rounds.c         calls the other steps, and calls them again if files change meanwhile
 *     task_groups.c    looks up many tasks in the cache at a time
 *     failures.c       remembers the units that ran out of time
 *     modules.c        finds the files that declare C++20 modules
 *     planning.c       has the preludes planned
 *     layers.c         finds them in the cache
 *     prelude_room.c   keeps them within --cache-size
 *     queue.c          says which unit is next
 *     schedule.c       hands jobs to workers, and decides what follows a rejection
 *     guessed_units.c  does the same for the files that no command reads
 *     commit.c         asks git which commit the tree is at
 *     report.c         shows progress, and the profile
 *     exclude_notes.c  says where a glob matches less than it seems to */
#ifndef REFSCOPE_INDEX_DRIVER_RUN_H
#define REFSCOPE_INDEX_DRIVER_RUN_H

#include "base/process.h"
#include "base/progress.h"
#include "index/cache/inventory.h"
#include "index/compdb/files.h"
#include "index/driver/indexer.h"
#include "index/driver/workers.h"
#include "index/front/host/front_end.h"
#include "index/prelude/plan/recipe.h"
#include "index/shards/deal.h"
#include "index/shards/shard.h"
#include "index/toolchain/toolchains.h"

enum { BYTES_PER_TOKEN = 4 };

/* What all the units of one dialect have in common. See tasks.c. */
typedef struct {
    const Unit *example;
    Toolchain toolchain; /* borrowed */
    Completion probed;   /* its reply has the dialect, or the reason why there is none */
    uint64_t key;
} RunDialect;

typedef enum {
    TASK_UNPLANNED, /* it must be parsed, and has no prelude yet */
    TASK_PLANNING,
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
    uint64_t key;       /* of its states in the cache */
    uint64_t flags_key; /* 0 until it is needed */

    TaskState state;
    uint32_t layer;    /* to parse it on, or NONE */
    uint32_t fallback; /* a layer that it is known not to clash with, or NONE */
    uint32_t rejections;
    Words shunned;                 /* the index paths that were blamed for them */
    uint32_t affinity;             /* see PlannedUnit */
    uint64_t tokens, plain_tokens; /* estimates, for the order of work and the time left */
    UnitOutcome outcome;
    const char *reason;
    const char *first_rejection;
    double seconds;
    int64_t started; /* its latest job, by clock_of_files */
    bool was_parsed, was_shared;
    bool has_modules; /* see Job */
    Hashes variants;  /* of a guessed unit in a shard: see LinkGuess */
} Task;
typedef VECTOR(Task) Tasks;

/* In tokens, for the order of work. Beside its own text, a unit has a prelude to load and templates
 * to instantiate, which are taken to cost a sixteenth of a plain parse. */
static inline uint64_t task_cost(const Task *task)
{
    return task->tokens + (task->plain_tokens / 16) + 1;
}

typedef enum {
    LAYER_WAITING,
    LAYER_RUNNING,
    LAYER_READY,
    LAYER_REMOVED, /* to make room, once its units were done */
    LAYER_USELESS,
} LayerState;

/* One level of a prelude. See layers.c. */
typedef struct {
    LayerState state;
    uint32_t parent, dialect;
    uint64_t id;
    uint64_t key; /* of what it is made of, to find it in a later run; 0 if it was found by id */
    LayerRecipe recipe;
    uint32_t mendings; /* how often its recipe was changed after a failure */
    uint64_t tokens;
    Map files; /* hashes of the index paths that it read */
    double seconds;
} Layer;

/* The work of a task in tokens, from which the time left is estimated. Starting any parse takes
 * about as long as 30,000 tokens. In C++ a unit's code instantiates templates, and so costs far
 * more than the tables that make some units huge: at most 60,000 tokens are taken for code. */
static inline double task_work(const Task *task)
{
    uint64_t code = task->unit->language == LANGUAGE_CXX ? MIN(task->tokens, 60000) : 0;
    return (double)(task_cost(task) + (8 * code)) + 30000;
}

/* A layer is also recorded and saved, and has all its functions walked. */
static inline double layer_work(const Layer *layer)
{
    return 3 * (double)layer->tokens;
}

/* Processor seconds, for the profile. */
typedef struct {
    double phases[JOB_KIND_COUNT][PHASE_COUNT];
    double rejected, planning, linking;
    uint64_t worker_memory;
    Strings notes;
} Profile;

typedef struct {
    const IndexOptions *options; /* points to `chosen`, which only run_settings.c changes */
    IndexOptions chosen;
    Settings settings, last; /* of this run, and of the one before */
    bool is_bare;            /* it was given no PATH */
    bool repeats;            /* it is bare, and takes the last run's PATHs */
    Arena arena;
    Compdb compdb;
    const char *folder, *index_path, *cache_path, *prelude_folder;
    Cache *cache;
    Disk disk;
    Privacy privacy;
    mode_t denied_bits; /* of all that it writes */
    WorkerPool *pool;
    Inventory inventory;
    ShardHeader shard;

    Toolchains toolchains;
    VECTOR(RunDialect) dialects;
    Map dialect_by_flags;
    size_t dialects_probed;
    Tasks tasks;           /* the built ones, except while guessed_units.c works */
    VECTOR(Numbers) plans; /* the tasks of each, until it is made */
    size_t plans_submitted;
    VECTOR(Layer) layers;
    uint64_t largest_layer; /* in bytes, of those that were built */
    bool lacked_prelude_room;
    Strings text_files;
    Strings banned;                      /* index paths that have spoiled a prelude */
    Strings fixed_names;                 /* macros that spoiled one when they were left to vary */
    Strings front_warnings, front_notes; /* of the latest round */
    Strings notes;                       /* for the summary */
    const char *compiler;
    Buffer modules;          /* see modules_list */
    bool has_listed_modules; /* in this round */
    bool has_parsed_guesses;

    double started;
    Progress *progress;
    double work_done; /* by the costs of the finished jobs, in the present phase */
    bool is_parsing;  /* else that phase is planning */
    Profile profile;
} Run;

static inline unsigned run_jobs(const Run *run)
{
    return run->options->jobs ? run->options->jobs : process_processors();
}

/* How long one parse, or the wait for the lock, may take. */
static inline unsigned run_seconds(const Run *run)
{
    return run->options->timeout_seconds ? run->options->timeout_seconds : INDEXER_DEFAULT_SECONDS;
}

static inline Git run_git(const Run *run, const char *folder)
{
    return (Git){folder, .timeout_seconds = run->options->sources.git_seconds};
}

/* For listing the tree's text files. */
static inline FilesRequest run_files_request(Run *run)
{
    return (FilesRequest){.root = run_git(run, run->compdb.tree.root),
                          .excludes = &run->compdb.excludes,
                          .skipped_folder = run->folder,
                          .notes = &run->notes};
}

/* What a worker said about a dialect. */
static inline const Reply *run_dialect_reply(const Run *run, uint32_t dialect)
{
    return &run->dialects.items[dialect].probed.reply;
}

static inline bool run_is_shard(const Run *run)
{
    return run->options->shard_count > 0;
}

static inline ShardPlace run_shard(const Run *run)
{
    return (ShardPlace){run->options->shard_number, MAX(run->options->shard_count, 1)};
}

/* The program that the user named for a front end, or NULL. */
static inline const char *run_program(const Run *run, const FrontEnd *front_end)
{
    const ProgramOption *option = front_end->program;
    return option ? settings_value(&run->settings, option->setting.name, 0) : NULL;
}

/* NONE, which is no prelude, is always ready. */
static inline bool layer_is_ready(const Run *run, uint32_t layer)
{
    return layer == NONE || run->layers.items[layer].state == LAYER_READY;
}

/* tasks.c */
/* Adds and prepares one for each C and C++ unit of the database. */
bool tasks_create(Run *run, Error *error);
void tasks_add(Run *run, const Unit *unit);
/* Asks the compiler about the dialects that are new, and gives each task its key. */
bool tasks_prepare(Run *run, Error *error);
/* Adds what the cache still has to the inventory, and marks the other tasks for parsing. */
void tasks_recall(Run *run);
void task_recall(Run *run, Task *task);
void task_fail(Run *run, Task *task, const char *reason);
/* For the manifest of a parse, which it saves in the cache. */
void task_accept(Run *run, Task *task, const Manifest *manifest);
/* For a state without errors, whose files the inventory has already. */
void task_accept_in_group(Run *run, Task *task, uint64_t state);

/* task_groups.c */
void task_groups_recall(Run *run);
/* Call it once every built task is done. */
void task_groups_save(Run *run);

/* foreign_cache.c: call it under the lock, before the cache is opened. */
void foreign_cache_settle(Run *run);

/* failures.c */
/* Fails the task if it has failed before, and nothing that may matter has changed since. */
bool failure_recall(Run *run, Task *task);
void failure_save(Run *run, const Task *task);

/* modules.c */
/* Whether the task's own file declares or imports a module. */
bool modules_are_named(Run *run, const Task *task);
/* As index/job/module_sources.h encodes it. It is made when a round first asks for it. */
Slice modules_list(Run *run);
/* Lets a task wait for a parse that is given the list. */
void modules_take_task(Task *task);

/* shard_tasks.c: drops the tasks of the other shards. */
bool shard_tasks_select(Run *run, Error *error);

/* planning.c */
#define PLANNING_PHASE "Choosing preludes"
/* Puts the unplanned tasks into plans, or lets them wait without. False if there were none. */
bool planning_gather(Run *run);
static inline bool planning_has_more(const Run *run)
{
    return run->plans_submitted < run->plans.count;
}
/* Hands the next plan to the pool, which must have room. */
bool planning_submit(Run *run, Error *error);
/* False if the job was no plan. Else its tasks get a layer, or none, and wait. */
bool planning_finish(Run *run, const Completion *completion);
/* All of those, while the pool does nothing else. It fails if a plan does. */
bool planning_run(Run *run, Error *error);
void planning_release(Run *run);

/* layers.c */
/* The highest of a stale manifest's layers that can still be loaded, or NONE. */
uint32_t layers_recall(Run *run, const Task *task, const Manifest *manifest);
/* Whether a layer is in the cache already; if so it becomes ready. */
bool layer_find(Run *run, Layer *layer);
/* Lets layer_find find it in a later run. */
void layer_save(Run *run, const Layer *layer, Manifest *manifest);
void layer_accept(Layer *layer, const Manifest *manifest);
/* The ids of a layer and those under it, the lowest first. */
void layer_chain(const Run *run, uint32_t layer, Hashes *ids);
/* Tells the inventory what the cache must keep for layer_find to find the layers in use. */
void layers_keep_in_cache(Run *run);
void layers_release(Run *run);

/* prelude_room.c */
/* Whether there is likely to be room for one more layer. It may remove others for that. */
bool prelude_room_make(Run *run);
/* The same for a layer that was just saved. If it does not fit, its files are removed. */
bool prelude_room_admit(Run *run, const Layer *layer);

/* rounds.c: parses, and writes the index or the shard. */
bool rounds_run(Run *run, Error *error);

/* schedule.c: parses every task that is not done. */
bool schedule_run(Run *run, Error *error);

/* guessed_units.c: adds the guessed units' facts to the inventory, and the units to `input`. Call
 * it once the inventory has all other facts. */
bool guessed_units_run(Run *run, LinkInput *input, Error *error);

/* run_settings.c, in the order of the calls */
/* Chooses the paths and the root, and the index folder if that is known before them. */
bool run_settings_find_sources(Run *run, Error *error);
/* Under the lock: completes the options with those that the folder remembers. */
bool run_settings_complete(Run *run, Error *error);
/* Before parsing: saves new excludes, so that they hold even if the run is cut short. The other
 * settings stay those of the old index for as long as it stays. */
bool run_settings_save_early(Run *run, Error *error);
/* Just before the index is replaced. */
bool run_settings_save(Run *run, Error *error);

/* exclude_notes.c: adds notes, once the inventory has every file that was read. */
void exclude_notes_add(Run *run);

/* commit.c: fills in `input->checkout`, after its files. If git fails, that costs a note. */
void commit_record(Run *run, LinkInput *input);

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
/* Fails if a front end's program is gone, and the old index has facts that only it can give. */
bool old_index_check_programs(Run *run, Error *error);
/* Notes the new index.db for old_index_is_ours. Call it once that is written. */
void old_index_note_written(Run *run);

/* report.c */
void report_start(Run *run);
void report_progress(Run *run);
void report_profile(const Run *run);

#endif
