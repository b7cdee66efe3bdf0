/* What the reader and the writer of index.db agree on: its tables and its version.
 * docs/index-format.md explains them. */
#ifndef REFSCOPE_STORE_FORMAT_H
#define REFSCOPE_STORE_FORMAT_H

#include "base/file.h"
#include "store/page.h"
#include "store/sql.h"
#include "store/store.h"

enum { FORMAT_VERSION = 2 };

/* The column `generated` has that in its lowest bit, and the file's Withheld above it. */
static inline uint32_t format_file_marks(const StoredFile *file)
{
    return (uint32_t)file->withheld << 1 | file->generated;
}

/* The first in an empty file; the second once its rows are in, which is quicker than before. */
void format_create_tables(Database *database);
void format_create_indexes(Database *database);

/* An index that is open for reading. It stays the same file, whatever is renamed over it. */
typedef struct {
    Database *database; /* NULL if nothing is open */
    int descriptor;
    FileStamp stamp;
    RunRecord run;
    uint32_t version;
} IndexFile;

/* Fails for a file that cannot be opened, and for an index of a newer format. Anything else that is
 * not an index of this format is left in `database` as damage. */
bool format_open(IndexFile *file, const char *path, Error *error);
void format_close(IndexFile *file);
/* Reads the whole file, and leaves in `database` any page that is not as it was written. */
void format_verify(IndexFile *file);

#endif
