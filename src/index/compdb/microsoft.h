/* The flags of Microsoft's cl and of clang-cl, spelled as gcc's so that one allow-list judges all.
 */
#ifndef REFSCOPE_INDEX_COMPDB_MICROSOFT_H
#define REFSCOPE_INDEX_COMPDB_MICROSOFT_H

#include "index/compdb/command.h"
#include "index/compdb/unit.h"

/* Whether the compiler's name or one of its arguments chooses that style of flags. */
bool microsoft_is_style(const char *compiler, Words arguments);

/* Appends what `words` mean, along with what that compiler assumes: its target, its standard and
 * its macros. The strings are those of `words`, or live in `arena`. */
void microsoft_translate(const CompileCommand *command, Words words, Arena *arena, Strings *flags);

#endif
