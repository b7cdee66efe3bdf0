#include "pages/parts/frame.h"

#include "base/path.h"
#include "pages/asset.h"
#include "pages/parts/html.h"
#include "pages/parts/revision.h"
#include "pages/parts/rule.h"
#include "query/core/text.h"

/* A line and a column mean something only in one text, and a page may stay open while the index is
 * updated. So a token's URL has the text's version. A line's URL is one that people share, so there
 * the version stands beside it, for arrival.js. */
void url_attribute(const Page *page, const char *name, Address address)
{
    if (!page->is_exported && (address.kind == ADDRESS_TOKEN || address.kind == ADDRESS_PERMALINK ||
                               address.kind == ADDRESS_STRIP || address.kind == ADDRESS_EXPANSION))
        address.version = query_text_version(page->query, address.path);
    if (!page->is_exported && address.kind == ADDRESS_SOURCE && address.line > 0 && !address.mark &&
        !address.rev)
        html(page->out, " data-v=\"%u\"", query_text_version(page->query, address.path));
    html(page->out, " %s=\"", name);
    page->urls.write(page->urls.context, &address, page->out);
    html(page->out, "\"");
}

bool address_is_outdated(const Page *page, const Address *address)
{
    return address->version && address->version != query_text_version(page->query, address->path);
}

void link_open(const Page *page, const char *classes, Address address)
{
    html(page->out, "<a");
    if (classes)
        html(page->out, " class=\"%s\"", classes);
    url_attribute(page, "href", address);
    html(page->out, ">");
}

void link_text(const Page *page, const char *classes, Address address, const char *text)
{
    link_open(page, classes, address);
    html(page->out, "%s</a>", text);
}

void link_place(const Page *page, const char *classes, Position place)
{
    link_open(page, classes, address_of_source(place.path, place.line));
    html(page->out, "%s:%u</a>", place.path, place.line);
}

void link_short_place(const Page *page, Position place)
{
    link_open(page, NULL, address_of_source(place.path, place.line));
    html(page->out, "%s:%u</a>", path_name(place.path), place.line);
}

void link_column(const Page *page, Position place)
{
    link_open(page, NULL, address_of_source(place.path, place.line));
    html(page->out, "%s:%u:%u</a>", place.path, place.line, place.column);
}

const char *display_name(const Symbol *symbol)
{
    return *symbol->qualified ? symbol->qualified : "(unnamed)";
}

void link_symbol(const Page *page, const char *classes, const Symbol *symbol)
{
    link_text(page, classes, address_of_symbol(symbol->id), display_name(symbol));
}

static const char *tree_name(const Page *page)
{
    const char *name = page->query ? path_name(query_tree(page->query)->root) : "";
    return *name ? name : "refscope";
}

static void write_asset(const Page *page, const char *name)
{
    if (string_equal(path_extension(name), ".css")) {
        html(page->out, "<link rel=\"stylesheet\"");
        url_attribute(page, "href", address_of_asset(name));
        html(page->out, ">\n");
    } else if (string_equal(path_extension(name), ".js")) {
        html(page->out, "<script defer");
        url_attribute(page, "src", address_of_asset(name));
        html(page->out, "></script>\n");
    }
}

/* The other style sheets override the first of these, and the other scripts call the rest. */
static const char *const first_assets[] = {"style.css", "common.js", "view.js"};

static bool comes_first(const Asset *asset)
{
    for (size_t i = 0; i < COUNT_OF(first_assets); i++)
        if (string_equal(first_assets[i], asset->name))
            return true;
    return false;
}

static void write_assets(const Page *page, const PageFrame *frame)
{
    for (size_t i = 0; i < COUNT_OF(first_assets); i++)
        write_asset(page, first_assets[i]);
    for (const Asset *asset = web_assets; asset->name; asset++)
        if (!comes_first(asset) &&
            (frame->shows_table || !string_starts_with(asset->name, "table.")))
            write_asset(page, asset->name);
    html(page->out, "<link rel=\"icon\"");
    url_attribute(page, "href", address_of_asset("icon.svg"));
    html(page->out, ">\n");
}

static void write_head(const Page *page, const PageFrame *frame)
{
    html(page->out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta name=\"color-scheme\" content=\"light dark\">\n<title>");
    if (frame->title)
        html(page->out, "%s · ", frame->title);
    html(page->out, "%s</title>\n", tree_name(page));
    write_assets(page, frame);
    html(page->out, "</head>\n");
}

/* The crumb for the first `length` bytes of the frame's path. */
static void write_crumb(const Page *page, const PageFrame *frame, size_t length)
{
    const char *path = arena_slice(page->arena, (Slice){frame->path, length});
    const char *name = path_name(path);
    if (!*name)
        name = *path ? "outside the tree" : tree_name(page);

    bool is_last = !frame->path[length];
    html(page->out, "<li>");
    if (is_last && frame->path_is_page)
        html(page->out, "<h1 aria-current=\"page\">%s</h1>", name);
    else if (is_last && frame->path_is_file)
        link_text(page, NULL, address_of_source(path, 0), name);
    else
        link_text(page, NULL, address_of_folder(path), name);
    html(page->out, "</li>");
}

static void write_breadcrumbs(const Page *page, const PageFrame *frame)
{
    html(page->out, "<nav aria-label=\"Breadcrumbs\"><ol>");
    write_crumb(page, frame, 0);
    for (size_t length = 1; frame->path[length - 1]; length++) {
        char next = frame->path[length];
        if (next == '/' || !next || (length == 1 && path_is_absolute(frame->path)))
            write_crumb(page, frame, length);
    }
    html(page->out, "</ol></nav>\n");
}

static void write_search_form(const Page *page, const char *text)
{
    html(page->out, "<form role=\"search\"");
    url_attribute(page, "action", address_of_search(NULL));
    html(page->out,
         "><input type=\"search\" name=\"q\" value=\"%s\" placeholder=\"Search\" "
         "aria-label=\"Search\" autocapitalize=\"off\" spellcheck=\"false\"></form>\n",
         text ? text : "");
}

static const char *folder_of(const Page *page, const PageFrame *frame)
{
    if (!frame->path_is_file)
        return frame->path;
    return strchr(frame->path, '/') ? path_folder(page->arena, frame->path) : "";
}

static void write_reports(const Page *page, const PageFrame *frame)
{
    const char *folder = folder_of(page, frame);
    Address unused = {.kind = ADDRESS_UNUSED, .path = path_is_absolute(folder) ? "" : folder};
    html(page->out, "<nav class=\"reports\" aria-label=\"Reports\">");
    link_text(page, NULL, unused, "Unused");
    link_text(page, NULL, (Address){.kind = ADDRESS_HEALTH}, "Health");
    html(page->out, "</nav>\n");
}

static void open_body(const Page *page)
{
    html(page->out, "<body");
    url_attribute(page, "data-root", address_of_folder(""));
    url_attribute(page, "data-search", address_of_search(NULL));
    if (page->is_exported)
        html(page->out, " data-exported");
    else
        url_attribute(page, "data-suggest", (Address){.kind = ADDRESS_SUGGESTIONS});
    html(page->out, ">\n");
}

void frame_open(const Page *page, PageFrame frame)
{
    if (!frame.path)
        frame.path = "";
    write_head(page, &frame);
    open_body(page);
    html(page->out, "<header>\n");
    write_breadcrumbs(page, &frame);
    if (!page->is_exported)
        write_reports(page, &frame);
    revision_write(page);
    write_search_form(page, frame.search_text);
    html(page->out, "</header>\n<main>\n");
}

static void write_look(const Page *page, const RuleLook *look)
{
    html(page->out, "<li><span class=\"%s\">%s</span></li>\n", look->class_name, look->legend);
}

void frame_close(const Page *page)
{
    html(page->out, "</main>\n<footer><ul aria-label=\"Legend\">\n");
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        write_look(page, &rule_looks[rule]);
    write_look(page, &by_name_look);
    html(page->out, "</ul></footer>\n</body>\n</html>\n");
}

static void write_step(const Page *page, bool possible, Address address, const char *text)
{
    if (possible)
        link_text(page, NULL, address, text);
    else
        html(page->out, "<a>%s</a>", text);
}

void pager_write(const Page *page, const Pager *pager)
{
    bool has_earlier = pager->from > 1;
    bool has_later = pager->to < pager->total;
    if (!has_earlier && !has_later)
        return;
    html(page->out, "<nav class=\"pager\" aria-label=\"%s\"><span>%s ", pager->label, pager->noun);
    html_count(page->out, pager->from);
    html(page->out, "–");
    html_count(page->out, pager->to);
    html(page->out, " of ");
    html_count(page->out, pager->total);
    html(page->out, "</span>");
    write_step(page, has_earlier, pager->first, "First");
    write_step(page, has_earlier, pager->previous, "Previous");
    write_step(page, has_later, pager->next, "Next");
    write_step(page, has_later, pager->last, "Last");
    html(page->out, "</nav>\n");
}

Paging paging_of(const Address *address, size_t page_size)
{
    return (Paging){.offset = (MAX(address->page, 1) - 1) * page_size, .limit = page_size};
}

bool paging_is_past_end(const Address *address, const Results *results)
{
    return address->page > 1 && results->count == 0;
}

static Address turned_to(Address address, size_t page_number)
{
    address.page = (uint32_t)page_number;
    return address;
}

void pager_write_results(const Page *page, const char *label, const Address *address,
                         size_t page_size, const Results *results)
{
    size_t number = MAX(address->page, 1);
    size_t offset = paging_of(address, page_size).offset;
    Pager pager = {
        .label = label,
        .noun = "Results",
        .from = offset + 1,
        .to = offset + results->count,
        .total = results->total,
        .first = turned_to(*address, 1),
        .previous = turned_to(*address, number - 1),
        .next = turned_to(*address, number + 1),
        .last = turned_to(*address, (results->total + page_size - 1) / page_size),
    };
    pager_write(page, &pager);
}
