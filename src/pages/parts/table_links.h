/* The ways from other pages to a table's page. Only a server has one. */
#ifndef REFSCOPE_PAGES_PARTS_TABLE_LINKS_H
#define REFSCOPE_PAGES_PARTS_TABLE_LINKS_H

#include "pages/page.h"
#include "query/core/results.h"
#include "query/tables/table.h"

enum { TABLE_ROWS_PER_PAGE = 200, MOST_TABLE_OFFERS = 8 };

Address address_of_table(const Table *table);
/* "Table 399 rows" */
void table_link_write(const Page *page, const Table *table);
/* "row 3, LABEL, of TABLE", leading to that row. */
void table_link_write_row(const Page *page, const TableSpot *spot);

typedef struct {
    const Table *table;
    SymbolId naming; /* 0 where the symbol is a column, and so bears on every row */
} TableOffer;

typedef struct {
    TableOffer items[MOST_TABLE_OFFERS];
    size_t count;
} TableOffers;

/* The tables in whose rows some of the uses stand. */
bool table_offers_find(const Page *page, const Results *uses, TableOffers *offers);
/* It writes nothing if there are none. */
void table_offers_write(const Page *page, const TableOffers *offers);

/* Lists the rows that lead to any of the symbols through another table, if there are any. */
bool table_leads_write(const Page *page, SymbolList symbols);

#endif
