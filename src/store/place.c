/* An entry is the kind, the flags, a mask of the figures that are not zero, those figures, and then
 * one number for each chunk: the step from the chunk before, above what it holds. */
#include "store/place.h"

enum { HOLDS_BITS = 5 };

void place_put_head(Buffer *out, const PlaceHead *head)
{
#define FIGURE(member, Type, most) head->member,
    const uint32_t figures[] = {PLACE_FIGURES(FIGURE)};
    uint64_t mask = 0;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        mask |= (uint64_t)(figures[i] != 0) << i;
    wire_put_number(out, head->kind);
    wire_put_number(out, head->flags);
    wire_put_number(out, mask);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (figures[i])
            wire_put_number(out, figures[i]);
}

/* The figure that the lowest bit of `*mask` stands for. That bit is then dropped. */
static uint64_t take_figure(Reader *entry, uint64_t *mask, uint64_t most)
{
    bool is_there = *mask & 1;
    *mask >>= 1;
    return is_there ? wire_at_most(entry, wire_number(entry), most) : 0;
}

PlaceHead place_take_head(Reader *entry)
{
    PlaceHead head = {.kind = (SymbolKind)wire_index(entry, KIND_COUNT)};
    head.flags = wire_u32(entry);
    uint64_t mask = wire_number(entry);
#define TAKE_FIGURE(member, Type, most) head.member = (Type)take_figure(entry, &mask, most);
    PLACE_FIGURES(TAKE_FIGURE)
    while (mask)
        take_figure(entry, &mask, UINT64_MAX);
    return head;
}

void place_put_chunk(Buffer *out, uint32_t previous, PlaceChunk chunk)
{
    wire_put_number(out, (uint64_t)(chunk.chunk - previous) << HOLDS_BITS | chunk.holds);
}

bool place_take_chunk(Reader *entry, PlaceChunk *chunk)
{
    if (entry->at == entry->end)
        return false;
    uint64_t number = wire_number(entry);
    uint64_t step = number >> HOLDS_BITS;
    uint32_t holds = number & ((1U << HOLDS_BITS) - 1);
    bool is_repeat = step == 0 && chunk->holds;
    if (!holds || is_repeat || step >= UINT32_MAX - chunk->chunk) {
        wire_fail(entry);
        return false;
    }
    *chunk = (PlaceChunk){chunk->chunk + (uint32_t)step, holds};
    return true;
}

void places_put_entry(Buffer *out, FileId previous, FileId file, Slice entry)
{
    wire_put_number(out, file - previous - 1);
    wire_put_slice(out, entry);
}

bool places_take_entry(Reader *places, FileId *file, Slice *entry)
{
    if (places->at == places->end)
        return false;
    *file += wire_index(places, UINT32_MAX - *file) + 1;
    *entry = wire_slice(places);
    return !places->damaged;
}

/* Files may disagree on a symbol's kind. The highest rank wins: a definition's, else a
 * declaration's, else any. */
static uint32_t rank_of_kind(const PlaceHead *head)
{
    if (head->kind == KIND_UNKNOWN)
        return 0;
    uint32_t standing = head->counts.definitions ? 2 : head->counts.declarations > 0;
    return (standing * KIND_COUNT) + head->kind;
}

static uint32_t add_saturating(uint32_t total, uint32_t more)
{
    return total + MIN(more, UINT32_MAX - total);
}

bool places_summarize(Slice places, StoredSymbol *summary)
{
    Reader reader = wire_reader(places);
    StoredSymbol sum = {.symbol = summary->symbol};
    sum.symbol.flags = 0;
    uint32_t rank = 0;
    Slice bytes;
    for (FileId file = 0; places_take_entry(&reader, &file, &bytes);) {
        Reader entry = wire_reader(bytes);
        PlaceHead head = place_take_head(&entry);
        if (entry.damaged)
            return false;
        rank = MAX(rank, rank_of_kind(&head));
        sum.symbol.flags |= head.flags;
        sum.definitions = add_saturating(sum.definitions, head.counts.definitions);
        sum.declarations = add_saturating(sum.declarations, head.counts.declarations);
        sum.uses = add_saturating(sum.uses, head.counts.uses);
    }
    sum.symbol.kind = (SymbolKind)(rank % KIND_COUNT);
    *summary = sum;
    return wire_done(&reader);
}
