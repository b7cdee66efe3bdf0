/* Which state of the tree a page shows, and the ways from there: versions, permalinks, the forge.
 */
#ifndef REFSCOPE_PAGES_PARTS_REVISION_H
#define REFSCOPE_PAGES_PARTS_REVISION_H

#include "pages/page.h"

/* For the header: the commit, and the menu of versions if any are kept. */
void revision_write(const Page *page);

/* A link that reads "GitHub" or the like, or nothing if no known forge has it. `commit` is NULL for
 * the indexed one, and `line` 0 for the top. */
void revision_link_forge_file(const Page *page, const char *path, const char *commit,
                              uint32_t line);
void revision_link_forge_commit(const Page *page, const Repository *repository, const char *commit);

/* `text` is all of the file. */
Address address_of_permalink(const Page *page, const char *path, Slice text, uint32_t line);

#endif
