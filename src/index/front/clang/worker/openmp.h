/* OpenMP, read as ordinary code.
 *
 * libclang does not show the statement under a directive. So a dialect is probed with -fopenmp, but
 * its units are parsed with only the macro of that flag. The compiler then passes over each
 * `#pragma omp`, and index/preproc/clauses.c takes the names in it from the text. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WORKER_OPENMP_H
#define REFSCOPE_INDEX_FRONT_CLANG_WORKER_OPENMP_H

#include "index/front/clang/walk/locator.h"
#include "index/job/job.h"

/* Adds what must follow the dialect's own flags. The words live in `arena`. */
void openmp_add_flags(Arena *arena, const Dialect *dialect, Strings *arguments);

/* Whether an error has to do with a function under `#pragma omp begin declare variant`. Only that
 * directive allows it a second definition. */
bool openmp_excuses(Locator *locator, Preprocessor *pp, CXDiagnostic error);

#endif
