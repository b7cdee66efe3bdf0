/* The files of a tree that are browsable whether or not the compiler reads them. */
#ifndef REFSCOPE_INDEX_COMPDB_FILES_H
#define REFSCOPE_INDEX_COMPDB_FILES_H

#include "git/git.h"
#include "index/compdb/exclude.h"

typedef struct {
    Git root;
    const Strings *excludes;    /* canonical */
    const char *skipped_folder; /* absolute, or NULL: the index's own */
    /* Where git cannot say which files a .gitignore means, take them all instead of none. */
    bool takes_doubtful;
    Strings *notes; /* unless NULL, gets sentences on what was left out that a user would miss */
} FilesRequest;

/* Appends, sorted, the index paths of the tree's regular files: those that git tracks, or else
 * those that are neither ignored nor hidden. Exported sites and caches are left out. The strings
 * live in `arena`. */
bool files_list(const FilesRequest *request, Arena *arena, Strings *paths, Error *error);

#endif
