#include "tablegen/run.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { READ_SIZE = 65536, LONGEST_COMPLAINT = 400, WAIT_MILLISECONDS = 5 };

static bool is_program(const char *path)
{
    return file_is_regular(path) && access(path, X_OK) == 0;
}

static const char *search_path(Arena *arena, const char *name)
{
    for (const char *rest = getenv("PATH"); rest && *rest;) {
        size_t length = strcspn(rest, ":");
        const char *path = path_join(arena, arena_slice(arena, (Slice){rest, length}), name);
        if (length > 0 && is_program(path))
            return path;
        rest += length + (rest[length] == ':');
    }
    return NULL;
}

bool tablegen_find_program(Arena *arena, const char *name, TablegenProgram *program, Error *error)
{
    const char *path = strchr(name, '/') ? name : search_path(arena, name);
    if (!path || !is_program(path))
        return error_set(error, "there is no program %s", name);
    /* A link keeps its name, by which a program may tell what it is to be. */
    program->path =
        path_join(arena, path_resolve(arena, path_folder(arena, path)), path_name(path));
    Buffer content = {0};
    bool was_read = file_read(program->path, FILE_SIZE_LIMIT, &content, error);
    program->hash = hash_slice(buffer_slice(&content));
    buffer_release(&content);
    return was_read;
}

/* Gives 0 or an errno value. */
static int start(pid_t *child, const TablegenProgram *program, const Recipe *recipe, int output,
                 int errors)
{
    Arena arena = {0};
    Strings words = {0};
    vector_push(&words, program->path);
    vector_push(&words, "--print-detailed-records");
    vector_each (folder, &recipe->folders)
        vector_push(&words, arena_format(&arena, "-I%s", *folder));
    vector_each (macro, &recipe->macros)
        if (**macro) /* A bare -D would swallow the next word. */
            vector_push(&words, arena_format(&arena, "-D%s", *macro));
    vector_push(&words, recipe->file);
    vector_push(&words, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (file_is_folder(recipe->directory))
        posix_spawn_file_actions_addchdir_np(&actions, recipe->directory);
    int failure =
        posix_spawn(child, program->path, &actions, NULL, (char *const *)words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    vector_release(&words);
    arena_release(&arena);
    return failure;
}

typedef struct {
    pid_t child;
    double deadline;
    RecordParser *parser;
    Buffer complaints;
    bool is_late, is_garbage;
    int status;
} Running;

static void take(Running *running, struct pollfd *pipe, bool is_output, Error *error)
{
    char bytes[READ_SIZE];
    ssize_t got = read(pipe->fd, bytes, sizeof bytes);
    if (got == 0 || (got < 0 && errno != EINTR))
        pipe->fd = -1;
    else if (got > 0 && is_output)
        running->is_garbage = !records_feed(running->parser, (Slice){bytes, (size_t)got}, error);
    else if (got > 0 && running->complaints.length < READ_SIZE)
        buffer_add(&running->complaints, bytes, (size_t)got);
}

/* Until the child has ended, or has been ended. */
static void follow(Running *running, int output, int errors, Error *error)
{
    enum { POLL_MILLISECONDS = 200 };
    struct pollfd pipes[] = {{.fd = output, .events = POLLIN}, {.fd = errors, .events = POLLIN}};
    while (!running->is_late && !running->is_garbage) {
        bool is_open = pipes[0].fd >= 0 || pipes[1].fd >= 0;
        if (!is_open && waitpid(running->child, &running->status, WNOHANG) != 0)
            return;
        if (poll(pipes, COUNT_OF(pipes), is_open ? POLL_MILLISECONDS : WAIT_MILLISECONDS) > 0)
            for (size_t i = 0; i < COUNT_OF(pipes); i++)
                if (pipes[i].revents)
                    take(running, &pipes[i], i == 0, error);
        running->is_late = clock_wall() > running->deadline;
    }
    kill(running->child, SIGKILL);
    while (waitpid(running->child, &running->status, 0) < 0 && errno == EINTR)
        continue;
}

/* The first line that speaks of an error, else the first line. */
static Slice first_complaint(const char *text)
{
    const char *line = strstr(text, "error:");
    while (line && line > text && line[-1] != '\n')
        line--;
    line = line ? line : text;
    return (Slice){line, MIN(strcspn(line, "\n"), LONGEST_COMPLAINT)};
}

static bool judge(const Running *running, unsigned timeout_seconds, Error *error)
{
    if (running->is_garbage)
        return false;
    if (running->is_late)
        return error_set(error, "it ran for more than %u s (see --timeout)", timeout_seconds);
    if (WIFSIGNALED(running->status))
        return error_set(error, "it crashed (%s)", strsignal(WTERMSIG(running->status)));
    Slice complaint = first_complaint(buffer_string(&running->complaints));
    return WEXITSTATUS(running->status) == 0 ||
           error_set(error, "it ended with status %d%s%.*s", WEXITSTATUS(running->status),
                     complaint.length ? ": " : "", SLICE_ARGUMENTS(complaint));
}

static void close_ends(int output, int errors)
{
    if (output >= 0)
        close(output);
    if (errors >= 0)
        close(errors);
}

bool tablegen_run(const TablegenProgram *program, const Recipe *recipe, unsigned timeout_seconds,
                  RecordParser *parser, Error *error)
{
    Running running = {.deadline = clock_wall() + timeout_seconds, .parser = parser};
    int output[] = {-1, -1};
    int errors[] = {-1, -1};
    int failure = pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0
                      ? start(&running.child, program, recipe, output[WRITE_END], errors[WRITE_END])
                      : errno;
    close_ends(output[WRITE_END], errors[WRITE_END]);
    if (!failure)
        follow(&running, output[READ_END], errors[READ_END], error);
    close_ends(output[READ_END], errors[READ_END]);
    errno = failure;
    bool has_run = failure ? error_set_system(error, "it cannot be run")
                           : judge(&running, timeout_seconds, error);
    buffer_release(&running.complaints);
    return has_run;
}
