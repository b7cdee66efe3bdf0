/* Child processes. No shell is involved, and none outlives the thread that started it. */
#ifndef REFSCOPE_BASE_PROCESS_H
#define REFSCOPE_BASE_PROCESS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

/* The status of a program that is not installed, as in a shell. */
enum { PROCESS_NOT_FOUND = 127 };

/* A program and what it is given. NULL ends both lists, and all but `arguments` may be zero. */
typedef struct {
    const char *const *arguments; /* the first is the program, as process_find takes it */
    const char *const *changes;   /* to the environment: "NAME=VALUE" sets, and "NAME" unsets */
    const char *folder;           /* to run in */
    bool has_clean_environment;   /* which then has only what `changes` sets */
    bool is_nice;                 /* it gets the processors only when others leave them */
    /* If not 0, it and each of its children may map only so much, and they are ended together. */
    uint64_t most_bytes;
    Slice input; /* for process_run: its standard input */
} Program;

/* A name without a slash is looked for in the absolute folders of PATH: the others would find a
 * program in the tree that is being read. NULL if there is none. */
const char *process_find(Arena *arena, const char *name);

/* The descriptors become its standard input, output and error. Gives 0 if it cannot start. */
pid_t process_start(const Program *program, const int descriptors[3], Error *error);
/* Waits, and gives the status that waitpid does. */
int process_reap(pid_t child);

/* How process_run watches a program. With all zeroes it waits for the end, and keeps the output. */
typedef struct {
    unsigned timeout_seconds;
    /* Takes the output as it comes. If it fails, so does the run. */
    bool (*take)(void *context, Slice bytes, Error *error);
    void *context;
    /* Asked a few times a second, with `waiter`. If it says no, the run fails. */
    bool (*goes_on)(void *waiter);
    void *waiter;
} Watch;

typedef struct {
    int status; /* the exit status, or 128 plus `signal` */
    int signal; /* that ended it, or 0 */
    bool was_late;
    Buffer output;
    Buffer errors; /* only the start of a flood */
} ProcessResult;

/* Runs a program to its end. If that fails, is late or is not installed, `result` says so, and it
 * is no error. Release `result` either way. */
bool process_run(const Program *program, Watch watch, ProcessResult *result, Error *error);
void process_result_release(ProcessResult *result);

/* The path of something that is installed with this program, in libexec/refscope; or NULL. It is
 * looked for from the program's own folder, so that an installed tree can be moved. */
const char *process_find_installed(Arena *arena, const char *name);

/* How many processors this process may run on. */
unsigned process_processors(void);

#endif
