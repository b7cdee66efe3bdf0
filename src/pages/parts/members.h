/* A type's members and its layout, as tables. */
#ifndef REFSCOPE_PAGES_PARTS_MEMBERS_H
#define REFSCOPE_PAGES_PARTS_MEMBERS_H

#include "pages/page.h"
#include "query/symbols/members.h"

const char *members_title(const Members *members);
void members_write(const Page *page, const Members *members);
/* The layout must have pieces. */
void members_write_layout(const Page *page, const Layout *layout);

#endif
