/* A file, or one window of a long one. */
#include "base/path.h"
#include "pages/parts/code.h"
#include "pages/parts/commits.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/revision.h"
#include "pages/parts/sidebar.h"
#include "query/core/text.h"
#include "text/file_language.h"
#include "text/mark.h"
#include "text/words.h"

static bool is_partial(const Window *window)
{
    return window->line_count < window->file_lines;
}

static bool has_links(const Window *window)
{
    return window->compiled || window->has_words;
}

/* The neighbours open at the line where this window ends. */
static void write_pager(const Page *page, const char *label, const Window *window)
{
    uint32_t last = window->first_line + window->line_count - 1;
    Pager pager = {
        .label = label,
        .noun = "Lines",
        .from = window->first_line,
        .to = last,
        .total = window->file_lines,
        .first = address_of_source(window->path, 0),
        .previous = address_of_source(window->path, window->first_line - 1),
        .next = address_of_source(window->path, last + 1),
        .last = address_of_source(window->path, window->file_lines),
    };
    pager_write(page, &pager);
}

static void write_line_form(const Page *page, const Window *window)
{
    html(page->out, "<form");
    url_attribute(page, "action", address_of_source(window->path, 0));
    html(page->out, "><input name=\"line\" inputmode=\"numeric\" required autocomplete=\"off\" "
                    "pattern=\" *[0-9]+([,. _'][0-9]{3})* *\" title=\"A line's number\" "
                    "placeholder=\"Go to line\" aria-label=\"Go to line\"></form>");
}

/* A permalink takes all of the text, so a window leaves that to a page of its own. permalink.js
 * follows the chosen line. */
static void write_permalink(const Page *page, const Window *window, uint32_t line)
{
    if (!window->file_lines)
        return;
    Address maker = {.kind = ADDRESS_PERMALINK, .path = window->path};
    html(page->out, "<a id=\"permalink\"%s", line ? "" : " hidden");
    url_attribute(page, "data-maker", maker);
    maker.line = line;
    url_attribute(page, "href",
                  line && !is_partial(window)
                      ? address_of_permalink(page, window->path, window->text, line)
                      : maker);
    html(page->out, ">Permalink</a>");
}

/* Its left is kept free for the name of the enclosing definition. */
static void write_bar(const Page *page, const Window *window, bool has_outline, uint32_t line)
{
    html(page->out, "<div class=\"bar\">");
    if (window->generated)
        html(page->out, "<span class=\"tag\">generated</span>");
    html(page->out, "<span>");
    html_count_of(page->out, window->file_lines, "line");
    html(page->out, "</span>");
    if (!page->is_exported && is_partial(window))
        write_line_form(page, window);
    if (!page->is_exported && has_links(window))
        link_text(page, NULL, (Address){.kind = ADDRESS_INCLUDES, .path = window->path},
                  "Includes");
    if (page_has_history(page, window->path))
        history_write_file_links(page, window->path, ADDRESS_SOURCE);
    revision_link_forge_file(page, window->path, NULL, 0);
    if (!page->is_exported)
        write_permalink(page, window, line);
    sidebar_write_buttons(page, has_outline);
    html(page->out, "</div>\n");
}

static void write_remark(const Page *page, const Window *file)
{
    if (file->withheld)
        html(page->out, "<p class=\"banner\">This file's text is withheld, because %s.%s</p>\n",
             withheld_reason(file->withheld),
             file->file_lines ? " Only the names in it are shown." : "");
    else if (file->file_lines == 0)
        html(page->out, "<p class=\"banner\">This file is empty.</p>\n");
    else if (file->basis == BASIS_GUESSED)
        html(page->out, "<p class=\"banner\">The build does not read this file. It was parsed with "
                        "guessed flags, so its links are guessed too.</p>\n");
    else if (!file->compiled && file->has_words)
        html(page->out, "<p class=\"banner\">The compiler did not read this file, so its links go "
                        "by name only.</p>\n");
    else if (!file->compiled &&
             (file_language(file->path) || syntax_of(file->path, slice_of("")) == SYNTAX_C))
        html(page->out,
             "<p class=\"banner\">The compiler did not read this file, so it has no links.</p>\n");
}

/* `line` is where the address's mark has led, or 0. */
static void write_mark_notice(const Page *page, const Address *address, uint32_t line)
{
    if (!address->mark || (line && (line == address->line || !address->line)))
        return;
    html(page->out, "<p class=\"moved\" role=\"alert\">");
    if (line)
        html(page->out, "The line of that link has moved from %u to %u.", address->line, line);
    else
        html(
            page->out,
            "The line of that link was changed or removed, or can no longer be told from others. ");
    if (!line && address->commit) {
        html(page->out, "It was line %u at the commit %.*s. ", address->line,
             SLICE_ARGUMENTS(commit_short_hash(address->commit)));
        revision_link_forge_file(page, address->path, address->commit, address->line);
    }
    html(page->out, "</p>\n");
}

/* The attributes tell scripts what they may fetch. */
static void open_code(const Page *page, const Window *window, const Address *address, uint32_t line)
{
    html(page->out, "<div class=\"code\" id=\"code\" translate=\"no\"");
    if (address->mark)
        html(page->out, " data-marked=\"%u\"", line);
    if (page_has_history(page, window->path) &&
        !tree_is_built(query_tree(page->query), window->path))
        url_attribute(page, "data-strip", (Address){.kind = ADDRESS_STRIP, .path = window->path});
    if (!page->is_exported) {
        url_attribute(page, "data-card", (Address){.kind = ADDRESS_CARD, .path = window->path});
        html(page->out, " data-version=\"%u\"", query_text_version(page->query, window->path));
    }
    if (!page->is_exported && is_partial(window)) {
        url_attribute(page, "data-lines", (Address){.kind = ADDRESS_LINES, .path = window->path});
        html(page->out, " data-total=\"%u\" data-step=\"%u\"", window->file_lines,
             (unsigned)SERVED_WINDOW_LINES);
    }
    html(page->out, ">");
}

static bool write_reader(const Page *page, const Excerpt *excerpt, const Address *address,
                         uint32_t line)
{
    const Window *window = &excerpt->window;
    bool has_outline = sidebar_has_outline(excerpt) ||
                       (!excerpt->has_whole_outline && has_links(window) && !page->is_exported);
    html(page->out,
         "<div class=\"reader\"><a class=\"skip\" href=\"#code\">Skip to the code</a>\n");
    if (!sidebar_write_tree(page, window->path) ||
        (has_outline && !sidebar_write_outline(page, excerpt)))
        return false;
    html(page->out, "<div class=\"pane\">");
    write_bar(page, window, has_outline, line);
    write_mark_notice(page, address, line);
    write_remark(page, window);
    write_pager(page, "Windows", window);
    open_code(page, window, address, line);
    code_write(page, excerpt, page->is_exported ? 0 : line);
    html(page->out, "</div>\n");
    write_pager(page, "Windows, again", window);
    html(page->out, "</div></div>\n");
    return true;
}

static uint32_t find_line(const Page *page, const Address *address, const Window *file)
{
    if (!address->mark)
        return MIN(address->line, file->file_lines);
    Buffer text = {0};
    query_text(page->query, file->path, &text);
    uint32_t line = mark_find(buffer_slice(&text), address->mark);
    buffer_release(&text);
    return line;
}

PageOutcome page_source(const Page *page, const Address *address)
{
    Window file = {0};
    if (!query_window(page->query, address->path, 1, 0, &file, page->error))
        return PAGE_FAILED;
    if (!file.found) {
        Address folder = address_of_folder(address->path);
        return page_folder(page, &folder);
    }
    uint32_t line = find_line(page, address, &file);
    Excerpt excerpt = {0};
    if (!excerpt_read_page(page, &file, line, &excerpt))
        return PAGE_FAILED;

    frame_open(page, (PageFrame){.title = path_name(file.path),
                                 .path = file.path,
                                 .path_is_file = true,
                                 .path_is_page = true});
    if (!write_reader(page, &excerpt, address, line))
        return PAGE_FAILED;
    frame_close(page);
    return PAGE_WRITTEN;
}
