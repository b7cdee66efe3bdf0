/* A file. A huge one is cut into windows at fixed lines, so that a line is always found in the
 * same window, and a bare #L12 stays valid. Windows overlap a little, so that no line is shown
 * without its surroundings. */
#include "base/path.h"
#include "web/code.h"
#include "web/frame.h"
#include "web/highlight.h"
#include "web/html.h"

enum {
    WHOLE_FILE_LINES = 10000, /* the longest file that is shown whole */
    WINDOW_LINES = 2000,
    OVERLAP_LINES = 40,
    /* Lexed before a window, for the start of a comment that reaches into it. */
    LEAD_IN_LINES = 300,
};

typedef struct {
    uint32_t first, last;
} Lines;

static uint32_t line_above(uint32_t line, uint32_t distance)
{
    return line > distance ? line - distance : 1;
}

uint32_t source_window_of(uint32_t file_lines, uint32_t line)
{
    return file_lines <= WHOLE_FILE_LINES ? 0 : (MIN(MAX(line, 1), file_lines) - 1) / WINDOW_LINES;
}

static Lines lines_to_show(uint32_t file_lines, uint32_t wanted)
{
    if (file_lines <= WHOLE_FILE_LINES)
        return (Lines){1, file_lines};
    uint32_t before = source_window_of(file_lines, wanted) * WINDOW_LINES;
    return (Lines){line_above(before + 1, OVERLAP_LINES),
                   MIN(before + WINDOW_LINES + OVERLAP_LINES, file_lines)};
}

/* The neighbours open at the line where this window ends. */
static void write_pager(const Page *page, const char *label, const Window *file, Lines lines)
{
    Pager pager = {
        .label = label,
        .noun = "Lines",
        .from = lines.first,
        .to = lines.last,
        .total = file->file_lines,
        .first = address_of_source(file->path, 0),
        .previous = address_of_source(file->path, lines.first - 1),
        .next = address_of_source(file->path, lines.last + 1),
        .last = address_of_source(file->path, file->file_lines),
    };
    pager_write(page, &pager);
}

static void write_remark(const Page *page, const Window *file)
{
    if (file->file_lines == 0)
        html(page->out, "<p class=\"banner\">This file is empty.</p>\n");
    else if (!file->compiled && highlight_suits(file->path))
        html(page->out,
             "<p class=\"banner\">The compiler did not read this file, so it has no links.</p>\n");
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
    Lines lines = lines_to_show(file.file_lines, address->line);
    uint32_t first_lexed = line_above(lines.first, LEAD_IN_LINES);
    Window window = {0};
    if (!query_window(page->query, file.path, first_lexed, lines.last + 1 - first_lexed, &window,
                      page->error))
        return PAGE_FAILED;

    frame_open(page, (Frame){.title = path_name(file.path),
                             .path = file.path,
                             .path_is_file = true,
                             .path_is_page = true});
    write_remark(page, &file);
    write_pager(page, "Windows", &file, lines);
    code_write(page, &window, lines.first);
    write_pager(page, "Windows, again", &file, lines);
    frame_close(page);
    return PAGE_WRITTEN;
}
