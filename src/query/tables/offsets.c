/* Finds the columns that stand in for pointers. To save relocations, a generator may put all the
 * lists of a table into one array beside it, in the same struct, and give each row an offset and a
 * count:
 *
 *     struct { Inst insts[3]; Operand operands[5]; } all = {{{2, 0}, {3, 2}, {2, 0}}, {...}};
 *
 * No declaration says so, but the numbers do: the ranges of the rows *tile* that array. Any two are
 * the same or lie apart, and together they cover all of it. The offsets may all be shifted by one
 * base, and the count may be the sum of two neighbouring columns. */
#include "query/tables/internal.h"

enum { WIDEST_TABLE = 64, MOST_ROWS = 1 << 20, FEWEST_TILES = 2, FEWEST_SHIFTED_TILES = 3 };

/* A column that has nothing but integers from 0 up; else it has no values. */
typedef struct {
    Numbers values;
    uint32_t least, most;
} Integers;

static void read_integers(Query *query, const Table *table, Integers *columns)
{
    LoadedBlock loaded = {0};
    size_t rows = 0;
    for (size_t block = 0; block < table->source->head.block_count; block++) {
        block_load_number(query, table, block, &loaded);
        for (size_t i = 0; i < loaded.block.row_count; i++, rows++) {
            for (size_t k = 0; k < table->column_count; k++) {
                const CodedCell *cell = cell_in_column(&loaded.block.rows[i], k);
                Integers *column = &columns[k];
                if (!(cell->flags & CELL_HAS_VALUE) || cell->value > INT32_MAX ||
                    column->values.count < rows)
                    continue;
                uint32_t value = (uint32_t)cell->value;
                column->least = rows ? MIN(column->least, value) : value;
                column->most = MAX(column->most, value);
                vector_push(&column->values, value);
            }
        }
    }
    for (size_t k = 0; k < table->column_count; k++)
        if (columns[k].values.count < table->row_count)
            columns[k].values.count = 0;
    block_release(&loaded);
}

/* One guess at the columns that give each row its range: from `offset`, `count` + `more` rows. */
typedef struct {
    const Integers *offset, *count, *more; /* `more` may be NULL */
} Reading;

static RowRange range_of(Reading reading, size_t row)
{
    uint32_t first = reading.offset->values.items[row] - reading.offset->least;
    uint64_t end = (uint64_t)first + reading.count->values.items[row] +
                   (reading.more ? reading.more->values.items[row] : 0);
    return (RowRange){first, (uint32_t)MIN(end, NONE - 1)};
}

static bool tiles(Reading reading, size_t length)
{
    Map end_by_first = {0};
    bool is_tiled = true;
    for (size_t row = 0; is_tiled && row < reading.offset->values.count; row++) {
        RowRange range = range_of(reading, row);
        is_tiled =
            range.end <= length && (range.first == range.end ||
                                    map_intern(&end_by_first, range.first, range.end) == range.end);
    }
    size_t count = 0;
    uint32_t at = 0;
    for (; is_tiled && at < length; count++)
        at = map_get(&end_by_first, at);
    is_tiled = is_tiled && at == length && count == end_by_first.count &&
               count >= (reading.offset->least ? FEWEST_SHIFTED_TILES : FEWEST_TILES);
    map_release(&end_by_first);
    return is_tiled;
}

/* Its count is NULL if there is none. */
static Reading find_reading(const Integers *columns, size_t count, size_t offset, size_t length)
{
    const Integers *own = &columns[offset];
    if (!own->values.count || own->most - own->least > length)
        return (Reading){0};
    for (size_t addends = 1; addends <= 2; addends++) {
        for (size_t k = 0; k + addends <= count; k++) {
            Reading reading = {own, &columns[k], addends == 2 ? &columns[k + 1] : NULL};
            if (reading.count != own && reading.more != own && reading.count->values.count &&
                (!reading.more || reading.more->values.count) && tiles(reading, length))
                return reading;
        }
    }
    return (Reading){0};
}

static bool lies_beside(const Table *other, const Table *table)
{
    return *other->member && !string_equal(other->member, table->member) &&
           other->source->file == table->source->file && other->row_count >= FEWEST_TILES;
}

OffsetColumns offsets_find(Query *query, const Table *table, Arena *arena)
{
    if (!*table->member || table->column_count > WIDEST_TABLE || table->row_count > MOST_ROWS)
        return (OffsetColumns){0};
    Integers columns[WIDEST_TABLE] = {0};
    read_integers(query, table, columns);
    Tables tables = tables_of(query, table->symbol);
    OffsetColumn *found = arena_allocate(arena, table->column_count, sizeof *found);
    size_t count = 0;
    for (size_t k = 0; k < table->column_count && query_goes_on(query); k++) {
        vector_each (other, &tables) {
            Reading reading = lies_beside(other, table)
                                  ? find_reading(columns, table->column_count, k, other->row_count)
                                  : (Reading){0};
            if (!reading.count || !table_is_dense(query, other))
                continue;
            RowRange *ranges = arena_allocate(arena, table->row_count, sizeof *ranges);
            for (size_t row = 0; row < table->row_count; row++)
                ranges[row] = range_of(reading, row);
            found[count++] = (OffsetColumn){k, other, ranges, table->row_count};
            break;
        }
    }
    for (size_t k = 0; k < table->column_count; k++)
        vector_release(&columns[k].values);
    return (OffsetColumns){found, count};
}
