/* The shortest chains of calls from one function to another, each drawn from top to bottom. */
#include "pages/parts/calls.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "query/calls/chains.h"
#include "query/core/target.h"
#include "query/search/search.h"

enum { CHAINS_PER_PAGE = 5 };

/* False after it has said why the target will not do. */
static bool find_end(const Page *page, const char *target, SymbolList *symbols)
{
    Error error;
    if (!query_target(page->query, target, NULL, symbols, &error)) {
        html(page->out, "<p class=\"remark\">%s: %s.</p>\n", target, error.message);
        return false;
    }
    if (symbols->count)
        return true;
    html(page->out, "<p class=\"remark\">%s names no symbol. ", target);
    const char *meant = query_suggest_name(page->query, target);
    link_text(page, NULL, address_of_search(meant ? meant : target),
              arena_format(page->arena, "Search for %s", meant ? meant : "it"));
    html(page->out, "</p>\n");
    return false;
}

static void write_chain(const Page *page, const Results *chain)
{
    html(page->out, "<h2>Chain %u <small>", chain->items->chain);
    html_count_of(page->out, chain->count, "call");
    html(page->out, "</small></h2>\n<ol class=\"chain\">\n");
    calls_write_function(page, chain->items->container);
    vector_each (call, chain) {
        calls_write_call(page, call);
        calls_write_function(page, call->symbol);
    }
    html(page->out, "</ol>\n");
}

static PageOutcome write_chains(const Page *page, const Address *address)
{
    uint32_t pages = MIN(MAX(address->page, 1), MOST_CHAINS / CHAINS_PER_PAGE);
    ChainQuestion question = {.is_direct =
                                  address->list && string_equal(address->list, LIST_DIRECT),
                              .with_via = true,
                              .count = pages * CHAINS_PER_PAGE};
    Results results;
    if (!find_end(page, address->from, &question.from) ||
        !find_end(page, address->to, &question.to))
        return query_check(page->query, page->error) ? PAGE_REFUSED : PAGE_FAILED;
    if (!query_chains(page->query, &question, &results, page->error))
        return PAGE_FAILED;
    if (!results.count)
        html(page->out, "<p class=\"remark\">No chain of %scalls is known.</p>\n",
             question.is_direct ? "direct " : "");
    for (size_t first = 0; first < results.count;) {
        Results chain = results_group_at(&results, first);
        write_chain(page, &chain);
        first += chain.count;
    }
    if (results.count && vector_last(&results).chain == question.count &&
        question.count < MOST_CHAINS) {
        Address more = *address;
        more.page = pages + 1;
        html(page->out, "<p class=\"remark\">");
        link_text(page, NULL, more, "Look for more chains");
        html(page->out, "</p>\n");
    }
    return PAGE_WRITTEN;
}

PageOutcome page_chains(const Page *page, const Address *address)
{
    bool is_asked = address->from && address->to;
    frame_open(page, (PageFrame){.title = is_asked ? arena_format(page->arena, "From %s to %s",
                                                                  address->from, address->to)
                                                   : "Chains of calls"});
    html(page->out,
         "<div class=\"summary\">\n<h1>Chains of calls</h1>\n</div>\n<div class=\"filters\">");
    calls_write_form(page, address);
    html(page->out, "</div>\n");
    PageOutcome outcome = is_asked ? write_chains(page, address) : PAGE_WRITTEN;
    frame_close(page);
    return outcome;
}
