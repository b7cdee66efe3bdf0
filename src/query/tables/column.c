/* Reads a column. Its cells repeat a great deal, so each distinct one is kept and judged once. */
#include "query/tables/internal.h"

#include "text/nearest.h"

#include <inttypes.h>

bool column_find(const Table *table, Slice name, size_t *column)
{
    for (*column = 0; *column < table->column_count; ++*column)
        if (slice_is(name, table->columns[*column].name))
            return true;
    *column = slice_is(name, "index") ? COLUMN_INDEX : COLUMN_LABEL;
    return slice_is(name, "index") || slice_is(name, "label");
}

bool column_refuse(const Table *table, const char *name, Error *error)
{
    Buffer names = {0};
    Nearest nearest = {.typed = slice_of(name)};
    for (size_t i = 0; i < table->column_count; i++) {
        buffer_format(&names, ", %s", table->columns[i].name);
        nearest_offer(&nearest, table->columns[i].name);
    }
    if (nearest.best)
        buffer_format(&names, "; did you mean %s?", nearest.best);
    error_format(error, "%s has no column '%s'; its columns are index, label%s",
                 table->symbol->name, name, buffer_string(&names));
    buffer_release(&names);
    return false;
}

void cell_reader_release(CellReader *reader)
{
    block_release(&reader->loaded);
    unpacker_release(&reader->unpacker);
}

/* The field of a TableGen record that a cell was generated from, or NULL. A generator names a
 * column after that field, and labels a row with the record's name. Equal values confirm both. */
static const StoredField *find_record_field(CellReader *reader, const CodedRow *row,
                                            const char *column, uint64_t value)
{
    RecordReader *records = &reader->unpacker.reader;
    if (reader->file_of_unpacker != reader->loaded.file) {
        reader->file_of_unpacker = reader->loaded.file;
        unpacker_release(&reader->unpacker);
        reader->unpacker =
            (Unpacker){.reader = {.query = reader->query,
                                  .root = root_of_file(reader->query, reader->loaded.file)}};
    }
    if (!records->root)
        return NULL;
    if (!records->head.name || !string_equal(records->head.name, row->label)) {
        if (!record_reader_find(records, row->label, false))
            return NULL;
        record_reader_read_body(records);
    }
    const StoredField *field = record_reader_field(records, slice_of(column));
    uint64_t number = 0;
    return field && field_number(field, &number) && number == value ? field : NULL;
}

TableCell cell_reader_read(CellReader *reader, const Table *table, const CodedRow *row,
                           size_t column, Arena *arena)
{
    if (column == COLUMN_LABEL)
        return (TableCell){.text = arena_string(arena, row->label)};
    if (column == COLUMN_INDEX)
        return (TableCell){.text = "", .value = arena_format(arena, "%" PRIu64, row->index)};
    const CodedCell *coded = cell_in_column(row, column);
    if (reader->skips_text_of_values && (coded->flags & CELL_HAS_VALUE))
        return (TableCell){.text = "", .value = cell_value(arena, coded)};
    TableCell cell = cell_read(reader->query, table, reader->loaded.file, coded, arena);
    const StoredField *field = NULL;
    if (reader->wants_parts && cell.value && coded->value && !cell.name_count && *row->label)
        field = find_record_field(reader, row, table->columns[column].name, coded->value);
    if (field)
        cell.parts = unpacker_parts(&reader->unpacker, field);
    return cell;
}

static uint64_t hash_cell(const TableCell *cell)
{
    uint64_t hash = hash_add_string(hash_string(cell->text), cell->value ? cell->value : "");
    uint64_t real = 0;
    memcpy(&real, &cell->real, sizeof real);
    hash = hash_add_number(hash + cell->is_real, real);
    for (size_t i = 0; i < cell->name_count; i++)
        hash = hash_add_number(hash, cell->names[i].symbol->id);
    for (size_t i = 0; i < cell->item_count; i++)
        hash = hash_add_number(hash, hash_cell(&cell->items[i]));
    vector_each (part, &cell->parts)
        hash = hash_add_string(hash, part->source ? part->source : "");
    return hash;
}

void column_read(CellReader *reader, const TriedTables *tried, Arena *arena, TableCells *distinct)
{
    Map known = {0};
    LoadedBlock *loaded = &reader->loaded;
    vector_each (at, tried) {
        TriedTable *one = *at;
        const Table *table = one->table;
        one->cell_of_row.count = 0;
        for (size_t block = 0; block < table->source->head.block_count; block++) {
            block_load_number(reader->query, table, block, loaded);
            for (size_t i = 0; i < loaded->block.row_count; i++) {
                const CodedRow *row = &loaded->block.rows[i];
                TableCell cell = cell_reader_read(reader, table, row, one->column, &loaded->arena);
                uint32_t number = map_intern(&known, hash_cell(&cell), (uint32_t)distinct->count);
                if (number == distinct->count)
                    vector_push(distinct, cell_reader_read(reader, table, row, one->column, arena));
                vector_push(&one->cell_of_row, number);
            }
        }
    }
    map_release(&known);
}

static void add_packed_fields(CellReader *reader, const TriedTable *one, Map *seen, Strings *names)
{
    const TableBlock *block = &reader->loaded.block;
    for (const CodedRow *row = block->rows; row < block->rows + block->row_count; row++) {
        const CodedCell *cell = cell_in_column(row, one->column);
        const char *column = one->table->columns[one->column].name;
        const StoredField *field = (cell->flags & CELL_HAS_VALUE) && *row->label
                                       ? find_record_field(reader, row, column, cell->value)
                                       : NULL;
        /* Records with the same classes pack the same fields. */
        if (field && map_add(seen, hash_string(reader->unpacker.reader.superclasses)))
            field_add_sources(&reader->unpacker.reader, field, seen, names);
    }
}

void column_packed_fields(Query *query, const TriedTables *tried, Strings *names)
{
    CellReader reader = {.query = query};
    Map seen = {0};
    vector_each (one, tried) {
        const Table *table = (*one)->table;
        size_t blocks = (*one)->column < table->column_count ? table->source->head.block_count : 0;
        for (size_t block = 0; block < blocks; block++) {
            block_load_number(query, table, block, &reader.loaded);
            add_packed_fields(&reader, *one, &seen, names);
        }
    }
    map_release(&seen);
    cell_reader_release(&reader);
}
