#include "index/driver/workers.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "index/driver/crowd.h"
#include "index/driver/worker_memory.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 18, GRACE_SECONDS = 10 };
#define MEASURING_SECONDS 0.1

typedef enum { LOST_BY_ITSELF, LOST_TO_TIME, LOST_TO_MEMORY, LOST_TO_BAD_REPLY } Loss;

typedef struct {
    Seat *seat;

    pid_t process; /* 0 while there is none */
    int channel;
    Buffer received;

    Buffer job; /* encoded, and kept in case it must begin again */
    uint64_t family;
    size_t ticket;
    bool is_planning;
    double seconds; /* that the job has had */
} Worker;

struct WorkerPool {
    Arena arena;
    const char *program;
    Allowance allowance;
    double timed, measured; /* when that was last done to the workers */
    VECTOR(Worker) workers;
    VECTOR(struct pollfd) waits;
    Crowd crowd;
};

static bool is_busy(const Worker *worker)
{
    return worker->seat->state != SEAT_FREE;
}

static bool is_running(const Worker *worker)
{
    return worker->seat->state == SEAT_RUNNING;
}

static Worker *worker_on(const WorkerPool *pool, const Seat *seat)
{
    return &pool->workers.items[seat - pool->crowd.seats.items];
}

static const char *find_program(Arena *arena, Error *error)
{
    const char *chosen = getenv("REFSCOPE_WORKER");
    const char *program =
        chosen && *chosen ? chosen : process_find_installed(arena, "refscope-worker");
    if (!program)
        error_format(error,
                     "cannot index without libexec/refscope/refscope-worker, which is neither in "
                     "%s nor beside it",
                     path_folder(arena, path_resolve(arena, "/proc/self/exe")));
    return program;
}

WorkerPool *pool_create(unsigned size, Allowance allowance, Error *error)
{
    WorkerPool *pool = memory_allocate(1, sizeof *pool);
    pool->allowance = allowance;
    pool->program = find_program(&pool->arena, error);
    if (!pool->program) {
        pool_destroy(pool);
        return NULL;
    }
    pool->crowd.limit = allowance.bytes_together;
    for (unsigned i = 0; i < size; i++)
        vector_push(&pool->crowd.seats, (Seat){0});
    vector_each (seat, &pool->crowd.seats) {
        vector_push(&pool->workers, (Worker){.seat = seat});
        vector_push(&pool->waits, (struct pollfd){0});
    }
    return pool;
}

static bool has_hung_up(const Worker *worker, int seconds)
{
    return poll(&(struct pollfd){worker->channel, POLLIN, 0}, 1, seconds * 1000) > 0;
}

/* Gives the status that waitpid does. An idle worker is let to end by itself, so that its time is
 * counted and a sanitizer can have its say. A job stays on its seat. */
static int end_worker(Worker *worker, bool by_force)
{
    int status = 0;
    if (worker->process) {
        shutdown(worker->channel, SHUT_WR);
        if (by_force || !has_hung_up(worker, GRACE_SECONDS))
            kill(worker->process, SIGKILL);
        close(worker->channel);
        status = process_reap(worker->process);
    }
    buffer_release(&worker->received);
    worker->process = 0;
    worker->seat->bytes = 0;
    worker->family = is_busy(worker) ? worker->family : 0;
    return status;
}

void pool_destroy(WorkerPool *pool)
{
    if (!pool)
        return;
    vector_each (worker, &pool->workers) {
        end_worker(worker, is_running(worker));
        buffer_release(&worker->job);
    }
    vector_release(&pool->crowd.seats);
    vector_release(&pool->workers);
    vector_release(&pool->waits);
    arena_release(&pool->arena);
    free(pool);
}

void pool_cancel(WorkerPool *pool)
{
    vector_each (worker, &pool->workers) {
        if (!is_busy(worker))
            continue;
        crowd_finish(&pool->crowd, worker->seat);
        end_worker(worker, true);
    }
}

unsigned pool_seconds(const WorkerPool *pool)
{
    return pool->allowance.seconds;
}

void pool_allow_seconds(WorkerPool *pool, unsigned seconds)
{
    pool->allowance.seconds = seconds;
}

size_t pool_size(const WorkerPool *pool)
{
    return pool->workers.count;
}

bool pool_has_room(const WorkerPool *pool)
{
    vector_each (worker, &pool->workers)
        if (!is_busy(worker))
            return true;
    return false;
}

bool pool_is_busy(const WorkerPool *pool)
{
    vector_each (worker, &pool->workers)
        if (is_busy(worker))
            return true;
    return false;
}

static bool start_worker(const WorkerPool *pool, Worker *worker, Error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_set_system(error, "cannot start a worker");
    /* A worker that does not even read its job must not hold up the driver. */
    const struct timeval patience = {.tv_sec = pool->allowance.seconds};
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    /* Huge pages for the compiler's heap save it about a tenth of its time. */
    const char *const changes[] = {
        getenv("GLIBC_TUNABLES") ? NULL : "GLIBC_TUNABLES=glibc.malloc.hugetlb=1", NULL};
    const char *const arguments[] = {pool->program, REFSCOPE_VERSION, NULL};
    pid_t process = process_start(&(Program){.arguments = arguments, .changes = changes},
                                  (int[]){ends[1], ends[1], STDERR_FILENO}, error);
    close(ends[1]);
    if (!process) {
        close(ends[0]);
        return false;
    }
    worker_memory_sacrifice_first(process);
    worker->process = process;
    worker->channel = ends[0];
    return true;
}

static Worker *idle_worker(const WorkerPool *pool, uint64_t family)
{
    vector_each (worker, &pool->workers)
        if (!is_busy(worker) && worker->family == family)
            return worker;
    return NULL;
}

bool pool_has_warm(const WorkerPool *pool, uint64_t family)
{
    return family && idle_worker(pool, family);
}

void pool_cool(WorkerPool *pool)
{
    vector_each (worker, &pool->workers)
        if (!is_busy(worker) && worker->family)
            end_worker(worker, false);
}

static Worker *choose_worker(WorkerPool *pool, uint64_t family)
{
    Worker *worker = idle_worker(pool, family);
    if (!worker)
        worker = idle_worker(pool, 0);
    if (worker)
        return worker;
    for (worker = pool->workers.items; is_busy(worker);)
        worker++;
    end_worker(worker, false);
    return worker;
}

/* Adds the time since the last call to each job. A long gap means that the whole run was stopped,
 * as by Ctrl-Z, which is no fault of a job, so at most a second counts. */
static void charge_time(WorkerPool *pool)
{
    double now = clock_wall();
    vector_each (worker, &pool->workers)
        worker->seconds += MIN(now - pool->timed, 1);
    pool->timed = now;
}

static void measure(Worker *worker)
{
    worker->seat->bytes = worker->process ? worker_memory_used(worker->process) : 0;
}

static bool begin_job(WorkerPool *pool, Worker *worker, Error *error)
{
    measure(worker);
    /* No job is to be blamed for what befell the worker before it. */
    if (worker->process &&
        (has_hung_up(worker, 0) || worker->seat->bytes > pool->allowance.bytes / 2))
        end_worker(worker, true);
    if (!worker->process && !start_worker(pool, worker, error)) {
        crowd_finish(&pool->crowd, worker->seat);
        worker->family = 0;
        return false;
    }
    /* If the worker is gone, waiting for it will tell why. */
    message_send(worker->channel, buffer_slice(&worker->job));
    charge_time(pool);
    crowd_start(&pool->crowd, worker->seat);
    worker->seconds = 0;
    return true;
}

bool pool_submit(WorkerPool *pool, const Job *job, uint64_t family, size_t ticket, Error *error)
{
    Worker *worker = choose_worker(pool, family);
    buffer_set_length(&worker->job, 0);
    job_encode(job, &worker->job);
    worker->family = family;
    worker->ticket = ticket;
    worker->is_planning = job->kind == JOB_PLAN;
    crowd_hold(&pool->crowd, worker->seat);
    return crowd_next(&pool->crowd) != worker->seat || begin_job(pool, worker, error);
}

void completion_release(Completion *completion)
{
    reply_release(&completion->reply);
    buffer_release(&completion->bytes);
}

/* A plan is of many units, so it may take what a hundred of them do. */
static Allowance allowance_of(const WorkerPool *pool, const Worker *worker)
{
    Allowance allowed = pool->allowance;
    if (worker->is_planning) {
        allowed.seconds = (unsigned)MIN((uint64_t)allowed.seconds * 100, UINT32_MAX);
        allowed.bytes = MAX(allowed.bytes, allowed.bytes_together);
    }
    return allowed;
}

/* Ends a worker that has failed, and its job with the reason. False if the job is to begin again
 * instead: the system kills when memory runs out, which it may do between two measurements, and any
 * of the workers may be the cause. */
static bool lose_worker(WorkerPool *pool, Worker *worker, Loss loss, Completion *completion)
{
    int status = end_worker(worker, true);
    bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    if (loss == LOST_BY_ITSELF && was_killed && crowd_put_back(&pool->crowd, worker->seat))
        return false;
    crowd_finish(&pool->crowd, worker->seat);
    worker->family = 0;
    Buffer *reason = &completion->bytes;
    buffer_set_length(reason, 0);
    if (loss == LOST_TO_TIME)
        buffer_format(reason, "the parse took more than %u seconds; --timeout allows more",
                      allowance_of(pool, worker).seconds);
    else if (loss == LOST_TO_MEMORY)
        buffer_format(reason, "the parse took more than %" PRIu64 " MB; --memory allows more",
                      allowance_of(pool, worker).bytes / 1000000);
    else if (loss == LOST_TO_BAD_REPLY)
        buffer_add_string(reason, "the worker's reply is unreadable");
    else if (was_killed)
        buffer_add_string(reason, "the worker was killed, perhaps for lack of memory");
    else if (WIFSIGNALED(status))
        buffer_format(reason, "the worker crashed: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == PROCESS_NOT_FOUND)
        buffer_format(reason, "%s cannot start; is libclang installed?", pool->program);
    else
        buffer_format(reason, "the worker ended with status %d", WEXITSTATUS(status));
    completion->was_late = loss == LOST_TO_TIME;
    reply_release(&completion->reply);
    completion->reply = (Reply){.status = REPLY_FAILED, .reason = buffer_string(reason)};
    return true;
}

/* True once the job is over, for better or worse. */
static bool receive(WorkerPool *pool, Worker *worker, Completion *completion)
{
    Buffer *received = &worker->received;
    ssize_t got = read(worker->channel, buffer_reserve(received, READ_SIZE), READ_SIZE);
    if (got < 0 && errno == EINTR)
        return false;
    if (got <= 0)
        return lose_worker(pool, worker, LOST_BY_ITSELF, completion);
    buffer_set_length(received, received->length + (size_t)got);
    Reader header = wire_reader(buffer_slice(received));
    uint64_t length = wire_hash(&header);
    if (header.damaged || received->length - MESSAGE_HEADER_SIZE < length)
        return false;
    completion->bytes = *received;
    *received = (Buffer){0};
    if (!reply_decode(&completion->reply,
                      slice_range(buffer_slice(&completion->bytes), MESSAGE_HEADER_SIZE, SIZE_MAX)))
        return lose_worker(pool, worker, LOST_TO_BAD_REPLY, completion);
    crowd_finish(&pool->crowd, worker->seat);
    return true;
}

static bool check_on_job(WorkerPool *pool, size_t index, Completion *completion)
{
    Worker *worker = &pool->workers.items[index];
    if (!is_running(worker))
        return false;
    *completion = (Completion){.ticket = worker->ticket, .seconds = worker->seconds};
    if (pool->waits.items[index].revents)
        return receive(pool, worker, completion);
    Allowance allowed = allowance_of(pool, worker);
    bool is_late = worker->seconds > allowed.seconds;
    return (is_late || worker->seat->bytes > allowed.bytes) &&
           lose_worker(pool, worker, is_late ? LOST_TO_TIME : LOST_TO_MEMORY, completion);
}

static void measure_all(WorkerPool *pool)
{
    pool->measured = pool->timed;
    pool->crowd.driver_bytes = worker_memory_of_driver();
    vector_each (worker, &pool->workers)
        measure(worker);
}

static void end_surplus(WorkerPool *pool)
{
    for (Seat *seat; (seat = crowd_surplus(&pool->crowd));) {
        bool has_job = seat->state == SEAT_RUNNING;
        if (has_job)
            crowd_put_back(&pool->crowd, seat);
        end_worker(worker_on(pool, seat), has_job);
    }
}

/* False if no worker could start for one, which is then over. */
static bool begin_held_jobs(WorkerPool *pool, Completion *completion)
{
    for (const Seat *seat; (seat = crowd_next(&pool->crowd));) {
        Worker *worker = worker_on(pool, seat);
        Error error;
        if (begin_job(pool, worker, &error))
            continue;
        *completion = (Completion){.ticket = worker->ticket, .reply.status = REPLY_FAILED};
        buffer_add_string(&completion->bytes, error.message);
        completion->reply.reason = buffer_string(&completion->bytes);
        return false;
    }
    return true;
}

bool pool_wait(WorkerPool *pool, double seconds, Completion *completion)
{
    double end = clock_wall() + seconds;
    while (clock_wall() < end) {
        if (!begin_held_jobs(pool, completion))
            return true;
        for (size_t i = 0; i < pool->workers.count; i++) {
            const Worker *worker = &pool->workers.items[i];
            pool->waits.items[i] =
                (struct pollfd){is_running(worker) ? worker->channel : -1, POLLIN, 0};
        }
        poll(pool->waits.items, pool->waits.count, (int)(MEASURING_SECONDS * 1000));
        charge_time(pool);
        if (pool->timed - pool->measured >= MEASURING_SECONDS)
            measure_all(pool);
        /* This comes first, since replies may follow each other without a pause. */
        end_surplus(pool);
        for (size_t i = 0; i < pool->workers.count; i++)
            if (check_on_job(pool, i, completion))
                return true;
    }
    return false;
}
