/* The front end that finds definitions by name, in every file of the tree that has a syntax. The
 * scanner of text/words.h gives macros, labels, options and compatible strings, and Universal Ctags
 * the rest.
 *
 *     names.c          the way in: which files are read, and in what batches
 *     tags.c           one file's tags, from its words and from what ctags said
 *     branches.c       C's tokens, from all the branches of its conditionals
 *     declarations.c   cuts those down to the declarations, which are all that ctags is shown
 *     ctags.c          finds and runs ctags */
#ifndef REFSCOPE_FRONT_NAMES_NAMES_H
#define REFSCOPE_FRONT_NAMES_NAMES_H

#include "index/front/host/front_end.h"

extern const FrontEnd names_front_end;

#endif
