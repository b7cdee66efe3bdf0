#include "questions/csv.h"

#include "questions/cell.h"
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

typedef struct {
    size_t cell;    /* in a row of the part at hand; SIZE_MAX if that lacks the column */
    bool has_names; /* in a column of their own, after it */
} CsvColumn;

static void add_names(Buffer *out, const TableCell *cell)
{
    Buffer names = {0};
    if (cell_has_meaning(cell))
        cell_add_meaning(cell, &names);
    buffer_add_byte(out, ',');
    add_field(out, buffer_string(&names));
    buffer_release(&names);
}

static void add_row(Buffer *out, const TableAnswer *answer, const CsvColumn *columns,
                    const TableRow *row)
{
    static const TableCell lacking = {.text = ""};
    buffer_format(out, "%" PRIu64 ",", row->index);
    add_field(out, row->label);
    for (size_t i = 0; i < answer->column_count; i++) {
        const TableCell *cell =
            columns[i].cell == SIZE_MAX ? &lacking : &row->cells[columns[i].cell];
        buffer_add_byte(out, ',');
        add_field(out, cell->value ? cell->value : cell->text);
        if (columns[i].has_names)
            add_names(out, cell);
    }
    buffer_add_byte(out, ',');
    add_field(out, row->place.path ? row->place.path : "");
    buffer_format(out, ",%u\r\n", row->place.line);
}

static size_t cell_of_column(const TablePart *part, const TableColumn *column)
{
    return columns_find(part->table->columns, part->table->column_count, column->name);
}

static bool has_names(const TableAnswer *answer, const TableColumn *column)
{
    for (const TablePart *part = answer->parts; part < answer->parts + answer->part_count; part++) {
        size_t cell = cell_of_column(part, column);
        for (size_t i = 0; cell != SIZE_MAX && i < part->rows.count; i++)
            if (cell_has_meaning(&part->rows.items[i].cells[cell]))
                return true;
    }
    return false;
}

void csv_table(Buffer *out, const TableAnswer *answer)
{
    Arena arena = {0};
    CsvColumn *columns = arena_allocate(&arena, answer->column_count, sizeof *columns);
    add_heading(out, answer, "index", ",");
    add_heading(out, answer, "label", ",");
    for (size_t i = 0; i < answer->column_count; i++) {
        add_field(out, answer->columns[i].name);
        buffer_add_byte(out, ',');
        columns[i].has_names = answer->spells_names && has_names(answer, &answer->columns[i]);
        if (columns[i].has_names) {
            add_field(out, arena_format(&arena, "%s names", answer->columns[i].name));
            buffer_add_byte(out, ',');
        }
    }
    add_heading(out, answer, "path", ",");
    add_heading(out, answer, "line", "\r\n");

    for (const TablePart *part = answer->parts; part < answer->parts + answer->part_count; part++) {
        for (size_t i = 0; i < answer->column_count; i++)
            columns[i].cell = cell_of_column(part, &answer->columns[i]);
        for (size_t i = 0; i < part->rows.count; i++)
            add_row(out, answer, columns, &part->rows.items[i]);
    }
    arena_release(&arena);
}
