/* Makes up compile commands for a source tree that has no database. */
#ifndef REFSCOPE_INDEX_COMPDB_GUESS_H
#define REFSCOPE_INDEX_COMPDB_GUESS_H

#include "git/git.h"
#include "index/compdb/database.h"

/* The most folders of each kind that are guessed to be searched: the shallowest win. */
enum { GUESS_FOLDER_LIMIT = 128 };

#define GUESS_CXX_STANDARD "-std=gnu++20"

/* Whether a file lies where a build system keeps the programs with which it tests the compiler. */
bool guess_is_probe(const char *index_path);

/* Visits an entry for each C and C++ source under git's folder, or for each header where there is
 * no source. The folder has its links resolved. A tree with neither is an error. */
bool guess_entries(Git git, EntryVisitor visit, void *context, Error *error);

#endif
