/* A file system for SQLite that can only read one open index, and hands over no page whose seal is
 * broken: such a read fails with SQLITE_IOERR_DATA. The file's URI gives its `descriptor`. */
#ifndef REFSCOPE_STORE_SEALED_H
#define REFSCOPE_STORE_SEALED_H

#define SEALED_VFS "refscope-sealed"

/* Call it once. */
void sealed_register(void);

#endif
