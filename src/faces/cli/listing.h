/* Results as text: `path:line:column: source line`, which editors can jump to. */
#ifndef REFSCOPE_FACES_CLI_LISTING_H
#define REFSCOPE_FACES_CLI_LISTING_H

#include "faces/cli/command.h"

/* With the lines around them that --context asks for. */
bool print_results(Invocation *invocation, const Results *results, Remark remark, Error *error);
/* Says that a target names no symbol, and which it may have meant. */
void note_unknown_target(const Invocation *invocation, const char *target);
/* Warns of each file that the answer has shown and that differs from the one on the disk. */
void warn_of_changed_files(Invocation *invocation);

/* An index path as the user would type it: from the working folder, unless it is outside the tree.
 * It lasts as long as the invocation. */
const char *shown_path(Invocation *invocation, const char *path);

#endif
