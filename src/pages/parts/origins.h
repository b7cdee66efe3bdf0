/* What pages say of origins: the way back from generated code, and forward from a `def`. */
#ifndef REFSCOPE_PAGES_PARTS_ORIGINS_H
#define REFSCOPE_PAGES_PARTS_ORIGINS_H

#include "pages/page.h"
#include "query/origins/origin.h"

/* A record's name, leading to its page. */
void origin_write_record(const Page *page, RecordName record);

/* These give false if the index cannot answer, and write nothing where there is nothing to say. */

/* "Origin: …" for a symbol, as a paragraph. */
bool origin_write_of_symbol(const Page *page, const Symbol *symbol);
/* The symbols generated from `records`, and their uses. */
bool origin_write_generated(const Page *page, RecordNames records);
/* For a `def` or a `defm`: its records, and the same. */
bool origin_write_records(const Page *page, const Symbol *symbol);

#endif
