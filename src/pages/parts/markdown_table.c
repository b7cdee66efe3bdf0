#include "pages/parts/markdown_table.h"

#include "base/buffer.h"
#include "text/lines.h"

#include <ctype.h>

static Slice trim(Slice text)
{
    while (text.length && isspace((unsigned char)text.data[text.length - 1]))
        text.length--;
    while (text.length && isspace((unsigned char)*text.data))
        text = slice_range(text, 1, text.length);
    return text;
}

/* `number` counts from 1. */
static Slice line_of(Slice text, const Numbers *starts, int number)
{
    if (number < 1 || (size_t)number >= starts->count)
        return slice_of("");
    return trim(slice_range(text, starts->items[number - 1], starts->items[number]));
}

static bool is_divider(Slice line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!strchr("|:- \t", line.data[i]))
            return false;
    return memchr(line.data, '|', line.length) && memchr(line.data, '-', line.length);
}

static cmark_node *new_element(const char *opening, const char *closing)
{
    cmark_node *element = cmark_node_new(CMARK_NODE_CUSTOM_BLOCK);
    cmark_node_set_on_enter(element, opening);
    cmark_node_set_on_exit(element, closing);
    return element;
}

/* Parses the cell as a document of its own. What is no paragraph, such as "-", stays as it is. */
static cmark_node *new_cell(Slice text, bool is_heading)
{
    cmark_node *cell = is_heading ? new_element("<th>", "</th>") : new_element("<td>", "</td>");
    cmark_node *parsed = cmark_parse_document(text.data, text.length, CMARK_OPT_VALIDATE_UTF8);
    cmark_node *block = cmark_node_first_child(parsed);
    if (cmark_node_get_type(block) == CMARK_NODE_PARAGRAPH) {
        cmark_node_append_child(cell, block);
    } else if (block) {
        Buffer escaped = {0};
        buffer_add_string(&escaped, "&#8203;"); /* no block starts with it */
        buffer_add_slice(&escaped, text);
        cmark_node_free(parsed);
        parsed = cmark_parse_document(escaped.data, escaped.length, CMARK_OPT_VALIDATE_UTF8);
        cmark_node_append_child(cell, cmark_node_first_child(parsed));
        buffer_release(&escaped);
    }
    cmark_node_free(parsed);
    return cell;
}

static cmark_node *new_row(Slice line, bool is_heading)
{
    cmark_node *row = new_element("<tr>", "</tr>");
    Buffer cell = {0};
    for (size_t at = slice_starts_with(line, "|"); at < line.length; at++) {
        buffer_set_length(&cell, 0);
        for (; at < line.length && line.data[at] != '|'; at++) {
            at += slice_starts_with(slice_range(line, at, line.length), "\\|");
            buffer_add_byte(&cell, line.data[at]);
        }
        cmark_node_append_child(row, new_cell(trim(buffer_slice(&cell)), is_heading));
    }
    buffer_release(&cell);
    return row;
}

void markdown_make_tables(cmark_node *document, Slice text)
{
    Numbers starts = {0};
    lines_find(text, &starts);
    for (cmark_node *block = cmark_node_first_child(document); block;
         block = cmark_node_next(block)) {
        int first = cmark_node_get_start_line(block);
        int last = cmark_node_get_end_line(block);
        if (cmark_node_get_type(block) != CMARK_NODE_PARAGRAPH || last == first ||
            !is_divider(line_of(text, &starts, first + 1)))
            continue;
        cmark_node *table = new_element("<table>", "</table>");
        cmark_node_append_child(table, new_row(line_of(text, &starts, first), true));
        for (int number = first + 2; number <= last; number++)
            cmark_node_append_child(table, new_row(line_of(text, &starts, number), false));
        cmark_node_replace(block, table);
        cmark_node_free(block);
        block = table;
    }
    vector_release(&starts);
}
