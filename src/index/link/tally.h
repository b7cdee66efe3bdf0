/* Inverts a file's facts: for each symbol, it counts what the file has of it, and lists the chunks
 * where. That is the file's entry in the symbol's places (store/place.h). */
#ifndef REFSCOPE_INDEX_LINK_TALLY_H
#define REFSCOPE_INDEX_LINK_TALLY_H

#include "base/map.h"
#include "index/link/postings.h"
#include "index/link/source.h"

typedef struct {
    VECTOR(struct TallyEntry) entries;
    VECTOR(struct ChunkLink) links;
    Map indexes;   /* from a symbol to its entry */
    Hashes strays; /* the symbols whose entries have no chunks */
} Tally;

/* `source` is derived, and must outlast the tally. */
Tally tally_source(const LinkSource *source);
void tally_release(Tally *tally);

static inline bool tally_has(const Tally *tally, SymbolId id)
{
    return map_has(&tally->indexes, id);
}

/* Posts every entry, as that of `file`. */
void tally_post(const Tally *tally, FileId file, Postings *postings);

#endif
