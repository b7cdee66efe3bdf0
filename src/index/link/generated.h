/* Recognises the notices with which generators begin their output. */
#ifndef REFSCOPE_INDEX_LINK_GENERATED_H
#define REFSCOPE_INDEX_LINK_GENERATED_H

#include "base/slice.h"

/* Whether a comment in the first lines says that the file is generated. */
bool says_generated(Slice text);

#endif
