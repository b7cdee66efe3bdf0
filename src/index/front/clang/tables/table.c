/* Cuts the values of a variable into tables, and adds these to the facts. */
#include "index/front/clang/tables/table.h"
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"

enum { MOST_COLUMNS = 4096, MOST_CELLS = 1 << 25, BLOCK_CELLS = 4096 };

typedef struct {
    CellText extent;
    size_t start; /* of its rows' bytes */
} Block;

typedef struct {
    Decoder *decoder;
    Grid grid;
    CodedRow previous;
    size_t block_cells;
    VECTOR(Block) blocks;
    Numbers block_rows;
    Buffer bytes;
} Cutter;

static void add_row(Cutter *cutter, const Value *value)
{
    CellText whole = value->whole;
    if (!cutter->blocks.count || whole.file != cutter->grid.file ||
        cutter->block_cells >= BLOCK_CELLS) {
        vector_push(&cutter->blocks, (Block){whole, cutter->bytes.length});
        vector_push(&cutter->block_rows, 0);
        cutter->previous = (CodedRow){0};
        cutter->block_cells = 0;
    }
    grid_take_row(&cutter->grid, value);
    CodedRow row = {.index = value->index,
                    .start = whole.start,
                    .end = whole.end,
                    .cells = cutter->grid.cells.items,
                    .cell_count = cutter->grid.cells.count};
    label_row(cutter->decoder, value, &row);
    table_put_row(&cutter->bytes, &row, &cutter->previous);
    cutter->previous = row;
    cutter->block_cells += row.cell_count + cutter->grid.item_count + 1;
    vector_last(&cutter->block_rows)++;
    CellText *extent = &vector_last(&cutter->blocks).extent;
    *extent = (CellText){whole.file, MIN(extent->start, row.start), MAX(extent->end, row.end)};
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

static void attach_table(Cutter *cutter, Owner *owner, CellText place, const char *member)
{
    Decoder *decoder = cutter->decoder;
    TableHead head = {0,
                      owner->tables++,
                      member,
                      cutter->grid.columns.items,
                      cutter->grid.columns.count,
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
    const Slot *slot = is_array ? value->slot->shape->slots : value->slot;
    if (slot->shape->columns > MOST_COLUMNS)
        return;
    Cutter cutter = {.decoder = decoder, .grid = grid_start(decoder, slot)};
    Values rows = is_array ? children_in(value) : (Values){0};
    if (!is_array)
        vector_push(&rows, value);
    bool fits = true;
    for (size_t i = 0; fits && i < rows.count; i++) {
        add_row(&cutter, rows.items[i]);
        size_t columns = cutter.grid.columns.count; /* which a constructor's call may add to */
        fits = columns <= MOST_COLUMNS && rows.count * columns <= MOST_CELLS &&
               cutter.bytes.length < ATTACHMENT_SIZE_LIMIT / 2;
    }
    if (fits && cutter.grid.columns.count)
        attach_table(&cutter, owner, value->whole, member);
    vector_release(&rows);
    grid_release(&cutter.grid);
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

void add_tables(Extractor *extractor, CXCursor cursor, const NameSighting *name,
                const Entity *entity)
{
    /* A local that a macro's body declares is one symbol for all expansions. */
    if (cursor.kind != CXCursor_VarDecl || !lies_in_tree(extractor, name) ||
        ((entity->symbol.flags & SYMBOL_LOCAL) && name->location.how != SPELLED_HERE) ||
        clang_Cursor_hasVarDeclGlobalStorage(cursor) != 1 || clang_isInvalidDeclaration(cursor))
        return;
    CXType type = canonical_type(cursor);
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
    map_release(&decoder.call_ends);
    vector_release(&decoder.children);
    vector_release(&decoder.stack);
    arena_release(&decoder.arena);
}
