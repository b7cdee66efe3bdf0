/* Each word of 32 bits is a table with a column for each bit, so a range is a cell that spans some.
 * One that crosses words has a box in each. */
#include "pages/parts/encoding.h"

#include "pages/parts/html.h"
#include "questions/bits.h"

enum { WORD_BITS = 32 };

static void write_box(const Page *page, const char *name, const BitRange *range, uint32_t width)
{
    static const char *const classes[] = {
        [RANGE_UNSET] = "unset", [RANGE_CONSTANT] = "constant", [RANGE_OPERAND] = "operand"};
    html(page->out, "<td colspan=\"%u\" class=\"%s\" title=\"%s{%s} = %s%s%s\">%s", width,
         classes[range->kind], name, bit_span_text(range->high, range->low).text, range->value,
         range->source ? ", from " : "", range->source ? range->source : "",
         bit_range_caption(range));
    if (range->source)
        html(page->out, "<small>%.*s</small>", SLICE_ARGUMENTS(bit_range_field(range)));
    html(page->out, "</td>");
}

static void write_word(const Page *page, const char *name, BitRanges encoding, uint32_t high,
                       uint32_t low)
{
    html(page->out, "<table><thead><tr>");
    for (uint32_t bit = high + 1; bit-- > low;)
        html(page->out, "<th scope=\"col\">%u</th>", bit);
    html(page->out, "</tr></thead><tbody><tr>");
    vector_each (range, &encoding)
        if (range->low <= high && range->high >= low)
            write_box(page, name, range, MIN(range->high, high) - MAX(range->low, low) + 1);
    html(page->out, "</tr></tbody></table>\n");
}

void encoding_write(const Page *page, const char *name, BitRanges encoding)
{
    if (encoding.count == 0)
        return;
    html(page->out,
         "<figure class=\"encoding\" translate=\"no\" tabindex=\"0\"><figcaption>%s</figcaption>\n",
         name);
    for (uint32_t end = encoding.items[0].high + 1; end > 0;) {
        uint32_t low = (end - 1) / WORD_BITS * WORD_BITS;
        write_word(page, name, encoding, end - 1, low);
        end = low;
    }
    html(page->out, "</figure>\n");
}
