/* The bytes of the column `places` of a symbol, which says where the symbol occurs. It has an
 * *entry* for each file that touches the symbol, in order of file id. An entry has a head with
 * counts, and then the chunks that have occurrences. It depends on nothing but its file, so it can
 * be replaced without reading the others. */
#ifndef REFSCOPE_STORE_PLACE_H
#define REFSCOPE_STORE_PLACE_H

#include "store/store.h"

/* The head of an entry. Its chunks follow. */
typedef struct {
    SymbolKind kind; /* these two as the file gives them */
    uint32_t flags;
    PlaceCounts counts;
    uint32_t mention_line; /* 0 if there is no mention */
    MentionReason mention_reason;
} PlaceHead;

/* The figures of a head, in the order of their bits in its mask, each with its type and its highest
 * value. A new one goes last: a reader skips the figures of bits that it does not know. */
#define PLACE_FIGURES(X)                                                                           \
    X(counts.definitions, uint32_t, UINT32_MAX)                                                    \
    X(counts.declarations, uint32_t, UINT32_MAX)                                                   \
    X(counts.uses, uint32_t, UINT32_MAX)                                                           \
    X(counts.reads, uint32_t, UINT32_MAX)                                                          \
    X(counts.writes, uint32_t, UINT32_MAX)                                                         \
    X(counts.calls, uint32_t, UINT32_MAX)                                                          \
    X(counts.addresses, uint32_t, UINT32_MAX)                                                      \
    X(mention_line, uint32_t, UINT32_MAX)                                                          \
    X(mention_reason, MentionReason, MENTION_COUNT - 1)

void place_put_head(Buffer *out, const PlaceHead *head);
/* `previous` is the chunk before it in the entry, or 0. */
void place_put_chunk(Buffer *out, uint32_t previous, PlaceChunk chunk);

PlaceHead place_take_head(Reader *entry);
/* Steps `chunk`, which starts as zero, to the entry's next one. False at the end, or on a fault. */
bool place_take_chunk(Reader *entry, PlaceChunk *chunk);

/* `previous` is the file of the entry before it, or 0. */
void places_put_entry(Buffer *out, FileId previous, FileId file, Slice entry);
/* Steps `file`, which starts as 0, to the next entry's. False at the end, or on a fault. */
bool places_take_entry(Reader *places, FileId *file, Slice *entry);

/* Sets the kind, flags and counts that follow from the entries, whatever their order. False if they
 * are damaged. */
bool places_summarize(Slice places, StoredSymbol *summary);

#endif
