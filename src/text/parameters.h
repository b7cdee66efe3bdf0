/* A function's parameters, short enough for a label. */
#ifndef REFSCOPE_TEXT_PARAMETERS_H
#define REFSCOPE_TEXT_PARAMETERS_H

#include "base/buffer.h"

/* `text` starts after the opening parenthesis. For `const llvm::Block &block, int flags = 0) const`
 * it appends "(Block&, int) const". */
void parameters_shorten(Slice text, Buffer *out);

#endif
