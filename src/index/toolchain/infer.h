/* What can be told of a compiler that is not run: from its name, and from the folders around it. */
#ifndef REFSCOPE_INDEX_TOOLCHAIN_INFER_H
#define REFSCOPE_INDEX_TOOLCHAIN_INFER_H

#include "base/arena.h"
#include "index/compdb/unit.h"
#include "index/job/toolchain.h"

/* `program` is a name or an absolute path, and need not exist. */
void infer_toolchain(Arena *arena, const char *program, Language language, const Strings *flags,
                     Toolchain *toolchain);

#endif
