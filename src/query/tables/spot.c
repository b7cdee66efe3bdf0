/* From a place in a file to the row and the cell there. */
#include "query/tables/internal.h"

typedef struct {
    TableSpot spot;
    uint32_t start, end;
} Found;

typedef struct {
    Query *query;
    const StoredFile *file;
    uint32_t start, end;
    bool wants_cells;
    VECTOR(Found) found;
} Finder;

static const Table *table_of_block(Query *query, const TableBlock *block)
{
    const SymbolEntry *variable = entry_find(query, block->variable);
    Tables tables = variable ? tables_of(query, &variable->symbol) : (Tables){0};
    for (size_t i = 0; i < tables.count; i++)
        if (tables.items[i].source->head.id == block->table)
            return &tables.items[i];
    return NULL;
}

static bool touches(const Finder *finder, uint32_t start, uint32_t end)
{
    return start < finder->end && end > finder->start && end <= finder->file->size;
}

static void search_row(Finder *finder, const Table *table, const CodedRow *row, size_t position)
{
    Arena *answers = &finder->query->answers;
    TableSpot spot = {table, row->index, position, .label = arena_string(answers, row->label)};
    vector_push(&finder->found, (Found){spot, row->start, row->end});
    if (!finder->wants_cells)
        return;
    /* Text that gives several cells, as a macro's name does, is no cell's own. */
    Map is_shared = {0};
    for (size_t i = 0; i < row->cell_count; i++) {
        uint64_t text = map_pair(row->cells[i].start, row->cells[i].end);
        if (row->cells[i].flags & CELL_WRITTEN)
            map_put(&is_shared, text, map_has(&is_shared, text));
    }
    for (size_t i = 0; i < MIN(row->cell_count, table->column_count); i++) {
        const CodedCell *cell = &row->cells[i];
        if (!(cell->flags & CELL_WRITTEN) || cell->path ||
            !touches(finder, cell->start, cell->end) ||
            map_get(&is_shared, map_pair(cell->start, cell->end)))
            continue;
        spot.column = &table->columns[i];
        spot.value = cell_value(answers, cell);
        vector_push(&finder->found, (Found){spot, cell->start, cell->end});
    }
    map_release(&is_shared);
}

static void search(Finder *finder)
{
    StoredAttachments attachments =
        table_attachments_before(finder->query, finder->file, finder->end);
    LoadedBlock loaded = {0};
    vector_each (attachment, &attachments) {
        if (attachment->ordinal <= finder->start)
            continue;
        block_load(finder->query, attachment, &loaded);
        const TableBlock *block = &loaded.block;
        const Table *table = table_of_block(finder->query, block);
        for (size_t i = 0; table && i < block->row_count; i++)
            if (touches(finder, block->rows[i].start, block->rows[i].end))
                search_row(finder, table, &block->rows[i], block->first + i);
    }
    block_release(&loaded);
    vector_release(&attachments);
}

/* By start, and then the shorter first. */
static int compare_places(const void *left, const void *right)
{
    const Found *a = left;
    const Found *b = right;
    int order = a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->end, b->end);
    if (!order)
        order = COMPARE(b->spot.table->number, a->spot.table->number);
    if (!order)
        order = COMPARE(a->spot.table->symbol->id, b->spot.table->symbol->id);
    return order ? order : COMPARE(a->spot.position, b->spot.position);
}

static int precedence(const Found *found)
{
    return (*found->spot.table->member ? 2 : 0) + (found->spot.column ? 1 : 0);
}

bool query_table_at(Query *query, Position place, TableSpot *spot, Error *error)
{
    *spot = (TableSpot){0};
    Finder finder = {query, query_file(query, place.path), .wants_cells = place.column != 0};
    if (!finder.file || !place.line || place.line > finder.file->lines)
        return query_check(query, error);
    Line line = line_of_number(query, finder.file, place.line);
    uint32_t length = (uint32_t)line.text.length;
    finder.start = line.start + (place.column ? MIN(place.column - 1, length) : 0);
    finder.end = (place.column ? finder.start : line.start + length) + 1;
    search(&finder);
    vector_sort(&finder.found, compare_places);
    const Found *best = NULL;
    vector_each (found, &finder.found)
        if (!best || precedence(found) > precedence(best))
            best = found;
    if (best)
        *spot = best->spot;
    vector_release(&finder.found);
    return query_check(query, error);
}
