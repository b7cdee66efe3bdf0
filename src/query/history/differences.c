#include "query/history/internal.h"

#include "base/hash.h"
#include "query/tables/internal.h"
#include "text/diff.h"

#include <inttypes.h>

/* A figure that only one side knows, as after an error, is not known to differ. */
static bool figures_differ(const char *old, const char *new)
{
    return old && new && !string_equal(old, new);
}

static bool flags_differ(const Portrait *old, const Portrait *new, uint32_t flag)
{
    return (old->flags ^ new->flags) & flag;
}

static const char *or_none(const char *list)
{
    return list ? list : "none";
}

/* A function's id follows what C++ puts into its name for the linker: its linkage, the inline
 * namespaces around it, and its parameters' types behind any typedef. */
static bool linker_names_differ(const Portrait *old, const Portrait *new)
{
    return old->id != new->id && old->kind == KIND_FUNCTION && old->compiler == new->compiler &&
           !((old->flags | new->flags) & (SYMBOL_INTERNAL | SYMBOL_BY_NAME));
}

bool portraits_are_alike(const Portrait *old, const Portrait *new)
{
    return !linker_names_differ(old, new) && old->head == new->head && old->body == new->body &&
           old->tables == new->tables && old->role == new->role &&
           !figures_differ(old->value, new->value) && !figures_differ(old->size, new->size) &&
           !figures_differ(old->field_offset, new->field_offset) &&
           !figures_differ(or_none(old->virtual_methods), or_none(new->virtual_methods)) &&
           !flags_differ(old, new, SYMBOL_VIRTUAL | SYMBOL_EXPORTED);
}

/* ---- Tables ---- */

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
} Sheet;

typedef struct {
    Arena *arena;
    Differences *differences;
    Sheet old, new;
} Sheets;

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

static void add_named_cell(Buffer *out, const Sheet *sheet, const TableRow *row, size_t column)
{
    buffer_format(out, "%s%s=", out->length ? ", " : "", sheet->table->columns[column].name);
    add_cell(out, &row->cells[column]);
}

/* A line for each row, by which they are paired: its label, else its cells. */
static Buffer list_rows(const Sheet *sheet)
{
    Buffer lines = {0};
    Buffer cells = {0};
    vector_each (row, &sheet->rows) {
        buffer_set_length(&cells, 0);
        buffer_add_string(&cells, row->label);
        vector_each (column, &sheet->columns)
            if (!*row->label)
                add_named_cell(&cells, sheet, row, *column);
        buffer_format(&lines, "%" PRIx64 "\n", hash_slice(buffer_slice(&cells)));
    }
    buffer_release(&cells);
    return lines;
}

static const char *name_of_row(Arena *arena, const Sheet *sheet, const TableRow *row)
{
    const char *member = sheet->table->member;
    const char *name = *row->label ? row->label : arena_format(arena, "%" PRIu64, row->index);
    return arena_format(arena, "%s%s%s", member, *member ? "." : "", name);
}

static void add_lone_row(Sheets *sheets, const Sheet *sheet, const TableRow *row)
{
    Buffer cells = {0};
    for (size_t column = 0; column < sheet->table->column_count; column++)
        add_named_cell(&cells, sheet, row, column);
    Difference difference = {"row", .row = name_of_row(sheets->arena, sheet, row)};
    *(sheet == &sheets->old ? &difference.old_value : &difference.new_value) =
        arena_slice(sheets->arena, buffer_slice(&cells));
    vector_push(sheets->differences, difference);
    buffer_release(&cells);
}

static void compare_rows(Sheets *sheets, const TableRow *old, const TableRow *new)
{
    Buffer was = {0};
    Buffer is = {0};
    for (size_t i = 0; i < sheets->new.columns.count; i++) {
        size_t was_length = was.length;
        size_t is_length = is.length;
        add_named_cell(&was, &sheets->old, old, sheets->old.columns.items[i]);
        add_named_cell(&is, &sheets->new, new, sheets->new.columns.items[i]);
        if (string_equal(was.data + was_length, is.data + is_length)) {
            buffer_set_length(&was, was_length);
            buffer_set_length(&is, is_length);
        }
    }
    if (is.length)
        vector_push(sheets->differences,
                    (Difference){"row", name_of_row(sheets->arena, &sheets->new, new),
                                 arena_slice(sheets->arena, buffer_slice(&was)),
                                 arena_slice(sheets->arena, buffer_slice(&is))});
    buffer_release(&was);
    buffer_release(&is);
}

static uint64_t key_of_row(const TableRow *row)
{
    return *row->label ? hash_string(row->label) : row->index;
}

/* Rows that are left over from the diff pair by their label, or else by their index. */
static void pair_leftovers(const Sheets *sheets, Diff *diff)
{
    Map old_by_key = {0};
    for (uint32_t i = 0; i < sheets->old.rows.count; i++)
        if (diff->new_of_old.items[i] == NONE)
            map_put(&old_by_key, key_of_row(&sheets->old.rows.items[i]), i);
    for (uint32_t i = 0; i < sheets->new.rows.count; i++) {
        uint32_t old = map_get(&old_by_key, key_of_row(&sheets->new.rows.items[i]));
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

static void pair_columns(Sheets *sheets)
{
    const Table *old = sheets->old.table;
    const Table *new = sheets->new.table;
    Map old_by_name = {0};
    for (uint32_t i = 0; i < old->column_count; i++)
        map_put(&old_by_name, hash_string(old->columns[i].name), i);
    for (uint32_t i = 0; i < new->column_count; i++) {
        uint32_t twin = map_get(&old_by_name, hash_string(new->columns[i].name));
        if (twin != NONE) {
            vector_push(&sheets->old.columns, twin);
            vector_push(&sheets->new.columns, i);
        }
    }
    map_release(&old_by_name);
    if (sheets->new.columns.count < MAX(old->column_count, new->column_count))
        vector_push(sheets->differences,
                    (Difference){"columns", NULL, list_columns(sheets->arena, old),
                                 list_columns(sheets->arena, new)});
}

/* The added rows come first, then the removed and the changed. */
static void compare_sheets(Sheets *sheets)
{
    pair_columns(sheets);
    Buffer old_lines = list_rows(&sheets->old);
    Buffer new_lines = list_rows(&sheets->new);
    Diff diff = diff_lines(buffer_slice(&old_lines), buffer_slice(&new_lines));
    pair_leftovers(sheets, &diff);
    const TableRow *olds = sheets->old.rows.items;
    const TableRow *news = sheets->new.rows.items;
    for (size_t i = 0; i < sheets->new.rows.count; i++)
        if (diff.old_of_new.items[i] == NONE)
            add_lone_row(sheets, &sheets->new, &news[i]);
    for (size_t i = 0; i < sheets->old.rows.count; i++)
        if (diff.new_of_old.items[i] == NONE)
            add_lone_row(sheets, &sheets->old, &olds[i]);
    for (size_t i = 0; i < sheets->new.rows.count; i++)
        if (diff.old_of_new.items[i] != NONE)
            compare_rows(sheets, &olds[diff.old_of_new.items[i]], &news[i]);
    diff_release(&diff);
    buffer_release(&old_lines);
    buffer_release(&new_lines);
    vector_release(&sheets->old.columns);
    vector_release(&sheets->new.columns);
}

static Tables tables_of_portrait(Query *query, const Portrait *portrait)
{
    const SymbolEntry *entry = portrait->tables ? entry_find(query, portrait->id) : NULL;
    return entry ? tables_of(query, &entry->symbol) : (Tables){0};
}

/* Of several configurations' tables, the first speaks for all. */
static const Table *find_table(Tables tables, const Portrait *portrait, const char *member)
{
    vector_each (table, &tables)
        if (table->source->file == portrait->file && string_equal(table->member, member))
            return table;
    return NULL;
}

static Sheet read_sheet(Query *query, const Table *table)
{
    Sheet sheet = {.table = table};
    Error ignored; /* The query remembers it. */
    query_table_rows(query, table, &(TableQuestion){0}, &sheet.rows, &ignored);
    return sheet;
}

/* ---- The whole ---- */

static void compare_figures(const char *what, const char *old, const char *new,
                            Differences *differences)
{
    if (figures_differ(old, new))
        vector_push(differences, (Difference){what, NULL, old, new});
}

static const char *yes_if(uint32_t flag)
{
    return flag ? "yes" : "no";
}

void differences_find(Query *old_query, const Portrait *old, Query *new_query, const Portrait *new,
                      Arena *arena, Differences *differences)
{
    if (old->head != new->head)
        vector_push(differences, (Difference){"signature", NULL, old->signature, new->signature});
    else if (linker_names_differ(old, new))
        vector_push(differences, (Difference){.what = "linker-name"});
    compare_figures("defined", yes_if(old->role == PORTRAIT_DEFINITION),
                    yes_if(new->role == PORTRAIT_DEFINITION), differences);
    compare_figures("virtual", yes_if(old->flags & SYMBOL_VIRTUAL),
                    yes_if(new->flags &SYMBOL_VIRTUAL), differences);
    compare_figures("exported", yes_if(old->flags & SYMBOL_EXPORTED),
                    yes_if(new->flags &SYMBOL_EXPORTED), differences);
    compare_figures("size", old->size, new->size, differences);
    compare_figures("offset", old->field_offset, new->field_offset, differences);
    compare_figures("virtual-methods", or_none(old->virtual_methods), or_none(new->virtual_methods),
                    differences);
    size_t before_body = differences->count;
    compare_figures("value", old->value, new->value, differences);

    Tables olds = tables_of_portrait(old_query, old);
    Tables news = tables_of_portrait(new_query, new);
    vector_each (table, &news) {
        const Table *twin = find_table(olds, old, table->member);
        if (twin && table == find_table(news, new, table->member))
            compare_sheets(&(Sheets){arena, differences, read_sheet(old_query, twin),
                                     read_sheet(new_query, table)});
    }
    if (old->body != new->body && differences->count == before_body)
        vector_push(differences, (Difference){.what = "body"});
}
