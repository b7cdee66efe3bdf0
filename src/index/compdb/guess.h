/* Makes up compile commands for a source tree that has no database. */
#ifndef REFSCOPE_INDEX_COMPDB_GUESS_H
#define REFSCOPE_INDEX_COMPDB_GUESS_H

#include "git/git.h"
#include "index/compdb/database.h"

/* The most folders of each kind that are guessed to be searched: the shallowest win. */
enum { GUESS_FOLDER_LIMIT = 128 };

/* Visits an entry for each C and C++ source under git's folder, or for each header where there is
 * no source. The folder has its links resolved. A tree with neither is an error. */
bool guess_entries(Git git, EntryVisitor visit, void *context, Error *error);

#endif
