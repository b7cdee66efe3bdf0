/* What the pages that ask git have in common. */
#ifndef REFSCOPE_PAGES_PARTS_COMMITS_H
#define REFSCOPE_PAGES_PARTS_COMMITS_H

#include "pages/page.h"

/* `path` is the file whose history has it, or its submodule, or else NULL. */
Address address_of_commit(const char *path, const char *commit);
Slice commit_short_hash(const char *hash);
/* The first line of its message; never empty. */
const char *commit_subject(const Commit *commit);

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
