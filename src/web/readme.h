/* A folder's README: Markdown is rendered, and any other is shown as it is. */
#ifndef REFSCOPE_WEB_README_H
#define REFSCOPE_WEB_README_H

#include "query/browse.h"
#include "web/page.h"

/* It writes nothing if the folder has none. */
bool readme_write(const Page *page, const Folder *folder);

#endif
