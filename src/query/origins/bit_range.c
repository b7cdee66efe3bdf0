#include "query/origins/bit_range.h"

#include <inttypes.h>
#include <stdio.h>

BitSpanText bit_span_text(uint32_t high, uint32_t low)
{
    BitSpanText span;
    if (high == low)
        (void)snprintf(span.text, sizeof span.text, "%" PRIu32, high);
    else
        (void)snprintf(span.text, sizeof span.text, "%" PRIu32 "-%" PRIu32, high, low);
    return span;
}

Slice bit_range_field(const BitRange *range)
{
    return range->source ? (Slice){range->source, strcspn(range->source, ".{")} : (Slice){0};
}

bool bit_ranges_have_source(BitRanges ranges, const char *name)
{
    for (const BitRange *range = ranges.items; ranges.count--; range++)
        if (range->source &&
            (slice_is(bit_range_field(range), name) || string_equal(range->source, name)))
            return true;
    return false;
}

void bit_range_add_part(const BitRange *part, Buffer *out)
{
    if (part->source)
        buffer_add_string(out, part->source);
    else
        buffer_format(out, "{%s}", bit_span_text(part->high, part->low).text);
    if (!part->source || part->high != part->low)
        buffer_format(out, "=%s", part->value);
}

void bit_ranges_add_parts(BitRanges parts, const char *separator, Buffer *out)
{
    for (size_t i = parts.count; i-- > 0;) {
        bit_range_add_part(&parts.items[i], out);
        buffer_add_string(out, i ? separator : "");
    }
}
