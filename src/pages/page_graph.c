/* A symbol's call graph or its hierarchy, on a page of its own. */
#include "base/path.h"
#include "pages/parts/calls.h"
#include "pages/parts/diagram.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/core/target.h"

enum { GREATEST_DEPTH = 5, CALLS_EXPLAINED = 50, ADDRESSES_SHOWN = 50 };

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

/* The plainest target that names it alone. */
static const char *target_of(const Page *page, const SymbolSummary *summary)
{
    const Symbol *symbol = summary->symbol;
    const char *path = summary->place.path ? summary->place.path : "";
    const char *targets[] = {symbol->qualified,
                             arena_format(page->arena, "%s:%s", path_name(path), symbol->name),
                             arena_format(page->arena, "%s:%u", path, summary->place.line)};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        Error ignored;
        SymbolList named;
        if (query_target(page->query, targets[i], NULL, &named, &ignored) && named.count == 1 &&
            named.items[0] == symbol)
            return targets[i];
    }
    return arena_format(page->arena, "id:%s", symbol_id_text(symbol->id).text);
}

static void write_controls(const Page *page, Address address, const char *target,
                           const View *chosen, unsigned depth)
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
    html(page->out, "</div>\n");
    calls_write_form(page, &(Address){.from = chosen->has_callees ? target : NULL,
                                      .to = chosen->has_callees ? NULL : target});
    html(page->out, "</div>\n");
}

static bool write_calls_through_pointers(const Page *page, const Symbol *symbol, QuestionKind kind)
{
    Results results;
    Question question = {.kind = kind, .symbols = {.items = &symbol, .count = 1}, .with_via = true};
    if (!query_ask(page->query, &question, &results, page->error))
        return false;
    size_t total = 0;
    vector_each (call, &results)
        total += call->via.count > 0;
    if (!total)
        return true;
    const char *title =
        kind == ASK_CALLERS ? "Callers through pointers" : "Callees through pointers";
    listing_open_fold(page, kind == ASK_CALLERS ? "callers" : "callees", title, total, true);
    size_t shown = 0;
    vector_each (call, &results) {
        if (!call->via.count || shown++ >= CALLS_EXPLAINED)
            continue;
        html(page->out, "<ol class=\"chain\">\n");
        calls_write_function(page, call->container);
        calls_write_call(page, call);
        calls_write_function(page, call->symbol);
        html(page->out, "</ol>\n");
    }
    if (total > CALLS_EXPLAINED)
        html(page->out,
             "<p class=\"remark\">These are the first %u. Find the chains from a caller to "
             "a callee to see any other.</p>\n",
             (unsigned)CALLS_EXPLAINED);
    listing_close_fold(page);
    return true;
}

static bool write_addresses(const Page *page, const Symbol *symbol)
{
    Results taken;
    if (!query_addresses_of_uncalled(page->query, (SymbolList){.items = &symbol, .count = 1},
                                     REACH_USUAL, ADDRESSES_SHOWN, &taken, page->error))
        return false;
    if (taken.count) {
        listing_write_heading(page, "No call is known, but its address is taken", taken.total);
        listing_write(page, &taken, NOTE_CONTAINER);
    }
    return true;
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
        write_controls(page, *address, target_of(page, &summary), view, depth);
    if (diagram_has_content(&diagram)) {
        write_key(page, view);
        diagram_write(page, &diagram);
    } else {
        html(page->out, "<p class=\"remark\">The index knows of no %s.</p>\n",
             view->text ? view->name : "ancestors or descendants");
    }
    if ((view->has_callers && !(write_calls_through_pointers(page, symbol, ASK_CALLERS) &&
                                write_addresses(page, symbol))) ||
        (view->has_callees && !write_calls_through_pointers(page, symbol, ASK_CALLEES)))
        return PAGE_FAILED;
    frame_close(page);
    return PAGE_WRITTEN;
}
