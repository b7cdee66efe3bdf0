/* Follows the pointers between tables: forward to the columns that a condition can reach, and
 * backward from a symbol to the rows that reach it.
 *
 * The way back goes by uses. Those of a register class stand in some column of lists of operands,
 * and those of the lists in some column of the table of instructions. The two columns make a
 * condition, and that gives the rows. */
#include "query/tables/internal.h"

#include "base/sort.h"

enum { MOST_USES = 50000, MOST_LEADS = 8, MOST_TRIES = 32 };

/* A column in which some symbol is used. */
typedef struct {
    const Table *table;
    size_t column;
} UsingColumn;

typedef VECTOR(UsingColumn) UsingColumns;

typedef struct {
    Query *query;
    size_t limit;
    size_t tries;
    VECTOR(TableLead) leads;
} Tracer;

static int compare_offsets(const void *hit, const void *offset)
{
    return COMPARE(((const Hit *)hit)->offset, *(const uint32_t *)offset);
}

/* The hits are of one file, and in order. */
static void add_using_columns(Query *query, const Table *table, const Hit *hits, size_t count,
                              UsingColumns *found)
{
    LoadedBlock loaded = {0};
    Map columns = {0};
    for (size_t block = 0; block < table->source->head.block_count; block++) {
        block_load_number(query, table, block, &loaded);
        for (size_t i = 0; loaded.file == hits->file && i < loaded.block.row_count; i++) {
            for (size_t k = 0; k < table->column_count; k++) {
                const CodedCell *cell = cell_in_column(&loaded.block.rows[i], k);
                size_t at =
                    array_lower_bound(hits, count, sizeof *hits, &cell->start, compare_offsets);
                if (at < count && hits[at].offset < cell->end && !cell->path &&
                    map_add(&columns, k))
                    vector_push(found, (UsingColumn){table, k});
            }
        }
    }
    map_release(&columns);
    block_release(&loaded);
}

/* The uses that stand in the initialiser of some variable. The caller releases them. */
static Hits uses_in_variables(Query *query, const Entries *symbols)
{
    Wanted *wanted = arena_allocate(&query->answers, symbols->count, sizeof *wanted);
    for (size_t i = 0; i < symbols->count; i++)
        wanted[i] = (Wanted){.entry = symbols->items[i], .role_class = ROLE_USE};
    Hits uses = {0};
    hits_filter(query, wanted, symbols->count, (HitFilter){0}, (Paging){.limit = MOST_USES}, &uses);
    const SymbolEntry *container = NULL;
    vector_keep_if(use, &uses,
                   (container = entry_find(query, use->container)) &&
                       container->symbol.kind == KIND_VARIABLE);
    return uses;
}

/* The columns in which the symbols are used. The caller releases them. */
static UsingColumns find_using_columns(Query *query, const Entries *symbols)
{
    Hits uses = uses_in_variables(query, symbols);
    UsingColumns found = {0};
    for (size_t start = 0, end = 0; start < uses.count; start = end) {
        const Hit *first = &uses.items[start];
        while (end < uses.count && uses.items[end].container == first->container &&
               uses.items[end].file == first->file)
            end++;
        Tables tables = tables_of(query, &entry_find(query, first->container)->symbol);
        vector_each (table, &tables)
            add_using_columns(query, table, first, end - start, &found);
    }
    vector_release(&uses);
    return found;
}

/* Appends the columns of offsets into the table. */
static void add_offset_using_columns(Query *query, const Table *into, UsingColumns *found)
{
    Arena arena = {0};
    Tables tables = *into->member ? tables_of(query, into->symbol) : (Tables){0};
    vector_each (table, &tables) {
        OffsetColumns offsets =
            table->number == into->number ? (OffsetColumns){0} : offsets_find(query, table, &arena);
        vector_each (offset, &offsets)
            if (offset->into->number == into->number)
                vector_push(found, (UsingColumn){table, offset->column});
    }
    arena_release(&arena);
}

static void try_lead(Tracer *tracer, UsingColumn outer, const char *inner_column,
                     const Symbol *symbol)
{
    if (tracer->leads.count == MOST_LEADS || tracer->tries++ >= MOST_TRIES)
        return;
    TableLead lead = {outer.table,
                      arena_format(&tracer->query->answers, "%s.%s~%s",
                                   outer.table->columns[outer.column].name, inner_column,
                                   symbol->qualified),
                      .rows.count = 0};
    TableQuestion question = {
        .conditions = &lead.condition, .condition_count = 1, .paging.limit = tracer->limit};
    Error refused; /* Then it was no lead. A failure stays with the query. */
    if (query_table_rows(tracer->query, lead.table, &question, &lead.rows, &refused) &&
        lead.rows.total)
        vector_push(&tracer->leads, lead);
}

/* The longest table first. */
static int compare_using_columns(const void *left, const void *right)
{
    const UsingColumn *a = left;
    const UsingColumn *b = right;
    int order = COMPARE(b->table->row_count, a->table->row_count);
    if (!order)
        order = COMPARE(a->table->symbol->id, b->table->symbol->id);
    if (!order)
        order = COMPARE(a->table->number, b->table->number);
    return order ? order : COMPARE(a->column, b->column);
}

static void trace(Tracer *tracer, const Symbol *symbol)
{
    Query *query = tracer->query;
    Entries symbols = {0};
    vector_push(&symbols, entry_of(symbol));
    UsingColumns inner = find_using_columns(query, &symbols);
    Strings columns = {0};
    symbols.count = 0;
    vector_each (used, &inner) {
        vector_push(&symbols, entry_of(used->table->symbol));
        vector_push(&columns, used->table->columns[used->column].name);
    }
    entries_sort(&symbols);
    vector_sort_unique(&columns, compare_strings);
    UsingColumns outer = find_using_columns(query, &symbols);
    for (size_t i = 0; i < MIN(inner.count, MOST_TRIES); i++)
        if (!i || inner.items[i].table != inner.items[i - 1].table)
            add_offset_using_columns(query, inner.items[i].table, &outer);
    /* A single struct that points at a table is no list of rows. */
    vector_keep_if(used, &outer, used->table->row_count > 1);
    vector_sort_unique(&outer, compare_using_columns);
    vector_each (used, &outer)
        vector_each (column, &columns)
            try_lead(tracer, *used, *column, symbol);
    vector_release(&outer);
    vector_release(&inner);
    vector_release(&columns);
    vector_release(&symbols);
}

bool query_table_leads(Query *query, SymbolList symbols, size_t limit, TableLeads *leads,
                       Error *error)
{
    Tracer tracer = {.query = query, .limit = limit};
    for (size_t i = 0; i < symbols.count && tracer.tries < MOST_TRIES; i++)
        if (symbols.items[i]->kind == KIND_ENUMERATOR)
            trace(&tracer, symbols.items[i]);
    *leads = (TableLeads){answer_copy(query, &tracer.leads), tracer.leads.count};
    vector_release(&tracer.leads);
    return query_check(query, error);
}

static void add_paths(Query *query, const char *column, const Table *into, Strings *paths)
{
    for (size_t i = 0; i < into->column_count; i++)
        vector_push(paths, arena_format(&query->answers, "%s.%s", column, into->columns[i].name));
}

/* The first table that a column's pointers lead to, or NULL. */
static const Table *first_named_table(Query *query, const TableRows *rows, size_t column)
{
    vector_each (row, rows) {
        const TableCell *cell = &row->cells[column];
        for (size_t i = 0; !cell->value && i < cell->name_count; i++) {
            Tables tables = tables_of(query, cell->names[i].symbol);
            if (tables.count)
                return tables.items;
        }
    }
    return NULL;
}

bool query_table_paths(Query *query, const Table *table, const TableRows *rows, ColumnPaths *paths,
                       Error *error)
{
    Strings found = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        const Table *into = first_named_table(query, rows, i);
        if (into)
            add_paths(query, table->columns[i].name, into, &found);
    }
    Arena arena = {0};
    OffsetColumns offsets = offsets_find(query, table, &arena);
    vector_each (offset, &offsets)
        add_paths(query, table->columns[offset->column].name, offset->into, &found);
    *paths = (ColumnPaths){answer_copy(query, &found), found.count};
    arena_release(&arena);
    vector_release(&found);
    return query_check(query, error);
}
