/* Turns the single bits of a record's field into ranges that a person can read.
 *
 * A record has only resolved values: `let TSFlags{1} = VALU` has left a 1 in it. Its classes still
 * have `VALU` in that position, since TableGen resolves fields only in records. So the record gives
 * the value of each bit, and its classes' layouts give the *source*. */
#include "query/origins/internal.h"

#include "text/printed_bits.h"

#include <errno.h>
#include <inttypes.h>

/* TableGen's code emitters and disassemblers look for this field. */
#define ENCODING_FIELD "Inst"

enum { WIDEST_IN_BINARY = 8, WIDEST_IN_DECIMAL = 16, WORD_BITS = 64, DIGIT_BITS = 4 };

typedef struct {
    RecordReader *reader;
    PrintedBits values;
    PrintedBits sources; /* one for each value; BIT_UNSET where none is known */
} Bits;

typedef VECTOR(BitRange) RangeVector;

/* A later class overrides an earlier one. But a field says more than an argument, which may only
 * copy another record's bits. */
static void find_sources(Bits *bits, const char *field)
{
    PrintedBits layout = {0};
    vector_fill(&bits->sources, bits->values.count, (PrintedBit){.kind = BIT_UNSET});
    const char *list = bits->reader->superclasses;
    bool is_direct = false;
    for (Slice name; superclasses_next(&list, &name, &is_direct);) {
        const StoredField *printed = record_reader_layout(bits->reader, name, field);
        printed_bits_read(slice_of(printed ? printed->value : ""), &layout);
        for (size_t i = 0; layout.count == bits->values.count && i < layout.count; i++) {
            BitKind kind = layout.items[i].kind;
            if (bits->values.items[i].kind == BIT_CONSTANT &&
                (kind == BIT_OF_FIELD ||
                 (kind == BIT_OF_ARGUMENT && bits->sources.items[i].kind != BIT_OF_FIELD)))
                bits->sources.items[i] = layout.items[i];
        }
    }
    vector_release(&layout);
}

/* Whether `bit` belongs with those from `top` down to it. The bits of a name may count down, or up
 * where a target numbers them from the left, as in `let Inst{6-10} = RT`. */
static bool goes_on_to(const PrintedBit *top, const PrintedBit *bit)
{
    if (bit->kind != top->kind || bit->kind <= BIT_CONSTANT)
        return bit->kind == top->kind;
    if (!slice_equal(bit->text, top->text) || top->index == NONE || bit->index == NONE)
        return false;
    uint32_t distance = (uint32_t)(top - bit);
    return top[-1].index < top->index ? bit->index + distance == top->index
                                      : top->index + distance == bit->index;
}

static uint64_t number_of_bits(const PrintedBit *bits, size_t count)
{
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number |= (uint64_t)slice_is(bits[i].text, "1") << i;
    return number;
}

/* Encodings read best in binary, and other numbers do not. */
static const char *spell_constant(Arena *arena, const PrintedBit *bits, size_t count, bool is_code)
{
    if (count == 1 || (!is_code && count <= WIDEST_IN_DECIMAL))
        return arena_format(arena, "%" PRIu64, number_of_bits(bits, count));
    size_t step = is_code && count <= WIDEST_IN_BINARY ? 1 : DIGIT_BITS;
    Buffer digits = {0};
    for (size_t left = (count + step - 1) / step; left-- > 0;) {
        uint64_t digit = number_of_bits(bits + (left * step), MIN(step, count - (left * step)));
        if (digit || digits.length || step == 1)
            buffer_add_byte(&digits, "0123456789abcdef"[digit]);
    }
    const char *text =
        digits.length ? arena_format(arena, "0%c%s", step == 1 ? 'b' : 'x', digits.data) : "0";
    buffer_release(&digits);
    return text;
}

/* `dst` for all of it, and else `imm{7-0}`. The width of what is no field of the record is not
 * known, so that counts as whole unless more of it stands elsewhere. */
static const char *spell_name(RecordReader *reader, const PrintedBits *bits, uint32_t high,
                              uint32_t low)
{
    const PrintedBit *top = &bits->items[high];
    uint32_t lowest = bits->items[low].index;
    const StoredField *field =
        top->kind == BIT_OF_FIELD ? record_reader_field(reader, top->text) : NULL;
    bool is_whole = lowest == 0;
    if (is_whole && field && type_is_bits(field->type))
        is_whole = strtoull(strchr(field->type, '<') + 1, NULL, 10) == top->index + 1ULL;
    vector_each (other, bits)
        is_whole = is_whole && !(other->index > top->index && slice_equal(other->text, top->text));
    Arena *answers = &reader->query->answers;
    if (is_whole || lowest == NONE)
        return arena_slice(answers, top->text);
    return arena_format(answers, "%.*s{%s}", SLICE_ARGUMENTS(top->text),
                        bit_span_text(top->index, lowest).text);
}

static BitRange range_of(const Bits *bits, uint32_t high, uint32_t low, bool is_code)
{
    BitKind kind = bits->values.items[high].kind;
    if (kind == BIT_UNSET)
        return (BitRange){high, low, RANGE_UNSET, "?", NULL};
    if (kind != BIT_CONSTANT)
        return (BitRange){high, low, RANGE_OPERAND,
                          spell_name(bits->reader, &bits->values, high, low), NULL};
    bool has_source = bits->sources.items[high].kind != BIT_UNSET;
    return (BitRange){high, low, RANGE_CONSTANT,
                      spell_constant(&bits->reader->query->answers, bits->values.items + low,
                                     high - low + 1, is_code),
                      has_source ? spell_name(bits->reader, &bits->sources, high, low) : NULL};
}

static void find_ranges(const Bits *bits, bool is_code, RangeVector *ranges)
{
    for (uint32_t low = (uint32_t)bits->values.count;
         low > 0 && query_goes_on(bits->reader->query);) {
        uint32_t high = --low;
        while (low > 0 && goes_on_to(&bits->values.items[high], &bits->values.items[low - 1]) &&
               goes_on_to(&bits->sources.items[high], &bits->sources.items[low - 1]))
            low--;
        vector_push(ranges, range_of(bits, high, low, is_code));
    }
}

static bool are_all(const PrintedBits *bits, BitKind kind)
{
    vector_each (bit, bits)
        if (bit->kind != kind)
            return false;
    return bits->count > 0;
}

static bool are_all_zero(const PrintedBits *bits)
{
    vector_each (bit, bits)
        if (!slice_is(bit->text, "0"))
            return false;
    return true;
}

static const char *spell_encoding(Arena *arena, BitRanges encoding)
{
    Buffer text = {0};
    vector_each (range, &encoding)
        buffer_format(&text, "%s{%s} = %s", text.length ? ", " : "",
                      bit_span_text(range->high, range->low).text, range->value);
    const char *kept = arena_slice(arena, buffer_slice(&text));
    buffer_release(&text);
    return kept;
}

/* `range` is a constant other than 0. */
static BitRange without_outer_zeros(const Bits *bits, BitRange range)
{
    while (slice_is(bits->values.items[range.high].text, "0"))
        range.high--;
    while (slice_is(bits->values.items[range.low].text, "0"))
        range.low++;
    return range_of(bits, range.high, range.low, false);
}

static void explain(Bits *bits, RecordField *field)
{
    Query *query = bits->reader->query;
    RangeVector ranges = {0};
    bool is_constant = are_all(&bits->values, BIT_CONSTANT);
    find_sources(bits, field->name);
    field->is_constant = is_constant;
    bool is_encoding = string_equal(field->name, ENCODING_FIELD);
    find_ranges(bits, is_encoding || !is_constant, &ranges);
    bool is_divided = ranges.count > 1;
    if (is_constant && is_encoding) {
        field->value =
            spell_constant(&query->answers, bits->values.items, bits->values.count, true);
        if (is_divided || !are_all_zero(&bits->values)) /* a pseudo-instruction's says nothing */
            field->encoding = (BitRanges){answer_copy(query, &ranges), ranges.count};
    } else if (is_constant) {
        field->value =
            spell_constant(&query->answers, bits->values.items, bits->values.count, false);
        vector_keep_if(range, &ranges, is_divided && !string_equal(range->value, "0"));
        vector_each (range, &ranges)
            if (!range->source)
                *range = without_outer_zeros(bits, *range);
        field->parts = (BitRanges){answer_copy(query, &ranges), ranges.count};
    } else if (is_divided) {
        field->encoding = (BitRanges){answer_copy(query, &ranges), ranges.count};
        field->value = spell_encoding(&query->answers, field->encoding);
    } else if (ranges.count) {
        field->value = ranges.items[0].value;
    }
    vector_release(&ranges);
}

static bool lies_beside(const char *path, const char *other)
{
    const char *name = strrchr(other, '/');
    return strncmp(path, other, name ? (size_t)(name - other) + 1 : 0) == 0 &&
           (name || !strchr(path, '/'));
}

static bool is_from_an_argument(RecordReader *reader, const StoredField *field)
{
    const char *list = reader->superclasses;
    bool is_direct = false;
    for (Slice name; superclasses_next(&list, &name, &is_direct);) {
        const StoredField *layout = record_reader_layout(reader, name, field->name);
        if (layout && layout->place.line == field->place.line &&
            string_equal(layout->place.path, field->place.path) &&
            (!*layout->value || strchr(layout->value, ':')))
            return true;
    }
    return false;
}

/* A library's class may set a field from an argument, which the target's `def` then gives. */
static bool is_set_by_target(RecordReader *reader, const StoredField *field)
{
    const char *root = reader->file->path;
    return lies_beside(field->place.path, root) ||
           (reader->head.places.count &&
            lies_beside(vector_last(&reader->head.places).path, root) &&
            is_from_an_argument(reader, field));
}

RecordField field_read(RecordReader *reader, const StoredField *field)
{
    Arena *answers = &reader->query->answers;
    RecordField read = {.type = arena_string(answers, field->type),
                        .name = arena_string(answers, field->name),
                        .place = position_of_record_place(reader->query, field->place)};
    read.is_own = read.place.path && is_set_by_target(reader, field);
    Bits bits = {.reader = reader};
    if (type_is_bits(field->type))
        printed_bits_read(slice_of(field->value), &bits.values);
    if (bits.values.count)
        explain(&bits, &read);
    if (!read.value)
        read.value = arena_string(answers, field->value);
    vector_release(&bits.values);
    vector_release(&bits.sources);
    return read;
}

void field_add_sources(RecordReader *reader, const StoredField *field, Map *seen, Strings *names)
{
    Bits bits = {.reader = reader};
    RangeVector ranges = {0};
    if (type_is_bits(field->type))
        printed_bits_read(slice_of(field->value), &bits.values);
    find_sources(&bits, field->name);
    find_ranges(&bits, false, &ranges);
    vector_each (range, &ranges) {
        if (!range->source || ranges.count == 1)
            continue;
        if (map_add(seen, hash_slice(bit_range_field(range))))
            vector_push(names, arena_slice(&reader->query->answers, bit_range_field(range)));
        if (map_add(seen, hash_string(range->source)))
            vector_push(names, range->source);
    }
    vector_release(&ranges);
    vector_release(&bits.values);
    vector_release(&bits.sources);
}

bool field_number(const StoredField *field, uint64_t *number)
{
    if (!type_is_bits(field->type)) {
        char *end = NULL;
        errno = 0;
        *number = (uint64_t)strtoll(field->value, &end, 10);
        return !errno && end != field->value && !*end;
    }
    PrintedBits bits = {0};
    printed_bits_read(slice_of(field->value), &bits);
    bool is_number = are_all(&bits, BIT_CONSTANT);
    for (size_t i = WORD_BITS; i < bits.count; i++)
        is_number = is_number && slice_is(bits.items[i].text, "0");
    *number = number_of_bits(bits.items, MIN(bits.count, WORD_BITS));
    vector_release(&bits);
    return is_number;
}

void unpacker_release(Unpacker *unpacker)
{
    record_reader_release(&unpacker->reader);
    vector_release(&unpacker->known);
    map_release(&unpacker->known_by_key);
}

BitRanges unpacker_parts(Unpacker *unpacker, const StoredField *field)
{
    if (!type_is_bits(field->type))
        return (BitRanges){0};
    uint64_t key = hash_add_string(hash_string(unpacker->reader.superclasses), field->name);
    uint32_t at = map_intern(&unpacker->known_by_key, hash_add_string(key, field->value),
                             (uint32_t)unpacker->known.count);
    if (at == unpacker->known.count)
        vector_push(&unpacker->known, field_read(&unpacker->reader, field).parts);
    return unpacker->known.items[at];
}
