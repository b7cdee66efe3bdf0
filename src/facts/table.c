#include "facts/table.h"

#include "base/hash.h"

/* A cell's first number has its flags, and says which of the rarer members follow. */
enum {
    CELL_FLAGS = CELL_WRITTEN | CELL_HAS_VALUE | CELL_NEGATIVE | CELL_IS_REAL,
    WITH_PATH = 1 << 3,
    WITH_TEXT = 1 << 4,
    WITH_SYMBOLS = 1 << 5,
    WITH_ITEMS = 1 << 6,
    FORM_LIMIT = 1 << 8,
};

/* The fewest bytes that each takes. */
enum { COLUMN_BYTES = 10, ROW_BYTES = 6, ITEM_BYTES = 3 };

uint64_t table_block_key(uint64_t table, size_t block)
{
    return hash_add_number(table, block);
}

void table_put_head(Buffer *out, const TableHead *head)
{
    wire_put_hash(out, head->id);
    wire_put_number(out, head->order);
    wire_put_string(out, head->member);
    wire_put_number(out, head->column_count);
    for (size_t i = 0; i < head->column_count; i++) {
        wire_put_string(out, head->columns[i].name);
        wire_put_hash(out, head->columns[i].field);
    }
    wire_put_number(out, head->block_count);
    for (size_t i = 0; i < head->block_count; i++)
        wire_put_number(out, head->block_rows[i]);
}

void table_put_block_start(Buffer *out, const TableBlock *block)
{
    wire_put_hash(out, block->variable);
    wire_put_hash(out, block->table);
    wire_put_number(out, block->first);
    wire_put_number(out, block->row_count);
}

static void put_range(Buffer *out, uint32_t start, uint32_t end, uint32_t base)
{
    wire_put_signed(out, (int64_t)start - base);
    wire_put_number(out, end - start);
}

/* `base` is where the cell before it ended. */
static void put_cell(Buffer *out, const CodedCell *cell, uint32_t *base)
{
    wire_put_number(
        out, cell->flags | (cell->path ? WITH_PATH : 0U) | (cell->text ? WITH_TEXT : 0U) |
                 (cell->symbol_count ? WITH_SYMBOLS : 0U) | (cell->item_count ? WITH_ITEMS : 0U));
    if (cell->flags & CELL_WRITTEN) {
        put_range(out, cell->start, cell->end, *base);
        *base = cell->end;
    }
    if (cell->flags & CELL_HAS_VALUE)
        wire_put_number(out, cell->flags & CELL_NEGATIVE ? ~cell->value : cell->value);
    else if (cell->flags & CELL_IS_REAL)
        wire_put_hash(out, cell->value);
    if (cell->path)
        wire_put_string(out, cell->path);
    if (cell->text)
        wire_put_string(out, cell->text);
    if (cell->symbol_count)
        wire_put_number(out, cell->symbol_count);
    for (size_t i = 0; i < cell->symbol_count; i++)
        wire_put_hash(out, cell->symbols[i]);
    if (cell->item_count)
        wire_put_number(out, cell->item_count);
    for (size_t i = 0; i < cell->item_count; i++) {
        wire_put_string(out, cell->items[i].name);
        put_cell(out, &cell->items[i], base);
    }
}

void table_put_row(Buffer *out, const CodedRow *row, const CodedRow *previous)
{
    wire_put_number(out, row->index - previous->index);
    put_range(out, row->start, row->end, previous->end);
    wire_put_string(out, row->label);
    wire_put_number(out, row->cell_count);
    uint32_t base = row->start;
    for (size_t i = 0; i < row->cell_count; i++)
        put_cell(out, &row->cells[i], &base);
}

static bool check(const Reader *reader, Error *error)
{
    return wire_done(reader) || error_set(error, "the index is damaged: a table is unreadable");
}

bool table_get_head(Slice bytes, Arena *arena, TableHead *head, Error *error)
{
    Reader reader = wire_reader(bytes);
    head->id = wire_hash(&reader);
    head->order = wire_u32(&reader);
    head->member = wire_string(&reader);
    head->column_count = wire_row_count(&reader, COLUMN_BYTES);
    CodedColumn *columns = arena_allocate(arena, head->column_count, sizeof *columns);
    for (size_t i = 0; i < head->column_count; i++) {
        columns[i].name = wire_string(&reader);
        columns[i].field = wire_hash(&reader);
    }
    head->block_count = wire_count(&reader);
    uint32_t *block_rows = arena_allocate(arena, head->block_count, sizeof *block_rows);
    for (size_t i = 0; i < head->block_count; i++)
        block_rows[i] = wire_u32(&reader);
    head->columns = columns;
    head->block_rows = block_rows;
    return check(&reader, error);
}

static void get_range(Reader *reader, uint32_t *start, uint32_t *end, uint32_t base)
{
    *start = (uint32_t)wire_at_most(reader, (uint64_t)wire_signed(reader) + base, UINT32_MAX);
    *end = *start + (uint32_t)wire_at_most(reader, wire_number(reader), UINT32_MAX - *start);
}

static void get_cell(Reader *reader, Arena *arena, CodedCell *cell, uint32_t *base)
{
    uint32_t form = wire_index(reader, FORM_LIMIT);
    /* An item has no items. */
    if (cell->name && (form & WITH_ITEMS)) {
        wire_fail(reader);
        return;
    }
    cell->flags = form & CELL_FLAGS;
    if (form & CELL_WRITTEN) {
        get_range(reader, &cell->start, &cell->end, *base);
        *base = cell->end;
    }
    if (form & CELL_HAS_VALUE)
        cell->value = form & CELL_NEGATIVE ? ~wire_number(reader) : wire_number(reader);
    else if (form & CELL_IS_REAL)
        cell->value = wire_hash(reader);
    cell->path = form & WITH_PATH ? wire_string(reader) : NULL;
    cell->text = form & WITH_TEXT ? wire_string(reader) : NULL;
    if (form & WITH_SYMBOLS) {
        cell->symbol_count = (uint32_t)wire_row_count(reader, sizeof(SymbolId));
        SymbolId *symbols = arena_allocate(arena, cell->symbol_count, sizeof *symbols);
        for (size_t i = 0; i < cell->symbol_count; i++)
            symbols[i] = wire_hash(reader);
        cell->symbols = symbols;
    }
    if (form & WITH_ITEMS) {
        cell->item_count = (uint32_t)wire_row_count(reader, ITEM_BYTES);
        CodedCell *items = arena_allocate(arena, cell->item_count, sizeof *items);
        for (size_t i = 0; i < cell->item_count; i++) {
            items[i].name = wire_string(reader);
            get_cell(reader, arena, &items[i], base);
        }
        cell->items = items;
    }
}

static CodedRow get_row(Reader *reader, Arena *arena, const CodedRow *previous)
{
    CodedRow row = {.index = previous->index + wire_number(reader)};
    get_range(reader, &row.start, &row.end, previous->end);
    row.label = wire_string(reader);
    row.cell_count = wire_count(reader);
    CodedCell *cells = arena_allocate(arena, row.cell_count, sizeof *cells);
    uint32_t base = row.start;
    for (size_t i = 0; i < row.cell_count; i++)
        get_cell(reader, arena, &cells[i], &base);
    row.cells = cells;
    return row;
}

bool table_get_block(Slice bytes, Arena *arena, TableBlock *block, Error *error)
{
    Reader reader = wire_reader(bytes);
    block->variable = wire_hash(&reader);
    block->table = wire_hash(&reader);
    block->first = wire_u32(&reader);
    block->row_count = wire_row_count(&reader, ROW_BYTES);
    CodedRow *rows = arena_allocate(arena, block->row_count, sizeof *rows);
    CodedRow previous = {0};
    for (size_t i = 0; i < block->row_count; i++)
        previous = rows[i] = get_row(&reader, arena, &previous);
    block->rows = rows;
    return check(&reader, error);
}
