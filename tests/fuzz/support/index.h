/* A small index for the targets that ask questions: classes, calls, an include and a table. */
#ifndef REFSCOPE_TESTS_FUZZ_INDEX_H
#define REFSCOPE_TESTS_FUZZ_INDEX_H

#include "query/core/query.h"
#include "support/sample.h"

typedef struct {
    const char *folder;
    Query *query; /* open, and not begun */
} FuzzIndex;

/* The fixture is a FuzzIndex, whose tree is FUZZ_ROOT. */
void *fuzz_index_set_up(const char *folder);
/* The same for an index of a target's own. It releases the sample. */
FuzzIndex *fuzz_index_of(Sample *sample, const char *folder);
void fuzz_index_tear_down(void *fixture);

/* Puts the indexed files in FUZZ_ROOT, for one run. */
void fuzz_index_lay_out(void);

#endif
