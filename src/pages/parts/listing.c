#include "pages/parts/listing.h"

#include "base/map.h"
#include "base/path.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/links.h"

static bool share_file(const Result *left, const Result *right)
{
    return string_equal(left->place.path, right->place.path);
}

static bool share_line(const Result *left, const Result *right)
{
    return left->place.line == right->place.line && share_file(left, right);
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

size_t listing_count_on_line(const Result *results, size_t count)
{
    return run_length(results, count, share_line);
}

Note listing_note_of(QuestionKind question)
{
    if (question == ASK_REFERENCES)
        return NOTE_CONTAINER;
    return question == ASK_DEFINITIONS || question == ASK_DECLARATIONS ? NOTE_NOTHING : NOTE_SYMBOL;
}

const char *listing_common_name(SymbolList symbols)
{
    const char *name = symbols.count && *symbols.items[0]->name ? symbols.items[0]->name : NULL;
    for (size_t i = 1; name && i < symbols.count; i++)
        if (!string_equal(symbols.items[i]->name, name))
            name = NULL;
    return name;
}

void listing_write_line(const Page *page, const Result *results, size_t count)
{
    Highlighter highlighter =
        highlighter_of_file(results->place.path, results->basis, results->text);
    size_t at = 0;
    html(page->out, "<code>");
    for (const Result *result = results; result < results + count; result++) {
        size_t start = MAX(at, (size_t)result->place.column - 1);
        size_t end = (size_t)result->end_column - 1;
        if (start >= end)
            continue;
        highlight(&highlighter, page, at, start);
        html(page->out, "<b>%.*s</b>", SLICE_ARGUMENTS(slice_range(results->text, start, end)));
        at = end;
    }
    highlight(&highlighter, page, at, results->text.length);
    html(page->out, "</code>");
}

void listing_write_doubt(const Page *page, Doubt doubt)
{
    html(page->out, "%s", doubt_phrase(doubt.kind));
    if (doubt.place.path) {
        html(page->out, ", at ");
        link_place(page, NULL, doubt.place);
    }
}

static void write_roles(const Page *page, const Result *results, size_t count)
{
    uint32_t roles = 0;
    for (size_t i = 0; i < count; i++)
        roles |= results[i].roles;
    for (const RoleName *role = role_names; role < role_names + ROLE_NAME_COUNT; role++)
        if (roles & role->role)
            html(page->out, "<span class=\"role%s\">%s</span>",
                 role->role == ROLE_WRITE ? " writes" : "", role->name);
}

static void write_verdict(const Page *page, const Result *result)
{
    if (result->doubt.kind != DOUBT_NONE) {
        html(page->out, "<span class=\"doubt\">");
        listing_write_doubt(page, result->doubt);
        html(page->out, "</span>");
    }
    if (result->exported)
        html(page->out, "<span class=\"role\" title=\"Programs outside this tree may use it\">"
                        "exported</span>");
    html(page->out, "<span class=\"role\">%s</span>", symbol_kind_name(result->symbol->kind));
}

static void write_notes(const Page *page, const Result *results, size_t count, Note note,
                        Basis basis)
{
    Map written = {0};
    html(page->out, "<span class=\"notes\">");
    listing_tag_basis(page, basis);
    if (note == NOTE_CONTAINER)
        write_roles(page, results, count);
    for (const Result *result = results; note != NOTE_NOTHING && result < results + count;
         result++) {
        const Symbol *symbol = note == NOTE_CONTAINER ? result->container : result->symbol;
        if (!symbol || (count > 1 && !map_add(&written, symbol->id)))
            continue;
        if (note == NOTE_VERDICT)
            write_verdict(page, result);
        link_symbol(page, "note", symbol);
    }
    html(page->out, "</span>");
    map_release(&written);
}

/* `told` is the basis that needs no remark. */
static void write_row(const Page *page, const Result *results, size_t count, Note note, Basis told)
{
    html(page->out, "<li>");
    link_open(page, "line", address_of_source(results->place.path, results->place.line));
    html(page->out, "<span>%u</span> ", results->place.line);
    listing_write_line(page, results, count);
    html(page->out, "</a>");
    Basis basis = results->basis == told ? BASIS_BUILT : results->basis;
    if (note != NOTE_NOTHING || basis != BASIS_BUILT)
        write_notes(page, results, count, note, basis);
    html(page->out, "</li>\n");
}

void listing_tag_generated(const Page *page, bool is_generated)
{
    if (is_generated)
        html(page->out, " <small class=\"tag\">generated</small>");
}

void listing_tag_basis(const Page *page, Basis basis)
{
    if (basis_remark(basis))
        html(page->out, " <small class=\"tag\">%s</small>", basis_remark(basis));
}

void listing_write_path(const Page *page, Address address, bool generated)
{
    const char *name = path_name(address.path);
    link_open(page, "path", address);
    html(page->out, "%.*s<span>%s</span></a>", (int)(name - address.path), address.path, name);
    listing_tag_generated(page, generated);
}

static void write_file(const Page *page, const Result *results, size_t count, Note note, Basis told)
{
    const char *path = results->place.path;
    html(page->out, "<h3>");
    listing_write_path(page, address_of_source(path, 0), query_is_generated(page->query, path));
    html(page->out, "</h3>\n<ul>\n");
    for (size_t done = 0; done < count && query_goes_on(page->query);) {
        size_t length = listing_count_on_line(results + done, count - done);
        write_row(page, results + done, length, note, told);
        done += length;
    }
    html(page->out, "</ul>\n");
}

static void write_files(const Page *page, const Results *results, Note note, Basis told)
{
    html(page->out, "<div class=\"listing\" translate=\"no\">\n");
    for (size_t done = 0; done < results->count;) {
        size_t length = run_length(results->items + done, results->count - done, share_file);
        write_file(page, results->items + done, length, note, told);
        done += length;
    }
    html(page->out, "</div>\n");
}

void listing_write(const Page *page, const Results *results, Note note)
{
    write_files(page, results, note, BASIS_BUILT);
}

void listing_write_by_name(const Page *page, const Results *results, Note note)
{
    write_files(page, results, note, BASIS_NAME);
}

void listing_write_file_count(const Page *page, size_t files)
{
    html(page->out, "<p class=\"remark\">In ");
    html_count_of(page->out, files, "file");
    html(page->out,
         ", in code that the build skips. The same name may mean something else there.</p>\n");
}

void listing_write_label(const Page *page, const char *text, size_t count)
{
    html(page->out, "%s", text);
    if (count != NO_COUNT) {
        html(page->out, " <small>");
        html_count(page->out, count);
        html(page->out, "</small>");
    }
}

void listing_write_heading(const Page *page, const char *title, size_t total)
{
    html(page->out, "<h2>");
    listing_write_label(page, title, total);
    html(page->out, "</h2>\n");
}

void listing_write_choice(const Page *page, Address address, const char *text, size_t count,
                          bool is_chosen)
{
    html(page->out, "<a");
    url_attribute(page, "href", address);
    if (is_chosen)
        html(page->out, " aria-current=\"true\"");
    html(page->out, ">");
    listing_write_label(page, text, count);
    html(page->out, "</a>");
}

void listing_open_fold(const Page *page, const char *anchor, const char *title, size_t count,
                       bool is_open)
{
    html(page->out, "<details class=\"fold\"%s><summary>", is_open ? " open" : "");
    listing_write_heading(page, title, count);
    html(page->out, "</summary>\n<section id=\"%s\">\n", anchor);
}

void listing_close_fold(const Page *page)
{
    html(page->out, "</section></details>\n");
}

void listing_write_figure(const Page *page, uint64_t number)
{
    html(page->out, "<td class=\"figure\">");
    html_count(page->out, number);
    html(page->out, "</td>");
}
