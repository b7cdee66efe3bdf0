/* Links from a page to other addresses. */
#ifndef REFSCOPE_PAGES_PARTS_LINKS_H
#define REFSCOPE_PAGES_PARTS_LINKS_H

#include "pages/page.h"
#include "query/core/results.h"

/* Writes ` name="URL"` into a tag that is open. */
void url_attribute(const Page *page, const char *name, Address address);
/* Opens an <a>, which the caller closes. `classes` may be NULL. */
void link_open(const Page *page, const char *classes, Address address);
void link_text(const Page *page, const char *classes, Address address, const char *text);
/* These lead to a line, and read "lib/a.c:12", "a.c:12" and "lib/a.c:12:5". */
void link_place(const Page *page, const char *classes, Position place);
void link_short_place(const Page *page, Position place);
void link_column(const Page *page, Position place);
/* The qualified name; never empty. */
const char *display_name(const Symbol *symbol);
/* The display name, leading to the symbol's page. */
void link_symbol(const Page *page, const char *classes, const Symbol *symbol);

/* Whether the address was made for another text of its file than the index has now. */
bool address_is_outdated(const Page *page, const Address *address);

#endif
