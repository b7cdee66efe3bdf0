/* The man page and the shells' completions, made at build time from the list that the command
 * line itself runs on. Each is a file in templates/, into which one function here writes. */
#ifndef REFSCOPE_FACES_CLI_MANUAL_MANUAL_H
#define REFSCOPE_FACES_CLI_MANUAL_MANUAL_H

#include "faces/cli/command.h"

typedef void ManualFunction(Arena *arena, Buffer *out, const Commands *commands);
ManualFunction manual_man, manual_bash, manual_zsh;

#endif
