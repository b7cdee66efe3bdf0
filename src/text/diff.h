/* Which lines two texts have in common. Line ends and a byte order mark do not count. Where it
 * cannot tell which of several equal lines is which, it pairs none of them. */
#ifndef REFSCOPE_TEXT_DIFF_H
#define REFSCOPE_TEXT_DIFF_H

#include "text/lines.h"

/* For each line, from 0, its twin in the other text or NONE. Twins keep their order. */
typedef struct {
    Numbers new_of_old, old_of_new;
} Diff;

Diff diff_lines(Slice old_text, Slice new_text);
void diff_release(Diff *diff);

#endif
