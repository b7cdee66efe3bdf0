/* A file system for SQLite that can only read one open index, and hands over no page whose seal is
 * broken: such a read fails with SQLITE_IOERR_DATA. The file's URI gives its `descriptor`. */
#ifndef REFSCOPE_STORE_SEALED_H
#define REFSCOPE_STORE_SEALED_H

#include <stddef.h>

#define SEALED_VFS "refscope-sealed"

/* Call it once. */
void sealed_register(void);

/* What SQLITE_FCNTL_FILE_POINTER gives for such a database. */
typedef struct SealedFile SealedFile;

/* How often SQLite has asked for a page that it had before, and so had dropped from its cache. */
size_t sealed_rereads(const SealedFile *file);
/* From now on, every page counts as not yet read. */
void sealed_forget_reads(SealedFile *file);

#endif
