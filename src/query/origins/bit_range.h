/* Some neighbouring bits of a TableGen field, such as `Inst{51-48} = dst`. */
#ifndef REFSCOPE_QUERY_ORIGINS_BIT_RANGE_H
#define REFSCOPE_QUERY_ORIGINS_BIT_RANGE_H

#include "base/buffer.h"

#include <stdint.h>

typedef enum { RANGE_UNSET, RANGE_CONSTANT, RANGE_OPERAND } RangeKind;

typedef struct {
    uint32_t high, low;
    RangeKind kind;
    const char *value;  /* "?", "0b0110", "dst" or "imm{7-0}" */
    const char *source; /* of a constant: the field or argument that a class puts there; or NULL */
} BitRange;

/* The highest first. */
typedef struct {
    const BitRange *items;
    size_t count;
} BitRanges;

/* "51-48", or "59" for a single bit. */
typedef struct {
    char text[sizeof "4294967295-4294967295"];
} BitSpanText;

BitSpanText bit_span_text(uint32_t high, uint32_t low);
/* The field that a range comes from, without a member or bits: the `Type` of `Type.Value`. */
Slice bit_range_field(const BitRange *range);
/* Whether one of the ranges comes from `name`, which is a field, or a member or bits of one. */
bool bit_ranges_have_source(BitRanges ranges, const char *name);
/* "VALU", "Type.Value=5", or "{11}=1" for bits that no field explains. */
void bit_range_add_part(const BitRange *part, Buffer *out);
/* All the parts of a packed value, the lowest first. */
void bit_ranges_add_parts(BitRanges parts, const char *separator, Buffer *out);

#endif
