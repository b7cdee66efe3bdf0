/* One pass over the text, with a cursor into each of the window's sorted lists. Offsets are those
 * of the file; only the highlighter counts from the start of the lead-in. */
#include "pages/parts/code.h"

#include "base/path.h"
#include "pages/parts/frame.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/rule.h"

enum {
    SHORTEST_SCOPE_LINES = 8, /* a shorter definition is in view anyway */
    SYMBOLS_TOLD = 8,
    READERS_NAMED = 4,
    HASH_DIGITS = 7,
};

typedef struct {
    const Page *page;
    const Excerpt *excerpt;
    const Window *window;
    uint32_t asked_line;
    uint32_t ascii_columns; /* how many bytes at the start of this line are ASCII */
    Highlighter highlighter;
    size_t name, include, inactive,
        region; /* in each list, the first item that is not wholly passed */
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

/* A field stands at the first token of its positional value. In -1 that is only the sign, which is
 * too small to point at, so the digits are added. */
static uint32_t end_of_name(const Window *window, const Name *name)
{
    uint32_t end = name->offset + name->length;
    if (!(name->roles & ROLE_IMPLICIT) || name->length != 1 || byte_at(window, name->offset) != '-')
        return end;
    while (end < window->line_starts[window->line_count] && byte_at(window, end) >= '0' &&
           byte_at(window, end) <= '9')
        end++;
    return end;
}

/* The first link that ends after `offset`. Past the last one, it starts beyond any text. */
static Link next_link(Writer *writer, uint32_t offset)
{
    const Window *window = writer->window;
    Link link = {.start = UINT32_MAX};
    for (; writer->name < window->name_count; writer->name++) {
        const Name *name = &window->names[writer->name];
        if (name->offset + name->length > offset) {
            link = (Link){name->offset, end_of_name(window, name), .name = name};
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

static void write_hash(Buffer *out, SymbolId id)
{
    for (unsigned i = 0; i < HASH_DIGITS; i++, id /= 32)
        buffer_add_byte(out, "0123456789abcdefghijklmnopqrstuv"[id % 32]);
}

static void write_symbols(Buffer *out, SymbolList symbols)
{
    html(out, " data-s=\"");
    for (size_t i = 0; i < MIN(symbols.count, SYMBOLS_TOLD); i++) {
        if (i > 0)
            buffer_add_byte(out, ' ');
        write_hash(out, symbols.items[i]->id);
    }
    buffer_add_byte(out, '"');
}

static void open_name(const Writer *writer, const Name *name, Position place)
{
    const Page *page = writer->page;
    const char *look = rule_looks[rule_of(name)].class_name;
    const char *colour =
        name->roles & ROLE_IMPLICIT ? NULL : kind_class_name(name->symbols.items[0]->kind);
    if (colour || name->is_by_name)
        html(page->out, "<a class=\"%s%s%s%s\"", look, colour ? " " : "", colour ? colour : "",
             name->is_by_name ? " " BY_NAME_CLASS : "");
    else
        html(page->out, "<a class=%s", look);
    Address destination = rule_destination(name, place);
    if (destination.kind == ADDRESS_SOURCE && string_equal(destination.path, place.path))
        excerpt_write_href(page, writer->excerpt, destination.line);
    else
        url_attribute(page, "href", destination);
    if (!page->is_exported)
        write_symbols(page->out, name->symbols);
    /* Columns are bytes. A script can count them only in ASCII, since a U+FFFD on the page may be
     * one stray byte or the character itself. */
    if (!page->is_exported && place.column - 1 > writer->ascii_columns)
        html(page->out, " data-c=%u", place.column);
    buffer_add_byte(page->out, '>');
}

static void open_link(const Writer *writer, Link link, Position place)
{
    if (link.name)
        open_name(writer, link.name, place);
    else if (link.include)
        link_open(
            writer->page,
            (link.include->is_by_name ? &by_name_look : &rule_looks[RULE_REFERENCE])->class_name,
            address_of_source(link.include->path, 0));
}

static void write_text(Writer *writer, uint32_t start, uint32_t end)
{
    uint32_t base = writer->window->line_starts[0] - writer->window->lead_in;
    highlight(&writer->highlighter, writer->page, start - base, end - base);
}

static const char *reader_name(const Page *page, Position reader)
{
    return arena_format(page->arena, "%s:%u", path_name(reader.path), reader.line);
}

static void write_readers(const Page *page, const char *path, const ConditionalRegion *region)
{
    html(page->out, "<small class=why title=\"read by\">");
    for (size_t i = 0; i < MIN(region->reader_count, READERS_NAMED); i++) {
        Position reader = region->readers[i];
        html(page->out, "<a");
        url_attribute(page, "href", address_of_source(reader.path, reader.line));
        html(page->out, " title=\"%s\"></a>", reader_name(page, reader));
    }
    if (region->reader_count > READERS_NAMED) {
        html(page->out, "<a");
        if (!page->is_exported)
            url_attribute(page, "href",
                          (Address){ADDRESS_INCLUDES, .path = path, .line = region->first_line});
        html(page->out, " title=\"and %u more\"></a>",
             (unsigned)(region->reader_count - READERS_NAMED));
    }
    html(page->out, "</small>");
}

/* It follows the last line of a region's directive. */
static void write_remark(Writer *writer, uint32_t line)
{
    const ConditionalRegions *regions = &writer->excerpt->regions;
    while (writer->region < regions->count && regions->items[writer->region].first_line <= line)
        writer->region++;
    if (writer->region == regions->count || regions->items[writer->region].first_line != line + 1)
        return;
    const ConditionalRegion *region = &regions->items[writer->region];
    if (region->skip_reason)
        html(writer->page->out, "<small class=why title=\"skipped: %s\"></small>",
             region->skip_reason);
    else
        write_readers(writer->page, writer->window->path, region);
}

static uint32_t count_ascii(const Window *window, TextRange line)
{
    uint32_t at = line.start;
    while (at < line.end && (unsigned char)byte_at(window, at) < 0x80)
        at++;
    return at - line.start;
}

static void write_line(Writer *writer, uint32_t line)
{
    Buffer *out = writer->page->out;
    TextRange range = line_without_end(writer->window, line);
    writer->ascii_columns = count_ascii(writer->window, range);
    html(out, "<div id=L%u%s><a href=#L%u%s>%u</a>", line,
         is_inactive(writer, range) ? " class=x" : "", line,
         line == writer->asked_line ? " autofocus" : "", line);
    for (uint32_t at = range.start; at < range.end && !query_has_failed(writer->page->query);) {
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
    write_remark(writer, line);
    html(out, "\n</div>");
}

/* The innermost long definition and the innermost long region that hold a line. Either may be NULL.
 */
typedef struct {
    const OutlineItem *definition;
    const ConditionalRegion *region;
} Scope;

static bool is_same_scope(const Scope *left, const Scope *right)
{
    return left->definition == right->definition && left->region == right->region;
}

/* One for each line of the window, and an empty one after them. */
static Scope *find_scopes(const Page *page, const Excerpt *excerpt)
{
    uint32_t first = excerpt->window.first_line;
    uint32_t count = excerpt->window.line_count;
    Scope *scopes = arena_allocate(page->arena, (size_t)count + 1, sizeof *scopes);
    for (size_t i = 0; i < excerpt->outline.count; i++) {
        const OutlineItem *item = &excerpt->outline.items[i];
        if (item->symbol->kind == KIND_NAMESPACE || !*item->symbol->name ||
            item->end.line - item->start.line + 1 < SHORTEST_SCOPE_LINES)
            continue;
        uint32_t end = MIN(item->end.line + 1, first + count);
        for (uint32_t line = MAX(item->start.line, first); line < end; line++)
            scopes[line - first].definition = item;
    }
    vector_each (region, &excerpt->regions) {
        if (region->last_line + 1 - region->line < SHORTEST_SCOPE_LINES)
            continue;
        uint32_t end = MIN(region->last_line + 1, first + count);
        for (uint32_t line = MAX(region->first_line, first); line < end; line++)
            scopes[line - first].region = region;
    }
    return scopes;
}

/* The label is no text of the page, so that it is neither found nor copied. */
static void open_scope(const Writer *writer, const Scope *scope)
{
    const Page *page = writer->page;
    const ConditionalRegion *region = scope->region;
    html(page->out, "<section><p aria-hidden=true><a tabindex=-1");
    excerpt_write_href(page, writer->excerpt, region ? region->line : scope->definition->name.line);
    html(page->out, " title=\"%s%s", scope->definition ? scope->definition->symbol->qualified : "",
         scope->definition && region ? " · " : "");
    if (region && region->skip_reason)
        html(page->out, "skipped: %s", region->skip_reason);
    else if (region)
        html(page->out, "read by %s", reader_name(page, region->readers[0]));
    if (region && region->reader_count > 1)
        html(page->out, " and %u more", (unsigned)region->reader_count - 1);
    html(page->out, "\"></a></p>");
}

void code_write(const Page *page, const Excerpt *excerpt, uint32_t asked_line)
{
    const Window *window = &excerpt->window;
    Slice text = {window->text.data - window->lead_in, window->lead_in + window->text.length};
    Writer writer = {
        .page = page,
        .excerpt = excerpt,
        .window = window,
        .asked_line = asked_line,
        .highlighter = highlighter_of_file(window->path, window->basis, text),
    };
    const Scope *scopes = find_scopes(page, excerpt);
    for (uint32_t i = 0; i < window->line_count; i++) {
        bool has_label = scopes[i].definition || scopes[i].region;
        if (has_label && (i == 0 || !is_same_scope(&scopes[i - 1], &scopes[i])))
            open_scope(&writer, &scopes[i]);
        write_line(&writer, window->first_line + i);
        if (has_label && !is_same_scope(&scopes[i + 1], &scopes[i]))
            html(page->out, "</section>");
    }
}
