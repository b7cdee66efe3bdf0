/* What is shown instead of a page: why there is none, and where to go from here.
 *
 * An address has a subject, such as a file or a symbol, and may narrow that with a list, filters or
 * a page number. Those are blamed only if the subject itself is still there. */
#include "base/path.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "query/browse/browse.h"
#include "query/core/target.h"
#include "query/core/text.h"
#include "query/core/versions.h"
#include "query/tables/table.h"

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

static void offer_search(const Page *page, const char *name)
{
    html(page->out, "<p>Search for ");
    link_text(page, NULL, address_of_search(name), name);
    html(page->out, ".</p>\n");
}

/* A link tells only the id, but a kept version may still know the name and the file. */
static void explain_symbol(const Page *page, const Address *address)
{
    SymbolElsewhere old = query_symbol_elsewhere(page->query, address->symbol);
    const char *name = address->text ? address->text : old.qualified;
    if (name)
        html(page->out, "<p>This version has no symbol <code>%s</code>.", name);
    else
        html(page->out, "<p>The index has no symbol with this id.");
    html(page->out, " It may have been renamed, moved or removed since the link was made.</p>\n");
    if (old.version) {
        html(page->out, "<p>It is in the version ");
        link_text(page, NULL, (Address){ADDRESS_SYMBOL, old.version, .symbol = address->symbol},
                  old.version);
        html(page->out, ".</p>\n");
    }
    if (old.path && query_has_file(page->query, old.path)) {
        html(page->out, "<p>Look for it in its file, ");
        link_text(page, NULL, address_of_source(old.path, 0), old.path);
        html(page->out, ".</p>\n");
    }
    if (name)
        offer_search(page, name);
}

static void explain_record(const Page *page, const Address *address)
{
    html(page->out, "<p>The index has no such TableGen record.</p>\n");
    if (address->text)
        offer_search(page, address->text);
}

/* The subject is there, so what is missing is the part of it that the address asks for. */
static void explain_part(const Page *page, Address address)
{
    const char *reason = "This page has no such list or filter";
    if (address.page > 1)
        reason = "There is no such page of results";
    else if (address.kind == ADDRESS_INCLUDES && address.line)
        reason = "No #include reads a conditional region at this line";
    address.list = address.role = address.origin = address.symbol_kind = NULL;
    address.page = 0;
    if (address.kind == ADDRESS_INCLUDES)
        address.line = 0;
    html(page->out, "<p>%s. Go to ", reason);
    link_text(page, NULL, address, "the first page");
    html(page->out, ".</p>\n");
}

/* Each function from here on ignores a failure of the index, which page_missing asks about last. */

static void explain_table(const Page *page, const Address *address, const Symbol *symbol)
{
    Tables tables = {0};
    const Symbol *named = NULL;
    query_tables(page->query, symbol, &tables, page->error);
    query_symbol(page->query, address->view.naming, &named, page->error);
    Address unfiltered = {ADDRESS_TABLE, .symbol = symbol->id, .view.number = address->view.number};
    if (tables.count && address->view.number >= tables.count) {
        html(page->out, "<p>");
        link_symbol(page, NULL, symbol);
        html(page->out, " has only ");
        html_count_of(page->out, tables.count, "table");
        html(page->out, ". Go to ");
        link_text(page, NULL, (Address){ADDRESS_TABLE, .symbol = symbol->id}, "the first");
        html(page->out, ".</p>\n");
    } else if (!tables.count) {
        html(page->out, "<p>");
        link_symbol(page, NULL, symbol);
        html(page->out, " has no such table. Only a variable with a static initialiser in braces "
                        "has one, and only if that draws on no withheld text.</p>\n");
    } else if (address->view.naming && !named) {
        html(page->out, "<p>The link asks for the rows that name a symbol which the index no "
                        "longer has. Show ");
        link_text(page, NULL, unfiltered, "all rows");
        html(page->out, ".</p>\n");
    } else {
        explain_part(page, *address);
    }
}

static void explain_about_symbol(const Page *page, const Address *address)
{
    const Symbol *symbol = NULL;
    query_symbol_or_namesake(page->query, address->symbol, address->text, &symbol, page->error);
    if (!symbol) {
        explain_symbol(page, address);
    } else if (address->kind == ADDRESS_TABLE || address->kind == ADDRESS_CSV) {
        explain_table(page, address, symbol);
    } else if (address->kind == ADDRESS_GRAPH) {
        html(page->out, "<p>");
        link_symbol(page, NULL, symbol);
        html(page->out, " has no such graph.</p>\n");
    } else {
        explain_part(page, *address);
    }
}

static bool has_path(const Page *page, const Address *address)
{
    Folder folder = {0};
    if (address->kind == ADDRESS_FOLDER || address->kind == ADDRESS_UNUSED)
        query_folder_names(page->query, address->path, &folder, page->error);
    return folder.found ||
           (address->kind != ADDRESS_FOLDER && query_has_file(page->query, address->path));
}

static bool names_nothing(const Page *page, const Address *address)
{
    SymbolList symbols = {0};
    if (address->line && address->column)
        query_symbols_at(page->query, (Position){address->path, address->line, address->column},
                         &symbols, page->error);
    return !symbols.count;
}

static void explain_about_path(const Page *page, const Address *address)
{
    AddressKind kind = address->kind;
    bool has_column = kind == ADDRESS_TOKEN || kind == ADDRESS_EXPANSION || kind == ADDRESS_CARD;
    if (!has_path(page, address)) {
        explain_path(page, address);
    } else if (address_is_outdated(page, address)) {
        explain_change(page, address);
    } else if (has_column && names_nothing(page, address)) {
        explain_token(page, address);
    } else if (kind == ADDRESS_UNUSED && !tree_holds(address->path)) {
        html(page->out, "<p>Unreferenced code is looked for only in the tree.</p>\n");
    } else if (address->page > 1 || kind == ADDRESS_UNUSED || kind == ADDRESS_INCLUDES) {
        explain_part(page, *address);
    } else {
        html(page->out, "<p>");
        link_text(page, NULL, address_of_source(address->path, 0), address->path);
        html(page->out, " has nothing at this address.</p>\n");
    }
}

static bool is_about_symbol(const Address *address)
{
    AddressKind kind = address->kind;
    return kind == ADDRESS_SYMBOL || kind == ADDRESS_GRAPH || kind == ADDRESS_SYMBOL_LOG ||
           kind == ADDRESS_TABLE || kind == ADDRESS_CSV;
}

static void explain(const Page *page, const Address *address)
{
    if (!address || address->kind == ADDRESS_ASSET)
        html(page->out, "<p>No page has this address.</p>\n");
    else if (!page->git && address_asks_git(address))
        html(page->out,
             "<p>This server offers no history. <code>refscope serve --history</code> does.</p>\n");
    else if (address->kind == ADDRESS_RECORD)
        explain_record(page, address);
    else if (address->path)
        explain_about_path(page, address);
    else if (is_about_symbol(address))
        explain_about_symbol(page, address);
    else
        explain_part(page, *address);
}

PageOutcome page_missing(const Page *page, const Address *address)
{
    const char *folder = "";
    if (address && address->path && !find_nearest_folder(page, address->path, &folder))
        return PAGE_FAILED;

    bool is_outdated =
        address && address_is_outdated(page, address) && query_has_file(page->query, address->path);
    open_notice(page, is_outdated ? "The file has changed" : "Not found", folder);
    explain(page, address);
    html(page->out, "<p>");
    link_text(page, NULL, address_of_search(NULL), "Search");
    html(page->out, " for a symbol, or browse ");
    link_text(page, NULL, address_of_folder(folder), *folder ? folder : "the tree");
    html(page->out, ".</p>\n");
    close_notice(page);
    return query_check(page->query, page->error) ? PAGE_WRITTEN : PAGE_FAILED;
}
