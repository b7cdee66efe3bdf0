/* Ranges of bits as JSON, and an encoding as a diagram in text. */
#ifndef REFSCOPE_QUESTIONS_BITS_H
#define REFSCOPE_QUESTIONS_BITS_H

#include "query/origins/bit_range.h"
#include "questions/json_value.h"

json_object *bit_ranges_value(BitRanges ranges);
/* What a diagram has in a range's box: its value, with binary digits bare. */
const char *bit_range_caption(const BitRange *range);
/* Appends whole lines, each after `indent`. A long diagram goes on below. */
void bits_draw(BitRanges encoding, const char *indent, Buffer *out);

#endif
