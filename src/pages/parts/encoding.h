/* An instruction's encoding as a diagram: a box for each range, as wide as its bits are many. */
#ifndef REFSCOPE_PAGES_PARTS_ENCODING_H
#define REFSCOPE_PAGES_PARTS_ENCODING_H

#include "pages/page.h"
#include "query/origins/bit_range.h"

/* `name` is the field's. It writes nothing for no ranges. */
void encoding_write(const Page *page, const char *name, BitRanges encoding);

#endif
