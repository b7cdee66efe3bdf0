/* Text that is safe to show on a terminal. */
#ifndef REFSCOPE_TEXT_TERMINAL_H
#define REFSCOPE_TEXT_TERMINAL_H

#include "base/buffer.h"

/* The number of the character that starts `text`, if it is a control beyond those below a space:
 * delete, C1, or one that reorders text. Otherwise 0. */
unsigned terminal_high_control(Slice text);

/* Appends text that the program did not write: source, paths, names. Control characters other than
 * tab, and bytes that are not UTF-8, become \xNN, so that none can steer a terminal. */
void add_printable(Buffer *out, Slice text);

/* Prints a line on standard error, all of it made printable. */
__attribute__((format(printf, 1, 2))) void terminal_say(const char *format, ...);

/* The ending of an English noun after a count. */
static inline const char *plural(unsigned long long count)
{
    return count == 1 ? "" : "s";
}

#endif
