/* C does not tell flags from other constants, so the column is the evidence. A name is a flag if
 * the column combines names, or if its enumeration is one of bits. Its bits are its value, or in
 * `1 << MayLoad` the bit that its value counts. Which of the two holds shows in the *plain* cells
 * that name it, those that only add bits. If none does, its *siblings* stand in: the rest of its
 * enumeration, or the other macros of its file. */
#include "query/tables/flags.h"

enum { WORD_BITS = 64 };

Constant constant_in(Column *column, const Symbol *symbol)
{
    KnownName *name = &column->names.items[map_get(&column->name_by_id, symbol->id)];
    if (!name->is_read)
        name->constant = constant_of(column->query, symbol, &column->joined);
    name->is_read = true;
    return name->constant;
}

/* A name that is asked for. */
typedef struct {
    const Symbol *symbol;
    Constant constant;
    Body enumeration;
    Map members; /* their ids */
} Candidate;

static bool is_sibling(Column *column, const Candidate *candidate, const Symbol *named)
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

static Evidence gather(Column *column, const Candidate *candidate, bool is_of_siblings)
{
    Evidence evidence = {0};
    vector_each (cell, &column->cells) {
        for (size_t i = 0; i < (*cell)->name_count && is_plain(*cell); i++) {
            const Symbol *named = (*cell)->names[i].symbol;
            if (is_of_siblings
                    ? is_sibling(column, candidate, named) && constant_in(column, named).has_value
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
        if (!step || !is_sibling(column, candidate, name->symbol))
            continue;
        Constant other = constant_in(column, name->symbol);
        has_second |= other.step == step && other.value / step == 2;
        has_overlap |= other.step == step && other.value && !is_one_bit(other.value);
    }
    return has_second && has_overlap;
}

/* Whether some cell joins two of its siblings, or removes one. In `KIND | 0x100`, KIND is no flag.
 */
static bool combines_siblings(Column *column, const Candidate *candidate)
{
    vector_each (cell, &column->cells) {
        size_t count = 0;
        for (size_t i = 0; i < (*cell)->name_count; i++)
            count += is_sibling(column, candidate, (*cell)->names[i].symbol);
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
            if (name->symbol == candidate->symbol || !is_sibling(column, candidate, name->symbol))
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
    if (!combines_siblings(column, candidate) &&
        (is_value_of_field(column, candidate) || is_one_of_a_count(column, candidate) ||
         enumeration_counts(column->query, &candidate->enumeration)))
        return 0;
    bool is_flag = column->combines || evidence.adds || constant.is_bits ||
                   map_has(&column->joined, candidate->symbol->id) ||
                   enumeration_has_flags(column->query, &candidate->enumeration);
    return is_flag ? constant.value : 0;
}

/* A column could have a constant that it never names, if it names its siblings or has only numbers.
 */
static bool could_have(Column *column, const Candidate *candidate)
{
    if (map_has(&column->name_by_id, candidate->symbol->id) ||
        map_has(&column->joined, candidate->symbol->id))
        return true;
    vector_each (name, &column->names)
        if (candidate->constant.has_value && is_sibling(column, candidate, name->symbol))
            return true;
    return candidate->constant.has_value && !column->names.count;
}

Meaning column_meaning_of(Column *column, const Symbol *symbol)
{
    Candidate candidate = {symbol, constant_of(column->query, symbol, NULL),
                           .enumeration = enumeration_around(column->query, symbol)};
    vector_each (member, &candidate.enumeration.members)
        map_add(&candidate.members, member->hit.entry->symbol.id);
    Meaning meaning = {could_have(column, &candidate), .value = candidate.constant.value};
    if (meaning.is_possible)
        meaning.mask = mask_of(column, &candidate);
    vector_release(&candidate.enumeration.members);
    map_release(&candidate.members);
    return meaning;
}
