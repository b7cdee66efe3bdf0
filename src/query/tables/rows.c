/* Chooses, sorts and pages rows. The first passes read only the cells that the question is about,
 * and only the rows of the page are then read whole. */
#include "query/tables/internal.h"

typedef struct {
    size_t block, row;
    size_t rank; /* in the order of indexes, and later on the page */
    /* What it is sorted by. A long double holds any integer of 64 bits, as well as any double. */
    bool is_number;
    long double number;
    const char *text;
    bool descending;
} Match;

typedef struct {
    Query *query;
    const Table *table;
    const TableQuestion *question;
    Marks fits; /* for each row, if there are conditions */
    bool sorts;
    size_t sort;
    VECTOR(Match) matches;
    CellReader reader;
} Selection;

static bool cell_names(const TableCell *cell, const Symbol *symbol)
{
    for (size_t i = 0; i < cell->name_count; i++)
        if (cell->names[i].symbol->id == symbol->id)
            return true;
    for (size_t i = 0; i < cell->item_count; i++)
        if (cell_names(&cell->items[i], symbol))
            return true;
    return false;
}

/* It lasts as long as the block. */
static TableCell read_in_passing(Selection *selection, const CodedRow *row, size_t column)
{
    CellReader *reader = &selection->reader;
    return cell_reader_read(reader, selection->table, row, column, &reader->loaded.arena);
}

static bool matches(Selection *selection, const CodedRow *row, size_t position)
{
    if (selection->question->condition_count &&
        (position >= selection->fits.count || !selection->fits.items[position]))
        return false;
    const Symbol *naming = selection->question->naming;
    for (size_t i = 0; naming && i < MIN(row->cell_count, selection->table->column_count); i++) {
        TableCell cell = read_in_passing(selection, row, i);
        if (cell_names(&cell, naming))
            return true;
    }
    return !naming;
}

static void add_match(Selection *selection, size_t block, size_t at)
{
    Match match = {block, at, selection->matches.count, .text = "",
                   .descending = selection->question->descending};
    if (selection->sorts) {
        const CodedRow *row = &selection->reader.loaded.block.rows[at];
        CodedCell coded = selection->sort == COLUMN_INDEX
                              ? (CodedCell){.flags = CELL_HAS_VALUE, .value = row->index}
                              : *cell_in_column(row, selection->sort);
        match.is_number = coded.flags & (CELL_HAS_VALUE | CELL_IS_REAL);
        if (!match.is_number)
            match.text = arena_string(&selection->query->answers,
                                      read_in_passing(selection, row, selection->sort).text);
        else if (coded.flags & CELL_IS_REAL)
            match.number = cell_real(coded.value);
        else if (coded.flags & CELL_NEGATIVE)
            match.number = (long double)(int64_t)coded.value;
        else
            match.number = (long double)coded.value;
    }
    vector_push(&selection->matches, match);
}

static int compare_keys(const void *left, const void *right)
{
    const Match *a = left;
    const Match *b = right;
    int order = COMPARE(b->is_number, a->is_number);
    if (order)
        return order;
    order = COMPARE(a->number, b->number);
    if (!order)
        order = COMPARE(strcmp(a->text, b->text), 0);
    if (!order)
        return COMPARE(a->rank, b->rank);
    return a->descending ? -order : order;
}

static int compare_blocks(const void *left, const void *right)
{
    const Match *a = left;
    const Match *b = right;
    return a->block != b->block ? COMPARE(a->block, b->block) : COMPARE(a->row, b->row);
}

static void scan(Selection *selection)
{
    size_t position = 0;
    for (size_t block = 0; block < selection->table->source->head.block_count; block++) {
        block_load_number(selection->query, selection->table, block, &selection->reader.loaded);
        for (size_t i = 0; i < selection->reader.loaded.block.row_count; i++)
            if (matches(selection, &selection->reader.loaded.block.rows[i], position++))
                add_match(selection, block, i);
    }
    if (selection->sorts)
        vector_sort(&selection->matches, compare_keys);
}

/* Keeps the page's matches, and gives the total. */
static size_t choose_page(Selection *selection)
{
    Paging paging = selection->question->paging;
    size_t total = 0;
    if (selection->sorts || selection->question->condition_count || selection->question->naming) {
        scan(selection);
        vector_keep_if(match, &selection->matches, paging_holds(paging, total++));
        return total;
    }
    const TableHead *head = &selection->table->source->head;
    for (size_t block = 0; block < head->block_count; total += head->block_rows[block++]) {
        if (!paging_touches(paging, total, total + head->block_rows[block]))
            continue;
        /* Loading it shows that the head's count is true. */
        block_load_number(selection->query, selection->table, block, &selection->reader.loaded);
        for (size_t i = 0; i < selection->reader.loaded.block.row_count; i++)
            if (paging_holds(paging, total + i))
                add_match(selection, block, i);
    }
    return total;
}

static TableRow read_row(Selection *selection, const CodedRow *row)
{
    Query *query = selection->query;
    const Table *table = selection->table;
    const StoredFile *file = selection->reader.loaded.file;
    TableCell *cells = arena_allocate(&query->answers, table->column_count, sizeof *cells);
    for (size_t i = 0; i < table->column_count; i++)
        cells[i] = cell_reader_read(&selection->reader, table, row, i, &query->answers);
    return (TableRow){row->index, position_at(query, file, MIN(row->start, file->size)),
                      arena_string(&query->answers, row->label), cells};
}

static void read_page(Selection *selection, TableRows *rows)
{
    Query *query = selection->query;
    size_t total = choose_page(selection);
    size_t count = selection->matches.count;
    for (size_t i = 0; i < count; i++)
        selection->matches.items[i].rank = i;
    vector_sort(&selection->matches, compare_blocks);
    TableRow *items = arena_allocate(&query->answers, count, sizeof *items);
    size_t block = SIZE_MAX;
    selection->reader.wants_parts = selection->question->wants_parts;
    vector_each (match, &selection->matches) {
        if (match->block != block)
            block_load_number(query, selection->table, match->block, &selection->reader.loaded);
        block = match->block;
        if (match->row < selection->reader.loaded.block.row_count)
            items[match->rank] =
                read_row(selection, &selection->reader.loaded.block.rows[match->row]);
    }
    /* A failure leaves some of the items unread. */
    *rows = query->failed ? (TableRows){0} : (TableRows){items, count, total, NULL};
}

static bool try_conditions(Selection *selection, Buffer *note, Error *error)
{
    const TableQuestion *question = selection->question;
    const ValueCondition *conditions =
        conditions_parse(question->conditions, question->condition_count,
                         "COLUMN=VALUE or COLUMN~NAME", &selection->query->answers, error);
    bool is_valid = conditions != NULL;
    Marks fits = {0};
    for (size_t i = 0; is_valid && i < question->condition_count; i++) {
        is_valid = condition_try(selection->query, selection->table, &conditions[i],
                                 i ? &fits : &selection->fits, note, error);
        for (size_t k = 0; i && k < selection->fits.count; k++)
            selection->fits.items[k] &= k < fits.count && fits.items[k];
    }
    vector_release(&fits);
    return is_valid;
}

bool query_table_rows(Query *query, const Table *table, const TableQuestion *question,
                      TableRows *rows, Error *error)
{
    Selection selection = {
        .query = query, .table = table, .question = question, .reader.query = query};
    bool has_sort = question->sort && *question->sort;
    selection.sorts = has_sort || question->descending;
    selection.sort = COLUMN_INDEX;
    Buffer note = {0};
    bool is_valid = (!has_sort || column_find(table, slice_of(question->sort), &selection.sort) ||
                     column_refuse(table, question->sort, error)) &&
                    try_conditions(&selection, &note, error);
    *rows = (TableRows){0};
    if (is_valid)
        read_page(&selection, rows);
    if (note.length)
        rows->note = arena_slice(&query->answers, buffer_slice(&note));
    buffer_release(&note);
    vector_release(&selection.fits);
    vector_release(&selection.matches);
    cell_reader_release(&selection.reader);
    return query_check(query, error) && is_valid;
}
