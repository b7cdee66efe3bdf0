/* Cuts the values of a variable into tables, and adds these to the facts. */
#include "clang/table.h"

#include "base/hash.h"

#include <inttypes.h>

enum { MOST_COLUMNS = 4096, WIDEST_MATRIX = 64, BLOCK_CELLS = 4096 };

typedef VECTOR(CodedCell) Cells;
typedef VECTOR(const Value *) Values;

typedef struct {
    Stretch extent;
    size_t start; /* of its rows' bytes */
} Block;

typedef struct {
    Decoder *decoder;
    const Slot *slot; /* of a row */
    VECTOR(CodedColumn) columns;
    Map column_by_name;
    Cells cells, items; /* of the current row, and of its current cell */
    uint32_t file;      /* of the current row */
    CodedRow previous;
    size_t block_cells;
    VECTOR(Block) blocks;
    Numbers block_rows;
    Buffer bytes;
} Cutter;

static int compare_indexes(const void *left, const void *right)
{
    return COMPARE((*(const Value *const *)left)->index, (*(const Value *const *)right)->index);
}

/* In order of index. The caller releases them. */
static Values children_in(const Value *value)
{
    Values children = {0};
    for (const Value *child = value->last; child; child = child->next)
        vector_push(&children, child);
    for (size_t i = 0; i < children.count / 2; i++) {
        const Value *early = children.items[i];
        children.items[i] = children.items[children.count - 1 - i];
        children.items[children.count - 1 - i] = early;
    }
    if (value->lookup)
        vector_sort(&children, compare_indexes);
    return children;
}

static const char *path_of(const Decoder *decoder, uint32_t file)
{
    return trace_index_path(&decoder->extractor->record->trace, file);
}

static const char *member_name(Decoder *decoder, const char *prefix, const Shape *shape,
                               uint64_t index)
{
    if (shape->kind == SHAPE_ARRAY)
        return arena_format(&decoder->arena, "%s[%" PRIu64 "]", prefix, index);
    const char *name = shape->slots[index].name;
    return arena_format(&decoder->arena, "%s%s%s", prefix, *prefix && *name ? "." : "", name);
}

/* Whether a value's members get columns of their own. Of arrays, only a short row's do. */
static bool spreads(const Cutter *cutter, const Slot *slot)
{
    const Shape *shape = slot->shape;
    if (shape->kind != SHAPE_ARRAY)
        return shape_is_aggregate(shape);
    return slot == cutter->slot && shape->count <= WIDEST_MATRIX &&
           shape->count * shape->slots->shape->columns <= WIDEST_MATRIX;
}

static const Slot *slot_in(const Shape *shape, uint64_t index)
{
    return &shape->slots[shape->kind == SHAPE_ARRAY ? 0 : index];
}

/* The column of that name, which is added if it is new. */
static uint32_t column_named(Cutter *cutter, const char *name, SymbolId field)
{
    uint32_t fresh = (uint32_t)cutter->columns.count;
    uint32_t column = map_intern(&cutter->column_by_name, hash_string(name), fresh);
    if (column == fresh)
        vector_push(&cutter->columns, (CodedColumn){name, field});
    return column;
}

static void add_columns(Cutter *cutter, const Slot *slot, const char *name)
{
    Decoder *decoder = cutter->decoder;
    if (spreads(cutter, slot)) {
        for (uint64_t i = 0; i < slot->shape->count; i++)
            add_columns(cutter, slot_in(slot->shape, i),
                        member_name(decoder, name, slot->shape, i));
        return;
    }
    const char *plain = *name ? name : "value";
    name = plain;
    for (unsigned i = 2; map_has(&cutter->column_by_name, hash_string(name)); i++)
        name = arena_format(&decoder->arena, "%s#%u", plain, i);
    column_named(cutter, name, slot->symbol);
}

static CodedCell written_cell(const Cutter *cutter, const Value *value)
{
    Stretch text = value->text.end ? value->text : value->whole;
    return (CodedCell){.flags = CELL_WRITTEN | value->number.flags,
                       .start = text.start,
                       .end = text.end,
                       .value = value->number.bits,
                       .path =
                           text.file == cutter->file ? NULL : path_of(cutter->decoder, text.file),
                       .text = value->shown,
                       .symbols = value->symbols,
                       .symbol_count = value->symbol_count};
}

static void add_items(Cutter *cutter, const Value *value, const char *name)
{
    const Shape *shape = value->slot->shape;
    if (!shape_is_aggregate(shape) || (value->is_expression && !value->last)) {
        CodedCell item = written_cell(cutter, value);
        item.name = name;
        if (*name)
            vector_push(&cutter->items, item);
        return;
    }
    Values children = children_in(value);
    vector_each (child, &children)
        add_items(cutter, *child, member_name(cutter->decoder, name, shape, (*child)->index));
    vector_release(&children);
}

/* What stands for a member that has no value of its own. */
typedef struct {
    const Value *expression; /* that gives the aggregate around it */
    bool is_unknown;
} Absence;

static CodedCell absent_cell(const Cutter *cutter, const Slot *slot, Absence absence)
{
    if (absence.expression)
        return written_cell(cutter, absence.expression);
    if (absence.is_unknown || !slot->integer.bits)
        return (CodedCell){0};
    if (slot->has_default)
        return (CodedCell){.flags = slot->fallback.flags, .value = slot->fallback.bits};
    return (CodedCell){.flags = CELL_HAS_VALUE};
}

static void add_cell(Cutter *cutter, const Slot *slot, const Value *value, Absence absence)
{
    CodedCell cell = value ? written_cell(cutter, value) : absent_cell(cutter, slot, absence);
    if (value && slot->shape->kind == SHAPE_ARRAY) {
        cutter->items.count = 0;
        add_items(cutter, value, "");
        cell.item_count = (uint32_t)cutter->items.count;
        cell.items =
            arena_copy(&cutter->decoder->arena, cutter->items.items, cell.item_count, sizeof cell);
        cutter->block_cells += cell.item_count;
    }
    vector_push(&cutter->cells, cell);
}

static void add_cells(Cutter *cutter, const Slot *slot, const Value *value, Absence absence)
{
    if (!spreads(cutter, slot)) {
        add_cell(cutter, slot, value, absence);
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
        add_cells(cutter, slot_in(shape, i), is_given ? children.items[next++] : NULL, inner);
    }
    vector_release(&children);
}

static void put_in_column(Cutter *cutter, uint32_t column, const Value *value)
{
    vector_fill(&cutter->cells, column + 1, (CodedCell){0});
    cutter->cells.items[column] = written_cell(cutter, value);
}

/* Rows may call different constructors, so their columns are found as they come. */
static void add_arguments(Cutter *cutter, const Value *row)
{
    if (!row->last)
        put_in_column(cutter, column_named(cutter, "value", 0), row);
    Values arguments = children_in(row);
    vector_each (argument, &arguments) {
        const Slot *slot = (*argument)->slot;
        uint32_t column = *slot->name ? column_named(cutter, slot->name, slot->symbol) : NONE;
        if (column == NONE || (column < cutter->cells.count && cutter->cells.items[column].flags)) {
            const char *name = arena_format(&cutter->decoder->arena, "%s#%" PRIu64, slot->name,
                                            (*argument)->index + 1);
            column = column_named(cutter, name, slot->symbol);
        }
        put_in_column(cutter, column, *argument);
    }
    vector_release(&arguments);
}

static void add_row(Cutter *cutter, const Value *value)
{
    Stretch whole = value->whole;
    if (!cutter->blocks.count || whole.file != cutter->file || cutter->block_cells >= BLOCK_CELLS) {
        vector_push(&cutter->blocks, (Block){whole, cutter->bytes.length});
        vector_push(&cutter->block_rows, 0);
        cutter->previous = (CodedRow){0};
        cutter->block_cells = 0;
    }
    cutter->file = whole.file;
    cutter->cells.count = 0;
    if (cutter->slot->shape->kind == SHAPE_CLASS)
        add_arguments(cutter, value);
    else
        add_cells(cutter, cutter->slot, value, (Absence){0});
    CodedRow row = {value->index, whole.start,         whole.end,
                    "",           cutter->cells.items, cutter->cells.count};
    label_row(cutter->decoder, value, &row);
    table_put_row(&cutter->bytes, &row, &cutter->previous);
    cutter->previous = row;
    cutter->block_cells += row.cell_count + 1;
    vector_last(&cutter->block_rows)++;
    Stretch *extent = &vector_last(&cutter->blocks).extent;
    *extent = (Stretch){whole.file, MIN(extent->start, row.start), MAX(extent->end, row.end)};
}

static void attach(Extractor *extractor, uint32_t file, Attachment attachment, Buffer *bytes)
{
    attachment.kind = ATTACHMENT_TABLE;
    attachment.bytes =
        (Slice){arena_slice(&extractor->harvest->arena, buffer_slice(bytes)), bytes->length};
    vector_push(&harvest_file(extractor->harvest, file)->attachments, attachment);
    buffer_set_length(bytes, 0);
}

/* What a variable's tables have in common. */
typedef struct {
    SymbolId variable;
    uint32_t part, tables;
} Owner;

static void attach_table(Cutter *cutter, Owner *owner, Stretch place, const char *member)
{
    Decoder *decoder = cutter->decoder;
    TableHead head = {0,
                      owner->tables++,
                      member,
                      cutter->columns.items,
                      cutter->columns.count,
                      cutter->block_rows.items,
                      cutter->block_rows.count};
    Buffer out = {0};
    table_put_head(&out, &head);
    head.id = hash_add_slice(hash_add_slice(owner->variable, buffer_slice(&out)),
                             buffer_slice(&cutter->bytes));
    vector_each (block, &cutter->blocks)
        head.id = hash_add_string(head.id, path_of(decoder, block->extent.file));
    buffer_set_length(&out, 0);
    table_put_head(&out, &head);
    attach(decoder->extractor, place.file,
           (Attachment){.offset = place.start, .part = owner->part, .key = owner->variable}, &out);

    TableBlock start = {.variable = owner->variable, .table = head.id};
    for (size_t i = 0; i < head.block_count; i++) {
        const Block *block = &cutter->blocks.items[i];
        size_t end = i + 1 < head.block_count ? block[1].start : cutter->bytes.length;
        start.first += (uint32_t)start.row_count;
        start.row_count = head.block_rows[i];
        table_put_block_start(&out, &start);
        buffer_add_slice(&out, slice_range(buffer_slice(&cutter->bytes), block->start, end));
        Attachment attachment = {.offset = block->extent.start,
                                 .part = owner->part,
                                 .ordinal = block->extent.end,
                                 .key = table_block_key(head.id, i)};
        attach(decoder->extractor, block->extent.file, attachment, &out);
    }
    buffer_release(&out);
}

/* An array's elements are its rows, and anything else is one row. */
static void add_table(Decoder *decoder, Owner *owner, const Value *value, const char *member)
{
    bool is_array = value->slot->shape->kind == SHAPE_ARRAY;
    Cutter cutter = {.decoder = decoder,
                     .slot = is_array ? value->slot->shape->slots : value->slot};
    if (cutter.slot->shape->columns > MOST_COLUMNS)
        return;
    if (cutter.slot->shape->kind != SHAPE_CLASS)
        add_columns(&cutter, cutter.slot, "");
    Values rows = is_array ? children_in(value) : (Values){0};
    if (!is_array)
        vector_push(&rows, value);
    vector_each (row, &rows)
        add_row(&cutter, *row);
    if (cutter.columns.count && cutter.bytes.length < ATTACHMENT_SIZE_LIMIT / 2)
        attach_table(&cutter, owner, value->whole, member);
    vector_release(&rows);
    vector_release(&cutter.columns);
    map_release(&cutter.column_by_name);
    vector_release(&cutter.cells);
    vector_release(&cutter.items);
    vector_release(&cutter.blocks);
    vector_release(&cutter.block_rows);
    buffer_release(&cutter.bytes);
}

static void add_variable(Decoder *decoder, Owner *owner, const Value *variable)
{
    const Shape *shape = variable->slot->shape;
    bool is_record = shape->kind == SHAPE_STRUCT || shape->kind == SHAPE_UNION;
    bool has_only_arrays = is_record;
    for (uint64_t i = 0; is_record && i < shape->count; i++)
        has_only_arrays &= shape->slots[i].shape->kind == SHAPE_ARRAY;
    Values members = is_record ? children_in(variable) : (Values){0};
    vector_each (member, &members)
        has_only_arrays &= (*member)->last != NULL || !(*member)->is_expression;
    if (!has_only_arrays)
        add_table(decoder, owner, variable, "");
    vector_each (member, &members)
        if ((*member)->slot->shape->kind == SHAPE_ARRAY && (*member)->last)
            add_table(decoder, owner, *member, (*member)->slot->name);
    vector_release(&members);
}

void add_tables(Extractor *extractor, CXCursor cursor, const Mention *name, const Entity *entity)
{
    /* A local that a macro's body declares is one symbol for all expansions. */
    if (cursor.kind != CXCursor_VarDecl || !lies_in_tree(extractor, name) ||
        ((entity->symbol.flags & SYMBOL_LOCAL) && name->location.how != SPELLED_HERE) ||
        clang_Cursor_hasVarDeclGlobalStorage(cursor) != 1 || clang_isInvalidDeclaration(cursor))
        return;
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(cursor);
    if ((type.kind != CXType_Record && type.kind != CXType_ConstantArray) ||
        clang_Cursor_isNull(initializer))
        return;
    Decoder decoder = {.extractor = extractor};
    Slot slot = slot_of_type(&decoder, type);
    Value variable = {.slot = &slot};
    if (fill_variable(&decoder, &variable, initializer))
        add_variable(&decoder, &(Owner){.variable = entity->symbol.id, .part = name->part},
                     &variable);
    vector_each (shape, &decoder.shapes)
        vector_release(&(*shape)->constructors);
    vector_release(&decoder.shapes);
    map_release(&decoder.shape_by_type);
    map_release(&decoder.child_by_index);
    vector_release(&decoder.children);
    vector_release(&decoder.stack);
    arena_release(&decoder.arena);
}
