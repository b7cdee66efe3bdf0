/* Compares two versions of a variable's tables. Rows are paired as a diff pairs lines, and then
 * compared in the columns that both versions have. */
#include "query/history/internal.h"

#include "base/hash.h"
#include "query/tables/internal.h"
#include "text/diff.h"

#include <inttypes.h>

/* A value can change while the text does not, through a macro or an enumerator. */
uint64_t tables_digest(Query *query, const Symbol *variable, const StoredFile *file)
{
    uint64_t digest = 0;
    LoadedBlock loaded = {0};
    Tables tables = tables_of(query, variable);
    vector_each (table, &tables)
        for (size_t i = 0; table->source->file == file && i < table->source->head.block_count;
             i++) {
            block_load_number(query, table, i, &loaded);
            for (size_t row = 0; row < loaded.block.row_count; row++) {
                const CodedRow *coded = &loaded.block.rows[row];
                digest = hash_add_number(digest, coded->index);
                for (size_t column = 0; column < coded->cell_count; column++) {
                    const CodedCell *cell = &coded->cells[column];
                    digest = hash_add_string(hash_add_number(digest, cell->value),
                                             cell->text ? cell->text : "");
                    for (size_t item = 0; item < cell->item_count; item++)
                        digest = hash_add_number(digest, cell->items[item].value);
                }
            }
        }
    block_release(&loaded);
    return digest;
}

/* One version's table. */
typedef struct {
    const Table *table;
    TableRows rows;
    Numbers columns; /* those that both versions have, in the order of the newer */
} TableSide;

typedef struct {
    Arena *arena;
    Differences *differences;
    TableSide old, new;
} TablePair;

static void add_cell(Buffer *out, const TableCell *cell)
{
    if (!cell->item_count) {
        buffer_add_string(out, cell->value ? cell->value : cell->text);
        return;
    }
    for (size_t i = 0; i < cell->item_count; i++) {
        buffer_add_string(out, i ? ", " : "{");
        add_cell(out, &cell->items[i]);
    }
    buffer_add_byte(out, '}');
}

static void add_named_cell(Buffer *out, const TableSide *side, const TableRow *row, size_t column)
{
    buffer_format(out, "%s%s=", out->length ? ", " : "", side->table->columns[column].name);
    add_cell(out, &row->cells[column]);
}

/* A line for each row, by which they are paired: its label, else its cells. */
static Buffer list_rows(const TableSide *side)
{
    Buffer lines = {0};
    Buffer cells = {0};
    vector_each (row, &side->rows) {
        buffer_set_length(&cells, 0);
        buffer_add_string(&cells, row->label);
        vector_each (column, &side->columns)
            if (!*row->label)
                add_named_cell(&cells, side, row, *column);
        buffer_format(&lines, "%" PRIx64 "\n", hash_slice(buffer_slice(&cells)));
    }
    buffer_release(&cells);
    return lines;
}

static const char *name_of_row(Arena *arena, const TableSide *side, const TableRow *row)
{
    const char *member = side->table->member;
    const char *name = *row->label ? row->label : arena_format(arena, "%" PRIu64, row->index);
    return arena_format(arena, "%s%s%s", member, *member ? "." : "", name);
}

static void add_lone_row(TablePair *pair, const TableSide *side, const TableRow *row)
{
    Buffer cells = {0};
    for (size_t column = 0; column < side->table->column_count; column++)
        add_named_cell(&cells, side, row, column);
    Difference difference = {"row", .row = name_of_row(pair->arena, side, row)};
    *(side == &pair->old ? &difference.old_value : &difference.new_value) =
        arena_slice(pair->arena, buffer_slice(&cells));
    vector_push(pair->differences, difference);
    buffer_release(&cells);
}

static void compare_rows(TablePair *pair, const TableRow *old, const TableRow *new)
{
    Buffer was = {0};
    Buffer is = {0};
    for (size_t i = 0; i < pair->new.columns.count; i++) {
        size_t was_length = was.length;
        size_t is_length = is.length;
        add_named_cell(&was, &pair->old, old, pair->old.columns.items[i]);
        add_named_cell(&is, &pair->new, new, pair->new.columns.items[i]);
        if (string_equal(was.data + was_length, is.data + is_length)) {
            buffer_set_length(&was, was_length);
            buffer_set_length(&is, is_length);
        }
    }
    if (is.length)
        vector_push(pair->differences,
                    (Difference){"row", name_of_row(pair->arena, &pair->new, new),
                                 arena_slice(pair->arena, buffer_slice(&was)),
                                 arena_slice(pair->arena, buffer_slice(&is))});
    buffer_release(&was);
    buffer_release(&is);
}

static uint64_t key_of_row(const TableRow *row)
{
    return *row->label ? hash_string(row->label) : row->index;
}

/* Rows that are left over from the diff pair by their label, or else by their index. */
static void pair_leftovers(const TablePair *pair, Diff *diff)
{
    Map old_by_key = {0};
    for (uint32_t i = 0; i < pair->old.rows.count; i++)
        if (diff->new_of_old.items[i] == NONE)
            map_put(&old_by_key, key_of_row(&pair->old.rows.items[i]), i);
    for (uint32_t i = 0; i < pair->new.rows.count; i++) {
        uint32_t old = map_get(&old_by_key, key_of_row(&pair->new.rows.items[i]));
        if (diff->old_of_new.items[i] == NONE && old != NONE &&
            diff->new_of_old.items[old] == NONE) {
            diff->old_of_new.items[i] = old;
            diff->new_of_old.items[old] = i;
        }
    }
    map_release(&old_by_key);
}

static const char *list_columns(Arena *arena, const Table *table)
{
    Buffer names = {0};
    for (size_t i = 0; i < table->column_count; i++)
        buffer_format(&names, "%s%s", i ? ", " : "", table->columns[i].name);
    const char *list = arena_slice(arena, buffer_slice(&names));
    buffer_release(&names);
    return list;
}

static void pair_columns(TablePair *pair)
{
    const Table *old = pair->old.table;
    const Table *new = pair->new.table;
    Map old_by_name = {0};
    for (uint32_t i = 0; i < old->column_count; i++)
        map_put(&old_by_name, hash_string(old->columns[i].name), i);
    for (uint32_t i = 0; i < new->column_count; i++) {
        uint32_t twin = map_get(&old_by_name, hash_string(new->columns[i].name));
        if (twin != NONE) {
            vector_push(&pair->old.columns, twin);
            vector_push(&pair->new.columns, i);
        }
    }
    map_release(&old_by_name);
    if (pair->new.columns.count < MAX(old->column_count, new->column_count))
        vector_push(pair->differences, (Difference){"columns", NULL, list_columns(pair->arena, old),
                                                    list_columns(pair->arena, new)});
}

/* The added rows come first, then the removed and the changed. */
static void compare_tables(TablePair *pair)
{
    pair_columns(pair);
    Buffer old_lines = list_rows(&pair->old);
    Buffer new_lines = list_rows(&pair->new);
    Diff diff = diff_lines(buffer_slice(&old_lines), buffer_slice(&new_lines));
    pair_leftovers(pair, &diff);
    const TableRow *olds = pair->old.rows.items;
    const TableRow *news = pair->new.rows.items;
    for (size_t i = 0; i < pair->new.rows.count; i++)
        if (diff.old_of_new.items[i] == NONE)
            add_lone_row(pair, &pair->new, &news[i]);
    for (size_t i = 0; i < pair->old.rows.count; i++)
        if (diff.new_of_old.items[i] == NONE)
            add_lone_row(pair, &pair->old, &olds[i]);
    for (size_t i = 0; i < pair->new.rows.count; i++)
        if (diff.old_of_new.items[i] != NONE)
            compare_rows(pair, &olds[diff.old_of_new.items[i]], &news[i]);
    diff_release(&diff);
    buffer_release(&old_lines);
    buffer_release(&new_lines);
    vector_release(&pair->old.columns);
    vector_release(&pair->new.columns);
}

static Tables tables_of_snapshot(Query *query, const Snapshot *snapshot)
{
    const SymbolEntry *entry = snapshot->tables ? entry_find(query, snapshot->id) : NULL;
    return entry ? tables_of(query, &entry->symbol) : (Tables){0};
}

/* Of several configurations' tables, the first speaks for all. */
static const Table *find_table(Tables tables, const Snapshot *snapshot, const char *member)
{
    vector_each (table, &tables)
        if (table->source->file == snapshot->file && string_equal(table->member, member))
            return table;
    return NULL;
}

static TableSide read_side(Query *query, const Table *table)
{
    TableSide side = {.table = table};
    Error ignored; /* The query remembers it. */
    query_table_rows(query, table, &(TableQuestion){0}, &side.rows, &ignored);
    return side;
}

void table_differences_find(Query *old_query, const Snapshot *old, Query *new_query,
                            const Snapshot *new, Arena *arena, Differences *differences)
{
    Tables olds = tables_of_snapshot(old_query, old);
    Tables news = tables_of_snapshot(new_query, new);
    vector_each (table, &news) {
        const Table *twin = find_table(olds, old, table->member);
        if (twin && table == find_table(news, new, table->member))
            compare_tables(&(TablePair){arena, differences, read_side(old_query, twin),
                                        read_side(new_query, table)});
    }
}
