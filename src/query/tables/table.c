/* Finds the tables of a variable, and reads their blocks. */
#include "query/tables/internal.h"

TableHead head_load(Query *query, const StoredAttachment *attachment, Arena *arena)
{
    Buffer bytes = {0};
    STORE_READ(query, store_attachment_bytes, attachment, &bytes);
    Slice kept = {arena_slice(arena, buffer_slice(&bytes)), bytes.length};
    buffer_release(&bytes);
    TableHead head;
    query->failed = query->failed || !table_get_head(kept, arena, &head, &query->failure);
    return query->failed ? (TableHead){.member = ""} : head;
}

static Table read_table(Query *query, const Symbol *symbol, const StoredAttachment *attachment)
{
    struct TableSource *source = arena_allocate(&query->answers, 1, sizeof *source);
    *source = (struct TableSource){head_load(query, attachment, &query->answers), attachment->file,
                                   attachment->offset};
    const TableHead *head = &source->head;
    TableColumn *columns = arena_allocate(&query->answers, head->column_count, sizeof *columns);
    for (size_t i = 0; i < head->column_count; i++) {
        const SymbolEntry *field = entry_find(query, head->columns[i].field);
        columns[i] = (TableColumn){head->columns[i].name, field ? &field->symbol : NULL};
    }
    Table table = {.symbol = symbol,
                   .member = head->member,
                   .place = position_at(query, attachment->file, attachment->offset),
                   .columns = columns,
                   .column_count = head->column_count,
                   .source = source};
    for (size_t i = 0; i < head->block_count; i++)
        table.row_count += head->block_rows[i];
    return table;
}

static int compare_tables(const void *left, const void *right)
{
    const struct TableSource *a = ((const Table *)left)->source;
    const struct TableSource *b = ((const Table *)right)->source;
    int order = COMPARE(a->head.order, b->head.order);
    if (!order)
        order = strcmp(a->file->path, b->file->path);
    if (!order)
        order = COMPARE(a->offset, b->offset);
    return order ? order : COMPARE(a->head.id, b->head.id);
}

Tables tables_of(Query *query, const Symbol *symbol)
{
    if (symbol->kind != KIND_VARIABLE)
        return (Tables){0};
    StoredAttachments heads = {0};
    STORE_READ(query, store_attachments, ATTACHMENT_TABLE, symbol->id, &heads);
    Table *items = arena_allocate(&query->answers, heads.count, sizeof *items);
    for (size_t i = 0; i < heads.count; i++)
        items[i] = read_table(query, symbol, &heads.items[i]);
    size_t count = array_sort_unique(items, heads.count, sizeof *items, compare_tables);
    for (size_t i = 0; i < count; i++)
        items[i].number = i;
    vector_release(&heads);
    return (Tables){items, query->failed ? 0 : count};
}

bool query_tables(Query *query, const Symbol *symbol, Tables *tables, Error *error)
{
    *tables = tables_of(query, symbol);
    return query_check(query, error);
}

const Table *tables_choose(const Tables *tables, const char *member, Error *error)
{
    for (size_t i = 0; i < tables->count; i++)
        if (!member || string_equal(tables->items[i].member, member))
            return &tables->items[i];
    if (!tables->count) {
        error_format(error, "there is no table");
        return NULL;
    }
    Buffer names = {0};
    for (size_t i = 0; i < tables->count; i++) {
        const Table *table = &tables->items[i];
        buffer_format(&names, "%s%s%s%s", i ? ", " : "", table->symbol->name,
                      *table->member ? "." : "", table->member);
    }
    error_format(error, "%s has no table '%s'; it has %s", tables->items->symbol->name, member,
                 buffer_string(&names));
    buffer_release(&names);
    return NULL;
}

void block_load(Query *query, const StoredAttachment *attachment, LoadedBlock *loaded)
{
    arena_release(&loaded->arena);
    loaded->file = attachment->file;
    STORE_READ(query, store_attachment_bytes, attachment, &loaded->bytes);
    query->failed = query->failed || !table_get_block(buffer_slice(&loaded->bytes), &loaded->arena,
                                                      &loaded->block, &query->failure);
    if (query->failed)
        loaded->block = (TableBlock){0};
}

void block_load_number(Query *query, const Table *table, size_t number, LoadedBlock *loaded)
{
    const TableHead *head = &table->source->head;
    StoredAttachments found = {0};
    STORE_READ(query, store_attachments, ATTACHMENT_TABLE, table_block_key(head->id, number),
               &found);
    if (found.count)
        block_load(query, &found.items[0], loaded);
    if (!found.count || loaded->block.row_count != head->block_rows[number]) {
        query_report_damage(query, "a table", table->source->file);
        loaded->block = (TableBlock){0};
    }
    vector_release(&found);
}

bool table_is_dense(Query *query, const Table *table)
{
    LoadedBlock loaded = {0};
    if (table->row_count)
        block_load_number(query, table, table->source->head.block_count - 1, &loaded);
    size_t count = loaded.block.row_count;
    bool is_dense = count && loaded.block.rows[count - 1].index + 1 == table->row_count;
    block_release(&loaded);
    return is_dense;
}

void block_release(LoadedBlock *loaded)
{
    buffer_release(&loaded->bytes);
    arena_release(&loaded->arena);
}

StoredAttachments table_attachments_before(Query *query, const StoredFile *file, uint32_t end)
{
    StoredAttachments found = {0};
    STORE_READ(query, store_attachments_in, ATTACHMENT_TABLE, file, 0, end, &found);
    return found;
}
