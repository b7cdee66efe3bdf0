/* Runs the user's TableGen on one root, with no shell, and passes on what it prints as it comes. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_RUN_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_RUN_H

#include "index/front/tablegen/records.h"
#include "index/front/tablegen/roots.h"

/* The error names the cause: the program's first complaint, a signal, the time, or its output. */
bool tablegen_run(const char *program, const Recipe *recipe, unsigned timeout_seconds,
                  RecordParser *parser, Error *error);

#endif
