/* NVIDIA's nvcc: its flags, spelled as clang's so that one allow-list judges all, and its headers.
 */
#ifndef REFSCOPE_INDEX_COMPDB_NVIDIA_H
#define REFSCOPE_INDEX_COMPDB_NVIDIA_H

#include "index/compdb/command.h"
#include "index/compdb/unit.h"

bool nvidia_is_compiler(const char *compiler);

/* The file if the word at `*at` is nvcc's --options-file, and then it moves on to the file's word.
 * Otherwise NULL. */
const char *nvidia_response_file(Words words, size_t *at);

/* Appends what `words` mean. The strings are those of `words`, or live in `arena`. */
void nvidia_translate(Words words, Arena *arena, Strings *flags);

/* Appends the flags for the toolkit's headers, if this machine has them: around nvcc, or in `named`
 * if there is such a folder, or else in the usual place. `named` may be NULL. */
void nvidia_add_toolkit(const CompileCommand *command, const char *named, Arena *arena,
                        Strings *dialect);

#endif
