#include "base/process.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { READ_SIZE = 65536, SIGNAL_STATUS = 128 };

static bool is_changed(const char *variable, const char *const *changes)
{
    size_t length = strcspn(variable, "=");
    for (; *changes; changes++)
        if (strcspn(*changes, "=") == length && strncmp(*changes, variable, length) == 0)
            return true;
    return false;
}

/* Gives 0 or an errno value. */
static int start(pid_t *child, const char *const *arguments, const char *const *changes, int output,
                 int errors)
{
    Strings environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_changed(*variable, changes))
            vector_push(&environment, *variable);
    for (; *changes; changes++)
        if (strchr(*changes, '='))
            vector_push(&environment, *changes);
    vector_push(&environment, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int failure = posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments,
                               (char *const *)environment.items);
    posix_spawn_file_actions_destroy(&actions);
    vector_release(&environment);
    return failure;
}

/* Reads both pipes at once, so that the child never blocks on the one that is not being read. */
static void collect(int output, int errors, ProcessResult *result)
{
    struct pollfd pipes[] = {{.fd = output, .events = POLLIN}, {.fd = errors, .events = POLLIN}};
    Buffer *buffers[] = {&result->output, &result->errors};
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        if (poll(pipes, COUNT_OF(pipes), -1) < 0) {
            if (errno == EINTR)
                continue;
            return;
        }
        for (size_t i = 0; i < COUNT_OF(pipes); i++) {
            if (!pipes[i].revents)
                continue;
            ssize_t got = read(pipes[i].fd, buffer_reserve(buffers[i], READ_SIZE), READ_SIZE);
            buffer_set_length(buffers[i], buffers[i]->length + (size_t)MAX(got, 0));
            if (got == 0 || (got < 0 && errno != EINTR))
                pipes[i].fd = -1;
        }
    }
}

/* Gives 0 or an errno value. */
static int finish(pid_t child, ProcessResult *result)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return errno;
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
    return 0;
}

static void close_ends(int output, int errors)
{
    if (output >= 0)
        close(output);
    if (errors >= 0)
        close(errors);
}

bool process_run(const char *const *arguments, const char *const *changes, ProcessResult *result,
                 Error *error)
{
    *result = (ProcessResult){.status = PROCESS_NOT_FOUND};
    int output[] = {-1, -1};
    int errors[] = {-1, -1};
    pid_t child = 0;
    int failure = pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0
                      ? start(&child, arguments, changes, output[WRITE_END], errors[WRITE_END])
                      : errno;
    close_ends(output[WRITE_END], errors[WRITE_END]);
    if (!failure)
        collect(output[READ_END], errors[READ_END], result);
    close_ends(output[READ_END], errors[READ_END]);
    if (!failure)
        failure = finish(child, result);
    if (!failure || failure == ENOENT)
        return true;
    errno = failure;
    return error_set_system(error, "cannot run %s", arguments[0]);
}

void process_result_release(ProcessResult *result)
{
    buffer_release(&result->output);
    buffer_release(&result->errors);
}

unsigned process_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}
