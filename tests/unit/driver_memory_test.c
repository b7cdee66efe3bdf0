/* How the workers together keep within the memory. With a version as its argument, this program is
 * the worker of its own tests. */
#include "base/file.h"
#include "base/path.h"
#include "index/driver/crowd.h"
#include "index/driver/worker_memory.h"
#include "index/driver/workers.h"
#include "support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

/* ---- Cgroups ---- */

static void finds_the_lowest_limit_of_the_cgroups(void **state)
{
    Scratch *scratch = *state;
    uint64_t machine = worker_memory_available(scratch->folder);
    assert_int_equal(machine, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    scratch_write(scratch, "proc/self/cgroup", "5:cpu:/c\n4:hugetlb,memory:/x/y\n0::/a/b:c\n");
    const struct {
        const char *path, *text;
        uint64_t limit;
    } steps[] = {
        {"a/b:c/memory.max", "max\n", machine},
        {"memory/x/y/memory.limit_in_bytes", "9223372036854771712\n", machine},
        {"c/memory.max", "1000\n", machine},
        {"a/b:c/memory.max", "9000\n", 9000},
        {"a/memory.max", "8000\n", 8000},
        {"memory.high", "7000\n", 7000},
        {"memory/x/y/memory.limit_in_bytes", "6000\n", 6000},
        {"memory/memory.limit_in_bytes", "5000\n", 5000},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        scratch_write(scratch, path_join(&scratch->arena, "sys/fs/cgroup", steps[i].path),
                      steps[i].text);
        assert_int_equal(worker_memory_available(scratch->folder), steps[i].limit);
    }
}

/* ---- The crowd ---- */

enum { SEATS = 16, JOBS = 400, STEPS = 10, LIMIT = 1000 };

typedef struct {
    size_t begun, finished, put_back, most_running;
    struct {
        uint64_t need, step;
    } jobs[SEATS];
} Simulation;

static void end_surplus(Crowd *crowd, Simulation *simulation)
{
    for (Seat *seat; (seat = crowd_surplus(crowd)); seat->bytes = 0) {
        if (seat->state != SEAT_RUNNING)
            continue;
        assert_true(crowd_put_back(crowd, seat));
        simulation->jobs[seat - crowd->seats.items].step = 0;
        simulation->put_back++;
    }
    uint64_t bytes = crowd->driver_bytes;
    size_t running = 0;
    vector_each (seat, &crowd->seats) {
        bytes += seat->bytes;
        running += seat->state == SEAT_RUNNING;
    }
    assert_true(bytes <= LIMIT || running == 1);
    simulation->most_running = MAX(simulation->most_running, running);
}

/* Each job grows to a random size of up to `most` in even steps, and its process stays. */
static Simulation simulate(uint64_t least, uint64_t most)
{
    Crowd crowd = {.limit = LIMIT, .driver_bytes = 50};
    for (size_t i = 0; i < SEATS; i++)
        vector_push(&crowd.seats, (Seat){0});
    Simulation simulation = {0};
    uint64_t seed = 1;
    for (size_t turn = 0; simulation.finished < JOBS; turn++) {
        assert_true(turn < (size_t)JOBS * STEPS * 2);
        for (size_t i = 0; i < SEATS; i++) {
            Seat *seat = &crowd.seats.items[i];
            if (seat->state == SEAT_RUNNING && simulation.jobs[i].step == STEPS) {
                crowd_finish(&crowd, seat);
                simulation.finished++;
            } else if (seat->state == SEAT_RUNNING) {
                seat->bytes = simulation.jobs[i].need * ++simulation.jobs[i].step / STEPS;
            } else if (seat->state == SEAT_FREE && simulation.begun < JOBS) {
                seed = (seed * 6364136223846793005U) + 1;
                simulation.jobs[i].need = least + ((seed >> 33) % (most - least + 1));
                simulation.jobs[i].step = 0;
                simulation.begun++;
                crowd_hold(&crowd, seat);
            }
        }
        for (Seat *seat; (seat = crowd_next(&crowd));)
            crowd_start(&crowd, seat);
        end_surplus(&crowd, &simulation);
    }
    vector_release(&crowd.seats);
    return simulation;
}

static void small_jobs_all_run_at_once(void **state)
{
    (void)state;
    Simulation simulation = simulate(10, 50);
    assert_int_equal(simulation.most_running, SEATS);
    assert_int_equal(simulation.put_back, 0);
}

static void large_jobs_are_held_back_and_seldom_ended(void **state)
{
    (void)state;
    assert_in_range(simulate(150, 300).put_back, 1, JOBS / 8);
}

static void even_jobs_above_the_limit_come_to_their_end(void **state)
{
    (void)state;
    assert_in_range(simulate(1, (uint64_t)LIMIT * 2).put_back, 1, JOBS / 2);
}

/* ---- The pool ---- */

enum { HOARD_BYTES = 100 << 20 };

static void hoard(void)
{
    assert_true(mmap(NULL, HOARD_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) != MAP_FAILED);
}

static void log_word(const char *word)
{
    int descriptor = open("log", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRWXU);
    file_write_all(descriptor, slice_of(word));
    close(descriptor);
}

/* The job "old" lasts until the first try of the other job has died, which it sees by a lock. That
 * one is "big" and waits to be ended, or kills itself "once" or "always". */
static void act(const char *role)
{
    bool is_first_try = !file_exists("tried");
    int lock = open("lock", O_RDWR | O_CREAT | O_CLOEXEC, S_IRWXU);
    if (string_equal(role, "old")) {
        hoard();
        while (!file_exists("tried"))
            usleep(1000);
        flock(lock, LOCK_EX);
        log_word("old ");
    } else if (is_first_try) {
        flock(lock, LOCK_EX);
        log_word("first ");
        close(creat("tried", S_IRWXU));
        if (!string_equal(role, "big"))
            raise(SIGKILL);
        hoard();
        pause();
    } else {
        log_word("again");
        if (string_equal(role, "always"))
            raise(SIGKILL);
    }
    close(lock);
}

static int work(void)
{
    Buffer message = {0};
    for (Job job; message_receive(STDIN_FILENO, &message); job_release(&job)) {
        if (!job_decode(&job, buffer_slice(&message)) || chdir(job.tree.root) != 0)
            abort();
        act(job.file);
        buffer_set_length(&message, 0);
        reply_encode(&(Reply){.status = REPLY_DONE}, &message);
        message_send(STDOUT_FILENO, buffer_slice(&message));
    }
    buffer_release(&message);
    return 0;
}

/* Gives the reason why the young job failed, or "". */
static const char *run_beside_an_old_job(Scratch *scratch, const char *role)
{
    setenv("REFSCOPE_WORKER", path_resolve(&scratch->arena, "/proc/self/exe"), true);
    /* A worker that hoards nothing is no larger than this process. */
    uint64_t together = (worker_memory_of_driver() * 3) + (HOARD_BYTES * 3 / 2);
    Error error;
    WorkerPool *pool = pool_create(2, (Allowance){100, UINT64_MAX, together}, &error);
    const char *roles[] = {"old", role};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        Job job = {.kind = JOB_UNIT, .tree.root = scratch->folder, .file = roles[i]};
        assert_true(pool_submit(pool, &job, 0, i, &error));
    }
    const char *reason = "";
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        Completion completion;
        assert_true(pool_is_busy(pool) && pool_wait(pool, 200, &completion));
        assert_int_equal(completion.ticket, i);
        assert_true(i || completion.reply.status == REPLY_DONE);
        if (completion.reply.status != REPLY_DONE)
            reason = arena_string(&scratch->arena, completion.reply.reason);
        completion_release(&completion);
    }
    assert_false(pool_is_busy(pool));
    pool_destroy(pool);
    Buffer log = {0};
    assert_true(file_read(scratch_path(scratch, "log"), FILE_SIZE_LIMIT, &log, &error));
    assert_string_equal(buffer_string(&log), "first old again");
    buffer_release(&log);
    return reason;
}

static void the_youngest_job_gives_way_and_runs_later(void **state)
{
    assert_string_equal(run_beside_an_old_job(*state, "big"), "");
}

static void a_job_that_is_killed_beside_others_is_tried_alone(void **state)
{
    assert_string_equal(run_beside_an_old_job(*state, "once"), "");
}

static void a_job_that_is_killed_alone_fails(void **state)
{
    assert_contains(run_beside_an_old_job(*state, "always"), "was killed");
}

int main(int count, char **arguments)
{
    if (count == 2 && string_equal(arguments[1], REFSCOPE_VERSION))
        return work();
    const struct CMUnitTest tests[] = {
        scratch_test(finds_the_lowest_limit_of_the_cgroups),
        cmocka_unit_test(small_jobs_all_run_at_once),
        cmocka_unit_test(large_jobs_are_held_back_and_seldom_ended),
        cmocka_unit_test(even_jobs_above_the_limit_come_to_their_end),
        scratch_test(the_youngest_job_gives_way_and_runs_later),
        scratch_test(a_job_that_is_killed_beside_others_is_tried_alone),
        scratch_test(a_job_that_is_killed_alone_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
