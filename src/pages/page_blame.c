/* Who wrote each line: as a page that needs no script, and as the data of the strip that blame.js
 * draws beside the source. */
#include "base/path.h"
#include "history/blame.h"
#include "pages/parts/commits.h"
#include "pages/parts/frame.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "query/core/text.h"
#include "text/lines.h"

enum { LINES_PER_PAGE = 5000 };

/* The end of the run of lines that starts at `first`, all of one change. Both count from 0. */
static size_t end_of_run(const Blame *blame, size_t first, size_t most)
{
    const BlamedLine *lines = blame->lines;
    size_t end = first + 1;
    while (end < most && lines[end].commit == lines[first].commit &&
           (!lines[end].commit || lines[end].original_line == lines[end - 1].original_line + 1))
        end++;
    return end;
}

static void write_commit(const Page *page, const char *path, const Commit *commit)
{
    html(page->out, "<p>");
    link_text(page, "subject", address_of_commit(path, commit->hash), commit_subject(commit));
    html(page->out, "</p><p class=\"byline\">");
    commit_write_byline(page, path, commit);
    html(page->out, "</p>");
}

static Address address_before(const char *path, const Commit *commit, uint32_t line)
{
    return (Address){.kind = ADDRESS_BLAME, .path = path, .commit = commit->hash, .line = line};
}

/* ---- The strip ---- */

/* The commits are a list, and data-runs has four numbers for each run of lines: the first, the
 * count, the commit's place in the list or else -1, and the first's number in that commit if the
 * file was there before it, else 0. */
PageOutcome page_strip(const Page *page, const Address *address)
{
    History history = page_history(page);
    Blame blame;
    if (!history_covers(&history, address->path))
        return PAGE_MISSING;
    if (address_is_outdated(page, address)) {
        history_write_note(page, "lack", "the file has changed, so reload the page");
        return PAGE_WRITTEN;
    }
    if (!history_blame(&history, address->path, &blame, page->error)) {
        history_write_note(page, "lack", page->error->message);
        return PAGE_WRITTEN;
    }
    history_write_note(page, "note", blame.note);
    html(page->out, "<ol data-runs=\"");
    for (size_t first = 0, end = 0; first < blame.count; first = end) {
        const BlamedLine *line = &blame.lines[first];
        end = end_of_run(&blame, first, blame.count);
        buffer_format(page->out, "%s%zu %zu %td %u", first ? "," : "", first + 1, end - first,
                      line->commit ? line->commit - blame.commits : -1,
                      line->has_before ? line->original_line : 0);
    }
    html(page->out, "\">");
    for (const Commit *commit = blame.commits; commit < blame.commits + blame.commit_count;
         commit++) {
        html(page->out, "<li>");
        write_commit(page, address->path, commit);
        link_text(page, "before", address_before(address->path, commit, 0),
                  "Blame before this change");
        html(page->out, "</li>");
    }
    html(page->out, "</ol>\n");
    return PAGE_WRITTEN;
}

/* ---- The page ---- */

typedef struct {
    const Page *page;
    const Address *address; /* with the line to show */
    const Blame *blame;
    Numbers starts;
    Highlighter highlighter;
} Writer;

static void write_run(Writer *writer, size_t first, size_t end)
{
    const Page *page = writer->page;
    const Blame *blame = writer->blame;
    const BlamedLine *head = &blame->lines[first];
    html(page->out, "<section><aside>");
    if (head->commit)
        write_commit(page, writer->address->path, head->commit);
    else
        html(page->out, "<p>Not committed</p>");
    if (head->commit && head->has_before) {
        html(page->out, "<a class=\"before\" title=\"Blame before this change\"");
        url_attribute(page, "href",
                      address_before(writer->address->path, head->commit, head->original_line));
        html(page->out, ">Before</a>");
    }
    html(page->out, "</aside><div class=\"code\">");
    for (uint32_t line = (uint32_t)first + 1; line <= end; line++) {
        size_t start = writer->starts.items[line - 1];
        html(page->out, "<div id=L%u%s><a href=#L%u%s>%u</a>", line,
             line == writer->address->line ? " class=chosen" : "", line,
             line == writer->address->line ? " autofocus" : "", line);
        highlight(&writer->highlighter, page, start,
                  start + lines_bare_text(blame->text, &writer->starts, line - 1).length);
        html(page->out, "\n</div>");
    }
    html(page->out, "</div></section>\n");
}

static Address at_line(Address address, size_t line)
{
    address.line = (uint32_t)line;
    return address;
}

/* `asked` has the line as the URL does, which before a commit is a line of the later text. */
static void write_lines(const Page *page, const Address *asked, uint32_t line, const Blame *blame)
{
    size_t shown = MIN(MAX(asked->page ? ((size_t)asked->page - 1) * LINES_PER_PAGE + 1 : line, 1),
                       MAX(blame->count, 1));
    size_t first = (shown - 1) / LINES_PER_PAGE * LINES_PER_PAGE;
    size_t end = MIN(first + LINES_PER_PAGE, blame->count);
    Address here = at_line(*asked, 0);
    here.page = (uint32_t)(first / LINES_PER_PAGE) + 1;
    Results lines = {.count = end - first, .total = blame->count};
    pager_write_results(page, "Lines", &here, LINES_PER_PAGE, &lines);
    Address marked = at_line(*asked, line);
    Writer writer = {page, &marked, blame,
                     .highlighter = highlighter_of_file(asked->path, BASIS_NAME, blame->text)};
    lines_find(blame->text, &writer.starts);
    html(page->out, "<div class=\"blame\" translate=\"no\">\n");
    for (size_t run = first, next = 0; run < end; run = next) {
        next = end_of_run(blame, run, end);
        write_run(&writer, run, next);
    }
    html(page->out, "</div>\n");
    pager_write_results(page, "Lines, again", &here, LINES_PER_PAGE, &lines);
    vector_release(&writer.starts);
}

PageOutcome page_blame(const Page *page, const Address *address)
{
    History history = page_history(page);
    if (!query_has_file(page->query, address->path))
        return PAGE_MISSING;
    Blame blame;
    uint32_t line = address->line;
    if (!(address->commit ? history_blame_before(&history, address->path, address->commit, &line,
                                                 &blame, page->error)
                          : history_blame(&history, address->path, &blame, page->error)))
        return history_write_lack(page, "No blame", address->path);

    frame_open(page, (PageFrame){.title = arena_format(page->arena, "Blame of %s",
                                                       path_name(address->path)),
                                 .path = address->path,
                                 .path_is_file = true});
    html(page->out, "<div class=\"summary\">\n<h1>Blame");
    if (address->commit) {
        html(page->out, " <small>before the commit ");
        link_open(page, NULL, address_of_commit(address->path, address->commit));
        html(page->out, "%.*s</a></small>", SLICE_ARGUMENTS(commit_short_hash(address->commit)));
    }
    html(page->out, "</h1>\n");
    history_write_note(page, "remark", blame.note);
    html(page->out, "<nav class=\"contents\" aria-label=\"Views\">");
    history_write_file_links(page, address->path, address->commit ? ADDRESS_COMMIT : ADDRESS_BLAME);
    html(page->out, "</nav>\n</div>\n");
    write_lines(page, address, line, &blame);
    frame_close(page);
    return PAGE_WRITTEN;
}
