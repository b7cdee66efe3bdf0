/* A folder: what it holds, and its README. The root also tells of the index, and leads to the files
 * outside the tree. */
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/readme.h"
#include "pages/parts/sidebar.h"
#include "query/browse/browse.h"

static void write_entry(const Page *page, const FolderItem *entry)
{
    html(page->out, "<tr><th scope=\"row\">");
    if (entry->is_folder)
        link_text(page, "folder", address_of_folder(entry->path), entry->name);
    else
        link_text(page, "file", address_of_source(entry->path, 0), entry->name);
    if (entry->generated)
        html(page->out, " <span class=\"tag\">generated</span>");
    html(page->out, "</th><td>");
    if (entry->is_folder)
        html_count(page->out, entry->files);
    html(page->out, "</td><td>");
    html_count(page->out, entry->lines);
    html(page->out, "</td><td>");
    html_size(page->out, entry->bytes);
    html(page->out, "</td></tr>\n");
}

static void write_outside(const Page *page, const Folder *outside)
{
    FolderItem sum = {.name = "outside the tree", .path = "/", .is_folder = true};
    for (size_t i = 0; i < outside->count; i++) {
        sum.files += outside->entries[i].files;
        sum.lines += outside->entries[i].lines;
        sum.bytes += outside->entries[i].bytes;
    }
    html(page->out, "<tbody class=\"outside\">\n");
    write_entry(page, &sum);
    html(page->out, "</tbody>\n");
}

static void write_table(const Page *page, const Folder *folder, const Folder *outside)
{
    html(page->out, "<table class=\"entries\">\n<thead><tr><th scope=\"col\">Name</th>"
                    "<th scope=\"col\">Files</th><th scope=\"col\">Lines</th>"
                    "<th scope=\"col\">Size</th></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < folder->count; i++)
        write_entry(page, &folder->entries[i]);
    html(page->out, "</tbody>\n");
    if (outside->count > 0)
        write_outside(page, outside);
    html(page->out, "</table>\n");
}

static void write_status(const Page *page, const IndexStatus *status)
{
    html(page->out, "<p class=\"remark\">");
    html_count_of(page->out, status->symbols, "symbol");
    html(page->out, " in ");
    html_count_of(page->out, status->files, "file");
    html(page->out, ", from ");
    html_count_of(page->out, status->units, "compile command");
    html(page->out, ".");
    if (status->failed_count > 0) {
        html(page->out, " <strong>");
        html_count(page->out, status->failed_count);
        html(page->out, " failed</strong>.");
    }
    if (status->failed_count > 0 && !page->is_exported) {
        html(page->out, " ");
        link_text(page, NULL, (Address){.kind = ADDRESS_HEALTH}, "See why.");
    }
    html(page->out, "</p>\n");
}

PageOutcome page_folder(const Page *page, const Address *address)
{
    bool is_root = !*address->path;
    Folder folder = {0};
    Folder outside = {0};
    IndexStatus status = {0};
    if (!query_folder(page->query, address->path, &folder, page->error))
        return PAGE_FAILED;
    if (!folder.found && !is_root)
        return PAGE_MISSING;
    if (is_root && !(query_folder(page->query, "/", &outside, page->error) &&
                     query_status(page->query, &status, page->error)))
        return PAGE_FAILED;

    frame_open(page, (PageFrame){.title = is_root ? NULL : address->path,
                                 .path = address->path,
                                 .path_is_page = true});
    html(page->out, "<div class=\"reader\">");
    if (!sidebar_write_tree(page, address->path))
        return PAGE_FAILED;
    html(page->out, "<div class=\"pane\"><div class=\"bar\">");
    sidebar_write_buttons(page, false);
    html(page->out, "</div>\n");
    write_table(page, &folder, &outside);
    if (is_root)
        write_status(page, &status);
    if (!readme_write(page, &folder))
        return PAGE_FAILED;
    html(page->out, "</div></div>\n");
    frame_close(page);
    return PAGE_WRITTEN;
}
