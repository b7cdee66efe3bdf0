/* Keeps the compiler to reading ordinary files. The allow-list of flags cannot do that alone: a
 * source can include a FIFO or a device, `#pragma clang module build` leaves a file behind, and for
 * some targets `-mcpu=native` runs a program.
 *
 * In a process that links this, a FIFO or a device other than /dev/null is not there, a file over
 * FILE_SIZE_LIMIT is too large to open, and no program can be run. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WORKER_SANDBOX_H
#define REFSCOPE_INDEX_FRONT_CLANG_WORKER_SANDBOX_H

#include "base/arena.h"

/* Between these two, no file can be opened for writing either. From the first on, a crash leaves no
 * core file. */
void sandbox_begin_parse(void);
void sandbox_end_parse(void);

/* A message of the compiler's, with the limit added if that is its cause. */
const char *sandbox_explain(Arena *arena, const char *message);

#endif
