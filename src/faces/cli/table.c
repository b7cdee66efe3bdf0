/* refscope table. As text, each row is one line, so that grep finds whole rows. Nothing is cut:
 * wide columns move to the end, where they push no others off the screen. */
#include "faces/cli/questions.h"
#include "questions/cell.h"
#include "questions/csv.h"

#include <inttypes.h>

enum { OWN_COLUMNS = 2, WIDEST_IN_PLACE = 36, WIDEST_PADDED = 160, GAP = 2 };

typedef struct {
    size_t number; /* 0 for the index, 1 for the label, and then the table's */
    size_t width;
    bool is_numeric;
} Column;

static void add_cell(Buffer *out, const TableCell *cell)
{
    if (cell_has_meaning(cell)) {
        Buffer meaning = {0};
        cell_add_meaning(cell, &meaning);
        add_printable(out, meaning.length ? buffer_slice(&meaning) : slice_of("-"));
        buffer_format(out, " (%s)", cell->value);
        buffer_release(&meaning);
    } else if (!cell->value || cell_is_literal(cell)) {
        add_printable(out, slice_of(*cell->text ? cell->text : "-"));
    } else {
        buffer_add_string(out, cell->value);
    }
}

/* Replaces `text` with what a row has in a column, or with the heading for no row. It gives the
 * number of characters. */
static size_t spell(Buffer *text, const Table *table, const TableRow *row, size_t column)
{
    buffer_set_length(text, 0);
    if (column >= OWN_COLUMNS && row)
        add_cell(text, &row->cells[column - OWN_COLUMNS]);
    else if (column >= OWN_COLUMNS)
        add_printable(text, slice_of(table->columns[column - OWN_COLUMNS].name));
    else if (!row)
        buffer_add_string(text, column ? "label" : "index");
    else if (column)
        add_printable(text, slice_of(*row->label ? row->label : "-"));
    else
        buffer_format(text, "%" PRIu64, row->index);
    size_t characters = 0;
    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i] == '\t')
            text->data[i] = ' ';
        characters += ((unsigned char)text->data[i] & 0xC0) != 0x80;
    }
    return characters;
}

static Column measure(const TablePart *part, size_t number, Buffer *text)
{
    Column column = {number, spell(text, part->table, NULL, number), number != 1};
    for (const TableRow *row = part->rows.items; row < part->rows.items + part->rows.count; row++) {
        size_t width = spell(text, part->table, row, number);
        column.width = MAX(column.width, MIN(width, WIDEST_PADDED));
        if (number >= OWN_COLUMNS) {
            const TableCell *cell = &row->cells[number - OWN_COLUMNS];
            column.is_numeric = column.is_numeric && cell->value && !cell_has_meaning(cell);
        }
    }
    return column;
}

static bool moves_to_end(const Column *column)
{
    return column->number >= OWN_COLUMNS && column->width > WIDEST_IN_PLACE;
}

static int compare_columns(const void *left_item, const void *right_item)
{
    const Column *left = left_item;
    const Column *right = right_item;
    int order = COMPARE(moves_to_end(left), moves_to_end(right));
    return order ? order : COMPARE(left->number, right->number);
}

static bool has_labels(const TableRows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (*rows->items[i].label)
            return true;
    return false;
}

typedef struct {
    const Table *table;
    VECTOR(Column) columns;
    Buffer text; /* room that is used again for each cell */
} Grid;

static void print_row(Output *output, Grid *grid, const TableRow *row)
{
    size_t owed = 0; /* spaces, which the end of the line does without */
    vector_each (column, &grid->columns) {
        size_t width = spell(&grid->text, grid->table, row, column->number);
        size_t padding = column->width - MIN(width, column->width);
        buffer_format(&output->text, "%*s", (int)(owed + (column->is_numeric ? padding : 0)), "");
        buffer_add_slice(&output->text, buffer_slice(&grid->text));
        owed = GAP + (column->is_numeric ? 0 : padding);
    }
}

static void print_part(Output *output, const TablePart *part)
{
    Grid grid = {.table = part->table};
    for (size_t number = 0; number < OWN_COLUMNS + part->table->column_count; number++)
        if (number != 1 || has_labels(&part->rows))
            vector_push(&grid.columns, measure(part, number, &grid.text));
    vector_sort(&grid.columns, compare_columns);
    output_style(output, STYLE_NUMBER);
    print_row(output, &grid, NULL);
    output_style(output, STYLE_PLAIN);
    output_end_line(output);
    for (size_t i = 0; i < part->rows.count && !output->failure; i++) {
        print_row(output, &grid, &part->rows.items[i]);
        output_end_line(output);
    }
    vector_release(&grid.columns);
    buffer_release(&grid.text);
}

static void print_title(Invocation *invocation, const Table *table)
{
    Output *output = &invocation->output;
    output_style(output, STYLE_PATH);
    add_printable(&output->text, slice_of(shown_path(invocation, table->place.path)));
    output_style(output, STYLE_PLAIN);
    buffer_format(&output->text, ":%u:%u: ", table->place.line, table->place.column);
    add_printable(&output->text, slice_of(table_title(&invocation->arena, table)));
    output_end_line(output);
}

static void print_text(Invocation *invocation, const TableAnswer *answer)
{
    bool is_first = true;
    for (const TablePart *part = answer->parts; part < answer->parts + answer->part_count; part++) {
        if (part->rows.count == 0)
            continue;
        if (!is_first)
            output_end_line(&invocation->output);
        if (answer->part_count > 1)
            print_title(invocation, part->table);
        print_part(&invocation->output, part);
        is_first = false;
    }
}

/* Names the tables of the same variable that the target did not choose. */
static bool note_members(Invocation *invocation, const Table *shown, Error *error)
{
    Tables tables = {0};
    if (!query_tables(invocation->query, shown->symbol, &tables, error))
        return false;
    Buffer others = {0};
    for (const Table *table = tables.items;
         shown->number == 0 && table < tables.items + tables.count; table++)
        if (!string_equal(table->member, shown->member))
            buffer_format(&others, "%s%s", others.length ? ", " : "",
                          table_title(&invocation->arena, table));
    if (others.length)
        print_note("this is %s; see also %s", table_title(&invocation->arena, shown),
                   buffer_string(&others));
    buffer_release(&others);
    return true;
}

bool print_table(Invocation *invocation, const Answer *answer, Error *error)
{
    const TableAnswer *table = &answer->table;
    if (!arguments_have(&invocation->arguments, &csv_option))
        print_text(invocation, table);
    else if (table->part_count > 0)
        csv_table(&invocation->output.text, table);
    output_flush(&invocation->output);
    if (invocation->output.failure)
        return true;
    if (answer->unknown_target)
        note_unknown_target(invocation, answer->unknown_target);
    else if (table->truncated)
        print_note("showing %zu of %zu rows; --limit 0 shows all", table->count, table->total);
    return table->part_count != 1 || note_members(invocation, table->parts->table, error);
}
