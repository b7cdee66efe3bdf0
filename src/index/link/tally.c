#include "index/link/tally.h"

#include "store/place.h"

/* One of a list of chunks. */
typedef struct ChunkLink {
    PlaceChunk chunk;
    uint32_t next;
} ChunkLink;

typedef struct TallyEntry {
    SymbolId id;
    const char *name, *qualified;
    PlaceHead head;
    uint32_t first_link, last_link;
    uint32_t offset, counted_roles; /* of the last token counted */
} TallyEntry;

/* The entry moves when another is added. A symbol that the facts fail to describe has no name. */
static TallyEntry *entry_of(Tally *tally, SymbolId id)
{
    uint32_t index = map_intern(&tally->indexes, id, (uint32_t)tally->entries.count);
    if (index == tally->entries.count) {
        TallyEntry fresh = {
            .id = id, .name = "", .qualified = "", .first_link = NONE, .last_link = NONE};
        vector_push(&tally->entries, fresh);
    }
    return &tally->entries.items[index];
}

static TallyEntry *add_symbol(Tally *tally, const Symbol *symbol)
{
    TallyEntry *entry = entry_of(tally, symbol->id);
    entry->name = symbol->name;
    entry->qualified = symbol->qualified;
    entry->head.kind = symbol->kind;
    entry->head.flags |= symbol->flags;
    return entry;
}

static void note_chunk(Tally *tally, TallyEntry *entry, PlaceChunk chunk)
{
    ChunkLink *last = entry->last_link == NONE ? NULL : &tally->links.items[entry->last_link];
    if (last && last->chunk.chunk == chunk.chunk) {
        last->chunk.holds |= chunk.holds;
        return;
    }
    entry->last_link = (uint32_t)tally->links.count;
    *(last ? &last->next : &entry->first_link) = entry->last_link;
    vector_push(&tally->links, (ChunkLink){chunk, NONE});
}

/* One token counts once in each role, however many occurrences it has. */
static void count_roles(TallyEntry *entry, const Occurrence *occurrence)
{
    if (entry->offset != occurrence->offset)
        entry->counted_roles = 0;
    uint32_t roles = occurrence->roles & (occurrence->roles & ROLE_USE ? UINT32_MAX : ROLE_CLASSES);
    roles &= ~entry->counted_roles;
    entry->offset = occurrence->offset;
    entry->counted_roles |= roles;
    PlaceCounts *counts = &entry->head.counts;
    counts->definitions += (roles & ROLE_DEFINITION) != 0;
    counts->declarations += (roles & ROLE_DECLARATION) != 0;
    counts->uses += (roles & ROLE_USE) != 0;
    counts->reads += (roles & ROLE_READ) != 0;
    counts->writes += (roles & ROLE_WRITE) != 0;
    counts->calls += (roles & ROLE_CALL) != 0;
    counts->addresses += (roles & ROLE_ADDRESS) != 0;
}

Tally tally_source(const LinkSource *source)
{
    Tally tally = {0};
    vector_reserve(&tally.entries, source->facts.symbols.count + source->mentions.count);
    map_reserve(&tally.indexes, source->facts.symbols.count + source->mentions.count);
    vector_each (symbol, &source->facts.symbols)
        add_symbol(&tally, symbol);
    vector_each (mention, &source->mentions) {
        PlaceHead *head = &add_symbol(&tally, &mention->name)->head;
        head->mention_line = mention->line;
        head->mention_reason = mention->reason;
    }
    uint32_t chunk = 0;
    vector_each (occurrence, &source->facts.occurrences) {
        while (source->chunks.items[chunk + 1].offset <= occurrence->offset)
            chunk++;
        TallyEntry *entry = entry_of(&tally, occurrence->symbol);
        count_roles(entry, occurrence);
        note_chunk(&tally, entry, (PlaceChunk){chunk, occurrence->roles & ROLE_CLASSES});
        if ((occurrence->roles & ROLE_CALL) && occurrence->container)
            note_chunk(&tally, entry_of(&tally, occurrence->container),
                       (PlaceChunk){chunk, HOLDS_CALLEE});
    }
    vector_each (entry, &tally.entries)
        if (entry->first_link == NONE)
            vector_push(&tally.strays, entry->id);
    return tally;
}

void tally_release(Tally *tally)
{
    vector_release(&tally->entries);
    vector_release(&tally->links);
    map_release(&tally->indexes);
    vector_release(&tally->strays);
}

void tally_post(const Tally *tally, FileId file, Postings *postings)
{
    Buffer bytes = {0};
    vector_each (entry, &tally->entries) {
        buffer_set_length(&bytes, 0);
        place_put_head(&bytes, &entry->head);
        uint32_t previous = 0;
        for (uint32_t at = entry->first_link; at != NONE; at = tally->links.items[at].next) {
            place_put_chunk(&bytes, previous, tally->links.items[at].chunk);
            previous = tally->links.items[at].chunk.chunk;
        }
        postings_add(postings, &(Posting){entry->id, file, buffer_slice(&bytes), entry->name,
                                          entry->qualified});
    }
    buffer_release(&bytes);
}
