/* The unreferenced code of a folder or a file: how much each of its parts has, and the list. */
#include "base/path.h"
#include "web/frame.h"
#include "web/html.h"
#include "web/listing.h"

enum { RESULTS_PER_PAGE = 200, LONGEST_OPEN_FOLD = 30 };

static Address address_of_unused(const char *path, bool doubtful)
{
    return (Address){.kind = ADDRESS_UNUSED, .path = path, .list = doubtful ? "doubtful" : NULL};
}

static void write_heading(const Page *page, const UnusedQuestion *question,
                          const UnusedFolder *folder)
{
    const char *path = question->path;
    html(page->out,
         "<div class=\"summary\">\n<h1>%s <small>unreferenced code</small></h1>\n<p>%s</p>\n",
         *path ? path : "The whole tree",
         question->doubtful
             ? "No use of these is known, but each has a reason why it may be needed."
             : "Nothing that was indexed uses these. Code that was not indexed may.");
    html(page->out, "<nav class=\"choices\" aria-label=\"Lists\">");
    listing_write_choice(page, address_of_unused(path, false), "Unreferenced",
                         folder->counts.unreferenced, !question->doubtful);
    listing_write_choice(page, address_of_unused(path, true), "Doubtful", folder->counts.doubtful,
                         question->doubtful);
    if (*path) {
        const char *parent = strchr(path, '/') ? path_folder(page->arena, path) : "";
        listing_write_choice(page, address_of_unused(parent, question->doubtful), "Up one folder",
                             NO_COUNT, false);
    }
    html(page->out, "</nav>\n</div>\n");
}

static void write_parts(const Page *page, const UnusedFolder *folder, bool doubtful, bool is_open)
{
    listing_open_fold(page, "parts", "Folders and files", folder->part_count, is_open);
    html(page->out, "<table class=\"grid\" translate=\"no\">\n<thead><tr><th>Name</th>"
                    "<th class=\"figure\">Unreferenced</th><th "
                    "class=\"figure\">Doubtful</th></tr></thead>\n<tbody>\n");
    for (const UnusedPart *part = folder->parts; part < folder->parts + folder->part_count;
         part++) {
        html(page->out, "<tr><td>");
        link_open(page, NULL, address_of_unused(part->path, doubtful));
        html(page->out, "%s%s</a>", part->name, part->is_folder ? "/" : "");
        if (part->generated)
            html(page->out, " <small class=\"tag\">generated</small>");
        html(page->out, "</td>");
        listing_write_figure(page, part->counts.unreferenced);
        listing_write_figure(page, part->counts.doubtful);
        html(page->out, "</tr>\n");
    }
    html(page->out, "</tbody></table>\n");
    listing_close_fold(page);
}

PageOutcome page_unused(const Page *page, const Address *address)
{
    UnusedQuestion question = {.path = address->path,
                               .doubtful = address->list != NULL,
                               .paging = paging_of(address, RESULTS_PER_PAGE)};
    UnusedFolder folder;
    Results results;
    if (!tree_holds(address->path) || (address->list && !string_equal(address->list, "doubtful")))
        return PAGE_MISSING;
    if (!query_unused_folder(page->query, address->path, &folder, page->error) ||
        !query_unused(page->query, &question, &results, page->error))
        return PAGE_FAILED;
    if (!folder.found || paging_is_past_end(address, &results))
        return PAGE_MISSING;

    const char *title = question.doubtful ? "Doubtful" : "Unreferenced";
    frame_open(page, (Frame){.title = arena_format(page->arena, "%s code%s%s", title,
                                                   *address->path ? " in " : "", address->path),
                             .path = address->path,
                             .path_is_file = folder.is_file});
    write_heading(page, &question, &folder);
    if (folder.part_count > 0 && address->page <= 1)
        write_parts(page, &folder, question.doubtful,
                    folder.part_count <= LONGEST_OPEN_FOLD || results.truncated);
    html(page->out, "<section id=\"unused\">\n");
    listing_write_heading(page, title, results.total);
    listing_write(page, &results, NOTE_VERDICT);
    pager_write_results(page, title, address, RESULTS_PER_PAGE, &results);
    html(page->out, "</section>\n");
    frame_close(page);
    return PAGE_WRITTEN;
}
