/* One page of a table's rows as an HTML table, whose headings sort and whose names link. */
#ifndef REFSCOPE_PAGES_PARTS_TABLE_GRID_H
#define REFSCOPE_PAGES_PARTS_TABLE_GRID_H

#include "pages/page.h"
#include "query/tables/table.h"

/* `address` is that of the page. False if the index could not answer. */
bool table_grid_write(const Page *page, const Address *address, const Table *table,
                      const TableRows *rows);

#endif
