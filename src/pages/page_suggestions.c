/* The options of the search box's list: the best symbols and files for what is typed so far. */
#include "base/path.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "query/core/path_filter.h"
#include "query/search/search.h"
#include "query/symbols/overloads.h"

enum { SUGGESTED = 8, SUGGESTED_FILES_AFTER_SYMBOLS = 4 };
#define SUGGESTION_SECONDS 0.6

static void write_option(const Page *page, Address address, Slice scopes, const char *name,
                         const char *kind, const char *path)
{
    html(page->out, "<a role=\"option\" tabindex=\"-1\"");
    url_attribute(page, "href", address);
    html(page->out, "><b><i>%.*s</i>%s</b> <small>%s</small> <span>%s</span></a>\n",
         SLICE_ARGUMENTS(scopes), name, kind, path);
}

/* A function's overloads have one option, which leads to the list of them. */
static void write_symbol(const Page *page, const Result *match)
{
    const Symbol *symbol = match->symbol;
    Address address = address_of_symbol(symbol->id);
    const char *kind = symbol_kind_name(symbol->kind);
    size_t overloads = query_count_overloads(page->query, symbol);
    if (overloads > 1) {
        const char *text = arena_format(page->arena, "::%s() kind:%s", symbol->qualified, kind);
        if (symbol->flags & SYMBOL_INTERNAL)
            text = arena_format(page->arena, "%s path:\"%s\"", text,
                                path_filter_of(page->arena, slice_of(match->place.path)));
        address = address_of_search(text);
        kind = arena_format(page->arena, "%s, %zu overloads", kind, overloads);
    }
    if (basis_remark(match->basis))
        kind = arena_format(page->arena, "%s, %s", kind, basis_remark(match->basis));
    Slice scopes = symbol_scopes(symbol);
    write_option(page, address, scopes, display_name(symbol) + scopes.length, kind,
                 match->place.path);
}

/* A query that is half typed is often malformed, which only means that nothing is suggested. */
PageOutcome page_suggestions(const Page *page, const Address *address)
{
    SearchQuestion question = {.text = address->text ? address->text : "",
                               .paging.limit = SUGGESTED,
                               .preview = SUGGESTED,
                               .skips_lines = true,
                               .needs_no_total = true,
                               .is_varied = true,
                               .seconds = SUGGESTION_SECONDS};
    SearchAnswer answer;
    if (!query_search_all(page->query, &question, &answer, page->error))
        return answer.is_malformed ? PAGE_WRITTEN : PAGE_FAILED;
    vector_each (match, &answer.symbols)
        write_symbol(page, match);
    size_t files = answer.symbols.count ? SUGGESTED_FILES_AFTER_SYMBOLS : SUGGESTED;
    for (size_t i = 0; i < MIN(answer.files.count, files); i++) {
        const char *path = answer.files.items[i].place.path;
        write_option(page, address_of_source(path, 0), slice_of(""), path_name(path), "file", path);
    }
    return PAGE_WRITTEN;
}
