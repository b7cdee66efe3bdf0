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
/* `path` is the file whose history has it, or its submodule, or else NULL. */
Address address_of_commit(const char *path, const char *commit);

/* ---- For the pages that ask git ---- */

bool page_has_history(const Page *page, const char *path);
History page_history(const Page *page);
/* The short hash as a link, the day and the author. */
void commit_write_byline(const Page *page, const char *path, const Commit *commit);
/* A note or an error of history's as a sentence, in an element of that class. NULL writes nothing.
 */
void history_write_note(const Page *page, const char *class_name, const char *note);
/* A whole page that gives `page->error` as the reason why there is no history. */
PageOutcome history_write_lack(const Page *page, const char *title, const char *path);
/* Links between a file's source, blame and log. */
void history_write_file_links(const Page *page, const char *path, AddressKind shown);

#endif
