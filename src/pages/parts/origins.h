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
/* The symbols that were generated from a record, and their uses. */
bool origin_write_generated(const Page *page, SymbolList generated);
/* For a `def` or a `defm`: its records, and the symbols generated from them. */
bool origin_write_records(const Page *page, const Symbol *symbol);
/* The rows that lead to a symbol; for a `def` of one record, to what that generated. */
bool origin_write_leads(const Page *page, const Symbol *symbol);

#endif
