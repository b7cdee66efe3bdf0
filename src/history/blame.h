/* Which commit last changed each line of a file. It honours .git-blame-ignore-revs. */
#ifndef REFSCOPE_HISTORY_BLAME_H
#define REFSCOPE_HISTORY_BLAME_H

#include "history/history.h"

typedef struct {
    const Commit *commit;   /* NULL for a line that is not committed */
    uint32_t original_line; /* its number in that commit */
    bool has_before;        /* the file was there before that commit, under this name */
} BlamedLine;

typedef struct {
    Slice text;
    const BlamedLine *lines; /* one for each of the text's, as text/lines.h counts them */
    size_t count;
    const Commit *commits; /* that the lines point to */
    size_t commit_count;
    const char *note; /* or NULL */
} Blame;

/* Of the indexed text. */
bool history_blame(const History *history, const char *index_path, Blame *blame, Error *error);

/* Of the text just before the commit `change`. `*line` comes as a line of the text just after it,
 * and is set to the nearest of the earlier text. */
bool history_blame_before(const History *history, const char *index_path, const char *change,
                          uint32_t *line, Blame *blame, Error *error);

#endif
