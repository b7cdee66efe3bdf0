/* What is left of a withheld file's text. It goes in two steps, since a shard holds the text
 * between them, and the linker still needs its words. */
#ifndef REFSCOPE_LINK_REDACT_H
#define REFSCOPE_LINK_REDACT_H

#include "link/source.h"

/* Whether a text has a line such as #define, and so is code whose names are worth keeping. */
bool redact_has_directive(Slice text);

/* Turns comments and literals into blanks. Every other byte stays where it is. */
void redact_literals(Buffer *text);

/* Leaves nothing of a derived source's text but the names of its symbols, each at its line and
 * column. Lines end with their last name, so the offsets of all facts change. */
void redact_all_but_names(Source *source);

#endif
