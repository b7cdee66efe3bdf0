/* What is left of a withheld file's text. It goes in two steps, since a shard holds the text
 * between them, and the linker still needs its words. */
#ifndef REFSCOPE_INDEX_LINK_REDACT_H
#define REFSCOPE_INDEX_LINK_REDACT_H

#include "index/link/source.h"

/* Turns comments and literals into blanks. Every other byte stays where it is. */
void redact_literals(Buffer *text);

/* Leaves nothing of a derived source's text but the names of its symbols, each at its line and
 * column. Lines end with their last name, so the offsets of all facts change. */
void redact_all_but_names(LinkSource *source);

#endif
