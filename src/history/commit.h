/* One commit: its message, the files that it changed, and the symbols that it touched. */
#ifndef REFSCOPE_HISTORY_COMMIT_H
#define REFSCOPE_HISTORY_COMMIT_H

#include "history/history.h"
#include "query/history/touched.h"

enum { LARGEST_SHOWN_FILE = 4 << 20 };

typedef struct {
    const char *path;         /* in the index */
    Slice old_text, new_text; /* `data` is NULL where there is no such file */
    bool was_renamed;
    bool is_shown; /* it is text, and within LARGEST_SHOWN_FILE */
} CommitFile;

typedef struct {
    Commit commit;
    const Repository *repository;
    const CommitFile *items; /* one page, against the first parent */
    size_t count, total;
    size_t hidden;          /* more files, whose text the index does not hold */
    const Touched *touched; /* in the files of this page */
    size_t touched_count;
    const char *note; /* or NULL */
} CommitChanges;

/* `index_path` is NULL for the root's repository, or else lies in the commit's. A commit that
 * changes only files without a history here is refused, as its message may tell of them. But one in
 * the log of `index_path` is not: it changed that file under an earlier name. */
bool history_commit(const History *history, const char *index_path, const char *revision,
                    Paging paging, CommitChanges *changes, Error *error);

/* The index path of a file in a repository. */
const char *history_index_path(Arena *arena, const Repository *repository, const char *path);
/* A file that was renamed and edited at once loses its old text, unless the asker may see the path
 * that had it. Something may have been taken out to make it public. */
void history_screen_rename(const History *history, const Repository *repository, GitChange *change);
/* Reads both texts of each change, one after the other. */
Slice *history_read_changes(Git git, Arena *arena, const GitChange *changes, size_t count,
                            Error *error);

#endif
