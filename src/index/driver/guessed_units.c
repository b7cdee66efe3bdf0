/* Parses the C and C++ files that the build leaves unread, with flags borrowed from similar units.
 *
 * It comes after all else that gives facts, and has two turns: first the sources, and then the
 * headers that not even those have read. Each turn has tasks and a plan of its own, so nothing that
 * is done for the built units depends on it.
 *
 * A shard cannot know what the other shards read. It guesses at its share of whatever it has not
 * seen read, and keeps each guessed unit's facts apart. index/shards/merge.c then makes the same
 * choices as this file does, and drops the rest. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/include_lines.h"
#include "index/compdb/similar.h"

enum {
    LEAST_AUTO_LIMIT = 200,
    GUESS_SECONDS = 120, /* for one parse, unless --timeout says otherwise */
};

typedef struct {
    Run *run;
    Arena scratch;
    Strings candidates;     /* the index paths of the C and C++ files that have no command */
    Map own_models;         /* the addresses of this shard's built units */
    Strings system_folders; /* of all built units */
    Similarity similarity;
} Guessing;

/* ---- Whether to guess ---- */

static void list_candidates(Guessing *guessing)
{
    Run *run = guessing->run;
    Map commanded = {0};
    vector_each (unit, &run->compdb.units)
        map_add(&commanded,
                hash_string(tree_index_path(&run->compdb.tree, &guessing->scratch, unit->file)));
    vector_each (path, &run->text_files)
        if ((similar_takes(*path) || similar_takes_superset(&guessing->similarity, *path)) &&
            !map_has(&commanded, hash_string(*path)))
            vector_push(&guessing->candidates, *path);
    map_release(&commanded);
}

/* A withheld file is left alone, since a parse would put its names in the index. */
static bool awaits_guess(Run *run, const char *path)
{
    return inventory_role(&run->inventory, path) == FILE_TEXT &&
           !privacy_of_file(&run->privacy, path) && disk_file(&run->disk, path)->is_text;
}

/* Whether the unbuilt sources alone are too many, not counting those that a command's own file
 * includes, as in a unity build. A shard can tell this without knowing what the others read, which
 * spares it most of Linux. */
static bool has_too_many_sources(Guessing *guessing, uint64_t limit)
{
    size_t count = 0;
    vector_each (path, &guessing->candidates)
        count += !similar_is_header(*path);
    if (count <= limit)
        return false;
    Map included = {0};
    IncludeLines lines = {0};
    vector_each (unit, &guessing->run->compdb.units)
        include_lines_read(unit->file, &guessing->scratch, &lines);
    vector_each (line, &lines)
        map_add(&included, hash_string(path_name(line->name)));
    vector_each (path, &guessing->candidates)
        count -= !similar_is_header(*path) && map_has(&included, hash_string(path_name(*path)));
    vector_release(&lines);
    map_release(&included);
    return count > limit;
}

static bool has_too_many_files(Guessing *guessing, uint64_t limit)
{
    size_t count = 0;
    vector_each (path, &guessing->candidates)
        if (awaits_guess(guessing->run, *path) && ++count > limit)
            return true;
    return false;
}

static uint64_t limit_of(const Run *run)
{
    uint64_t units = run_is_shard(run) ? run->shard.units : run->tasks.count;
    return run->options->guess == GUESS_ALL ? UINT32_MAX : MAX(units, LEAST_AUTO_LIMIT);
}

static unsigned seconds_allowed(const Run *run)
{
    return run->options->timeout_seconds ? run->options->timeout_seconds : GUESS_SECONDS;
}

/* ---- A turn ---- */

/* A header falls to the shard of its model, which is the likeliest to have read it already. */
static void add_task(Guessing *guessing, const char *path)
{
    Run *run = guessing->run;
    bool is_header = similar_is_header(path);
    if ((!is_header && !deal_by_hash(run_shard(run), hash_string(path))) ||
        !awaits_guess(run, path))
        return;
    const Unit *model = NULL;
    const Unit *unit = similar_unit(&guessing->similarity, path, &model);
    if (!is_header || map_has(&guessing->own_models, (uintptr_t)model))
        tasks_add(run, unit);
}

static bool parse_tasks(Run *run, Error *error)
{
    if (!tasks_prepare(run, error))
        return false;
    vector_each (task, &run->tasks)
        task_recall(run, task);
    return schedule_run(run, error);
}

static bool take_turn(Guessing *guessing, bool is_for_headers, LinkInput *input, Error *error)
{
    Run *run = guessing->run;
    vector_each (path, &guessing->candidates)
        if (similar_is_header(*path) == is_for_headers)
            add_task(guessing, *path);
    bool done = !run->tasks.count || parse_tasks(run, error);
    vector_each (task, &run->tasks) {
        run->has_parsed_guesses |= task->was_parsed;
        vector_push(&input->guesses, (LinkGuess){{task->path, task->outcome, task->reason, true},
                                                 is_for_headers,
                                                 task->variants});
        vector_release(&task->macros);
    }
    vector_release(&run->tasks);
    return done;
}

static bool take_turns(Guessing *guessing, LinkInput *input, Error *error)
{
    Run *run = guessing->run;
    vector_each (path, &run->text_files)
        map_add(&run->inventory.listed, hash_string(*path));
    vector_each (task, &run->tasks)
        map_add(&guessing->own_models, (uintptr_t)task->unit);
    vector_each (dialect, &run->dialects)
        vector_each (folder, &dialect->probed.reply.dialect.system_folders)
            if (!dialect->example->is_guessed)
                vector_push(&guessing->system_folders, *folder);
    vector_sort_unique(&guessing->system_folders, compare_strings);

    Tasks built = run->tasks;
    Strings banned = run->banned;
    run->tasks = (Tasks){0};
    run->banned = (Strings){0};
    unsigned seconds = pool_seconds(run->pool);
    pool_allow_seconds(run->pool, seconds_allowed(run));
    bool done = take_turn(guessing, false, input, error) && take_turn(guessing, true, input, error);
    pool_allow_seconds(run->pool, seconds);
    vector_release(&run->banned);
    run->banned = banned;
    run->tasks = built;
    return done;
}

bool guessed_units_run(Run *run, LinkInput *input, Error *error)
{
    /* Without a database, every source is a unit already. */
    GuessMode mode = run->options->guess;
    if (mode == GUESS_NONE || (mode == GUESS_AUTO && run->compdb.guessed_folder))
        return true;
    Guessing guessing = {.run = run};
    guessing.similarity =
        similar_start(&run->compdb, &run->text_files, &guessing.system_folders, &run->arena);
    list_candidates(&guessing);
    input->guess_limit = limit_of(run);
    input->declines_to_guess =
        mode == GUESS_AUTO &&
        ((!run_is_shard(run) && has_too_many_files(&guessing, input->guess_limit)) ||
         has_too_many_sources(&guessing, input->guess_limit));
    bool done = input->declines_to_guess || take_turns(&guessing, input, error);
    similar_release(&guessing.similarity);
    vector_release(&guessing.system_folders);
    vector_release(&guessing.candidates);
    map_release(&guessing.own_models);
    arena_release(&guessing.scratch);
    return done;
}
