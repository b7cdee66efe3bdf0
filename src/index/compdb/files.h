/* The files of a tree that are browsable whether or not the compiler reads them. */
#ifndef REFSCOPE_INDEX_COMPDB_FILES_H
#define REFSCOPE_INDEX_COMPDB_FILES_H

#include "base/file.h"
#include "git/git.h"
#include "index/compdb/exclude.h"

/* What stat said of a file while it was being listed, so that it need not be asked again. */
typedef struct {
    uint64_t key; /* the hash of its index path */
    FileStamp stamp;
    bool is_public; /* by its own mode, everyone may read it */
} ListedStamp;
typedef VECTOR(ListedStamp) ListedStamps;

typedef struct {
    Git root;
    const Strings *excludes;    /* canonical */
    const char *skipped_folder; /* absolute, or NULL: the index's own */
    /* Where git cannot say which files a .gitignore means, take them all instead of none. */
    bool takes_doubtful;
    Strings *notes; /* unless NULL, gets sentences on what was left out that a user would miss */
    ListedStamps *stamps; /* unless NULL, gets one for each file, and perhaps more, in no order */
} FilesRequest;

/* Appends, sorted, the index paths of the tree's regular files: those that git tracks, or else
 * those that are neither ignored nor hidden. Exported sites and caches are left out. The strings
 * live in `arena`. */
bool files_list(const FilesRequest *request, Arena *arena, Strings *paths, Error *error);

#endif
