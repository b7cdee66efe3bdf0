/* A commit: its message, the symbols that it touched, and its diff. */
#include "history/commit.h"
#include "pages/parts/commits.h"
#include "pages/parts/frame.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "pages/parts/revision.h"
#include "text/diff.h"

enum { FILES_PER_PAGE = 25, CONTEXT_LINES = 3, MOST_ROWS = 3000, MOST_SYMBOLS = 500 };

/* A line of the diff. Lines count from 0, and are NONE where a text lacks it. */
typedef struct {
    uint32_t old_line, new_line;
} Row;
typedef VECTOR(Row) Rows;

typedef struct {
    Slice text;
    Numbers starts;
    Highlighter highlighter;
} Side;

static Rows list_rows(Slice old_text, Slice new_text)
{
    Diff diff = diff_lines(old_text, new_text);
    Rows rows = {0};
    uint32_t old = 0;
    for (uint32_t new = 0; new <= diff.old_of_new.count; new ++) {
        for (; old < diff.new_of_old.count && diff.new_of_old.items[old] == NONE; old++)
            vector_push(&rows, (Row){old, NONE});
        if (new < diff.old_of_new.count)
            vector_push(&rows, (Row){diff.old_of_new.items[new] == NONE ? NONE : old++, new});
    }
    diff_release(&diff);
    return rows;
}

static bool is_near_change(const Rows *rows, size_t at)
{
    for (size_t i = at - MIN(at, CONTEXT_LINES); i <= at + CONTEXT_LINES && i < rows->count; i++)
        if (rows->items[i].old_line == NONE || rows->items[i].new_line == NONE)
            return true;
    return false;
}

static void write_number(const Page *page, uint32_t line)
{
    if (line == NONE)
        html(page->out, "<td></td>");
    else
        html(page->out, "<td>%u</td>", line + 1);
}

static void write_row(const Page *page, Row row, Side *old, Side *new)
{
    bool is_removed = row.new_line == NONE;
    const char *tag = is_removed ? "del" : "ins";
    tag = is_removed || row.old_line == NONE ? tag : "span";
    Side *side = is_removed ? old : new;
    uint32_t line = is_removed ? row.old_line : row.new_line;
    size_t start = side->starts.items[line];
    html(page->out, "<tr>");
    write_number(page, row.old_line);
    write_number(page, row.new_line);
    html(page->out, "<td><%s>", tag);
    highlight(&side->highlighter, page, start,
              start + lines_bare_text(side->text, &side->starts, line).length);
    html(page->out, "</%s></td></tr>\n", tag);
}

static Side read_side(const char *path, Slice text)
{
    text.data = text.data ? text.data : "";
    Side side = {text, .highlighter = highlighter_of_file(path, BASIS_NAME, text)};
    lines_find(text, &side.starts);
    return side;
}

static void write_diff(const Page *page, const CommitFile *file)
{
    Side old = read_side(file->path, file->old_text);
    Side new = read_side(file->path, file->new_text);
    Rows rows = list_rows(old.text, new.text);
    size_t written = 0;
    size_t next = 0; /* the row after the last that was written */
    html(page->out, "<table class=\"patch\" translate=\"no\"><tbody>\n");
    for (size_t i = 0; i < rows.count; i++) {
        if (!is_near_change(&rows, i) || written++ >= MOST_ROWS)
            continue;
        if (next && i > next)
            html(page->out, "</tbody><tbody>\n");
        write_row(page, rows.items[i], &old, &new);
        next = i + 1;
    }
    html(page->out, "</tbody></table>\n");
    if (written > MOST_ROWS)
        html(page->out, "<p class=\"remark\">Only the first %u lines of this diff are shown.</p>\n",
             MOST_ROWS);
    if (!written)
        html(page->out, "<p class=\"remark\">No line differs.</p>\n");
    vector_release(&rows);
    vector_release(&old.starts);
    vector_release(&new.starts);
}

static void write_file(const Page *page, const CommitFile *file)
{
    html(page->out, "<section class=\"changed-file\"><h2>");
    link_text(page, NULL, address_of_source(file->path, 0), file->path);
    if (file->was_renamed)
        html(page->out, " <span class=\"tag\">renamed</span>");
    else if (!file->old_text.data || !file->new_text.data)
        html(page->out, " <span class=\"tag\">%s</span>",
             file->new_text.data ? "added" : "removed");
    html(page->out, "</h2>\n");
    if (file->is_shown)
        write_diff(page, file);
    else
        html(page->out, "<p class=\"remark\">It is no text, or has over %u MiB.</p>\n",
             LARGEST_SHOWN_FILE >> 20);
    html(page->out, "</section>\n");
}

static void write_touched(const Page *page, const CommitChanges *changes)
{
    if (!changes->touched_count)
        return;
    html(page->out, "<section id=\"touched\">\n");
    listing_write_heading(
        page, changes->count < changes->total ? "Symbols in the files of this page" : "Symbols",
        changes->touched_count);
    html(page->out, "<ul class=\"touched\">\n");
    for (size_t i = 0; i < MIN(changes->touched_count, MOST_SYMBOLS); i++) {
        const Touched *touched = &changes->touched[i];
        html(page->out, "<li><span class=\"change %s\">%s</span> <code>",
             change_name(touched->change), change_name(touched->change));
        if (touched->symbol)
            link_symbol(page, NULL, touched->symbol);
        else
            html(page->out, "%s", touched->qualified);
        html(page->out, "</code> <small>%s</small></li>\n", symbol_kind_name(touched->kind));
    }
    if (changes->touched_count > MOST_SYMBOLS)
        html(page->out, "<li>and %u more</li>\n",
             (unsigned)(changes->touched_count - MOST_SYMBOLS));
    html(page->out, "</ul></section>\n");
}

static void write_message(const Page *page, const CommitChanges *changes)
{
    const Commit *commit = &changes->commit;
    html(page->out, "<div class=\"summary message\">\n<h1>%s</h1>\n<p class=\"byline\">",
         commit_subject(commit));
    commit_write_byline(page, page->address->within, commit);
    html(page->out, "</p>\n");
    if (*commit->body)
        html_preformatted(page->out, "doc", slice_of(commit->body));
    history_write_note(page, "remark", changes->note);
    if (changes->hidden) {
        html(page->out, "<p class=\"remark\">Not shown: ");
        html_count_of(page->out, changes->hidden, "file");
        html(page->out, " whose text the index does not hold.</p>\n");
    }
    html(page->out, "<nav class=\"contents\" aria-label=\"Links\">");
    if (commit->parent)
        link_text(page, NULL, address_of_commit(changes->repository->path, commit->parent),
                  "Parent");
    revision_link_forge_commit(page, changes->repository, commit->hash);
    html(page->out, "</nav>\n</div>\n");
}

PageOutcome page_commit(const Page *page, const Address *address)
{
    History history = page_history(page);
    CommitChanges changes;
    if (!history_commit(&history, address->within, address->commit,
                        paging_of(address, FILES_PER_PAGE), &changes, page->error))
        return history_write_lack(page, "No such commit", NULL);
    Results files = {.count = changes.count, .total = changes.total};
    if (paging_is_past_end(address, &files))
        return PAGE_MISSING;
    frame_open(page, (PageFrame){.title = changes.commit.summary});
    write_message(page, &changes);
    write_touched(page, &changes);
    vector_each (file, &changes)
        write_file(page, file);
    pager_write_results(page, "Files", address, FILES_PER_PAGE, &files);
    frame_close(page);
    return PAGE_WRITTEN;
}
