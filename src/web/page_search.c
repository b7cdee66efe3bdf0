/* Symbols by name, the best match first. */
#include "query/search.h"
#include "web/frame.h"
#include "web/html.h"
#include "web/listing.h"

enum { RESULTS_PER_PAGE = 100 };

static const char *trimmed(Arena *arena, const char *text)
{
    Slice rest = slice_of(text + strspn(text, " \t"));
    while (slice_ends_with(rest, " ") || slice_ends_with(rest, "\t"))
        rest.length--;
    return arena_slice(arena, rest);
}

static void write_match(const Page *page, const Result *match)
{
    Position place = match->place;
    html(page->out, "<li><p>");
    link_symbol(page, "name", match->symbol);
    html(page->out, " <small>%s</small> ", symbol_kind_name(match->symbol->kind));
    link_open(page, "note", address_of_source(place.path, place.line));
    html(page->out, "%s:%u</a></p>", place.path, place.line);
    listing_write_line(page, match, 1);
    html(page->out, "</li>\n");
}

static void write_matches(const Page *page, const Address *address, const Results *results)
{
    html(page->out, "<section id=\"symbols\">\n");
    listing_write_heading(page, "Symbols", results->total);
    html(page->out, "<ol class=\"matches\" translate=\"no\">\n");
    for (size_t i = 0; i < results->count; i++)
        write_match(page, &results->items[i]);
    html(page->out, "</ol>\n");
    pager_write_results(page, "Pages", address, RESULTS_PER_PAGE, results);
    html(page->out, "</section>\n");
}

static void write_advice(const Page *page, const char *text)
{
    if (*text)
        html(page->out, "<p>No symbol has <code>%s</code> in its name.</p>\n", text);
    html(page->out, "<p>Type a name, a part of one, or the end of a qualified name, such as "
                    "<code>vector::size</code>. Case does not matter. Parameters and local "
                    "variables are left out.</p>\n");
}

PageOutcome page_search(const Page *page, const Address *address)
{
    const char *text = trimmed(page->arena, address->text ? address->text : "");
    Results results = {0};
    if (*text && !query_search(page->query, text, paging_of(address, RESULTS_PER_PAGE), &results,
                               page->error))
        return PAGE_FAILED;
    if (paging_is_past_end(address, &results))
        return PAGE_MISSING;

    frame_open(page, (Frame){.title = *text ? text : "Search", .search_text = text});
    html(page->out, "<div class=\"summary\">\n<h1>%s</h1>\n", *text ? text : "Search");
    if (results.count == 0)
        write_advice(page, text);
    html(page->out, "</div>\n");
    if (results.count > 0)
        write_matches(page, address, &results);
    frame_close(page);
    return PAGE_WRITTEN;
}
