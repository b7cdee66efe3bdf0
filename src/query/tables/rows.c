/* Chooses, sorts and pages rows. A first pass reads only the cells that the question is about, and
 * only the rows of the page are then read whole. */
#include "query/tables/internal.h"

#include <errno.h>

#define COLUMN_INDEX (SIZE_MAX - 1)
#define COLUMN_LABEL SIZE_MAX

typedef struct {
    size_t column;
    bool asks_name;
    const char *wanted;
    CodedCell number; /* without flags if `wanted` is none */
} Condition;

typedef struct {
    size_t block, row;
    size_t rank;    /* in the order of indexes, and later on the page */
    uint32_t flags; /* this and the next two are what it is sorted by */
    uint64_t value;
    const char *text;
    bool descending;
} Match;

typedef struct {
    Query *query;
    const Table *table;
    const TableQuestion *question;
    VECTOR(Condition) conditions;
    bool sorts;
    size_t sort;
    VECTOR(Match) matches;
    LoadedBlock loaded;
} Selection;

static bool find_column(const Table *table, Slice name, size_t *column, Error *error)
{
    for (*column = 0; *column < table->column_count; ++*column)
        if (slice_is(name, table->columns[*column].name))
            return true;
    *column = slice_is(name, "index") ? COLUMN_INDEX : COLUMN_LABEL;
    if (slice_is(name, "index") || slice_is(name, "label"))
        return true;
    Buffer names = {0};
    for (size_t i = 0; i < table->column_count; i++)
        buffer_format(&names, ", %s", table->columns[i].name);
    error_format(error, "%s has no column '%.*s'; its columns are index, label%s",
                 table->symbol->name, SLICE_ARGUMENTS(name), buffer_string(&names));
    buffer_release(&names);
    return false;
}

static CodedCell parse_number(const char *text)
{
    if (string_equal(text, "true") || string_equal(text, "false"))
        return (CodedCell){.flags = CELL_HAS_VALUE, .value = *text == 't'};
    bool has_minus = *text == '-';
    text += has_minus;
    if (*text < '0' || *text > '9')
        return (CodedCell){0};
    char *end = NULL;
    errno = 0;
    uint64_t size = strtoull(text, &end, text[1] == 'x' || text[1] == 'X' ? 16 : 10);
    if (errno || *end || (has_minus && size > (uint64_t)1 << 63))
        return (CodedCell){0};
    if (has_minus && size)
        return (CodedCell){.flags = CELL_HAS_VALUE | CELL_NEGATIVE, .value = 0 - size};
    return (CodedCell){.flags = CELL_HAS_VALUE, .value = size};
}

static Slice trimmed(Slice text)
{
    while (slice_starts_with(text, " "))
        text = slice_range(text, 1, text.length);
    while (slice_ends_with(text, " "))
        text.length--;
    return text;
}

static bool add_condition(Selection *selection, const char *text, Error *error)
{
    enum { MOST_CONDITIONS = 100, LONGEST_CONDITION = 8192 };
    if (selection->conditions.count == MOST_CONDITIONS)
        return error_set(error, "the conditions are over the limit of %d", MOST_CONDITIONS);
    if (strlen(text) > LONGEST_CONDITION)
        return error_set(error, "the condition %.60s... is over the limit of %d bytes", text,
                         LONGEST_CONDITION);
    size_t length = strcspn(text, "=~");
    if (!text[length])
        return error_set(error, "'%s' is no condition: write COLUMN=VALUE or COLUMN~NAME", text);
    Condition condition = {
        .asks_name = text[length] == '~',
        .wanted = arena_slice(&selection->query->answers, trimmed(slice_of(text + length + 1)))};
    condition.number = parse_number(condition.wanted);
    if (!find_column(selection->table, trimmed((Slice){text, length}), &condition.column, error))
        return false;
    vector_push(&selection->conditions, condition);
    return true;
}

/* Whether it names `symbol`, or if that is NULL, something called `name`. */
static bool cell_names(const TableCell *cell, const Symbol *symbol, const char *name)
{
    for (size_t i = 0; i < cell->name_count; i++)
        if (symbol ? cell->names[i].symbol->id == symbol->id
                   : symbol_is_called(cell->names[i].symbol, name))
            return true;
    for (size_t i = 0; i < cell->item_count; i++)
        if (cell_names(&cell->items[i], symbol, name))
            return true;
    return false;
}

static CodedCell coded_at(const CodedRow *row, size_t column)
{
    if (column == COLUMN_INDEX)
        return (CodedCell){.flags = CELL_HAS_VALUE, .value = row->index};
    return *cell_in_column(row, column);
}

/* It lasts as long as the block. */
static TableCell read_in_passing(Selection *selection, const CodedRow *row, size_t column)
{
    if (column == COLUMN_LABEL)
        return (TableCell){.text = row->label};
    return cell_read(selection->query, selection->table, selection->loaded.file,
                     cell_in_column(row, column), &selection->loaded.arena);
}

static bool holds(Selection *selection, const Condition *condition, const CodedRow *row)
{
    CodedCell coded = coded_at(row, condition->column);
    if (!condition->asks_name && condition->number.flags && (coded.flags & CELL_HAS_VALUE))
        return coded.value == condition->number.value &&
               (coded.flags & ~(uint32_t)CELL_WRITTEN) == condition->number.flags;
    if (condition->asks_name && condition->column == COLUMN_LABEL)
        return strstr(row->label, condition->wanted);
    TableCell cell = read_in_passing(selection, row, condition->column);
    if (condition->asks_name)
        return cell_names(&cell, NULL, condition->wanted);
    Slice text = slice_of(cell.text);
    bool is_string = slice_starts_with(text, "\"") && slice_ends_with(text, "\"");
    return slice_is(text, condition->wanted) ||
           (is_string && slice_is(slice_range(text, 1, text.length - 1), condition->wanted));
}

static bool matches(Selection *selection, const CodedRow *row)
{
    vector_each (condition, &selection->conditions)
        if (!holds(selection, condition, row))
            return false;
    const Symbol *naming = selection->question->naming;
    for (size_t i = 0; naming && i < row->cell_count; i++) {
        TableCell cell = read_in_passing(selection, row, i);
        if (cell_names(&cell, naming, ""))
            return true;
    }
    return !naming;
}

static void add_match(Selection *selection, size_t block, size_t at)
{
    Match match = {block, at, selection->matches.count, .text = "",
                   .descending = selection->question->descending};
    if (selection->sorts) {
        const CodedRow *row = &selection->loaded.block.rows[at];
        CodedCell coded = coded_at(row, selection->sort);
        match.flags = coded.flags;
        match.value = coded.value;
        if (!(coded.flags & CELL_HAS_VALUE))
            match.text = arena_string(&selection->query->answers,
                                      read_in_passing(selection, row, selection->sort).text);
    }
    vector_push(&selection->matches, match);
}

static int compare_keys(const void *left, const void *right)
{
    const Match *a = left;
    const Match *b = right;
    int order = COMPARE(b->flags & CELL_HAS_VALUE, a->flags & CELL_HAS_VALUE);
    if (order)
        return order;
    order = COMPARE(b->flags & CELL_NEGATIVE, a->flags & CELL_NEGATIVE);
    if (!order)
        order = COMPARE(a->value, b->value);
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
    for (size_t block = 0; block < selection->table->source->head.block_count; block++) {
        block_load_number(selection->query, selection->table, block, &selection->loaded);
        for (size_t i = 0; i < selection->loaded.block.row_count; i++)
            if (matches(selection, &selection->loaded.block.rows[i]))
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
    if (selection->sorts || selection->conditions.count || selection->question->naming) {
        scan(selection);
        size_t count = selection->matches.count;
        selection->matches.count = 0;
        for (; total < count; total++)
            if (paging_holds(paging, total))
                selection->matches.items[selection->matches.count++] =
                    selection->matches.items[total];
        return total;
    }
    const TableHead *head = &selection->table->source->head;
    for (size_t block = 0; block < head->block_count; total += head->block_rows[block++]) {
        if (!paging_touches(paging, total, total + head->block_rows[block]))
            continue;
        /* Loading it shows that the head's count is true. */
        block_load_number(selection->query, selection->table, block, &selection->loaded);
        for (size_t i = 0; i < selection->loaded.block.row_count; i++)
            if (paging_holds(paging, total + i))
                add_match(selection, block, i);
    }
    return total;
}

static TableRow read_row(Selection *selection, const CodedRow *row)
{
    Query *query = selection->query;
    const Table *table = selection->table;
    const StoredFile *file = selection->loaded.file;
    TableCell *cells = arena_allocate(&query->answers, table->column_count, sizeof *cells);
    for (size_t i = 0; i < table->column_count; i++)
        cells[i] = cell_read(query, table, file, cell_in_column(row, i), &query->answers);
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
    vector_each (match, &selection->matches) {
        if (match->block != block)
            block_load_number(query, selection->table, match->block, &selection->loaded);
        block = match->block;
        if (match->row < selection->loaded.block.row_count)
            items[match->rank] = read_row(selection, &selection->loaded.block.rows[match->row]);
    }
    *rows = (TableRows){items, count, total};
}

bool query_table_rows(Query *query, const Table *table, const TableQuestion *question,
                      TableRows *rows, Error *error)
{
    Selection selection = {.query = query, .table = table, .question = question};
    bool has_sort = question->sort && *question->sort;
    selection.sorts = has_sort || question->descending;
    selection.sort = COLUMN_INDEX;
    bool is_valid =
        !has_sort || find_column(table, slice_of(question->sort), &selection.sort, error);
    for (size_t i = 0; is_valid && i < question->condition_count; i++)
        is_valid = add_condition(&selection, question->conditions[i], error);
    *rows = (TableRows){0};
    if (is_valid)
        read_page(&selection, rows);
    vector_release(&selection.conditions);
    vector_release(&selection.matches);
    block_release(&selection.loaded);
    return is_valid && query_check(query, error);
}
