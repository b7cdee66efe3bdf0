/* Tries a condition on the rows of a table.
 *
 * In `OpInfo.RegClass~GPR`, the cells of OpInfo lead to hundreds of small tables. All of them are
 * gathered, and the rest of the condition is tried on them together, so that each is read once and
 * `~` means the same in all. A row fits if any row that it leads to does. */
#include "query/tables/internal.h"

#include "text/lexer.h"
#include "text/nearest.h"

enum { MOST_STEPS = 8 };

typedef struct {
    Query *query;
    const ValueCondition *condition;
    Arena arena;
    TriedTables all; /* to be released */
    Buffer *note;
    Error *error;
} Trial;

static bool try_path(Trial *trial, const TriedTables *tried, const char *path, unsigned steps);

static TriedTable *add_table(Trial *trial, const Table *table, TriedTables *tried)
{
    TriedTable *one = arena_allocate(&trial->arena, 1, sizeof *one);
    one->table = table;
    vector_push(&trial->all, one);
    vector_push(tried, one);
    return one;
}

/* Gives each row the verdict on its cell. */
static void mark_rows(const TriedTables *tried, const bool *fits)
{
    vector_each (one, tried)
        vector_each (cell, &(*one)->cell_of_row)
            vector_push(&(*one)->fits, fits[*cell]);
}

/* ---- The last column of a path ---- */

static bool equals(const TableCell *cell, const ValueCondition *condition)
{
    if (cell_has_number(cell, condition))
        return true;
    if (cell->value && condition->is_number)
        return false;
    /* `GPR` is also `BPF::GPR`. */
    const CellName *name = cell->names;
    return condition_fits_text(condition, cell->text) ||
           (cell->name_count == 1 && name->length && !cell->text[name->start + name->length] &&
            strcspn(cell->text, " (&*-~!+|") > name->start &&
            symbol_is_called(name->symbol, condition->wanted));
}

static void suggest_equal(Trial *trial, const TableCells *cells)
{
    const ValueCondition *condition = trial->condition;
    Nearest nearest = {.typed = slice_of(condition->wanted)};
    vector_each (cell, cells)
        nearest_offer(&nearest, cell->name_count == 1 ? cell->names->symbol->name : cell->text);
    if (nearest.best && !condition->is_number && !string_equal(nearest.best, condition->wanted))
        buffer_format(trial->note, "%sno row has '%s' in %s; did you mean %s?",
                      trial->note->length ? "; " : "", condition->wanted, condition->subject,
                      nearest.best);
}

static void try_cells(Trial *trial, const TriedTables *tried)
{
    const ValueCondition *condition = trial->condition;
    CellReader reader = {.query = trial->query,
                         .wants_parts = condition->is_has,
                         .skips_text_of_values = condition->is_number && !condition->is_has};
    TableCells cells = {0};
    column_read(&reader, tried, &trial->arena, &cells);
    bool *fits = arena_allocate(&trial->arena, cells.count, sizeof *fits);
    if (!condition->is_has) {
        bool is_found = false;
        for (size_t i = 0; i < cells.count; i++)
            is_found |= fits[i] = equals(&cells.items[i], condition);
        if (!is_found)
            suggest_equal(trial, &cells);
    } else if (tried->items[0]->column == COLUMN_LABEL) {
        for (size_t i = 0; i < cells.count; i++)
            fits[i] = strstr(cells.items[i].text, condition->wanted) != NULL;
    } else {
        cells_have(trial->query, tried, &cells, condition, fits, trial->note);
    }
    mark_rows(tried, fits);
    vector_release(&cells);
    cell_reader_release(&reader);
}

/* ---- Columns that lead on ---- */

static bool any_fits(const TriedTable *one, size_t first, size_t end)
{
    for (size_t i = first; i < MIN(end, one->fits.count); i++)
        if (one->fits.items[i])
            return true;
    return false;
}

/* The tables of the variables that some cells name. */
typedef struct {
    TriedTables tables; /* those of one variable stand together */
    Map first_of_symbol;
} Named;

static void add_named_tables(Trial *trial, const TableCell *cell, Named *named)
{
    for (size_t i = 0; i < cell->name_count; i++) {
        const Symbol *symbol = cell->names[i].symbol;
        if (map_has(&named->first_of_symbol, symbol->id))
            continue;
        map_put(&named->first_of_symbol, symbol->id, (uint32_t)named->tables.count);
        Tables tables = tables_of(trial->query, symbol);
        vector_each (table, &tables)
            add_table(trial, table, &named->tables);
    }
    for (size_t i = 0; i < cell->item_count; i++)
        add_named_tables(trial, &cell->items[i], named);
}

/* A number, or a constant's name with its qualifiers. It moves `at` past it. */
static bool read_addend(Query *query, const TableCell *cell, const char **at, uint64_t *value)
{
    const char *start = *at;
    while (is_word_byte(**at) || **at == ':')
        ++*at;
    if (*start >= '0' && *start <= '9') {
        char *suffix = NULL;
        *value = strtoull(start, &suffix, 0);
        return suffix + strspn(suffix, "uUlL") == *at;
    }
    for (const CellName *name = cell->names; name < cell->names + cell->name_count; name++) {
        if (*at > start && name->length && cell->text + name->start + name->length == *at) {
            Constant constant = constant_of(query, name->symbol, NULL);
            *value = constant.value;
            return constant.has_value;
        }
    }
    return false;
}

/* The 3 of `&Classes[3]`, `Classes + 3` or `&Classes[GPR + 1]`. `at` is after the array's name. */
static bool find_subscript(Query *query, const TableCell *cell, const char *at, uint64_t *index)
{
    at += strspn(at, " ");
    if (*at != '[' && *at != '+')
        return false;
    bool is_bracketed = *at == '[';
    *index = 0;
    do {
        bool subtracts = *at++ == '-';
        uint64_t addend = 0;
        at += strspn(at, " ");
        if (!read_addend(query, cell, &at, &addend))
            return false;
        *index += subtracts ? 0 - addend : addend;
        at += strspn(at, " ");
    } while (*at == '+' || *at == '-');
    return is_bracketed ? *at == ']' : !at[strspn(at, ") ")];
}

/* Elements that the initialiser leaves out have no row, so an index need not count rows. */
static bool element_fits(Query *query, TriedTable *one, uint64_t index)
{
    const Table *table = one->table;
    if (!one->row_of_index.count) {
        LoadedBlock loaded = {0};
        uint32_t row = 0;
        for (size_t block = 0; block < table->source->head.block_count; block++) {
            block_load_number(query, table, block, &loaded);
            for (size_t i = 0; i < loaded.block.row_count; i++)
                map_put(&one->row_of_index, loaded.block.rows[i].index, row++);
        }
        block_release(&loaded);
    }
    uint32_t row = map_get(&one->row_of_index, index);
    return row < one->fits.count && one->fits.items[row];
}

/* `all.regs` leads into only that one of the tables of `all`. */
static bool name_leads_to_a_fit(Query *query, const TableCell *cell, const CellName *name,
                                TriedTable *into)
{
    const char *after = name->length ? cell->text + name->start + name->length : "";
    if (*after == '.') {
        const char *member = into->table->member;
        if (!*member || !string_starts_with(after + 1, member) ||
            is_word_byte(after[1 + strlen(member)]))
            return false;
        after += 1 + strlen(member);
    }
    uint64_t index = 0;
    return find_subscript(query, cell, after, &index) ? element_fits(query, into, index)
                                                      : any_fits(into, 0, SIZE_MAX);
}

static bool leads_to_a_fit(Query *query, const TableCell *cell, const Named *named)
{
    for (size_t i = 0; i < cell->name_count; i++) {
        const CellName *name = &cell->names[i];
        for (size_t at = map_get(&named->first_of_symbol, name->symbol->id);
             at < named->tables.count && named->tables.items[at]->table->symbol == name->symbol;
             at++)
            if (name_leads_to_a_fit(query, cell, name, named->tables.items[at]))
                return true;
    }
    for (size_t i = 0; i < cell->item_count; i++)
        if (leads_to_a_fit(query, &cell->items[i], named))
            return true;
    return false;
}

typedef enum { STEP_TAKEN, STEP_REFUSED, STEP_LEADS_NOWHERE } StepOutcome;

static StepOutcome follow_pointers(Trial *trial, const TriedTables *tried, const char *rest,
                                   unsigned steps)
{
    CellReader reader = {.query = trial->query, .skips_text_of_values = true};
    TableCells cells = {0};
    column_read(&reader, tried, &trial->arena, &cells);
    cell_reader_release(&reader);
    Named named = {0};
    vector_each (cell, &cells)
        add_named_tables(trial, cell, &named);

    StepOutcome outcome = STEP_LEADS_NOWHERE;
    if (named.tables.count) {
        outcome = try_path(trial, &named.tables, rest, steps + 1) ? STEP_TAKEN : STEP_REFUSED;
        bool *fits = arena_allocate(&trial->arena, cells.count, sizeof *fits);
        for (size_t i = 0; i < cells.count; i++)
            fits[i] = leads_to_a_fit(trial->query, &cells.items[i], &named);
        mark_rows(tried, fits);
    }
    map_release(&named.first_of_symbol);
    vector_release(&named.tables);
    vector_release(&cells);
    return outcome;
}

/* An offset goes by its column, by the array that it leads into, or by the start of its column's
 * name. So `OpInfo` still serves where a pointer of that name has become `OpInfoOffset`. */
static const OffsetColumn *choose_offsets(OffsetColumns offsets, const Table *table, Slice name)
{
    const OffsetColumn *begun = NULL;
    size_t begun_count = 0;
    vector_each (column, &offsets) {
        Slice own = slice_of(table->columns[column->column].name);
        if (slice_equal(own, name) || slice_is(name, column->into->member))
            return column;
        if (name.length && slice_equal(slice_range(own, 0, name.length), name)) {
            begun = column;
            begun_count++;
        }
    }
    size_t ignored = 0;
    return begun_count == 1 && !column_find(table, name, &ignored) ? begun : NULL;
}

static StepOutcome follow_offsets(Trial *trial, TriedTable *one, const char *path, unsigned steps)
{
    OffsetColumns offsets = offsets_find(trial->query, one->table, &trial->arena);
    const OffsetColumn *column = NULL;
    const char *dot = path;
    for (; !column && (dot = strchr(dot, '.')); dot++)
        column = choose_offsets(offsets, one->table, (Slice){path, (size_t)(dot - path)});
    if (!column)
        return STEP_LEADS_NOWHERE;
    TriedTables inner = {0};
    const TriedTable *into = add_table(trial, column->into, &inner);
    bool is_taken = try_path(trial, &inner, dot, steps + 1);
    vector_release(&inner);
    for (size_t i = 0; i < column->count; i++)
        vector_push(&one->fits, any_fits(into, column->ranges[i].first, column->ranges[i].end));
    return is_taken ? STEP_TAKEN : STEP_REFUSED;
}

/* The tables that have a column of that name, and that no other reading of the path has taken. */
static TriedTables tables_with(const TriedTables *tried, Slice name)
{
    TriedTables having = {0};
    vector_each (one, tried)
        if (!(*one)->is_tried && column_find((*one)->table, name, &(*one)->column))
            vector_push(&having, *one);
    return having;
}

/* A column's name may have dots of its own, so each dot is tried, from the right. Tables that lack
 * the path have no rows that fit. It is an error only if all do. */
static bool try_path(Trial *trial, const TriedTables *tried, const char *path, unsigned steps)
{
    if (steps > MOST_STEPS)
        return error_set(trial->error, "the condition leads through more than %d other tables",
                         MOST_STEPS);
    StepOutcome best = STEP_LEADS_NOWHERE;
    Slice dead_end = {0};
    for (Slice name = slice_of(path); name.data;) {
        TriedTables having = tables_with(tried, name);
        StepOutcome outcome = having.count ? STEP_TAKEN : STEP_LEADS_NOWHERE;
        if (having.count && path[name.length])
            outcome = follow_pointers(trial, &having, path + name.length + 1, steps);
        else if (having.count)
            try_cells(trial, &having);
        vector_each (one, &having)
            (*one)->is_tried = outcome != STEP_LEADS_NOWHERE;
        dead_end = having.count ? name : dead_end;
        best = MIN(best, outcome);
        vector_release(&having);
        const char *dot = memrchr(path, '.', name.length);
        name = (Slice){dot ? path : NULL, dot ? (size_t)(dot - path) : 0};
    }
    vector_each (one, tried) {
        if ((*one)->is_tried || !strchr(path, '.'))
            continue;
        StepOutcome outcome = follow_offsets(trial, *one, path, steps);
        best = MIN(best, outcome);
    }
    const Table *first = tried->items[0]->table;
    if (best != STEP_LEADS_NOWHERE)
        return best == STEP_TAKEN;
    if (dead_end.data)
        return error_set(trial->error, "the column %.*s of %s leads to no other table",
                         SLICE_ARGUMENTS(dead_end), first->symbol->name);
    return column_refuse(first, path, trial->error);
}

bool condition_try(Query *query, const Table *table, const ValueCondition *condition, Marks *fits,
                   Buffer *note, Error *error)
{
    Trial trial = {.query = query, .condition = condition, .note = note, .error = error};
    TriedTables tried = {0};
    const TriedTable *own = add_table(&trial, table, &tried);
    bool is_valid = try_path(&trial, &tried, condition->subject, 0);
    fits->count = 0;
    vector_each (fit, &own->fits)
        vector_push(fits, *fit);
    vector_each (one, &trial.all) {
        vector_release(&(*one)->cell_of_row);
        vector_release(&(*one)->fits);
        map_release(&(*one)->row_of_index);
    }
    vector_release(&trial.all);
    vector_release(&tried);
    arena_release(&trial.arena);
    return is_valid;
}
