/* Turns the output of `llvm-tblgen --print-detailed-records` into the attachments that
 * facts/records.h describes. It takes any bytes, in pieces of any size, and touches no file. Of the
 * records' fields it holds one block at a time, and the rest compressed. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_RECORDS_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_RECORDS_H

#include "base/error.h"
#include "facts/model.h"

/* A file that the root reads. The output names it by the last part of its path alone. */
typedef struct {
    const char *path; /* in the index */
    Slice text;
} RecordSource;

typedef struct RecordParser RecordParser;

/* Attachments go to `facts`, which are the root file's. It and `sources` are borrowed. */
RecordParser *records_start(uint64_t root, const RecordSource *sources, size_t count, Facts *facts);
void records_destroy(RecordParser *parser);

/* After either has failed, the attachments are to be thrown away. */
bool records_feed(RecordParser *parser, Slice bytes, Error *error);
bool records_finish(RecordParser *parser, Error *error);

#endif
