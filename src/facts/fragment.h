/* A fragment is one parse's facts about one file, as bytes. Equal facts give equal bytes, so the
 * cache keeps a header's fragment once however many units read the header.
 *
 * It is a run of tagged sections (facts/sections.h): one describes the symbols, and each other has
 * the rows of one kind of fact (facts/rows.h). */
#ifndef REFSCOPE_FACTS_FRAGMENT_H
#define REFSCOPE_FACTS_FRAGMENT_H

#include "base/buffer.h"
#include "facts/model.h"

/* The most that a fragment may unpack to. */
#define FRAGMENT_SIZE_LIMIT ((size_t)1 << 31)

/* Appends facts that are normalized. */
void fragment_encode(const Facts *facts, Buffer *out);

/* Adds the facts of the parts in `counted` to `facts`, as part 0. False if the bytes are damaged.
 */
bool fragment_decode(Slice bytes, Slice counted, Facts *facts);

#endif
