#include "pages/parts/frame.h"

#include "base/path.h"
#include "pages/asset.h"
#include "pages/parts/html.h"
#include "pages/parts/revision.h"
#include "pages/parts/rule.h"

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
