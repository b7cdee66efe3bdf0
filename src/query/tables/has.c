/* What `COLUMN~NAME` means. A cell has a flag if its value has the flag's bits, however it is
 * written: `LoadStore` has Load, and `7 & ~Load` has not. It has any other name if it names it.
 * flags.c decides which names are flags. */
#include "query/tables/flags.h"

#include "query/core/target.h"
#include "text/nearest.h"

#include <float.h>
#include <math.h>
#include <strings.h>

enum { MOST_NAMESAKES = 64, MOST_ENUMERATIONS = 16 };

/* What a cell must have. Any of these will do. */
typedef struct {
    Hashes masks;
    Hashes values;
    Map named;        /* the ids of symbols */
    const char *part; /* of a packed value, or NULL */
} Sought;

static void sought_release(Sought *sought)
{
    vector_release(&sought->masks);
    vector_release(&sought->values);
    map_release(&sought->named);
}

bool cell_has_number(const TableCell *cell, const ValueCondition *condition)
{
    if (cell->is_real) {
        char *end = NULL;
        double real = strtod(condition->wanted, &end);
        /* A float's 0.1 is not a double's. */
        return end != condition->wanted && !*end &&
               (cell->real == real || (fabs(real) <= FLT_MAX && cell->real == (double)(float)real));
    }
    return cell->value && condition->is_number && bits_of(cell) == condition->number &&
           (*cell->value == '-') == condition->is_negative;
}

static void add_cell(Column *column, const TableCell *cell)
{
    vector_push(&column->cells, cell);
    column->combines |= cell->value && cell->name_count && strpbrk(cell->text, "|~");
    column->has_values |= cell->value != NULL;
    column->is_packed |= cell->parts.count > 0;
    for (size_t i = 0; i < cell->name_count; i++) {
        const Symbol *symbol = cell->names[i].symbol;
        uint32_t fresh = (uint32_t)column->names.count;
        if (map_intern(&column->name_by_id, symbol->id, fresh) == fresh)
            vector_push(&column->names, (KnownName){.symbol = symbol});
    }
    for (size_t i = 0; i < cell->item_count; i++)
        add_cell(column, &cell->items[i]);
}

/* `RW` joins READ if it is defined as `READ | WRITE`. */
static void read_definitions(Column *column)
{
    vector_each (name, &column->names)
        if (name->symbol->kind != KIND_ENUMERATOR && column->has_values &&
            query_goes_on(column->query))
            constant_in(column, name->symbol);
}

static void seek_symbol(Column *column, const Symbol *symbol, Sought *sought)
{
    Meaning meaning = column_meaning_of(column, symbol);
    if (!meaning.is_possible)
        return;
    if (meaning.mask)
        vector_push(&sought->masks, meaning.mask);
    else if (!column->names.count)
        vector_push(&sought->values, meaning.value);
    map_put(&sought->named, symbol->id, meaning.mask != 0);
}

/* Whether a number stands for bits in it. */
static bool holds_flags(Column *column)
{
    bool holds = column->combines || column->is_packed || column->joined.count;
    for (size_t i = 0; !holds && i < MIN(column->names.count, MOST_ENUMERATIONS); i++) {
        const Symbol *symbol = column->names.items[i].symbol;
        Sought sought = {0};
        if (symbol->kind == KIND_ENUMERATOR)
            seek_symbol(column, symbol, &sought);
        holds = sought.masks.count > 0;
        sought_release(&sought);
    }
    return holds;
}

/* False if no row could have that name. */
static bool seek_name(Column *column, const char *name, Sought *sought)
{
    vector_each (cell, &column->cells)
        if (bit_ranges_have_source((*cell)->parts, name))
            sought->part = name;
    vector_each (field, &column->packed_fields)
        if (string_equal(*field, name))
            sought->part = name;
    vector_each (known, &column->names)
        if (symbol_is_called(known->symbol, name))
            seek_symbol(column, known->symbol, sought);
    SymbolList others = {0};
    Error malformed;
    if (!sought->part && !sought->named.count)
        query_target(column->query, name, NULL, &others, &malformed);
    for (size_t i = 0; i < MIN(others.count, MOST_NAMESAKES); i++)
        seek_symbol(column, others.items[i], sought);
    return sought->part || sought->named.count;
}

static const char *nearest_name(Column *column, const char *typed)
{
    const char *colon = strrchr(typed, ':');
    Nearest nearest = {.typed = slice_of(colon ? colon + 1 : typed)};
    Map seen = {0};
    vector_each (field, &column->packed_fields)
        nearest_offer(&nearest, *field);
    vector_each (name, &column->names)
        nearest_offer(&nearest, name->symbol->name);
    size_t enumerations = 0;
    vector_each (name, &column->names) {
        if (name->symbol->kind != KIND_ENUMERATOR || map_has(&seen, name->symbol->id) ||
            enumerations++ >= MOST_ENUMERATIONS)
            continue;
        Body body = enumeration_around(column->query, name->symbol);
        vector_each (member, &body.members) {
            map_add(&seen, member->hit.entry->symbol.id);
            nearest_offer(&nearest, member->hit.entry->symbol.name);
        }
        vector_release(&body.members);
    }
    map_release(&seen);
    return nearest.best;
}

/* TableGen's `mayLoad` is C++'s `MayLoad`, so a name that differs only in case is taken. */
static void seek_nearest(Column *column, const ValueCondition *condition, Sought *sought,
                         Buffer *note)
{
    const char *nearest = nearest_name(column, condition->wanted);
    buffer_add_string(note, note->length ? "; " : "");
    if (nearest && strcasecmp(nearest, condition->wanted) == 0 &&
        seek_name(column, nearest, sought)) {
        buffer_format(note, "'%s' is taken as %s", condition->wanted, nearest);
        return;
    }
    buffer_format(note, "no row can have '%s' in %s", condition->wanted, condition->subject);
    if (nearest)
        buffer_format(note, "; did you mean %s?", nearest);
}

/* Where a flag's bits decide, its name counts only in a cell whose value is not known. */
static bool names_sought(const TableCell *cell, const Sought *sought)
{
    for (size_t i = 0; i < cell->name_count; i++) {
        const CellName *name = &cell->names[i];
        uint32_t is_flag = map_get(&sought->named, name->symbol->id);
        if (is_flag != NONE && !(is_flag && cell->value) && !memchr(cell->text, '~', name->start))
            return true;
    }
    return false;
}

static bool has(const TableCell *cell, const ValueCondition *condition, const Sought *sought)
{
    vector_each (mask, &sought->masks)
        if (cell->value && (bits_of(cell) & *mask) == *mask)
            return true;
    vector_each (value, &sought->values)
        if (cell->value && bits_of(cell) == *value)
            return true;
    for (size_t i = 0; i < cell->item_count; i++)
        if (has(&cell->items[i], condition, sought))
            return true;
    return names_sought(cell, sought) ||
           (sought->part && bit_ranges_have_source(cell->parts, sought->part)) ||
           cell_has_number(cell, condition) || condition_fits_text(condition, cell->text);
}

static bool mark(const TableCells *cells, const ValueCondition *condition, const Sought *sought,
                 bool *fits)
{
    bool is_found = false;
    for (size_t i = 0; i < cells->count; i++)
        is_found |= fits[i] = has(&cells->items[i], condition, sought);
    return is_found;
}

void cells_have(Query *query, const TriedTables *tried, const TableCells *cells,
                const ValueCondition *condition, bool *fits, Buffer *note)
{
    Column column = {.query = query};
    Sought sought = {0};
    vector_each (cell, cells)
        add_cell(&column, cell);
    read_definitions(&column);
    if (condition->is_number && condition->number && holds_flags(&column))
        vector_push(&sought.masks, condition->number);
    bool is_possible = condition->is_number || seek_name(&column, condition->wanted, &sought);
    if (!mark(cells, condition, &sought, fits) && !is_possible) {
        column_packed_fields(query, tried, &column.packed_fields);
        if (!seek_name(&column, condition->wanted, &sought))
            seek_nearest(&column, condition, &sought, note);
        mark(cells, condition, &sought, fits);
    }
    sought_release(&sought);
    map_release(&column.joined);
    vector_release(&column.packed_fields);
    vector_release(&column.cells);
    vector_release(&column.names);
    map_release(&column.name_by_id);
}
