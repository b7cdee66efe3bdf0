/* Flattens the values of a row into cells, and names their columns. */
#include "index/front/clang/tables/table.h"

#include "base/hash.h"

#include <inttypes.h>

enum { WIDEST_MATRIX = 64 };

static const char *member_name(Decoder *decoder, const char *prefix, const Shape *shape,
                               uint64_t index)
{
    if (shape->kind == SHAPE_ARRAY)
        return arena_format(&decoder->arena, "%s[%" PRIu64 "]", prefix, index);
    const char *name = shape->slots[index].name;
    return arena_format(&decoder->arena, "%s%s%s", prefix, *prefix && *name ? "." : "", name);
}

/* Whether a value's members get columns of their own. Of arrays, only a short row's do. */
static bool spreads(const Grid *grid, const Slot *slot)
{
    const Shape *shape = slot->shape;
    if (shape->kind != SHAPE_ARRAY)
        return shape_is_aggregate(shape);
    return slot == grid->slot && shape->count <= WIDEST_MATRIX &&
           shape->count * shape->slots->shape->columns <= WIDEST_MATRIX;
}

/* The column of that name, which is added if it is new. */
static uint32_t column_named(Grid *grid, const char *name, SymbolId field)
{
    uint32_t fresh = (uint32_t)grid->columns.count;
    uint32_t column = map_intern(&grid->column_by_name, hash_string(name), fresh);
    if (column == fresh)
        vector_push(&grid->columns, (CodedColumn){name, field});
    return column;
}

static void add_columns(Grid *grid, const Slot *slot, const char *name)
{
    Decoder *decoder = grid->decoder;
    if (spreads(grid, slot)) {
        for (uint64_t i = 0; i < slot->shape->count; i++)
            add_columns(grid, slot_in(slot->shape, i), member_name(decoder, name, slot->shape, i));
        return;
    }
    const char *plain = *name ? name : "value";
    name = plain;
    for (unsigned i = 2; map_has(&grid->column_by_name, hash_string(name)); i++)
        name = arena_format(&decoder->arena, "%s#%u", plain, i);
    column_named(grid, name, slot->symbol);
}

static CodedCell written_cell(const Grid *grid, const Value *value)
{
    CellText text = value->text.end ? value->text : value->whole;
    return (CodedCell){.flags = CELL_WRITTEN | value->number.flags,
                       .start = text.start,
                       .end = text.end,
                       .value = value->number.bits,
                       .path = text.file == grid->file ? NULL : path_of(grid->decoder, text.file),
                       .text = value->shown,
                       .symbols = value->symbols,
                       .symbol_count = value->symbol_count};
}

static void add_items(Grid *grid, const Value *value, const char *name)
{
    const Shape *shape = value->slot->shape;
    if (!shape_is_aggregate(shape) || (value->is_expression && !value->last)) {
        CodedCell item = written_cell(grid, value);
        item.name = name;
        if (*name)
            vector_push(&grid->items, item);
        return;
    }
    Values children = children_in(value);
    vector_each (child, &children)
        add_items(grid, *child, member_name(grid->decoder, name, shape, (*child)->index));
    vector_release(&children);
}

/* What stands for a member that has no value of its own. */
typedef struct {
    const Value *expression; /* that gives the aggregate around it */
    bool is_unknown;
} Absence;

static CodedCell absent_cell(const Grid *grid, const Slot *slot, Absence absence)
{
    if (absence.expression)
        return written_cell(grid, absence.expression);
    if (absence.is_unknown || !(slot->integer.bits || slot->integer.is_real))
        return (CodedCell){0};
    if (slot->has_default)
        return (CodedCell){.flags = slot->fallback.flags, .value = slot->fallback.bits};
    return (CodedCell){.flags = slot->integer.is_real ? CELL_IS_REAL : CELL_HAS_VALUE};
}

static void add_cell(Grid *grid, const Slot *slot, const Value *value, Absence absence)
{
    CodedCell cell = value ? written_cell(grid, value) : absent_cell(grid, slot, absence);
    if (value && slot->shape->kind == SHAPE_ARRAY) {
        grid->items.count = 0;
        add_items(grid, value, "");
        cell.item_count = (uint32_t)grid->items.count;
        cell.items =
            arena_copy(&grid->decoder->arena, grid->items.items, cell.item_count, sizeof cell);
        grid->item_count += cell.item_count;
    }
    vector_push(&grid->cells, cell);
}

static void add_cells(Grid *grid, const Slot *slot, const Value *value, Absence absence)
{
    if (!spreads(grid, slot)) {
        add_cell(grid, slot, value, absence);
        return;
    }
    const Shape *shape = slot->shape;
    if (value && value->text.end)
        absence = (Absence){.expression = value->is_expression ? value : NULL};
    else
        absence.is_unknown |= slot->has_default;
    Values children = value ? children_in(value) : (Values){0};
    size_t next = 0;
    for (uint64_t i = 0; i < shape->count; i++) {
        bool is_given = next < children.count && children.items[next]->index == i;
        Absence inner = absence;
        /* Only one member of a union has a value. */
        if (shape->kind == SHAPE_UNION && !is_given)
            inner.is_unknown |=
                children.count || (shape->has_defaults ? !shape->slots[i].has_default : i > 0);
        add_cells(grid, slot_in(shape, i), is_given ? children.items[next++] : NULL, inner);
    }
    vector_release(&children);
}

static void put_in_column(Grid *grid, uint32_t column, const Value *value)
{
    vector_fill(&grid->cells, column + 1, (CodedCell){0});
    grid->cells.items[column] = written_cell(grid, value);
}

/* Rows may call different constructors, so their columns are found as they come. */
static void add_arguments(Grid *grid, const Value *row)
{
    if (!row->last)
        put_in_column(grid, column_named(grid, "value", 0), row);
    Values arguments = children_in(row);
    vector_each (argument, &arguments) {
        const Slot *slot = (*argument)->slot;
        uint32_t column = *slot->name ? column_named(grid, slot->name, slot->symbol) : NONE;
        if (column == NONE || (column < grid->cells.count && grid->cells.items[column].flags)) {
            const char *name = arena_format(&grid->decoder->arena, "%s#%" PRIu64, slot->name,
                                            (*argument)->index + 1);
            column = column_named(grid, name, slot->symbol);
        }
        put_in_column(grid, column, *argument);
    }
    vector_release(&arguments);
}

Grid grid_start(Decoder *decoder, const Slot *slot)
{
    Grid grid = {.decoder = decoder, .slot = slot};
    if (slot->shape->kind != SHAPE_CLASS)
        add_columns(&grid, slot, "");
    return grid;
}

void grid_take_row(Grid *grid, const Value *row)
{
    grid->file = row->whole.file;
    grid->cells.count = grid->item_count = 0;
    if (grid->slot->shape->kind == SHAPE_CLASS)
        add_arguments(grid, row);
    else
        add_cells(grid, grid->slot, row, (Absence){0});
}

void grid_release(Grid *grid)
{
    vector_release(&grid->columns);
    map_release(&grid->column_by_name);
    vector_release(&grid->cells);
    vector_release(&grid->items);
}
