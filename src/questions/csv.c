#include "questions/csv.h"

#include "text/terminal.h"

#include <inttypes.h>

static bool is_negative_number(const char *text)
{
    static const char digits[] = "0123456789";
    if (*text != '-')
        return false;
    size_t whole = strspn(++text, digits);
    text += whole;
    if (*text == '.')
        text += 1 + strspn(text + 1, digits);
    return whole > 0 && !*text;
}

/* Also quotes what holds a semicolon or a tab, which some spreadsheets take for separators. */
static void add_field(Buffer *out, const char *text)
{
    bool is_formula = *text && strchr("=+-@\t\r", *text) && !is_negative_number(text);
    bool is_quoted = strpbrk(text, "\",;\t") != NULL;
    if (is_quoted)
        buffer_add_byte(out, '"');
    if (is_formula)
        buffer_add_byte(out, '\'');
    while (*text) {
        size_t length = strcspn(text, "\"");
        add_printable(out, (Slice){text, length});
        text += length;
        if (*text) {
            buffer_add_string(out, "\"\"");
            text++;
        }
    }
    if (is_quoted)
        buffer_add_byte(out, '"');
}

/* A heading of our own yields to a field of the same name. */
static void add_heading(Buffer *out, const TableAnswer *answer, const char *name, const char *after)
{
    bool is_taken = columns_find(answer->columns, answer->column_count, name) != SIZE_MAX;
    buffer_format(out, "%s%s%s", is_taken ? "row " : "", name, after);
}

static void add_row(Buffer *out, const TableAnswer *answer, const size_t *cell_of_column,
                    const TableRow *row)
{
    buffer_format(out, "%" PRIu64 ",", row->index);
    add_field(out, row->label);
    for (size_t i = 0; i < answer->column_count; i++) {
        buffer_add_byte(out, ',');
        if (cell_of_column[i] != SIZE_MAX) {
            const TableCell *cell = &row->cells[cell_of_column[i]];
            add_field(out, cell->value ? cell->value : cell->text);
        }
    }
    buffer_add_byte(out, ',');
    add_field(out, row->place.path ? row->place.path : "");
    buffer_format(out, ",%u\r\n", row->place.line);
}

void csv_table(Buffer *out, const TableAnswer *answer)
{
    add_heading(out, answer, "index", ",");
    add_heading(out, answer, "label", ",");
    for (size_t i = 0; i < answer->column_count; i++) {
        add_field(out, answer->columns[i].name);
        buffer_add_byte(out, ',');
    }
    add_heading(out, answer, "path", ",");
    add_heading(out, answer, "line", "\r\n");

    Arena arena = {0};
    size_t *cell_of_column = arena_allocate(&arena, answer->column_count, sizeof *cell_of_column);
    for (const TablePart *part = answer->parts; part < answer->parts + answer->part_count; part++) {
        for (size_t i = 0; i < answer->column_count; i++)
            cell_of_column[i] = columns_find(part->table->columns, part->table->column_count,
                                             answer->columns[i].name);
        for (size_t i = 0; i < part->rows.count; i++)
            add_row(out, answer, cell_of_column, &part->rows.items[i]);
    }
    arena_release(&arena);
}
