/* The commits that changed a file, or a symbol's definitions. */
#include "base/path.h"
#include "history/log.h"
#include "pages/parts/commits.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "query/core/text.h"

enum { COMMITS_PER_PAGE = 100 };

static void write_entries(const Page *page, const Log *log)
{
    html(page->out, "<ol class=\"commits\">\n");
    vector_each (entry, log) {
        html(page->out, "<li>");
        link_text(page, "subject", address_of_commit(entry->path, entry->commit.hash),
                  commit_subject(&entry->commit));
        html(page->out, "<span class=\"byline\">");
        commit_write_byline(page, entry->path, &entry->commit);
        html(page->out, "</span></li>\n");
    }
    html(page->out, "</ol>\n");
}

/* The last page is not known, as git is stopped after this one. */
static void write_steps(const Page *page, Address address, const Log *log)
{
    uint32_t number = MAX(address.page, 1);
    if (number == 1 && !log->truncated)
        return;
    html(page->out, "<nav class=\"pager\" aria-label=\"Commits\">");
    address.page = number - 1;
    if (number > 1)
        link_text(page, NULL, address, "Newer");
    address.page = number + 1;
    if (log->truncated)
        link_text(page, NULL, address, "Older");
    html(page->out, "</nav>\n");
}

PageOutcome page_log(const Page *page, const Address *address)
{
    History history = page_history(page);
    const Symbol *symbol = NULL;
    if (address->kind == ADDRESS_SYMBOL_LOG &&
        !query_symbol(page->query, address->symbol, &symbol, page->error))
        return PAGE_FAILED;
    if (!symbol && !(address->path && query_has_file(page->query, address->path)))
        return PAGE_MISSING;
    Paging paging = paging_of(address, COMMITS_PER_PAGE);
    Log log;
    if (!(symbol ? history_log_symbols(&history, (SymbolList){&symbol, .count = 1}, paging, &log,
                                       page->error)
                 : history_log_file(&history, address->path, paging, &log, page->error)))
        return history_write_lack(page, "No log", address->path);
    if (address->page > 1 && !log.count)
        return PAGE_MISSING;

    const char *name = symbol ? display_name(symbol) : path_name(address->path);
    frame_open(page, (PageFrame){.title = arena_format(page->arena, "Log of %s", name),
                                 .path = address->path,
                                 .path_is_file = !symbol});
    html(page->out, "<div class=\"summary\">\n<h1>");
    link_text(page, NULL,
              symbol ? address_of_symbol(symbol->id) : address_of_source(address->path, 0), name);
    html(page->out, " <small>the commits that changed it</small></h1>\n");
    history_write_note(page, "remark", log.note);
    if (!symbol) {
        html(page->out, "<nav class=\"contents\" aria-label=\"Views\">");
        history_write_file_links(page, address->path, ADDRESS_FILE_LOG);
        html(page->out, "</nav>\n");
    }
    html(page->out, "</div>\n");
    write_entries(page, &log);
    write_steps(page, *address, &log);
    frame_close(page);
    return PAGE_WRITTEN;
}
