/* Where a site keeps the pages of folders and files. The names mirror the tree. No two pages share
 * one, no host hides one, and each stands in a URL as it is. docs/export.md has the rules. */
#ifndef REFSCOPE_FACES_EXPORT_NAMES_H
#define REFSCOPE_FACES_EXPORT_NAMES_H

#include "base/buffer.h"

#include <stdint.h>

/* These append a name from the top of the site. `path` is one of the index. */
void name_folder_page(Buffer *out, const char *path);
void name_source_page(Buffer *out, const char *path, uint32_t window);

/* Appends the relative URL that leads from one name to another. */
void name_way(Buffer *out, const char *from, const char *to);

#endif
