#include "text/printed_bits.h"

#include "text/lexer.h"

enum { MOST_DIGITS = 6 };

/* The length of the first item: up to a comma that stands in no brackets and no string. */
static size_t item_length(Slice list)
{
    size_t depth = 0;
    bool is_quoted = false;
    for (size_t at = 0; at < list.length; at++) {
        char byte = list.data[at];
        if (byte == '"' || is_quoted)
            is_quoted = is_quoted != (byte == '"');
        else if (byte == ',' && !depth)
            return at;
        else if (byte && strchr("([{<", byte))
            depth++;
        else if (byte && depth && strchr(")]}>", byte))
            depth--;
    }
    return list.length;
}

/* Takes `{N}` off the end. */
static uint32_t cut_index(Slice *text)
{
    if (!slice_ends_with(*text, "}"))
        return NONE;
    size_t start = text->length - 1;
    uint32_t index = 0;
    for (uint32_t scale = 1; start > 0 && text->length - start <= MOST_DIGITS &&
                             (unsigned)(text->data[start - 1] - '0') < 10;
         scale *= 10)
        index += scale * (uint32_t)(text->data[--start] - '0');
    if (start < 2 || start == text->length - 1 || text->data[start - 1] != '{')
        return NONE;
    text->length = start - 1;
    return index;
}

static PrintedBit read_bit(Slice text)
{
    if (slice_is(text, "?"))
        return (PrintedBit){BIT_UNSET, text, NONE};
    if (slice_is(text, "0") || slice_is(text, "1"))
        return (PrintedBit){BIT_CONSTANT, text, NONE};
    uint32_t index = cut_index(&text);
    size_t start = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (text.data[at] == ':' && at + 1 < text.length)
            start = at + 1;
        else if (!is_word_byte(text.data[at]) && text.data[at] != '.')
            return (PrintedBit){BIT_OF_EXPRESSION, text, index};
    }
    return (PrintedBit){start ? BIT_OF_ARGUMENT : BIT_OF_FIELD,
                        slice_range(text, start, text.length), index};
}

void printed_bits_read(Slice value, PrintedBits *bits)
{
    bits->count = 0;
    if (!slice_starts_with(value, "{ ") || !slice_ends_with(value, " }"))
        return;
    for (Slice list = slice_range(value, 2, value.length - 2); list.length;) {
        size_t length = item_length(list);
        if (!length) {
            bits->count = 0;
            return;
        }
        vector_push(bits, read_bit(slice_range(list, 0, length)));
        list = slice_range(list, length + strlen(", "), list.length);
    }
    for (size_t low = 0, high = bits->count; low + 1 < high; low++, high--) {
        PrintedBit first = bits->items[low];
        bits->items[low] = bits->items[high - 1];
        bits->items[high - 1] = first;
    }
}
