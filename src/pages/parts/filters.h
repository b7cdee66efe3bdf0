/* The filters on a symbol's uses: what an address asks for, and the links and form that ask. */
#ifndef REFSCOPE_PAGES_PARTS_FILTERS_H
#define REFSCOPE_PAGES_PARTS_FILTERS_H

#include "pages/page.h"
#include "query/symbols/uses.h"

typedef struct {
    uint32_t role; /* or 0 */
    FileFilter files;
    UseCounts counts;
} Filters;

bool filters_are_set(const Address *address);
/* Fills in all but the counts. False if the address names a role or an origin that is none. */
bool filters_read(const Address *address, Filters *filters);
void filters_write(const Page *page, const Address *address, const Filters *filters);

#endif
