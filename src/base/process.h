/* Runs a program to its end and keeps what it printed. No shell is involved. */
#ifndef REFSCOPE_BASE_PROCESS_H
#define REFSCOPE_BASE_PROCESS_H

#include "base/buffer.h"
#include "base/error.h"

/* The status of a program that is not installed, as in a shell. */
enum { PROCESS_NOT_FOUND = 127 };

typedef struct {
    int status; /* the exit status, or 128 plus the signal that ended it */
    Buffer output, errors;
} ProcessResult;

/* `arguments` starts with the program, which is looked for in PATH. `changes` to the environment
 * are "NAME=VALUE" to set and "NAME" to unset. NULL ends both lists. Standard input is empty.
 * A program that fails is a result, not an error. Release `result` either way. */
bool process_run(const char *const *arguments, const char *const *changes, ProcessResult *result,
                 Error *error);
void process_result_release(ProcessResult *result);

/* How many processors this process may run on. */
unsigned process_processors(void);

#endif
