/* A branch that was written for gcc may use what libclang cannot read, such as a nested function.
 * So a unit that has errors while libclang poses is parsed again as clang, and if that has none it
 * is kept instead. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WORKER_FALLBACK_H
#define REFSCOPE_INDEX_FRONT_CLANG_WORKER_FALLBACK_H

#include "index/job/job.h"

#include <clang-c/Index.h>

/* `reply` is the encoded reply to `job`, and is replaced if a second parse is called for. */
void fallback_consider(CXIndex index, const Job *job, Buffer *reply);

#endif
