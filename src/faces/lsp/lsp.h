/* The Language Server Protocol, over a pair of streams. */
#ifndef REFSCOPE_FACES_LSP_LSP_H
#define REFSCOPE_FACES_LSP_LSP_H

#include <stdbool.h>
#include <stdio.h>

/* Without `index_folder`, each of the client's folders has the index at or above it. It gives
 * whether the client shut it down in order. */
bool lsp_serve(FILE *input, FILE *output, const char *index_folder, const char *working_folder);

#endif
