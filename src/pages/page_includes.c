/* What a file includes, and what includes it. A page number turns the second list. */
#include "base/path.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/browse/includes.h"

enum { INCLUDERS_PER_PAGE = 500 };

/* `holder` is the file that has the #include line. */
static void write_edge(const Page *page, const IncludeEdge *edge, const char *holder)
{
    html(page->out, "<tr><td>");
    listing_write_path(page, (Address){.kind = ADDRESS_INCLUDES, .path = edge->path},
                       edge->generated);
    html(page->out, "</td><td class=\"figure\">");
    link_open(page, NULL, address_of_source(holder, edge->line));
    html(page->out, "%u</a></td><td class=\"figure\">", edge->line);
    html_count(page->out, edge->lines);
    html(page->out, "</td></tr>\n");
}

/* `holder` is NULL if each line stands in the file at the other end. */
static void write_side(const Page *page, const char *title, const IncludeSide *side, Paging paging,
                       const char *holder)
{
    listing_write_heading(page, title, side->count);
    if (side->count == 0) {
        html(page->out, "<p class=\"remark\">No indexed file.</p>\n");
        return;
    }
    html(page->out, "<p class=\"remark\">Directly or not: ");
    html_count_of(page->out, side->files, "file");
    html(page->out, ", with ");
    html_count_of(page->out, side->lines, "line");
    html(page->out, ".</p>\n<table class=\"grid\" translate=\"no\">\n<thead><tr><th>File</th>"
                    "<th class=\"figure\">At line</th><th class=\"figure\">Its "
                    "lines</th></tr></thead>\n<tbody>\n");
    for (size_t i = paging.offset; i < MIN(side->count, paging.offset + paging.limit); i++)
        write_edge(page, &side->items[i], holder ? holder : side->items[i].path);
    html(page->out, "</tbody></table>\n");
}

PageOutcome page_includes(const Page *page, const Address *address)
{
    Includes includes;
    if (!query_includes(page->query, address->path, &includes, page->error))
        return PAGE_FAILED;
    Paging paging = paging_of(address, INCLUDERS_PER_PAGE);
    size_t total = includes.includers.count;
    Results shown = {.count = MIN(total - MIN(total, paging.offset), paging.limit), .total = total};
    if (!includes.found || paging_is_past_end(address, &shown))
        return PAGE_MISSING;

    const char *name = path_name(address->path);
    frame_open(page, (PageFrame){.title = arena_format(page->arena, "Includes of %s", name),
                                 .path = address->path,
                                 .path_is_file = true});
    html(page->out, "<div class=\"summary\">\n<h1>");
    link_text(page, NULL, address_of_source(address->path, 0), name);
    html(page->out, " <small>includes</small></h1>\n");
    if (!includes.compiled)
        html(page->out, "<p class=\"verdict\">No unit that gave facts has read this file.</p>\n");
    html(page->out, "</div>\n");
    if (address->page <= 1) {
        html(page->out, "<section id=\"included\">\n");
        write_side(page, "Includes", &includes.included, (Paging){.limit = includes.included.count},
                   address->path);
        html(page->out, "</section>\n");
    }
    html(page->out, "<section id=\"includers\">\n");
    write_side(page, "Included by", &includes.includers, paging, NULL);
    pager_write_results(page, "Included by", address, INCLUDERS_PER_PAGE, &shown);
    html(page->out, "</section>\n");
    frame_close(page);
    return PAGE_WRITTEN;
}
