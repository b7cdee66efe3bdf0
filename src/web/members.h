/* A type's members and its layout, as tables. */
#ifndef REFSCOPE_WEB_MEMBERS_H
#define REFSCOPE_WEB_MEMBERS_H

#include "query/members.h"
#include "web/page.h"

const char *members_title(const Symbol *owner, const Members *members);
void members_write(const Page *page, const Members *members);
/* The layout must have pieces. */
void members_write_layout(const Page *page, const Layout *layout);

#endif
