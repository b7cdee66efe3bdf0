/* The way between the parts of something long. */
#ifndef REFSCOPE_PAGES_PARTS_PAGER_H
#define REFSCOPE_PAGES_PARTS_PAGER_H

#include "pages/page.h"
#include "query/core/results.h"

/* Items `from` to `to` of `total`, counting from 1, and where the others are. */
typedef struct {
    const char *label; /* unique on the page */
    const char *noun;  /* "Lines" */
    uint64_t from, to, total;
    Address first, previous, next, last;
} Pager;

/* It writes nothing if all items are shown. */
void pager_write(const Page *page, const Pager *pager);

/* The part of a list that an address asks for. */
Paging paging_of(const Address *address, size_t page_size);
/* How many of `total` items that part has, for a list that was not asked for in parts. */
Results paging_count(Paging paging, size_t total);
/* Whether that part lies past the end of the list. */
bool paging_is_past_end(const Address *address, const Results *results);
/* The pager of `results`, which were asked for with paging_of. */
void pager_write_results(const Page *page, const char *label, const Address *address,
                         size_t page_size, const Results *results);

#endif
