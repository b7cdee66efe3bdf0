/* One pass over the text, with a cursor into each of the window's sorted lists. Offsets are those
 * of the file; only the highlighter counts from the window's start. */
#include "web/code.h"

#include "web/frame.h"
#include "web/highlight.h"
#include "web/html.h"
#include "web/rule.h"

#include <stdio.h>

typedef struct {
    const Page *page;
    const Window *window;
    uint32_t first_line; /* that is shown */
    Highlighter highlighter;
    size_t name, include, inactive; /* in each list, the first item that is not wholly passed */
} Writer;

/* The text of a name or of an include; at most one of the two is set. */
typedef struct {
    uint32_t start, end;
    const Name *name;
    const IncludeLink *include;
} Link;

static char byte_at(const Window *window, uint32_t offset)
{
    return window->text.data[offset - window->line_starts[0]];
}

static TextRange line_without_end(const Window *window, uint32_t line)
{
    const uint32_t *start = &window->line_starts[line - window->first_line];
    TextRange range = {start[0], start[1]};
    if (range.end > range.start && byte_at(window, range.end - 1) == '\n')
        range.end--;
    if (range.end > range.start && byte_at(window, range.end - 1) == '\r')
        range.end--;
    return range;
}

/* A line counts as inactive when its first word is. */
static bool is_inactive(Writer *writer, TextRange line)
{
    const Window *window = writer->window;
    uint32_t at = line.start;
    while (at < line.end && (byte_at(window, at) == ' ' || byte_at(window, at) == '\t'))
        at++;
    for (; writer->inactive < window->inactive_count; writer->inactive++)
        if (window->inactive[writer->inactive].end > at)
            return window->inactive[writer->inactive].start <= at;
    return false;
}

/* The first link that ends after `offset`. Past the last one, it starts beyond any text. */
static Link next_link(Writer *writer, uint32_t offset)
{
    const Window *window = writer->window;
    Link link = {.start = UINT32_MAX};
    for (; writer->name < window->name_count; writer->name++) {
        const Name *name = &window->names[writer->name];
        if (name->offset + name->length > offset) {
            link = (Link){name->offset, name->offset + name->length, .name = name};
            break;
        }
    }
    for (; writer->include < window->include_count; writer->include++) {
        const IncludeLink *include = &window->includes[writer->include];
        if (include->offset + include->length > offset) {
            if (include->offset < link.start)
                link = (Link){include->offset, include->offset + include->length, NULL, include};
            break;
        }
    }
    return link;
}

static bool is_shown(const Writer *writer, const Address *address)
{
    const Window *window = writer->window;
    return address->kind == ADDRESS_SOURCE && address->line >= writer->first_line &&
           address->line < window->first_line + window->line_count &&
           string_equal(address->path, window->path);
}

static void open_name(const Writer *writer, const Name *name, Position place)
{
    const char *colour =
        name->roles & ROLE_IMPLICIT ? NULL : kind_class_name(name->symbols.items[0]->kind);
    char classes[sizeof "r t"];
    snprintf(classes, sizeof classes, "%s%s%s", rule_looks[rule_of(name)].class_name,
             colour ? " " : "", colour ? colour : "");
    Address destination = rule_destination(name, place);
    if (is_shown(writer, &destination))
        html(writer->page->out, "<a class=\"%s\" href=\"#L%u\">", classes, destination.line);
    else
        link_open(writer->page, classes, destination);
}

static void open_link(const Writer *writer, Link link, Position place)
{
    if (link.name)
        open_name(writer, link.name, place);
    else if (link.include)
        link_open(writer->page, rule_looks[RULE_REFERENCE].class_name,
                  address_of_source(link.include->path, 0));
}

static void write_text(Writer *writer, uint32_t start, uint32_t end)
{
    uint32_t base = writer->window->line_starts[0];
    highlight(&writer->highlighter, writer->page->out, start - base, end - base);
}

static void write_line(Writer *writer, uint32_t line)
{
    Buffer *out = writer->page->out;
    TextRange range = line_without_end(writer->window, line);
    html(out, "<div id=\"L%u\"%s><a href=\"#L%u\">%u</a>", line,
         is_inactive(writer, range) ? " class=x" : "", line, line);
    for (uint32_t at = range.start; at < range.end;) {
        Link link = next_link(writer, at);
        bool linked = link.start <= at;
        uint32_t stop = MIN(range.end, linked ? link.end : link.start);
        if (linked)
            open_link(writer, link, (Position){writer->window->path, line, at - range.start + 1});
        write_text(writer, at, stop);
        if (linked)
            html(out, "</a>");
        at = stop;
    }
    html(out, "\n</div>");
}

void code_write(const Page *page, const Window *window, uint32_t first_line)
{
    Writer writer = {
        .page = page,
        .window = window,
        .first_line = first_line,
        .highlighter = window->compiled || highlight_suits(window->path)
                           ? highlighter_start(window->text)
                           : highlighter_plain(window->text),
    };
    html(page->out, "<div class=\"code\" translate=\"no\">");
    for (uint32_t line = first_line; line < window->first_line + window->line_count; line++)
        write_line(&writer, line);
    html(page->out, "</div>\n");
}
