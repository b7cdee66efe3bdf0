/* The Language Server Protocol, over standard input and output. */
#ifndef REFSCOPE_LSP_LSP_H
#define REFSCOPE_LSP_LSP_H

#include <stdbool.h>

/* Without `index_folder` it looks upward from the client's root. It gives whether the client shut
 * it down in order. */
bool lsp_serve(const char *index_folder, const char *working_folder);

#endif
