/* What a macro becomes at one place, in each configuration, with the steps on the way. */
#include "pages/parts/frame.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/macros.h"
#include "query/browse/browse.h"

enum { EXPANSIONS_PER_PAGE = 10, DEEPEST_INDENT = 8, LINES_OF_CALL = 12 };

static bool write_heading(const Page *page, const Expansions *expansions)
{
    const Expansion *first = expansions->items;
    Position place = first->place;
    Window window;
    if (!query_window(page->query, place.path, place.line,
                      MIN(first->end.line - place.line, LINES_OF_CALL) + 1, &window, page->error))
        return false;
    frame_open(page, (PageFrame){.title = arena_format(page->arena, "%s expanded", first->macro),
                                 .path = place.path,
                                 .path_is_file = true});
    html(page->out, "<div class=\"summary\">\n<h1>%s <small>expanded</small></h1>\n<p>At ",
         first->macro);
    link_column(page, place);
    if (expansions->count > 1) {
        html(page->out, ", where the build has %s", expansions->has_more ? "at least " : "");
        html_count_of(page->out, expansions->count, "expansion");
    }
    html(page->out, ":</p>\n");
    Slice lines = window.text;
    while (slice_ends_with(lines, "\n") || slice_ends_with(lines, "\r"))
        lines.length--;
    macros_write_code(page, "signature", lines, LINES_OF_CALL);
    html(page->out, "</div>\n");
    return true;
}

static void write_tokens(const Page *page, Slice text)
{
    Highlighter highlighter = highlighter_start(text);
    html(page->out, "<code translate=\"no\">");
    highlight(&highlighter, page, 0, text.length);
    html(page->out, "</code>");
}

static void write_steps(const Page *page, const Expansion *expansion)
{
    if (!expansion->steps.total)
        return;
    html(page->out, "<details class=\"steps\"><summary>");
    html_count_of(page->out, expansion->steps.total, "step");
    html(page->out, "</summary>\n<ol>\n");
    vector_each (step, &expansion->steps) {
        html(page->out, "<li data-depth=\"%u\"><p>", MIN(step->depth, DEEPEST_INDENT));
        write_tokens(page, step->call);
        html(page->out, " <small>");
        macros_link_definition(page, step->macro);
        html(page->out, "</small></p><p class=\"becomes\">");
        if (step->replacement.length)
            write_tokens(page, step->replacement);
        else
            html(page->out, "<em>nothing</em>");
        html(page->out, "</p></li>\n");
    }
    html(page->out, "</ol>\n");
    if (expansion->steps.count < expansion->steps.total)
        html(page->out, "<p class=\"aside\">Only the first %u are listed.</p>\n",
             (unsigned)expansion->steps.count);
    html(page->out, "</details>\n");
}

PageOutcome page_expansion(const Page *page, const Address *address)
{
    ExpansionQuestion question = {{address->path, address->line, address->column},
                                  .wants_steps = true};
    Paging paging = paging_of(address, EXPANSIONS_PER_PAGE);
    Expansions expansions;
    if (!address->line || !address->column || address_is_outdated(page, address))
        return PAGE_MISSING;
    if (!query_expand(page->query, question, &expansions, page->error))
        return PAGE_FAILED;
    if (!expansions.count) {
        page_trouble(page, "No expansion",
                     arena_format(page->arena, "There is none to show: %s.", expansions.why_none));
        return PAGE_LACKING;
    }
    Results shown = paging_count(paging, expansions.count);
    if (!shown.count)
        return PAGE_MISSING;
    if (!write_heading(page, &expansions))
        return PAGE_FAILED;
    for (size_t i = paging.offset; i < paging.offset + shown.count; i++) {
        html(page->out, "<section class=\"expanded\">\n<h2>");
        if (expansions.count > 1)
            html(page->out, "Expansion %u", (unsigned)i + 1);
        else
            html(page->out, "Expansion");
        html(page->out, "</h2>\n");
        macros_write_expansion(page, &expansions.items[i], ALL_LINES);
        write_steps(page, &expansions.items[i]);
        html(page->out, "</section>\n");
    }
    pager_write_results(page, "Pages", address, EXPANSIONS_PER_PAGE, &shown);
    frame_close(page);
    return PAGE_WRITTEN;
}
