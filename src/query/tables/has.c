/* What `COLUMN~NAME` means. A cell has a flag if its value has the flag's bits, however it is
 * written: `LoadStore` has Load, and `7 & ~Load` has not. It has any other name if it names it.
 *
 * C does not tell flags from other constants, so the column is the evidence. A name is a flag if
 * the column combines names, or if its enumeration is one of bits. Its bits are its value, or in
 * `1 << MayLoad` the bit that its value counts. Which of the two holds shows in the *plain* cells
 * that name it, those that only add bits. If none does, the rest of its enumeration stands in. */
#include "query/tables/internal.h"

#include "query/core/target.h"
#include "text/nearest.h"

#include <float.h>
#include <math.h>
#include <strings.h>

enum { WORD_BITS = 64, MOST_NAMESAKES = 64, MOST_ENUMERATIONS = 16 };

typedef struct {
    const Symbol *symbol;
    Constant constant;
    bool is_read; /* the constant */
} KnownName;

typedef struct {
    Query *query;
    VECTOR(const TableCell *) cells; /* with the items of lists */
    VECTOR(KnownName) names;
    Map name_by_id;
    Map joined;    /* the ids of the flags that the definitions of its names join */
    bool combines; /* some cell joins or removes flags */
    bool is_packed, has_values;
    Strings packed_fields; /* filled only once a name is found in no cell */
} Column;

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

static uint64_t bits_of(const TableCell *cell)
{
    return strtoull(cell->value, NULL, 10); /* which takes a minus too */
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

/* `symbol` is one of the column's names. */
static Constant constant_in(Column *column, const Symbol *symbol)
{
    KnownName *name = &column->names.items[map_get(&column->name_by_id, symbol->id)];
    if (!name->is_read)
        name->constant = constant_of(column->query, symbol, &column->joined);
    name->is_read = true;
    return name->constant;
}

/* `RW` joins READ if it is defined as `READ | WRITE`. */
static void read_definitions(Column *column)
{
    vector_each (name, &column->names)
        if (name->symbol->kind != KIND_ENUMERATOR && column->has_values &&
            query_goes_on(column->query))
            constant_in(column, name->symbol);
}

/* A name that is asked for, with its kin: the rest of its enumeration, or the other macros of its
 * file. */
typedef struct {
    const Symbol *symbol;
    Constant constant;
    Body enumeration;
    Map members; /* their ids */
} Candidate;

static bool is_kin(Column *column, const Candidate *candidate, const Symbol *named)
{
    if (named->kind != candidate->symbol->kind)
        return false;
    return named->kind == KIND_ENUMERATOR
               ? map_has(&candidate->members, named->id)
               : constant_in(column, named).file == candidate->constant.file;
}

static bool is_plain(const TableCell *cell)
{
    return cell->value && !strpbrk(cell->text, "~&^?!+-*/%");
}

/* What the plain cells show of some names. */
typedef struct {
    size_t count;
    bool denies_mask, denies_position;
    bool shifts;
    bool adds;       /* some value has more bits than the name */
    uint64_t common; /* the bits that all have */
    bool stands_alone;
} Evidence;

static void weigh(Evidence *evidence, const TableCell *cell, const Symbol *symbol, uint64_t value)
{
    uint64_t bits = bits_of(cell);
    evidence->common = evidence->count++ ? evidence->common & bits : bits;
    evidence->denies_mask |= (bits & value) != value;
    evidence->denies_position |= value >= WORD_BITS || !((bits >> value) & 1);
    evidence->shifts |= strstr(cell->text, "<<") != NULL;
    evidence->adds |= bits != value;
    evidence->stands_alone |= string_equal(cell->text, symbol->name);
}

static Evidence gather(Column *column, const Candidate *candidate, bool is_of_kin)
{
    Evidence evidence = {0};
    vector_each (cell, &column->cells) {
        for (size_t i = 0; i < (*cell)->name_count && is_plain(*cell); i++) {
            const Symbol *named = (*cell)->names[i].symbol;
            if (is_of_kin ? is_kin(column, candidate, named) && constant_in(column, named).has_value
                          : named == candidate->symbol)
                weigh(&evidence, *cell, named, constant_in(column, named).value);
        }
    }
    return evidence;
}

/* `1 << 4`, `2 << 4` and `3 << 4` are the values of one field. */
static bool is_value_of_field(Column *column, const Candidate *candidate)
{
    uint64_t step = candidate->constant.step;
    bool has_second = step && candidate->constant.value / step == 2;
    bool has_overlap = !is_one_bit(candidate->constant.value);
    vector_each (name, &column->names) {
        if (!step || !is_kin(column, candidate, name->symbol))
            continue;
        Constant other = constant_in(column, name->symbol);
        has_second |= other.step == step && other.value / step == 2;
        has_overlap |= other.step == step && other.value && !is_one_bit(other.value);
    }
    return has_second && has_overlap;
}

/* Whether some cell joins two of its kin, or removes one. In `KIND | 0x100`, KIND is no flag. */
static bool combines_kin(Column *column, const Candidate *candidate)
{
    vector_each (cell, &column->cells) {
        size_t count = 0;
        for (size_t i = 0; i < (*cell)->name_count; i++)
            count += is_kin(column, candidate, (*cell)->names[i].symbol);
        if ((count > 1 && strchr((*cell)->text, '|') && !strstr((*cell)->text, "<<")) ||
            (count && strchr((*cell)->text, '~')))
            return true;
    }
    return false;
}

/* In a column of `T1 | 0x100` and `T3 | 0x100`, the bare 3 shows that T1 is one of a count. A file
 * has macros of many kinds, so only those that the column names are taken for siblings. */
static bool is_one_of_a_count(Column *column, const Candidate *candidate)
{
    Constant own = candidate->constant;
    if (own.is_bits || map_has(&column->joined, candidate->symbol->id))
        return false;
    Siblings siblings = siblings_in_enumeration(column->query, &candidate->enumeration);
    if (candidate->symbol->kind != KIND_ENUMERATOR) {
        vector_push(&siblings, (Sibling){candidate->symbol->name, own.value, false});
        vector_each (name, &column->names) {
            if (name->symbol == candidate->symbol || !is_kin(column, candidate, name->symbol))
                continue;
            Constant other = constant_in(column, name->symbol);
            vector_push(&siblings, (Sibling){name->symbol->name, other.value, other.is_bits});
        }
    }
    bool counts = siblings_count_through(&siblings, own.value);
    vector_release(&siblings);
    return counts;
}

/* 0 if it is no flag. */
static uint64_t mask_of(Column *column, const Candidate *candidate)
{
    Constant constant = candidate->constant;
    Evidence evidence = gather(column, candidate, false);
    if (!constant.has_value)
        return column->combines && (evidence.stands_alone || is_one_bit(evidence.common))
                   ? evidence.common
                   : 0;
    if (!evidence.count)
        evidence = gather(column, candidate, true);
    if (evidence.count && !evidence.denies_position && (evidence.denies_mask || evidence.shifts))
        return constant.value < WORD_BITS ? (uint64_t)1 << constant.value : 0;
    if (evidence.denies_mask)
        return 0;
    if (!combines_kin(column, candidate) &&
        (is_value_of_field(column, candidate) || is_one_of_a_count(column, candidate) ||
         enumeration_counts(column->query, &candidate->enumeration)))
        return 0;
    bool is_flag = column->combines || evidence.adds || constant.is_bits ||
                   map_has(&column->joined, candidate->symbol->id) ||
                   enumeration_has_flags(column->query, &candidate->enumeration);
    return is_flag ? constant.value : 0;
}

/* A column could have a constant that it never names, if it names its kin or has only numbers. */
static bool could_have(Column *column, const Candidate *candidate)
{
    if (map_has(&column->name_by_id, candidate->symbol->id) ||
        map_has(&column->joined, candidate->symbol->id))
        return true;
    vector_each (name, &column->names)
        if (candidate->constant.has_value && is_kin(column, candidate, name->symbol))
            return true;
    return candidate->constant.has_value && !column->names.count;
}

static void seek_symbol(Column *column, const Symbol *symbol, Sought *sought)
{
    Candidate candidate = {symbol, constant_of(column->query, symbol, NULL),
                           .enumeration = enumeration_around(column->query, symbol)};
    vector_each (member, &candidate.enumeration.members)
        map_add(&candidate.members, member->hit.entry->symbol.id);
    if (could_have(column, &candidate)) {
        uint64_t mask = mask_of(column, &candidate);
        if (mask)
            vector_push(&sought->masks, mask);
        else if (!column->names.count)
            vector_push(&sought->values, candidate.constant.value);
        map_put(&sought->named, symbol->id, mask != 0);
    }
    vector_release(&candidate.enumeration.members);
    map_release(&candidate.members);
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
