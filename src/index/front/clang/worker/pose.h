/* Makes libclang *pose* as the build's own compiler: it gets that compiler's target, standard,
 * folders and macros, and stand-ins for what only that compiler understands. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WORKER_POSE_H
#define REFSCOPE_INDEX_FRONT_CLANG_WORKER_POSE_H

#include "index/job/job.h"

/* The flag that names the toolchain's target, or NULL for the host. */
const char *pose_target(const Toolchain *toolchain, Arena *arena);

/* Fills in the flags, the macros and the fallback of an empty dialect, for a JOB_DIALECT. With
 * `lacks_target`, libclang does not know the processor, and one with the same sizes stands in. */
void pose_dialect(const Job *job, bool lacks_target, Arena *arena, Dialect *dialect);

#endif
