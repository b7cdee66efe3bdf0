/* Warm starts, for libclang 19. Before a C++ unit's first instantiation is done, that has loaded
 * most of the prelude, since looking at a partial specialization loads every specialization of its
 * template. That costs a small unit more than its own text does. So a parse is paused once the
 * prelude is loaded, and the process is forked for each unit that has the same prelude and flags.
 */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WORKER_WARM_H
#define REFSCOPE_INDEX_FRONT_CLANG_WORKER_WARM_H

#include "index/job/job.h"

#include <clang-c/Index.h>

/* Does a job that `starts_warm`, and then each that comes from `requests`, which must differ from
 * it only in `file`. It ends the process with the requests, or in the way that a copy of it died.
 */
_Noreturn void warm_serve(CXIndex index, const Job *first, int requests, int replies);

#endif
