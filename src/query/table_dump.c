/* Tables in the dump: a line for each head and for each block, at the place where it starts. */
#include "query/table_internal.h"

#include <inttypes.h>

static void add_symbol(Query *query, SymbolId id, Buffer *out)
{
    const Entry *entry = entry_find(query, id);
    buffer_add_string(out, entry ? entry->symbol.qualified : "?");
}

static void add_cell(Query *query, const CodedCell *cell, Arena *arena, Buffer *out)
{
    const char *value = cell_value(arena, cell);
    buffer_format(out, " %s%s%s", cell->name ? cell->name : "", cell->name ? "=" : "",
                  value ? value : "-");
    if (cell->flags & CELL_WRITTEN)
        buffer_format(out, "@%s%" PRIu32 "+%" PRIu32 "%s", cell->path ? cell->path : "",
                      cell->start, cell->end - cell->start, cell->text ? cell->text : "");
    for (size_t i = 0; i < cell->symbol_count; i++) {
        buffer_add_byte(out, '~');
        add_symbol(query, cell->symbols[i], out);
    }
    for (size_t i = 0; i < cell->item_count; i++)
        add_cell(query, &cell->items[i], arena, out);
}

static void add_head(Query *query, const StoredAttachment *attachment, LoadedBlock *room,
                     Buffer *out)
{
    TableHead head;
    STORE_READ(query, store_attachment_bytes, attachment, &room->bytes);
    query->failed = query->failed || !table_get_head(buffer_slice(&room->bytes), &room->arena,
                                                     &head, &query->failure);
    if (query->failed)
        return;
    add_symbol(query, attachment->key, out);
    buffer_format(out, "%s%s columns", *head.member ? "." : "", head.member);
    for (size_t i = 0; i < head.column_count; i++)
        buffer_format(out, " %s", head.columns[i].name);
}

static void add_block(Query *query, const StoredAttachment *attachment, LoadedBlock *room,
                      Buffer *out)
{
    block_load(query, attachment, room);
    add_symbol(query, room->block.variable, out);
    buffer_add_string(out, " rows");
    for (size_t i = 0; i < room->block.row_count; i++) {
        const CodedRow *row = &room->block.rows[i];
        buffer_format(out, " {%" PRIu64 "@%" PRIu32 "+%" PRIu32 " '%s':", row->index, row->start,
                      row->end - row->start, row->label);
        for (size_t k = 0; k < row->cell_count; k++)
            add_cell(query, &row->cells[k], &room->arena, out);
        buffer_add_byte(out, '}');
    }
}

void table_tell(Query *query, const StoredAttachment *attachment, const FactVisitor *visitor)
{
    LoadedBlock room = {0};
    Buffer text = {0};
    if (attachment->ordinal)
        add_block(query, attachment, &room, &text);
    else
        add_head(query, attachment, &room, &text);
    Position place = position_at(query, attachment->file, attachment->offset);
    Fact fact = {.kind = FACT_TABLE,
                 .line = place.line,
                 .column = place.column,
                 .text = buffer_slice(&text)};
    visitor->take(visitor->context, place.path, &fact);
    buffer_release(&text);
    block_release(&room);
}
