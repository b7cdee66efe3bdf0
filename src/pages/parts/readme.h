/* A folder's README: Markdown is rendered, and any other is shown as it is. */
#ifndef REFSCOPE_PAGES_PARTS_README_H
#define REFSCOPE_PAGES_PARTS_README_H

#include "pages/page.h"
#include "query/browse/browse.h"

/* It writes nothing if the folder has none. */
bool readme_write(const Page *page, const Folder *folder);

#endif
