/* What a file includes, and what includes it. A page number turns the second list, or with
 * list=by-name the includers that no compiler read. */
#include "base/path.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/browse/includes.h"

enum { INCLUDERS_PER_PAGE = 500 };

static const char by_name[] = "by-name";

/* A row's first two cells: the file at the other end, and the #include line. */
static void open_row(const Page *page, const char *path, bool generated, Address line)
{
    html(page->out, "<tr><td>");
    listing_write_path(page, (Address){.kind = ADDRESS_INCLUDES, .path = path}, generated);
    html(page->out, "</td><td class=\"figure\">");
    link_open(page, NULL, line);
    html(page->out, "%u</a></td>", line.line);
}

/* `holder` is NULL if each line stands in the file at the other end. */
static void write_side(const Page *page, const char *title, const IncludeSide *side, Paging paging,
                       const char *holder)
{
    listing_write_heading(page, title, side->count);
    if (side->count == 0) {
        html(page->out, "<p class=\"remark\">No indexed file.</p>\n");
        return;
    }
    html(page->out, "<p class=\"remark\">Directly or not: ");
    html_count_of(page->out, side->files, "file");
    html(page->out, ", with ");
    html_count_of(page->out, side->lines, "line");
    html(page->out, ".</p>\n<table class=\"grid\" translate=\"no\">\n<thead><tr><th>File</th>"
                    "<th class=\"figure\">At line</th><th class=\"figure\">Its "
                    "lines</th></tr></thead>\n<tbody>\n");
    for (size_t i = paging.offset; i < MIN(side->count, paging.offset + paging.limit); i++) {
        const IncludeEdge *edge = &side->items[i];
        open_row(page, edge->path, edge->generated,
                 address_of_source(holder ? holder : edge->path, edge->line));
        listing_write_figure(page, edge->lines);
        html(page->out, "</tr>\n");
    }
    html(page->out, "</tbody></table>\n");
}

static void write_included_by_name(const Page *page, const char *holder, const Results *files)
{
    html(page->out, "<section id=\"included-by-name\">\n");
    listing_write_heading(page, "Includes by name", files->total);
    html(page->out, "<table class=\"grid\" translate=\"no\">\n<thead><tr><th>File</th>"
                    "<th class=\"figure\">At line</th></tr></thead>\n<tbody>\n");
    vector_each (file, files) {
        open_row(page, file->place.path, file->generated,
                 address_of_source(holder, file->include_line));
        html(page->out, "</tr>\n");
    }
    html(page->out, "</tbody></table>\n</section>\n");
}

static void write_includers_by_name(const Page *page, Address address, const Results *lines)
{
    static const char title[] = "Included by name";
    address.list = by_name;
    html(page->out, "<section id=\"%s\">\n", by_name);
    listing_write_heading(page, title, lines->total);
    listing_write_file_count(page, lines->files);
    listing_write_by_name(page, lines, NOTE_NOTHING);
    pager_write_results(page, title, &address, INCLUDERS_PER_PAGE, lines);
    html(page->out, "</section>\n");
}

static void write_heading(const Page *page, const char *path, bool is_compiled)
{
    const char *name = path_name(path);
    frame_open(page, (PageFrame){.title = arena_format(page->arena, "Includes of %s", name),
                                 .path = path,
                                 .path_is_file = true});
    html(page->out, "<div class=\"summary\">\n<h1>");
    link_text(page, NULL, address_of_source(path, 0), name);
    html(page->out, " <small>includes</small></h1>\n");
    if (!is_compiled)
        html(page->out, "<p class=\"verdict\">No unit that gave facts has read this file%s.</p>\n",
             query_knows_includes(page->query, path) ? ", so its includes go by name only" : "");
    html(page->out, "</div>\n");
}

/* With a line: the #include lines that read its region. */
static PageOutcome write_readers(const Page *page, const Address *address)
{
    IncludeQuestion question = {address->path, .paging = paging_of(address, INCLUDERS_PER_PAGE)};
    Results lines;
    if (!query_region_of_line(page->query, address->path, address->line, &question.region,
                              page->error) ||
        !query_including_lines(page->query, question, &lines, page->error))
        return PAGE_FAILED;
    if (!question.region || !lines.count)
        return PAGE_MISSING;
    write_heading(page, address->path, true);
    html(page->out, "<section id=\"readers\">\n");
    listing_write_heading(page, "Read by", lines.total);
    html(page->out, "<p class=\"remark\">These read the region under ");
    link_short_place(page, (Position){address->path, question.region->line, 0});
    html(page->out, ".</p>\n");
    listing_write(page, &lines, NOTE_NOTHING);
    pager_write_results(page, "Read by", address, INCLUDERS_PER_PAGE, &lines);
    html(page->out, "</section>\n");
    frame_close(page);
    return PAGE_WRITTEN;
}

PageOutcome page_includes(const Page *page, const Address *address)
{
    if (address->line)
        return write_readers(page, address);
    bool is_first = address->page <= 1 && !address->list;
    Paging paging = paging_of(address, INCLUDERS_PER_PAGE);
    IncludeQuestion forward = {.path = address->path, .reach = REACH_ELSEWHERE};
    IncludeQuestion backward = {address->path, REACH_ELSEWHERE, .paging = paging};
    Includes includes;
    Results named = {0};
    Results naming = {0};
    if (!query_includes(page->query, address->path, &includes, page->error) ||
        (is_first && !query_included_files(page->query, forward, &named, page->error)) ||
        ((is_first || address->list) &&
         !query_including_lines(page->query, backward, &naming, page->error)))
        return PAGE_FAILED;
    size_t total = includes.includers.count;
    Results shown = paging_count(paging, total);
    if (!includes.found || (address->list && !string_equal(address->list, by_name)) ||
        paging_is_past_end(address, address->list ? &naming : &shown))
        return PAGE_MISSING;

    write_heading(page, address->path, includes.compiled);
    if (is_first && (includes.compiled || !named.count)) {
        html(page->out, "<section id=\"included\">\n");
        write_side(page, "Includes", &includes.included, (Paging){.limit = includes.included.count},
                   address->path);
        html(page->out, "</section>\n");
    }
    if (named.count)
        write_included_by_name(page, address->path, &named);
    if (total ? !address->list : !naming.count) {
        html(page->out, "<section id=\"includers\">\n");
        write_side(page, "Included by", &includes.includers, paging, NULL);
        pager_write_results(page, "Included by", address, INCLUDERS_PER_PAGE, &shown);
        html(page->out, "</section>\n");
    }
    if (naming.count)
        write_includers_by_name(page, *address, &naming);
    frame_close(page);
    return PAGE_WRITTEN;
}
