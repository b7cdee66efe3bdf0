/* The one way in which the files of this folder start git. */
#ifndef REFSCOPE_GIT_RUN_H
#define REFSCOPE_GIT_RUN_H

#include "base/process.h"
#include "git/git.h"

/* The most that one run may print. */
#define GIT_MOST_BYTES ((size_t)256 << 20)

typedef struct {
    /* NULL ends them. A path stands after "--", and a revision is a whole hash: any other goes to
     * git_resolve first, which hands it over as input. So no user's text can be an option. */
    const char *const *words;
    const char *purpose; /* to follow "git cannot" */
    Slice input;
    bool reads_work_tree; /* so the checkout's filters must be switched off */
    bool is_cacheable;    /* it would give the same answer again, so that may be remembered */
} GitCall;

#define GIT_WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})

/* A git that fails, or is not installed, is a result. Release `result` either way. */
bool git_run(Git git, GitCall call, ProcessResult *result, Error *error);
/* Here those are errors. The output is in `arena`, with a NUL after it. */
bool git_output(Git git, GitCall call, Arena *arena, Slice *output, Error *error);

/* Cuts `*rest` after its first `separator`, and gives what came before that, or else all. */
Slice git_take_field(Slice *rest, char separator);

/* A run that took too long is remembered too, so that it does not do so for each visitor. */
bool git_memory_recall(GitMemory *memory, uint64_t key, ProcessResult *result);
void git_memory_keep(GitMemory *memory, uint64_t key, const ProcessResult *result);

#endif
