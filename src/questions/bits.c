#include "questions/bits.h"

#include "base/memory.h"
#include "text/terminal.h"

enum { WIDEST_DIAGRAM = 92, LONGEST_CAPTION = 24 };

json_object *bit_ranges_value(BitRanges ranges)
{
    json_object *array = json_object_new_array();
    vector_each (range, &ranges) {
        json_object *object = value_with("high", number_value(range->high));
        value_put(object, "low", number_value(range->low));
        value_put(object, "value", string_value(range->value));
        value_put(object, "source", string_value(range->source));
        json_object_array_add(array, object);
    }
    return array;
}

const char *bit_range_caption(const BitRange *range)
{
    if (strlen(range->value) > LONGEST_CAPTION)
        return "...";
    bool is_binary = range->kind == RANGE_CONSTANT && string_starts_with(range->value, "0b");
    return range->value + (is_binary ? strlen("0b") : 0);
}

/*  63  60 59  58 56
 * +------+---+-----+
 * | 0110 | 0 | 111 |
 * +------+---+-----+ */
typedef struct {
    Buffer numbers, edge, boxes;
} Diagram;

static void add_box(Diagram *diagram, const BitRange *range)
{
    Buffer caption = {0};
    add_printable(&caption, slice_of(bit_range_caption(range)));
    BitSpanText high = bit_span_text(range->high, range->high);
    BitSpanText low =
        range->low < range->high ? bit_span_text(range->low, range->low) : (BitSpanText){""};
    size_t width = MAX(caption.length + 2, strlen(high.text) + 1 + strlen(low.text));
    buffer_format(&diagram->numbers, " %s%*s", high.text, (int)(width - strlen(high.text)),
                  low.text);
    buffer_add_byte(&diagram->edge, '+');
    for (size_t i = 0; i < width; i++)
        buffer_add_byte(&diagram->edge, '-');
    size_t before = (width - caption.length) / 2;
    buffer_format(&diagram->boxes, "|%*s%-*s", (int)before, "", (int)(width - before),
                  buffer_string(&caption));
    buffer_release(&caption);
}

static void end_row(Diagram *diagram, const char *indent, Buffer *out)
{
    while (slice_ends_with(buffer_slice(&diagram->numbers), " "))
        buffer_set_length(&diagram->numbers, diagram->numbers.length - 1);
    const char *edge = buffer_string(&diagram->edge);
    buffer_format(out, "%s%s\n%s%s+\n", indent, buffer_string(&diagram->numbers), indent, edge);
    buffer_format(out, "%s%s|\n%s%s+\n", indent, buffer_string(&diagram->boxes), indent, edge);
    buffer_release(&diagram->numbers);
    buffer_release(&diagram->edge);
    buffer_release(&diagram->boxes);
}

void bits_draw(BitRanges encoding, const char *indent, Buffer *out)
{
    Diagram diagram = {0};
    vector_each (range, &encoding) {
        if (diagram.edge.length + strlen(bit_range_caption(range)) > WIDEST_DIAGRAM)
            end_row(&diagram, indent, out);
        add_box(&diagram, range);
    }
    if (diagram.edge.length)
        end_row(&diagram, indent, out);
}
