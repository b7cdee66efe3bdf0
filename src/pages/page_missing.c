/* What is shown instead of a page: why there is none, and where to go from here. */
#include "base/path.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "query/browse/browse.h"
#include "query/core/target.h"

static void open_notice(const Page *page, const char *title, const char *folder)
{
    frame_open(page, (PageFrame){.title = title, .path = folder});
    html(page->out, "<div class=\"summary\">\n<h1>%s</h1>\n", title);
}

static void close_notice(const Page *page)
{
    html(page->out, "</div>\n");
    frame_close(page);
}

void page_trouble(const Page *page, const char *title, const char *explanation)
{
    open_notice(page, title, NULL);
    html(page->out, "<p>%s</p>\n", explanation);
    close_notice(page);
}

/* The deepest folder on the way to `path` that the index has. */
static bool find_nearest_folder(const Page *page, const char *path, const char **nearest)
{
    *nearest = "";
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *above = arena_slice(page->arena, (Slice){path, MAX((size_t)(slash - path), 1)});
        Folder folder = {0};
        if (!query_folder(page->query, above, &folder, page->error))
            return false;
        if (!folder.found)
            break;
        *nearest = above;
    }
    return true;
}

/* The one file that ends like `path`, or else has its name; NULL if there is none, or several. */
static const char *find_namesake(const Page *page, const char *path)
{
    const char *found = NULL;
    Error not_one;
    bool is_one = query_find_file(page->query, path, NULL, &found, &not_one) ||
                  query_find_file(page->query, path_name(path), NULL, &found, &not_one);
    return is_one ? found : NULL;
}

static void explain_path(const Page *page, const Address *address)
{
    html(page->out, "<p>The index has no file or folder <code>%s</code>.</p>\n", address->path);
    const char *namesake = find_namesake(page, address->path);
    if (namesake) {
        html(page->out, "<p>Did you mean ");
        Address there = address_of_source(namesake, address->line);
        there.mark = address->mark;
        link_text(page, NULL, there, namesake);
        html(page->out, "?</p>\n");
    }
}

static void explain_token(const Page *page, const Address *address)
{
    html(page->out, "<p>No symbol is named at ");
    link_column(page, (Position){address->path, address->line, address->column});
    html(page->out, ". The file may have changed since the link was made.</p>\n");
}

static void explain_change(const Page *page, const Address *address)
{
    html(page->out, "<p>");
    link_text(page, NULL, address_of_source(address->path, 0), address->path);
    html(page->out, " has changed since the link was made, so line %u", address->line);
    if (address->column)
        html(page->out, ", column %u may now be another name", address->column);
    else
        html(page->out, " may now be another");
    html(page->out, ". Go back and reload the page.</p>\n");
}

static void explain_list(const Page *page, Address address)
{
    address.list = address.role = address.origin = address.symbol_kind = NULL;
    address.page = 0;
    html(page->out, "<p>There is no such page of results. Go to ");
    link_text(page, NULL, address, "the first page");
    html(page->out, ".</p>\n");
}

static void explain(const Page *page, const Address *address)
{
    if (!address || address->kind == ADDRESS_ASSET)
        html(page->out, "<p>No page has this address.</p>\n");
    else if (!page->git && address_asks_git(address))
        html(page->out,
             "<p>This server offers no history. <code>refscope serve --history</code> does.</p>\n");
    else if (address_is_outdated(page, address))
        explain_change(page, address);
    else if (address->kind == ADDRESS_SYMBOL && address->text)
        html(page->out, "<p>This version has no symbol <code>%s</code>.</p>\n", address->text);
    else if (address->page > 1 || address->list || address->role || address->origin ||
             address->symbol_kind)
        explain_list(page, *address);
    else if (address->kind == ADDRESS_SYMBOL || address->kind == ADDRESS_GRAPH ||
             address->kind == ADDRESS_SYMBOL_LOG)
        html(page->out, "<p>The index has no symbol with this id. It may have been renamed or "
                        "removed since the link was made.</p>\n");
    else if (address->kind == ADDRESS_TABLE || address->kind == ADDRESS_CSV)
        html(page->out, "<p>The index has no such table. Only a variable with a static initialiser "
                        "in braces has one.</p>\n");
    else if (address->kind == ADDRESS_TOKEN)
        explain_token(page, address);
    else if (address->kind == ADDRESS_RECORD)
        html(page->out, "<p>The index has no such TableGen record.</p>\n");
    else if (address->path)
        explain_path(page, address);
}

PageOutcome page_missing(const Page *page, const Address *address)
{
    const char *folder = "";
    if (address && address->path && !find_nearest_folder(page, address->path, &folder))
        return PAGE_FAILED;

    bool is_outdated = address && address_is_outdated(page, address);
    open_notice(page, is_outdated ? "The file has changed" : "Not found", folder);
    explain(page, address);
    html(page->out, "<p>Search for a symbol above, or browse ");
    link_text(page, NULL, address_of_folder(folder), *folder ? folder : "the tree");
    html(page->out, ".</p>\n");
    close_notice(page);
    return PAGE_WRITTEN;
}
