/* Runs the user's TableGen on one root, with no shell, and passes on what it prints as it comes. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_RUN_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_RUN_H

#include "index/front/tablegen/records.h"
#include "index/front/tablegen/roots.h"

typedef struct {
    const char *path; /* absolute */
    uint64_t hash;    /* of its content */
} TablegenProgram;

/* A name without a slash is looked for in PATH. */
bool tablegen_find_program(Arena *arena, const char *name, TablegenProgram *program, Error *error);

/* The error names the cause: the program's first complaint, a signal, the time, or its output. */
bool tablegen_run(const TablegenProgram *program, const Recipe *recipe, unsigned timeout_seconds,
                  RecordParser *parser, Error *error);

#endif
