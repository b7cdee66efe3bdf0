#include "pages/parts/table_links.h"

#include "base/path.h"
#include "pages/parts/html.h"
#include "pages/parts/links.h"
#include "pages/parts/listing.h"
#include "pages/parts/origins.h"
#include "questions/table_answer.h"

#include <inttypes.h>

/* Uses inside functions are seldom rows, so only so many of them are looked at. */
enum { MOST_LOOKS_IN_FUNCTIONS = 32 };
enum { LEAD_ROWS_SHOWN = 120 };

Address address_of_table(const Table *table)
{
    return (Address){
        .kind = ADDRESS_TABLE, .symbol = table->symbol->id, .view.number = (uint32_t)table->number};
}

void table_link_write(const Page *page, const Table *table)
{
    link_open(page, NULL, address_of_table(table));
    html(page->out, "Table%s%s <small>", *table->member ? " " : "", table->member);
    html_count_of(page->out, table->row_count, "row");
    html(page->out, "</small></a>");
}

void table_link_write_row(const Page *page, const TableSpot *spot)
{
    Address address = address_of_table(spot->table);
    address.page = (uint32_t)(spot->position / TABLE_ROWS_PER_PAGE) + 1;
    address.view.row = arena_format(page->arena, "%" PRIu64, spot->index);
    link_open(page, NULL, address);
    html(page->out, "row %s", address.view.row);
    if (*spot->label)
        html(page->out, ", %s,", spot->label);
    html(page->out, " of %s</a>", table_title(page->arena, spot->table));
}

static void add_offer(TableOffers *offers, const Table *table, const Symbol *symbol)
{
    TableOffer offer = {table, symbol->id};
    for (size_t i = 0; i < offers->count; i++)
        if (offers->items[i].table->symbol == table->symbol &&
            offers->items[i].table->number == table->number)
            return;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].field == symbol)
            offer.naming = 0;
    offers->items[offers->count++] = offer;
}

bool table_offers_find(const Page *page, const Results *uses, TableOffers *offers)
{
    size_t looks_in_functions = 0;
    for (size_t i = 0; i < uses->count && offers->count < MOST_TABLE_OFFERS; i++) {
        const Result *use = &uses->items[i];
        bool is_in_function = use->container && use->container->kind != KIND_VARIABLE;
        bool is_like_last =
            i > 0 && use->container == use[-1].container && use->place.path == use[-1].place.path;
        if (use->symbol->kind == KIND_NAMESPACE || is_like_last ||
            (is_in_function && looks_in_functions++ >= MOST_LOOKS_IN_FUNCTIONS))
            continue;
        TableSpot spot = {0};
        if (!query_table_at(page->query, use->place, &spot, page->error))
            return false;
        if (spot.table && (spot.column || use->symbol->kind == KIND_FIELD))
            add_offer(offers, spot.table, use->symbol);
    }
    return true;
}

void table_offers_write(const Page *page, const TableOffers *offers)
{
    if (offers->count == 0)
        return;
    html(page->out,
         "<div class=\"filters\"><nav class=\"choices\" id=\"offers\" aria-label=\"Tables\">"
         "<span>Show as rows of the table</span>");
    for (const TableOffer *offer = offers->items; offer < offers->items + offers->count; offer++) {
        Address address = address_of_table(offer->table);
        address.view.naming = offer->naming;
        link_open(page, NULL, address);
        html(page->out, "%s", table_title(page->arena, offer->table));
        if (offers->count > 1)
            html(page->out, " <small>%s</small>", path_name(offer->table->place.path));
        html(page->out, "</a>");
    }
    html(page->out, "</nav></div>\n");
}

/* It leads to its record, or else to its line. */
static bool write_lead_row(const Page *page, const TableRow *row)
{
    Provenance origin;
    if (!query_origin_of_row(page->query, row->place, row->label, &origin, page->error))
        return false;
    html(page->out, "<li>");
    if (origin.record.name)
        origin_write_record(page, origin.record);
    else
        link_text(page, NULL, address_of_source(row->place.path, row->place.line),
                  *row->label ? row->label : arena_format(page->arena, "row %" PRIu64, row->index));
    html(page->out, "</li>");
    return true;
}

bool table_leads_write(const Page *page, SymbolList symbols)
{
    TableLeads leads;
    if (!query_table_leads(page->query, symbols, LEAD_ROWS_SHOWN, &leads, page->error))
        return false;
    if (leads.count == 0)
        return true;
    html(page->out, "<section id=\"leads\">\n");
    listing_write_heading(page, "Rows that lead to it", NO_COUNT);
    vector_each (lead, &leads) {
        Address address = address_of_table(lead->table);
        address.view.conditions = &lead->condition;
        address.view.condition_count = 1;
        html(page->out, "<p class=\"remark\">");
        link_open(page, NULL, address);
        html_count_of(page->out, lead->rows.total, "row");
        html(page->out, " of %s</a>, by <code>%s</code></p>\n",
             table_title(page->arena, lead->table), lead->condition);
        html(page->out, "<ul class=\"record-names\" translate=\"no\">");
        vector_each (row, &lead->rows)
            if (!write_lead_row(page, row))
                return false;
        if (lead->rows.count < lead->rows.total) {
            html(page->out, "<li>");
            link_open(page, NULL, address);
            html(page->out, "and ");
            html_count(page->out, lead->rows.total - lead->rows.count);
            html(page->out, " more</a></li>");
        }
        html(page->out, "</ul>\n");
    }
    html(page->out, "</section>\n");
    return true;
}
