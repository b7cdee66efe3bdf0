#include "base/process.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { STREAMS = 3, READ_SIZE = 65536, SIGNAL_STATUS = 128 };

const char *process_find(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return file_exists(name) ? name : NULL;
    const char *rest = getenv("PATH");
    for (rest = rest ? rest : "/usr/bin:/bin"; *rest; rest += *rest == ':') {
        size_t length = strcspn(rest, ":");
        const char *path = path_join(arena, arena_slice(arena, (Slice){rest, length}), name);
        if (path_is_absolute(path) && file_is_regular(path) && access(path, X_OK) == 0)
            return path;
        rest += length;
    }
    return NULL;
}

static bool is_changed(const char *variable, const char *const *changes)
{
    size_t length = strcspn(variable, "=");
    for (; changes && *changes; changes++)
        if (strcspn(*changes, "=") == length && strncmp(*changes, variable, length) == 0)
            return true;
    return false;
}

static Strings changed_environment(const Program *program)
{
    const char *const *changes = program->changes;
    Strings environment = {0};
    for (char **variable = environ; *variable && !program->has_clean_environment; variable++)
        if (!is_changed(*variable, changes))
            vector_push(&environment, *variable);
    for (; changes && *changes; changes++)
        if (strchr(*changes, '='))
            vector_push(&environment, *changes);
    vector_push(&environment, NULL);
    return environment;
}

/* They are moved out of the way first, since each may stand where another is to go. */
static bool take_streams(const int descriptors[STREAMS])
{
    int moved[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        moved[i] = fcntl(descriptors[i], F_DUPFD_CLOEXEC, STREAMS);
    for (int i = 0; i < STREAMS; i++)
        if (dup2(moved[i], i) < 0)
            return false;
    return true;
}

static bool confine(uint64_t most_bytes)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = MIN(limit.rlim_cur, most_bytes);
    return setpgid(0, 0) == 0 && setrlimit(RLIMIT_AS, &limit) == 0;
}

/* Gives 0, or the errno value with which the child could not become the program. */
static int start(const char *path, const Program *program, const int descriptors[STREAMS],
                 pid_t *child)
{
    int news[2];
    if (pipe2(news, O_CLOEXEC) != 0)
        return errno;
    Strings environment = changed_environment(program);
    (void)signal(SIGCHLD, SIG_DFL); /* If it was left ignored, no status could be had. */
    pid_t parent = getpid();
    *child = fork();
    if (*child == 0) {
        if (program->is_nice)
            (void)setpriority(PRIO_PROCESS, 0, PRIO_MAX);
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
            (!program->most_bytes || confine(program->most_bytes)) && take_streams(descriptors) &&
            (!program->folder || chdir(program->folder) == 0))
            execve(path, (char *const *)program->arguments, (char *const *)environment.items);
        int cause = errno;
        file_write_all(news[WRITE_END], (Slice){(const char *)&cause, sizeof cause});
        _exit(PROCESS_NOT_FOUND);
    }
    int failure = *child < 0 ? errno : 0;
    close(news[WRITE_END]);
    while (!failure && read(news[READ_END], &failure, sizeof failure) < 0 && errno == EINTR)
        continue;
    close(news[READ_END]);
    vector_release(&environment);
    if (failure && *child > 0)
        process_reap(*child);
    return failure;
}

pid_t process_start(const Program *program, const int descriptors[3], Error *error)
{
    Arena arena = {0};
    const char *path = process_find(&arena, program->arguments[0]);
    pid_t child = 0;
    int failure = path ? start(path, program, descriptors, &child) : ENOENT;
    arena_release(&arena);
    if (!failure)
        return child;
    errno = failure;
    error_format_system(error, "cannot start %s", program->arguments[0]);
    return 0;
}

int process_reap(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static bool take_bytes(struct pollfd *pipe, bool is_output, Watch watch, ProcessResult *result,
                       Error *error)
{
    char bytes[READ_SIZE];
    ssize_t got = read(pipe->fd, bytes, sizeof bytes);
    if (got == 0 || (got < 0 && errno != EINTR))
        pipe->fd = -1;
    else if (got > 0 && is_output && watch.take)
        return watch.take(watch.context, (Slice){bytes, (size_t)got}, error);
    else if (got > 0 && (is_output || result->errors.length < READ_SIZE))
        buffer_add(is_output ? &result->output : &result->errors, bytes, (size_t)got);
    return true;
}

static bool has_ended(pid_t child)
{
    siginfo_t news = {0};
    return waitid(P_PID, (id_t)child, &news, WEXITED | WNOHANG | WNOWAIT) != 0 || news.si_pid;
}

/* Reads both pipes at once, so that the child never blocks on the one that is not being read. */
static bool follow(pid_t child, int output, int errors, Watch watch, ProcessResult *result,
                   Error *error)
{
    enum { OPEN_MILLISECONDS = 200, CLOSED_MILLISECONDS = 1 };
    struct pollfd pipes[] = {{.fd = output, .events = POLLIN}, {.fd = errors, .events = POLLIN}};
    double deadline = clock_wall() + watch.timeout_seconds;
    bool is_well = true;
    while (is_well && !result->was_late) {
        bool is_open = pipes[0].fd >= 0 || pipes[1].fd >= 0;
        if (!is_open && has_ended(child))
            break;
        if (poll(pipes, COUNT_OF(pipes), is_open ? OPEN_MILLISECONDS : CLOSED_MILLISECONDS) > 0)
            for (size_t i = 0; is_well && i < COUNT_OF(pipes); i++)
                is_well = !pipes[i].revents || take_bytes(&pipes[i], i == 0, watch, result, error);
        if (is_well && watch.goes_on && !watch.goes_on(watch.waiter))
            is_well = error_set(error, "the work was interrupted");
        result->was_late = watch.timeout_seconds && clock_wall() > deadline;
    }
    if (!is_well || result->was_late)
        kill(getpgid(child) == child ? -child : child, SIGKILL);
    int status = process_reap(child);
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->status = result->signal ? SIGNAL_STATUS + result->signal : WEXITSTATUS(status);
    return is_well;
}

static void close_all(const int *descriptors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
}

static bool is_installed(const char *name)
{
    Arena arena = {0};
    bool is_found = process_find(&arena, name) != NULL;
    arena_release(&arena);
    return is_found;
}

static int open_input(Slice input)
{
    if (!input.length)
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    int descriptor = memfd_create("input", MFD_CLOEXEC);
    if (descriptor < 0 ||
        (file_write_all(descriptor, input) && lseek(descriptor, 0, SEEK_SET) == 0))
        return descriptor;
    close(descriptor);
    return -1;
}

bool process_run(const Program *program, Watch watch, ProcessResult *result, Error *error)
{
    *result = (ProcessResult){.status = PROCESS_NOT_FOUND};
    if (!is_installed(program->arguments[0]))
        return true;
    int output[] = {-1, -1};
    int errors[] = {-1, -1};
    int input = open_input(program->input);
    bool is_ready =
        (input >= 0 && pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0) ||
        error_set_system(error, "cannot start %s", program->arguments[0]);
    const int theirs[STREAMS] = {input, output[WRITE_END], errors[WRITE_END]};
    const int ours[] = {output[READ_END], errors[READ_END]};
    pid_t child = is_ready ? process_start(program, theirs, error) : 0;
    close_all(theirs, COUNT_OF(theirs));
    bool done = child && follow(child, ours[0], ours[1], watch, result, error);
    close_all(ours, COUNT_OF(ours));
    return done;
}

void process_result_release(ProcessResult *result)
{
    buffer_release(&result->output);
    buffer_release(&result->errors);
}

const char *process_find_installed(Arena *arena, const char *name)
{
    static const char *const places[] = {"libexec/refscope", "../libexec/refscope"};
    const char *folder = path_folder(arena, path_resolve(arena, "/proc/self/exe"));
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = arena_format(arena, "%s/%s/%s", folder, places[i], name);
        if (file_exists(path))
            return path_normalize(arena, path);
    }
    return NULL;
}

unsigned process_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}
