#include "index/driver/workers.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "index/driver/worker_memory.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 18, GRACE_SECONDS = 10 };
#define WEIGHING_SECONDS 0.1

typedef enum { LOST_BY_ITSELF, LOST_TO_TIME, LOST_TO_MEMORY } Loss;

typedef struct {
    pid_t process; /* 0 while there is none */
    int channel;
    bool is_busy;
    uint64_t family;
    size_t ticket;
    double seconds; /* that the job has had */
    Buffer received;
} Worker;

struct WorkerPool {
    Arena arena;
    const char *program;
    Allowance allowance;
    double timed, weighed; /* when the workers last were */
    VECTOR(Worker) workers;
    VECTOR(struct pollfd) waits;
};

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
    for (unsigned i = 0; i < size; i++) {
        vector_push(&pool->workers, (Worker){0});
        vector_push(&pool->waits, (struct pollfd){0});
    }
    return pool;
}

static bool has_hung_up(const Worker *worker, int seconds)
{
    return poll(&(struct pollfd){worker->channel, POLLIN, 0}, 1, seconds * 1000) > 0;
}

/* Gives the status that waitpid does. An idle worker is let to end by itself, so that its time is
 * counted and a sanitizer can have its say. */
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
    *worker = (Worker){0};
    return status;
}

void pool_destroy(WorkerPool *pool)
{
    if (!pool)
        return;
    vector_each (worker, &pool->workers)
        end_worker(worker, worker->is_busy);
    vector_release(&pool->workers);
    vector_release(&pool->waits);
    arena_release(&pool->arena);
    free(pool);
}

void pool_cancel(WorkerPool *pool)
{
    vector_each (worker, &pool->workers)
        if (worker->is_busy)
            end_worker(worker, true);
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
        if (!worker->is_busy)
            return true;
    return false;
}

bool pool_is_busy(const WorkerPool *pool)
{
    vector_each (worker, &pool->workers)
        if (worker->is_busy)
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
    *worker = (Worker){.process = process, .channel = ends[0]};
    return true;
}

static Worker *idle_worker(const WorkerPool *pool, uint64_t family)
{
    vector_each (worker, &pool->workers)
        if (!worker->is_busy && worker->family == family)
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
        if (!worker->is_busy && worker->family)
            end_worker(worker, false);
}

static Worker *choose_worker(WorkerPool *pool, uint64_t family)
{
    Worker *worker = idle_worker(pool, family);
    if (!worker)
        worker = idle_worker(pool, 0);
    if (worker)
        return worker;
    for (worker = pool->workers.items; worker->is_busy;)
        worker++;
    end_worker(worker, false);
    return worker;
}

/* A long gap means that the whole run was stopped, as by Ctrl-Z, which is no fault of a job. */
static void pass_time(WorkerPool *pool)
{
    double now = clock_wall();
    vector_each (worker, &pool->workers)
        worker->seconds += MIN(now - pool->timed, 1);
    pool->timed = now;
}

bool pool_submit(WorkerPool *pool, const Job *job, uint64_t family, size_t ticket, Error *error)
{
    Worker *worker = choose_worker(pool, family);
    /* No job is to be blamed for what befell the worker before it. */
    if (worker->process &&
        (has_hung_up(worker, 0) || worker_memory_used(worker->process) > pool->allowance.bytes / 2))
        end_worker(worker, true);
    if (!worker->process && !start_worker(pool, worker, error))
        return false;
    Buffer message = {0};
    job_encode(job, &message);
    /* If the worker is gone, waiting for it will tell why. */
    message_send(worker->channel, buffer_slice(&message));
    buffer_release(&message);
    pass_time(pool);
    worker->is_busy = true;
    worker->family = family;
    worker->ticket = ticket;
    worker->seconds = 0;
    return true;
}

void completion_release(Completion *completion)
{
    reply_release(&completion->reply);
    buffer_release(&completion->bytes);
}

static void lose(const WorkerPool *pool, Worker *worker, Loss loss, Completion *completion)
{
    int status = end_worker(worker, true);
    Buffer *reason = &completion->bytes;
    buffer_set_length(reason, 0);
    if (loss == LOST_TO_TIME)
        buffer_format(reason, "the parse took more than %u seconds; --timeout allows more",
                      pool->allowance.seconds);
    else if (loss == LOST_TO_MEMORY)
        buffer_format(reason, "the parse took more than %" PRIu64 " MB; --memory allows more",
                      pool->allowance.bytes / 1000000);
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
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
}

/* True once the job is over, for better or worse. */
static bool receive(const WorkerPool *pool, Worker *worker, Completion *completion)
{
    Buffer *received = &worker->received;
    ssize_t got = read(worker->channel, buffer_reserve(received, READ_SIZE), READ_SIZE);
    if (got < 0 && errno == EINTR)
        return false;
    if (got <= 0) {
        lose(pool, worker, LOST_BY_ITSELF, completion);
        return true;
    }
    buffer_set_length(received, received->length + (size_t)got);
    Reader header = wire_reader(buffer_slice(received));
    uint64_t length = wire_hash(&header);
    if (header.damaged || received->length - MESSAGE_HEADER_SIZE < length)
        return false;
    completion->bytes = *received;
    *received = (Buffer){0};
    worker->is_busy = false;
    if (!reply_decode(&completion->reply,
                      slice_range(buffer_slice(&completion->bytes), MESSAGE_HEADER_SIZE, SIZE_MAX)))
        lose(pool, worker, LOST_BY_ITSELF, completion);
    return true;
}

static bool attend(WorkerPool *pool, size_t index, bool weighs, Completion *completion)
{
    Worker *worker = &pool->workers.items[index];
    if (!worker->is_busy)
        return false;
    *completion = (Completion){.ticket = worker->ticket, .seconds = worker->seconds};
    if (pool->waits.items[index].revents)
        return receive(pool, worker, completion);
    bool is_late = worker->seconds > pool->allowance.seconds;
    if (!is_late && !(weighs && worker_memory_used(worker->process) > pool->allowance.bytes))
        return false;
    lose(pool, worker, is_late ? LOST_TO_TIME : LOST_TO_MEMORY, completion);
    return true;
}

bool pool_wait(WorkerPool *pool, double seconds, Completion *completion)
{
    double end = clock_wall() + seconds;
    while (clock_wall() < end) {
        for (size_t i = 0; i < pool->workers.count; i++) {
            const Worker *worker = &pool->workers.items[i];
            pool->waits.items[i] =
                (struct pollfd){worker->is_busy ? worker->channel : -1, POLLIN, 0};
        }
        poll(pool->waits.items, pool->waits.count, (int)(WEIGHING_SECONDS * 1000));
        pass_time(pool);
        bool weighs = pool->timed - pool->weighed >= WEIGHING_SECONDS;
        for (size_t i = 0; i < pool->workers.count; i++)
            if (attend(pool, i, weighs, completion))
                return true;
        if (weighs)
            pool->weighed = pool->timed;
    }
    return false;
}
