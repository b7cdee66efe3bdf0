#include "pages/parts/origins.h"

#include "base/path.h"
#include "pages/parts/html.h"
#include "pages/parts/links.h"
#include "pages/parts/listing.h"
#include "pages/parts/table_links.h"

enum { RECORDS_SHOWN = 500, LONGEST_OPEN_FOLD = 60, USES_SHOWN = 300 };

void origin_write_record(const Page *page, RecordName record)
{
    link_text(page, NULL,
              (Address){.kind = ADDRESS_RECORD, .symbol = record.root, .text = record.name},
              record.name);
}

static void write_steps(const Page *page, const Provenance *origin)
{
    for (size_t i = 0; i < origin->step_count; i++) {
        html(page->out, "%s", i ? ", through " : "");
        link_short_place(page, origin->steps[i]);
    }
    if (origin->record.name) {
        html(page->out, " · record ");
        origin_write_record(page, origin->record);
    }
}

bool origin_write_of_symbol(const Page *page, const Symbol *symbol)
{
    Provenance origin;
    if (!query_origin_of_symbol(page->query, symbol, &origin, page->error))
        return false;
    if (origin.step_count > 0) {
        html(page->out, "<p class=\"origin\">Origin: ");
        write_steps(page, &origin);
        html(page->out, "</p>\n");
    }
    return true;
}

static void write_cut(const Page *page, size_t shown, size_t total, const char *command)
{
    if (shown == total)
        return;
    html(page->out, "<p class=\"remark\">These are the first ");
    html_count(page->out, shown);
    html(page->out, ". %s</p>\n", command);
}

static void write_symbols(const Page *page, SymbolList generated)
{
    size_t count = generated.count;
    if (count == 0)
        return;
    listing_open_fold(page, "generated", "Generated symbols", count, count <= LONGEST_OPEN_FOLD);
    html(page->out, "<ul class=\"record-names\" translate=\"no\">");
    for (size_t i = 0; i < count; i++) {
        html(page->out, "<li>");
        link_symbol(page, NULL, generated.items[i]);
        html(page->out, "</li>");
    }
    html(page->out, "</ul>\n");
    listing_close_fold(page);
}

bool origin_write_generated(const Page *page, SymbolList generated)
{
    Question question = {.kind = ASK_REFERENCES, .symbols = generated, .paging.limit = USES_SHOWN};
    Results uses;
    if (!query_ask(page->query, &question, &uses, page->error))
        return false;
    write_symbols(page, generated);
    if (uses.count > 0) {
        html(page->out, "<section id=\"generated-uses\">\n");
        listing_write_heading(page, "Uses of the generated symbols", uses.total);
        listing_write(page, &uses, NOTE_CONTAINER);
        write_cut(page, uses.count, uses.total, "Each symbol's page has all of its own.");
        html(page->out, "</section>\n");
    }
    return true;
}

bool origin_write_records(const Page *page, const Symbol *symbol)
{
    RecordNames records;
    if (!query_records_of(page->query, symbol, &records, page->error))
        return false;
    size_t total = records.count;
    if (total == 0)
        return true;
    bool has_several_roots = records.items[0].root != records.items[total - 1].root;
    records.count = MIN(total, RECORDS_SHOWN);
    listing_open_fold(page, "records", "Records", total, total <= LONGEST_OPEN_FOLD);
    html(page->out, "<ul class=\"record-names\" translate=\"no\">");
    for (size_t i = 0; i < records.count; i++) {
        html(page->out, "<li>");
        origin_write_record(page, records.items[i]);
        if (has_several_roots)
            html(page->out, " <small>%s</small>", path_name(records.items[i].root_path));
        html(page->out, "</li>");
    }
    html(page->out, "</ul>\n");
    write_cut(page, records.count, total, "So are the symbols below.");
    listing_close_fold(page);
    SymbolList generated;
    if (!query_generated_by(page->query, records, &generated, page->error))
        return false;
    write_symbols(page, generated);
    return true;
}

bool origin_write_leads(const Page *page, const Symbol *symbol)
{
    RecordNames records;
    SymbolList symbols = {.items = &symbol, .count = 1};
    return query_records_of(page->query, symbol, &records, page->error) &&
           (!records.count || !string_equal(records.items[0].name, vector_last(&records).name) ||
            query_generated_by(page->query, records, &symbols, page->error)) &&
           table_leads_write(page, symbols);
}
