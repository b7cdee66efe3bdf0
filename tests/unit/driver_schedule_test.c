/* The scheduler and its queue. This file stands in for the workers: the linker
 * takes its pool_ functions, and so never pulls in the real ones.
 *
 * Units and layers have names of one letter, lower case for units and upper case for layers. A test
 * compares the log of jobs, in which "b@Q" is unit b on layer Q, "*" marks a warm start, and
 * "plan(ab)" is a new plan for those units. */
#include "index/cache/sweep.h"
#include "index/driver/run.h"
#include "index/prelude/plan/plan.h"
#include "support/test.h"

enum { MOST_UNITS = 26, LAYER_BYTES = 1000 };

/* How a job ends, if not well. */
typedef struct {
    const char *job; /* as the log has it */
    ReplyStatus status;
    const char *culprit; /* or NULL */
} Mishap;

struct WorkerPool {
    Scratch *scratch;
    Run run;
    IndexOptions options;
    Unit units[MOST_UNITS];
    size_t size;
    VECTOR(Completion) running; /* they end in the order in which they began */
    VECTOR(Mishap) mishaps;
    uint64_t warm_family;
    bool cannot_start, knows_bad_lines;
    Buffer log;
};

/* ---- The stand-ins ---- */

static const char *header_of(WorkerPool *pool, char layer)
{
    return arena_format(&pool->scratch->arena, "%c.h", layer);
}

static char name_of_layer(const WorkerPool *pool, uint64_t id)
{
    vector_each (layer, &pool->run.layers)
        if (layer->id == id)
            return layer->recipe.includes.items[0][0];
    fail_msg("a job names an unknown layer");
    return 0;
}

unsigned pool_seconds(const WorkerPool *pool)
{
    (void)pool;
    return INDEXER_DEFAULT_SECONDS;
}

size_t pool_size(const WorkerPool *pool)
{
    return pool->size;
}

bool pool_has_room(const WorkerPool *pool)
{
    return pool->running.count < pool->size;
}

bool pool_is_busy(const WorkerPool *pool)
{
    return pool->running.count > 0;
}

bool pool_has_warm(const WorkerPool *pool, uint64_t family)
{
    return family && family == pool->warm_family;
}

void pool_cool(WorkerPool *pool)
{
    pool->warm_family = 0;
}

/* A layer reads one header, which has its name. */
static Reply reply_to(WorkerPool *pool, const Job *job, const char *logged)
{
    Reply reply = {.manifest = {.first_error = "", .posed_error = "", .id = job->id}};
    if (job->kind == JOB_PRELUDE) {
        const char *header = header_of(pool, logged[0]);
        Arena *arena = &pool->scratch->arena;
        Error error;
        assert_true(file_write(prelude_path(arena, job->prelude_folder, job->id, "pch"),
                               slice_of(arena_format(arena, "%*s", LAYER_BYTES, "")), &error));
        vector_push(&reply.manifest.inputs,
                    (Input){header, disk_file(&pool->run.disk, header)->hash, 0, slice_of("")});
    }
    vector_each (mishap, &pool->mishaps) {
        if (!string_equal(mishap->job, logged))
            continue;
        reply.status = mishap->status;
        reply.reason = mishap->status == REPLY_FAILED ? "it crashed" : "it clashed";
        if (mishap->culprit)
            vector_push(&reply.culprits, mishap->culprit);
        if (mishap->culprit && pool->knows_bad_lines)
            vector_push(&reply.bad_lines, 0);
    }
    return reply;
}

/* It puts all units on one new layer, N. */
static Slice make_plan(WorkerPool *pool, Slice inputs)
{
    Plan plan = {0};
    assert_true(plan_decode_inputs(&plan, inputs));
    buffer_add_string(&pool->log, " plan(");
    vector_each (unit, &plan.units) {
        buffer_add_string(&pool->log, unit->file);
        for (size_t i = 0; i < unit->shunned.count; i++)
            buffer_format(&pool->log, "-%s ", unit->shunned.items[i]);
    }
    for (size_t i = 0; i < plan.banned.count; i++)
        buffer_format(&pool->log, " without %s", plan.banned.items[i]);
    buffer_add_string(&pool->log, ")");
    vector_push(&plan.layers, (PlannedLayer){.parent = NONE, .tokens = 10});
    vector_push(&plan.layers.items[0].recipe.includes, "N");
    Buffer results = {0};
    plan_encode_results(&plan, &results);
    Slice kept = {arena_slice(&pool->scratch->arena, buffer_slice(&results)), results.length};
    buffer_release(&results);
    plan_release(&plan);
    return kept;
}

bool pool_submit(WorkerPool *pool, const Job *job, uint64_t family, size_t ticket, Error *error)
{
    assert_true(pool_has_room(pool));
    if (pool->cannot_start)
        return error_set(error, "no worker starts");
    if (job->kind == JOB_PLAN) {
        vector_push(&pool->running,
                    (Completion){.ticket = ticket, .reply.plan = make_plan(pool, job->plan)});
        return true;
    }
    vector_each (running, &pool->running)
        vector_each (id, &job->layers)
            assert_int_not_equal(running->reply.manifest.id, *id);
    vector_each (id, &job->layers)
        assert_true(sweep_prelude_bytes(job->prelude_folder, *id) >= LAYER_BYTES);
    uint64_t used = 0;
    vector_each (layer, &pool->run.layers)
        used += sweep_prelude_bytes(job->prelude_folder, layer->id);
    assert_true(used <= pool->options.cache_bytes);
    size_t start = pool->log.length;
    buffer_format(&pool->log, " %c",
                  job->kind == JOB_PRELUDE ? name_of_layer(pool, job->id) : job->file[0]);
    if (job->layers.count)
        buffer_format(&pool->log, "@%c", name_of_layer(pool, vector_last(&job->layers)));
    Reply reply = reply_to(pool, job, buffer_string(&pool->log) + start + 1);
    buffer_add_string(&pool->log, job->starts_warm ? "*" : "");
    vector_push(&pool->running, (Completion){.ticket = ticket, .reply = reply});
    pool->warm_family = family;
    return true;
}

bool pool_wait(WorkerPool *pool, double seconds, Completion *completion)
{
    (void)seconds;
    *completion = pool->running.items[0];
    memmove(pool->running.items, pool->running.items + 1,
            --pool->running.count * sizeof *completion);
    return true;
}

void completion_release(Completion *completion)
{
    reply_release(&completion->reply);
}

/* ---- Setting the scene ---- */

static int set_up(void **state)
{
    scratch_set_up(state);
    WorkerPool *pool = memory_allocate(1, sizeof *pool);
    Run *run = &pool->run;
    Error error;
    pool->scratch = *state;
    pool->size = 1;
    pool->options.cache_bytes = UINT32_MAX;
    run->options = &pool->options;
    run->pool = pool;
    run->compdb.tree.root = run->prelude_folder = pool->scratch->folder;
    run->disk.tree = &run->compdb.tree;
    run->cache = cache_open(scratch_path(pool->scratch, "facts.db"), &error);
    assert_non_null(run->cache);
    run->inventory = (Inventory){.cache = run->cache, .disk = &run->disk};
    vector_push(&run->dialects,
                (RunDialect){.example = pool->units, .probed.reply.gains_by_warm_starts = true});
    *state = pool;
    return 0;
}

static int tear_down(void **state)
{
    WorkerPool *pool = *state;
    Run *run = &pool->run;
    *state = pool->scratch;
    inventory_release(&run->inventory);
    cache_close(run->cache);
    disk_release(&run->disk);
    layers_release(run);
    vector_release(&run->dialects);
    vector_release(&run->tasks);
    vector_release(&run->banned);
    vector_release(&run->notes);
    vector_release(&run->profile.notes);
    arena_release(&run->arena);
    vector_release(&pool->running);
    vector_release(&pool->mishaps);
    buffer_release(&pool->log);
    free(pool);
    return scratch_tear_down(state);
}

static uint32_t add_layer(WorkerPool *pool, const char *name, uint32_t parent, uint64_t tokens)
{
    vector_push(&pool->run.layers, (Layer){.parent = parent, .tokens = tokens});
    vector_push(&vector_last(&pool->run.layers).recipe.includes, name);
    return (uint32_t)pool->run.layers.count - 1;
}

static void add_unit(WorkerPool *pool, const char *name, uint32_t layer, uint64_t tokens)
{
    Unit *unit = &pool->units[pool->run.tasks.count];
    unit->file = name;
    vector_push(&pool->run.tasks, (Task){.unit = unit,
                                         .path = name,
                                         .key = (uint64_t)name[0],
                                         .state = TASK_WAITING,
                                         .layer = layer,
                                         .fallback = NONE,
                                         .tokens = tokens});
}

static void add_mishap(WorkerPool *pool, const char *job, ReplyStatus status, const char *culprit)
{
    vector_push(&pool->mishaps, (Mishap){job, status, culprit});
}

static void make_all_cxx(WorkerPool *pool)
{
    for (size_t i = 0; i < MOST_UNITS; i++)
        pool->units[i].language = LANGUAGE_CXX;
}

/* Runs the schedule, which must leave no task undone, and gives the log. */
static const char *schedule(WorkerPool *pool)
{
    Error error;
    assert_true(schedule_run(&pool->run, &error));
    vector_each (task, &pool->run.tasks)
        assert_int_equal(task->state, TASK_DONE);
    return buffer_string(&pool->log) + 1;
}

/* ---- The order of work ---- */

static void the_longest_unit_goes_first_and_a_cached_one_not_at_all(void **state)
{
    WorkerPool *pool = *state;
    add_unit(pool, "a", NONE, 10);
    add_unit(pool, "b", NONE, 30);
    add_unit(pool, "c", NONE, 20);
    add_unit(pool, "d", NONE, 20);
    add_unit(pool, "e", NONE, 99);
    vector_last(&pool->run.tasks).state = TASK_DONE;
    assert_string_equal(schedule(pool), "b c d a");
}

static void layers_go_before_units_and_the_lower_first(void **state)
{
    WorkerPool *pool = *state;
    uint32_t upper = add_layer(pool, "Q", add_layer(pool, "P", NONE, 10), 10);
    add_unit(pool, "a", NONE, 1000);
    add_unit(pool, "b", upper, 10);
    assert_string_equal(schedule(pool), "P Q@P a b@Q");
    assert_false(pool->run.tasks.items[0].was_shared);
    assert_true(pool->run.tasks.items[1].was_shared);
}

static void a_spare_worker_takes_what_need_not_wait(void **state)
{
    WorkerPool *pool = *state;
    pool->size = 3;
    uint32_t lower = add_layer(pool, "P", NONE, 10);
    add_unit(pool, "a", add_layer(pool, "Q", lower, 10), 1000);
    add_unit(pool, "b", lower, 100);
    add_unit(pool, "c", NONE, 10);
    assert_string_equal(schedule(pool), "P c Q@P b@P a@Q");
}

static void a_warm_worker_keeps_to_its_family_and_a_small_family_starts_cold(void **state)
{
    WorkerPool *pool = *state;
    uint32_t large = add_layer(pool, "P", NONE, 10);
    uint32_t small = add_layer(pool, "Q", NONE, 10);
    add_unit(pool, "a", large, 50);
    add_unit(pool, "b", small, 40);
    add_unit(pool, "c", large, 30);
    add_unit(pool, "d", small, 20);
    add_unit(pool, "e", large, 15);
    make_all_cxx(pool);
    assert_string_equal(schedule(pool), "P Q a@P* c@P* e@P* b@Q d@Q");
}

static void a_unit_that_would_end_last_comes_before_the_warm_family(void **state)
{
    WorkerPool *pool = *state;
    uint32_t layer = add_layer(pool, "P", NONE, 10);
    add_unit(pool, "a", layer, 2000);
    add_unit(pool, "b", NONE, 1000);
    add_unit(pool, "c", layer, 20);
    add_unit(pool, "d", layer, 10);
    make_all_cxx(pool);
    assert_string_equal(schedule(pool), "P a@P* b c@P* d@P*");
}

static void units_of_c_never_start_warm(void **state)
{
    WorkerPool *pool = *state;
    uint32_t layer = add_layer(pool, "P", NONE, 10);
    add_unit(pool, "a", layer, 10);
    add_unit(pool, "b", layer, 10);
    add_unit(pool, "c", layer, 10);
    assert_string_equal(schedule(pool), "P a@P b@P c@P");
}

/* ---- Room on the disk ---- */

static void a_layer_waits_until_the_units_of_another_have_made_room(void **state)
{
    WorkerPool *pool = *state;
    pool->options.cache_bytes = LAYER_BYTES * 5 / 2;
    uint32_t lower = add_layer(pool, "P", NONE, 10);
    add_unit(pool, "a", add_layer(pool, "Q", lower, 10), 10);
    add_unit(pool, "b", add_layer(pool, "R", lower, 10), 20);
    assert_string_equal(schedule(pool), "P Q@P a@Q R@P b@R");
    assert_int_equal(pool->run.notes.count, 0);
}

static void a_layer_that_cannot_fit_leaves_its_units_to_the_one_below(void **state)
{
    WorkerPool *pool = *state;
    pool->options.cache_bytes = LAYER_BYTES * 3 / 2;
    add_unit(pool, "a", add_layer(pool, "Q", add_layer(pool, "P", NONE, 10), 10), 10);
    assert_string_equal(schedule(pool), "P Q@P a@P");
    assert_int_equal(pool->run.notes.count, 1);
}

/* ---- Rejections ---- */

static void a_rejected_unit_goes_below_the_layer_that_has_the_culprit(void **state)
{
    WorkerPool *pool = *state;
    uint32_t middle = add_layer(pool, "Q", add_layer(pool, "P", NONE, 100), 10);
    add_unit(pool, "a", add_layer(pool, "R", middle, 10), 10);
    add_mishap(pool, "a@R", REPLY_REJECTED, "Q.h");
    assert_string_equal(schedule(pool), "P Q@P R@Q a@R a@P");
    assert_string_equal(pool->run.tasks.items[0].first_rejection, "it clashed");
    assert_int_equal(pool->run.banned.count, 0);
}

static void units_that_lose_most_of_their_prelude_are_planned_again_together(void **state)
{
    WorkerPool *pool = *state;
    uint32_t layer = add_layer(pool, "Q", add_layer(pool, "P", NONE, 10), 100);
    add_unit(pool, "a", layer, 30);
    add_unit(pool, "b", layer, 20);
    add_unit(pool, "c", layer, 10);
    add_mishap(pool, "a@Q", REPLY_REJECTED, "Q.h");
    add_mishap(pool, "c@Q", REPLY_REJECTED, "Q.h");
    assert_string_equal(schedule(pool), "P Q@P a@Q b@Q c@Q plan(a-Q.h c-Q.h ) N a@N c@N");
}

static void a_unit_that_is_rejected_again_and_again_is_parsed_plainly(void **state)
{
    WorkerPool *pool = *state;
    static const char *const names[] = {"P", "Q", "R", "S", "T"};
    uint32_t layer = NONE;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        layer = add_layer(pool, names[i], layer, 10 + (i ? 0 : 100));
        add_mishap(pool, arena_format(&pool->scratch->arena, "a@%s", names[i]), REPLY_REJECTED,
                   header_of(pool, names[i][0]));
    }
    add_unit(pool, "a", layer, 10);
    assert_string_equal(schedule(pool), "P Q@P R@Q S@R T@S a@T a@S a@R a@Q a");
    assert_int_equal(pool->run.tasks.items[0].outcome, UNIT_CLEAN);
}

/* ---- Failed preludes and lost workers ---- */

static void a_failed_layer_takes_those_above_it_and_their_units_go_below(void **state)
{
    WorkerPool *pool = *state;
    uint32_t failing = add_layer(pool, "Q", add_layer(pool, "P", NONE, 10), 10);
    add_unit(pool, "a", add_layer(pool, "R", failing, 10), 20);
    add_unit(pool, "b", failing, 10);
    add_mishap(pool, "Q@P", REPLY_FAILED, NULL);
    assert_string_equal(schedule(pool), "P Q@P a@P b@P");
    assert_string_equal(pool->run.tasks.items[0].first_rejection, "its prelude failed: it crashed");
}

static void a_layer_that_fails_on_a_header_is_planned_again_without_it(void **state)
{
    WorkerPool *pool = *state;
    uint32_t layer = add_layer(pool, "P", NONE, 10);
    add_unit(pool, "a", layer, 20);
    add_unit(pool, "b", layer, 10);
    add_mishap(pool, "P", REPLY_REJECTED, "bad.h");
    assert_string_equal(schedule(pool), "P plan(ab without bad.h) N a@N b@N");
}

static void a_bad_line_goes_last_and_then_goes_before_the_layer_is_given_up(void **state)
{
    WorkerPool *pool = *state;
    uint32_t layer = add_layer(pool, "P", NONE, 10);
    Strings *lines = &pool->run.layers.items[layer].recipe.lines;
    vector_push(lines, "first");
    vector_push(lines, "second");
    vector_push(lines, "third");
    add_unit(pool, "a", layer, 20);
    add_unit(pool, "b", layer, 10);
    add_mishap(pool, "P", REPLY_REJECTED, "bad.h");
    pool->knows_bad_lines = true;
    assert_string_equal(schedule(pool), "P P P plan(ab without bad.h) N a@N b@N");
    lines = &pool->run.layers.items[layer].recipe.lines;
    assert_int_equal(lines->count, 2);
    assert_string_equal(lines->items[0], "third");
    assert_string_equal(lines->items[1], "first");
}

static void a_lost_worker_costs_a_unit_only_if_it_is_lost_without_a_prelude_too(void **state)
{
    WorkerPool *pool = *state;
    uint32_t layer = add_layer(pool, "Q", add_layer(pool, "P", NONE, 10), 10);
    add_unit(pool, "a", layer, 30);
    add_unit(pool, "b", layer, 20);
    add_unit(pool, "c", layer, 10);
    add_mishap(pool, "a@Q", REPLY_FAILED, NULL);
    add_mishap(pool, "b@Q", REPLY_FAILED, NULL);
    add_mishap(pool, "b", REPLY_FAILED, NULL);
    assert_string_equal(schedule(pool), "P Q@P a@Q b@Q c@Q a b");
    const Task *tasks = pool->run.tasks.items;
    assert_int_equal(tasks[0].outcome, UNIT_CLEAN);
    assert_int_equal(tasks[1].outcome, UNIT_FAILED);
    assert_string_equal(tasks[1].reason, "it crashed");
    Buffer manifest = {0};
    assert_true(cache_get(pool->run.cache, SHELF_MANIFESTS, tasks[0].key, &manifest));
    assert_false(cache_get(pool->run.cache, SHELF_MANIFESTS, tasks[1].key, &manifest));
    buffer_release(&manifest);
}

static void the_run_fails_if_no_worker_starts(void **state)
{
    WorkerPool *pool = *state;
    add_unit(pool, "a", NONE, 10);
    pool->cannot_start = true;
    Error error;
    assert_false(schedule_run(&pool->run, &error));
    assert_string_equal(error.message, "no worker starts");
}

#define schedule_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        schedule_test(the_longest_unit_goes_first_and_a_cached_one_not_at_all),
        schedule_test(layers_go_before_units_and_the_lower_first),
        schedule_test(a_spare_worker_takes_what_need_not_wait),
        schedule_test(a_warm_worker_keeps_to_its_family_and_a_small_family_starts_cold),
        schedule_test(a_unit_that_would_end_last_comes_before_the_warm_family),
        schedule_test(units_of_c_never_start_warm),
        schedule_test(a_layer_waits_until_the_units_of_another_have_made_room),
        schedule_test(a_layer_that_cannot_fit_leaves_its_units_to_the_one_below),
        schedule_test(a_rejected_unit_goes_below_the_layer_that_has_the_culprit),
        schedule_test(units_that_lose_most_of_their_prelude_are_planned_again_together),
        schedule_test(a_unit_that_is_rejected_again_and_again_is_parsed_plainly),
        schedule_test(a_failed_layer_takes_those_above_it_and_their_units_go_below),
        schedule_test(a_layer_that_fails_on_a_header_is_planned_again_without_it),
        schedule_test(a_bad_line_goes_last_and_then_goes_before_the_layer_is_given_up),
        schedule_test(a_lost_worker_costs_a_unit_only_if_it_is_lost_without_a_prelude_too),
        schedule_test(the_run_fails_if_no_worker_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
