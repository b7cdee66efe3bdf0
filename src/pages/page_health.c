/* What the index covers, and the units that failed, had errors or were skipped. The later pages of
 * a list stand alone. */
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/browse/health.h"

enum { UNITS_PER_PAGE = 200 };

typedef struct {
    const char *name, *title, *meaning;
    const UnitTrouble *units;
    size_t count;
} List;

static void write_figure(const Page *page, const char *label, uint64_t count, bool is_bad)
{
    html(page->out, "<div%s><dt>%s</dt><dd>", is_bad && count ? " class=bad" : "", label);
    html_count(page->out, count);
    html(page->out, "</dd></div>");
}

static void write_totals(const Page *page, const IndexStatus *status)
{
    html(page->out, "<div class=\"summary\">\n<h1>Index health</h1>\n<dl class=\"figures\">");
    write_figure(page, "Units", status->units, false);
    write_figure(page, "Failed", status->failed_count, true);
    write_figure(page, "With errors", status->with_errors_count, true);
    write_figure(page, "Files", status->files, false);
    write_figure(page, "Symbols", status->symbols, false);
    write_figure(page, "Occurrences", status->occurrences, false);
    html(page->out, "</dl>\n<p>");
    if (status->failed_count + status->with_errors_count == 0)
        html(page->out, "Every unit was indexed without an error. ");
    html(page->out, "The last run parsed ");
    html_count_of(page->out, status->parsed, "unit");
    html(page->out, ", ");
    html_count(page->out, status->shared);
    html(page->out, " of them on a prelude. The compiler is %s.</p>\n</div>\n",
         status->clang_version);
}

static void write_files(const Page *page, const char *label, FileCount count)
{
    html(page->out, "<tr><td>%s</td>", label);
    listing_write_figure(page, count.files);
    listing_write_figure(page, count.lines);
    html(page->out, "</tr>\n");
}

static void write_remarks(const Page *page, const IndexStatus *status)
{
    if (status->guessed) {
        html(page->out, "<p class=\"remark\">The flags of ");
        html_count_of(page->out, status->guessed, "file");
        html(page->out, " that no command reads were guessed from similar units, and ");
        html_count(page->out, status->guessed_cleanly);
        html(page->out, " parsed cleanly.</p>\n");
    }
    if (status->excluded_count) {
        html(page->out, "<p class=\"remark\">Excluded on purpose: ");
        html_count(page->out, status->excluded_count);
        html(page->out, " of the compilation database's entries.</p>\n");
    }
}

static void write_coverage(const Page *page, const IndexStatus *status, const Coverage *coverage)
{
    html(page->out,
         "<section id=\"coverage\">\n<h2>Coverage</h2>\n<table "
         "class=\"grid\">\n<thead><tr><th>Code</th>"
         "<th class=\"figure\">Files</th><th class=\"figure\">Lines</th></tr></thead>\n<tbody>\n");
    write_files(page, "Built, hand-written", coverage->written);
    write_files(page, "Built, generated", coverage->generated);
    write_files(page, "Parsed with guessed flags", status->coverage.guessed);
    write_files(page, "Known by name only", status->coverage.by_name);
    write_files(page, "Prose and data", status->coverage.prose);
    write_files(page, "Outside the tree", coverage->outside);
    html(page->out, "</tbody></table>\n");
    write_remarks(page, status);
    html(page->out, "</section>\n");
}

static bool write_unit(const Page *page, const UnitTrouble *unit)
{
    Diagnosis diagnosis;
    if (!query_diagnosis(page->query, unit, &diagnosis, page->error))
        return false;
    Position place = diagnosis.place;
    html(page->out, "<li><h3>");
    if (diagnosis.has_source)
        listing_write_path(page, address_of_source(unit->path, 0), false);
    else
        html(page->out, "%s", unit->path);
    html(page->out, "</h3><p>");
    if (place.path) {
        link_column(page, place);
        html(page->out, ": ");
    }
    html(page->out, "<strong>%s</strong></p>", diagnosis.message);
    if (place.path)
        listing_write_line(page, &(Result){.place = place, .text = diagnosis.text, .end_column = 1},
                           1);
    html(page->out, "</li>\n");
    return true;
}

static bool write_list(const Page *page, Address address, const List *list)
{
    Paging paging = paging_of(&address, UNITS_PER_PAGE);
    Results shown = paging_count(paging, list->count);
    address.list = list->name;
    html(page->out, "<section id=\"%s\">\n", list->name);
    listing_write_heading(page, list->title, list->count);
    html(page->out, "<p class=\"remark\">%s</p>\n<ul class=\"troubles\" translate=\"no\">\n",
         list->meaning);
    for (size_t i = 0; i < shown.count; i++)
        if (!write_unit(page, &list->units[paging.offset + i]))
            return false;
    html(page->out, "</ul>\n");
    pager_write_results(page, list->title, &address, UNITS_PER_PAGE, &shown);
    html(page->out, "</section>\n");
    return true;
}

PageOutcome page_health(const Page *page, const Address *address)
{
    IndexStatus status;
    Coverage coverage;
    if (!query_status(page->query, &status, page->error) ||
        !query_count_code(page->query, &status, page->error) ||
        !query_coverage(page->query, &coverage, page->error))
        return PAGE_FAILED;
    const List lists[] = {
        {"failed", "Failed units",
         "These gave no facts, so their definitions and uses are missing.", status.failed,
         status.failed_count},
        {"errors", "Units with errors",
         "These were indexed, but facts near an error may be missing. The first error of each is "
         "shown.",
         status.with_errors, status.with_errors_count},
        {"skipped", "Skipped entries",
         "The compilation database names these, but they were not parsed.", status.skipped,
         status.skipped_count},
    };

    frame_open(page, (PageFrame){.title = "Index health"});
    write_totals(page, &status);
    bool found = !address->list && address->page <= 1;
    if (found)
        write_coverage(page, &status, &coverage);
    for (const List *list = lists; list < lists + COUNT_OF(lists); list++) {
        if (address->list && !string_equal(address->list, list->name))
            continue;
        bool has_units = list->count > paging_of(address, UNITS_PER_PAGE).offset;
        if (has_units && !write_list(page, *address, list))
            return PAGE_FAILED;
        found = found || has_units || address->page <= 1;
    }
    frame_close(page);
    return found ? PAGE_WRITTEN : PAGE_MISSING;
}
