/* One page of a table's rows as an HTML table, whose headings sort and whose names link. */
#ifndef REFSCOPE_WEB_TABLE_GRID_H
#define REFSCOPE_WEB_TABLE_GRID_H

#include "query/table.h"
#include "web/page.h"

/* `address` is that of the page. False if the index could not answer. */
bool table_grid_write(const Page *page, const Address *address, const Table *table,
                      const TableRows *rows);

#endif
