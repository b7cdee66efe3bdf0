/* What the reader and the writer of index.db agree on: its tables, its version and its checksum.
 * docs/index-format.md explains them. */
#ifndef REFSCOPE_STORE_FORMAT_H
#define REFSCOPE_STORE_FORMAT_H

#include "store/sql.h"
#include "store/store.h"

enum { FORMAT_VERSION = 1 };

/* The end of every message about a damaged index. */
#define FORMAT_ADVICE "run `refscope index` to build it again"

/* The first in an empty file; the second once its rows are in, which is quicker than before. */
void format_create_tables(Database *database);
void format_create_indexes(Database *database);

/* Refuses an index of a newer format. Anything else that is not an index of this format is left in
 * `database` as damage. */
bool format_check_version(Database *database, const char *path, Error *error);

/* The one record that is ever changed in place. It has a page to itself. */
typedef struct {
    uint32_t parsed, shared;
    uint64_t checksum;
} RunRecord;

RunRecord format_read_run(Database *database);
void format_write_run(Database *database, RunRecord run);
/* Hashes every byte of the file but those that format_write_run may change. */
bool format_checksum(const char *path, uint64_t *checksum, Error *error);

#endif
