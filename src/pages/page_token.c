/* The third rule: the definitions of all the symbols that one token names. */
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/core/target.h"

static void write_heading(const Page *page, Position place, SymbolList symbols)
{
    const char *name = listing_common_name(symbols);
    if (!name)
        name = arena_format(page->arena, "Line %u, column %u", place.line, place.column);

    frame_open(page, (PageFrame){.title = name, .path = place.path, .path_is_file = true});
    html(page->out, "<div class=\"summary\">\n<h1>%s</h1>\n<p>The token at ", name);
    link_column(page, place);
    if (symbols.is_by_name) {
        html(page->out, " is linked by name only, and could mean any of these");
    } else {
        html(page->out, " names ");
        html_count_of(page->out, symbols.count, "symbol");
    }
    html(page->out, ".</p>\n</div>\n");
}

/* For symbols that the compiler itself provides, which stand in no file. */
static void write_symbols(const Page *page, SymbolList symbols)
{
    for (size_t i = 0; i < symbols.count; i++) {
        html(page->out, "<p class=\"remark\">");
        link_symbol(page, NULL, symbols.items[i]);
        html(page->out, " is defined in no indexed file.</p>\n");
    }
}

PageOutcome page_token(const Page *page, const Address *address)
{
    Position place = {address->path, address->line, address->column};
    Question question = {.kind = ASK_DEFINITIONS, .paging = paging_of(address, LISTED_PER_PAGE)};
    Results results = {0};
    if (place.line == 0 || place.column == 0 || address_is_outdated(page, address))
        return PAGE_MISSING;
    if (!query_symbols_at(page->query, place, &question.symbols, page->error))
        return PAGE_FAILED;
    question.reach = question.symbols.is_by_name ? REACH_EVERYWHERE : REACH_USUAL;
    if (!query_ask(page->query, &question, &results, page->error))
        return PAGE_FAILED;
    if (question.symbols.count == 0 || paging_is_past_end(address, &results))
        return PAGE_MISSING;

    write_heading(page, place, question.symbols);
    html(page->out, "<section id=\"definitions\">\n");
    listing_write_heading(page, "Definitions", results.total);
    if (results.total > 0)
        listing_write(page, &results, NOTE_SYMBOL);
    else
        write_symbols(page, question.symbols);
    pager_write_results(page, "Pages", address, LISTED_PER_PAGE, &results);
    html(page->out, "</section>\n");
    frame_close(page);
    return PAGE_WRITTEN;
}
