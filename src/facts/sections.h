/* Tagged sections let a stored record grow. A record is a run of them, in any order, each a tag, a
 * length and that many bytes. A reader skips the tags that it does not know, and takes a missing
 * section for an empty one, so empty ones are never written.
 *
 *     size_t start = out->length;
 *     wire_put_string(out, "some bytes");
 *     section_finish(out, start, 3);
 */
#ifndef REFSCOPE_FACTS_SECTIONS_H
#define REFSCOPE_FACTS_SECTIONS_H

#include "base/wire.h"

/* Makes a section of all that `out` has from `start` on. */
void section_finish(Buffer *out, size_t start, uint32_t tag);
/* A section that is one number. It is left out for 0. */
void section_put_number(Buffer *out, uint32_t tag, uint64_t number);

/* Our own tags are below this. A later refscope's need not be. */
enum { SECTION_TAG_LIMIT = 32 };

typedef struct {
    Slice by_tag[SECTION_TAG_LIMIT]; /* these point into the record */
    bool damaged;
} Sections;

Sections sections_split(Slice record);
/* Points `reader` at a section. False if that is missing, or if damage was found before. */
bool sections_enter(const Sections *sections, uint32_t tag, Reader *reader);
/* It is damage if the reader met a fault, or has bytes left. */
void sections_leave(Sections *sections, const Reader *reader);
/* A missing section gives 0. One that is not a number below `limit` is damage. */
uint32_t sections_take_number(Sections *sections, uint32_t tag, size_t limit);

#endif
