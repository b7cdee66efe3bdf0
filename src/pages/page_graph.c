/* A symbol's call graph or its hierarchy, on a page of its own. */
#include "pages/parts/diagram.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"

enum { GREATEST_DEPTH = 5 };

typedef struct {
    const char *name, *text;
    bool has_callers, has_callees; /* neither for the hierarchy */
    unsigned usual_depth;          /* that fits a screen */
} View;

static const View views[] = {
    {"calls", "both", true, true, 1},
    {"callers", "callers", true, false, 2},
    {"callees", "callees", false, true, 2},
    {"hierarchy", NULL, false, false, 0},
};

static const View *find_view(const Address *address, const Symbol *symbol)
{
    bool is_class = symbol->kind == KIND_CLASS || symbol->kind == KIND_STRUCT;
    const char *usual = is_class ? "hierarchy" : "calls";
    for (size_t i = 0; i < COUNT_OF(views); i++)
        if (string_equal(views[i].name, address->list ? address->list : usual))
            return &views[i];
    return NULL;
}

static void write_controls(const Page *page, Address address, const View *chosen, unsigned depth)
{
    html(page->out, "<div class=\"filters\">\n<div class=\"choices\" role=\"group\" "
                    "aria-label=\"Show\"><span>Show</span>");
    for (const View *view = views; view->text; view++) {
        address.list = view->name;
        listing_write_choice(page, address, view->text, NO_COUNT, view == chosen);
    }
    html(page->out,
         "</div>\n<div class=\"choices\" role=\"group\" aria-label=\"Depth\"><span>Depth</span>");
    address.list = chosen->name;
    for (address.depth = 1; address.depth <= GREATEST_DEPTH; address.depth++)
        listing_write_choice(page, address, arena_format(page->arena, "%u", address.depth),
                             NO_COUNT, address.depth == depth);
    html(page->out, "</div>\n</div>\n");
}

static void write_key(const Page *page, const View *view)
{
    html(page->out, "<p class=\"remark\">");
    if (view->text)
        html(page->out, "Calls go from left to right, and dashed ones are virtual or through a "
                        "pointer. A dot centres the graph on its box. ");
    else
        html(page->out, "Ancestors are on the left, and descendants on the right. ");
    html(page->out, "Italics mark a repeat.</p>\n");
}

PageOutcome page_graph(const Page *page, const Address *address)
{
    SymbolSummary summary;
    const Symbol *symbol = NULL;
    if (!query_symbol(page->query, address->symbol, &symbol, page->error))
        return PAGE_FAILED;
    const View *view = symbol ? find_view(address, symbol) : NULL;
    if (!view)
        return PAGE_MISSING;

    Diagram diagram;
    unsigned depth = address->depth ? MIN(address->depth, GREATEST_DEPTH) : view->usual_depth;
    bool answered = view->text ? diagram_of_calls(page, symbol, view->has_callers ? depth : 0,
                                                  view->has_callees ? depth : 0, &diagram)
                               : diagram_of_family(page, symbol, DIAGRAM_LARGE, &diagram);
    if (!answered || !query_summary(page->query, symbol, &summary, page->error))
        return PAGE_FAILED;

    frame_open(page, (PageFrame){.title = arena_format(page->arena, "%s of %s", diagram.title,
                                                       display_name(symbol)),
                                 .path = summary.place.path,
                                 .path_is_file = summary.place.path != NULL});
    html(page->out, "<div class=\"summary\">\n<h1>");
    link_symbol(page, NULL, symbol);
    html(page->out, " <small>%s</small></h1>\n</div>\n", diagram.title);
    if (view->text)
        write_controls(page, *address, view, depth);
    if (diagram_has_content(&diagram)) {
        write_key(page, view);
        diagram_write(page, &diagram);
    } else {
        html(page->out, "<p class=\"remark\">The index knows of no %s.</p>\n",
             view->text ? view->name : "ancestors or descendants");
    }
    frame_close(page);
    return PAGE_WRITTEN;
}
