/* Tells refscope's files from others that happen to have their names. The folder that --index names
 * may hold anything, and a file that refscope did not write is never replaced. */
#ifndef REFSCOPE_INDEX_DRIVER_FOREIGN_FILES_H
#define REFSCOPE_INDEX_DRIVER_FOREIGN_FILES_H

#include "base/error.h"

/* Fails, naming the file, if a run or a link in the index folder would replace one that is foreign.
 * All that is in a .refscope counts as refscope's. */
bool foreign_check_folder(const char *folder, Error *error);

#endif
