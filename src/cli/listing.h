/* Results as text: `path:line:column: source line`, which editors can jump to. */
#ifndef REFSCOPE_CLI_LISTING_H
#define REFSCOPE_CLI_LISTING_H

#include "cli/command.h"

/* What follows a result's line, in brackets. */
typedef enum {
    REMARK_NONE,
    REMARK_CALLER, /* the function that makes the call */
    REMARK_CALLEE, /* the function that it calls */
    REMARK_SYMBOL, /* kind and qualified name, and any doubt */
    REMARK_FILE,   /* that the file's name is the result */
} Remark;

/* From --limit and --offset. `limit` is the default. */
bool read_paging(const Arguments *arguments, unsigned limit, Paging *paging, Error *error);

void print_results(Invocation *invocation, const Results *results, Remark remark);

/* An index path as the user would type it: from the working folder, unless it is outside the tree.
 * It lasts as long as the invocation. */
const char *shown_path(Invocation *invocation, const char *path);

#endif
