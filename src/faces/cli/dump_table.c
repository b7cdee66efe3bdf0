#include "faces/cli/dump_table.h"

#include <inttypes.h>

static void add_symbol(const FactTable *table, SymbolId id, Buffer *out)
{
    const Symbol *symbol = fact_table_symbol(table, id);
    buffer_add_string(out, symbol ? symbol->qualified : "?");
}

static void add_cell(const FactTable *table, const CodedCell *cell, Buffer *out)
{
    buffer_format(out, " %s%s", cell->name ? cell->name : "", cell->name ? "=" : "");
    if (cell->flags & CELL_IS_REAL)
        buffer_format(out, "%a", cell_real(cell->value));
    else if (!(cell->flags & CELL_HAS_VALUE))
        buffer_add_byte(out, '-');
    else if (cell->flags & CELL_NEGATIVE)
        buffer_format(out, "%" PRId64, (int64_t)cell->value);
    else
        buffer_format(out, "%" PRIu64, cell->value);
    if (cell->flags & CELL_WRITTEN)
        buffer_format(out, "@%s%" PRIu32 "+%" PRIu32 "%s", cell->path ? cell->path : "",
                      cell->start, cell->end - cell->start, cell->text ? cell->text : "");
    for (size_t i = 0; i < cell->symbol_count; i++) {
        buffer_add_byte(out, '~');
        add_symbol(table, cell->symbols[i], out);
    }
    for (size_t i = 0; i < cell->item_count; i++)
        add_cell(table, &cell->items[i], out);
}

static void add_head(const TableHead *head, Buffer *out)
{
    buffer_format(out, "%s%s columns", *head->member ? "." : "", head->member);
    for (size_t i = 0; i < head->column_count; i++)
        buffer_format(out, " %s", head->columns[i].name);
}

static void add_rows(const FactTable *table, Buffer *out)
{
    buffer_add_string(out, " rows");
    for (size_t i = 0; i < table->block->row_count; i++) {
        const CodedRow *row = &table->block->rows[i];
        buffer_format(out, " {%" PRIu64 "@%" PRIu32 "+%" PRIu32 " '%s':", row->index, row->start,
                      row->end - row->start, row->label);
        for (size_t k = 0; k < row->cell_count; k++)
            add_cell(table, &row->cells[k], out);
        buffer_add_byte(out, '}');
    }
}

void dump_spell_table(const FactTable *table, Buffer *out)
{
    add_symbol(table, table->variable, out);
    if (table->head)
        add_head(table->head, out);
    else
        add_rows(table, out);
}
