#include "web/listing.h"

#include "base/map.h"
#include "base/path.h"
#include "web/frame.h"
#include "web/highlight.h"
#include "web/html.h"

static bool share_file(const Result *left, const Result *right)
{
    return string_equal(left->place.path, right->place.path);
}

static bool share_line(const Result *left, const Result *right)
{
    return left->place.line == right->place.line;
}

/* How many of `count` results, from the first on, are `alike`. */
static size_t run_length(const Result *results, size_t count,
                         bool (*alike)(const Result *, const Result *))
{
    size_t length = 1;
    while (length < count && alike(results, &results[length]))
        length++;
    return length;
}

void listing_write_line(const Page *page, const Result *results, size_t count)
{
    Highlighter highlighter = highlighter_start(results->text);
    size_t at = 0;
    html(page->out, "<code>");
    for (const Result *result = results; result < results + count; result++) {
        size_t start = MAX(at, (size_t)result->place.column - 1);
        size_t end = (size_t)result->end_column - 1;
        if (start >= end)
            continue;
        highlight(&highlighter, page->out, at, start);
        html(page->out, "<b>%.*s</b>", SLICE_ARGUMENTS(slice_range(results->text, start, end)));
        at = end;
    }
    highlight(&highlighter, page->out, at, results->text.length);
    html(page->out, "</code>");
}

static void write_notes(const Page *page, const Result *results, size_t count, Note note)
{
    Map written = {0};
    for (const Result *result = results; result < results + count; result++) {
        const Symbol *symbol = note == NOTE_SYMBOL ? result->symbol : result->container;
        if (symbol && map_add(&written, symbol->id))
            link_symbol(page, "note", symbol);
    }
    map_release(&written);
}

static void write_row(const Page *page, const Result *results, size_t count, Note note)
{
    html(page->out, "<li>");
    link_open(page, "line", address_of_source(results->place.path, results->place.line));
    html(page->out, "<span>%u</span> ", results->place.line);
    listing_write_line(page, results, count);
    html(page->out, "</a>");
    if (note != NOTE_NOTHING)
        write_notes(page, results, count, note);
    html(page->out, "</li>\n");
}

static void write_file(const Page *page, const Result *results, size_t count, Note note)
{
    const char *path = results->place.path;
    const char *name = path_name(path);
    html(page->out, "<h3>");
    link_open(page, NULL, address_of_source(path, 0));
    html(page->out, "%.*s<span>%s</span></a></h3>\n<ul>\n", (int)(name - path), path, name);
    for (size_t done = 0; done < count;) {
        size_t length = run_length(results + done, count - done, share_line);
        write_row(page, results + done, length, note);
        done += length;
    }
    html(page->out, "</ul>\n");
}

void listing_write(const Page *page, const Results *results, Note note)
{
    html(page->out, "<div class=\"listing\" translate=\"no\">\n");
    for (size_t done = 0; done < results->count;) {
        size_t length = run_length(results->items + done, results->count - done, share_file);
        write_file(page, results->items + done, length, note);
        done += length;
    }
    html(page->out, "</div>\n");
}

void listing_write_heading(const Page *page, const char *title, size_t total)
{
    html(page->out, "<h2>%s <small>", title);
    html_count(page->out, total);
    html(page->out, "</small></h2>\n");
}
