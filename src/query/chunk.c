/* The text and facts of chunks, kept for a while once they are decoded, and the arithmetic between
 * offsets and lines. Each chunk has one slot that it can use. */
#include "query/internal.h"

#include "base/lines.h"

enum { SLOT_COUNT = 127, PASSING_SLOT = SLOT_COUNT };

typedef struct {
    uint64_t text_key, facts_key; /* of what the slot holds; 0 for nothing */
    Buffer text;
    Numbers line_starts; /* within `text`, and then its length */
    ChunkFacts facts;
} Slot;

struct ChunkCache {
    Slot slots[SLOT_COUNT + 1];
};

static Slot *slot_for(Query *query, const StoredFile *file, uint32_t chunk)
{
    if (!query->chunks)
        query->chunks = memory_allocate(1, sizeof *query->chunks);
    return &query->chunks->slots[(file->id * 37 + chunk) % SLOT_COUNT];
}

void chunks_forget(Query *query)
{
    for (size_t i = 0; query->chunks && i <= PASSING_SLOT; i++) {
        Slot *slot = &query->chunks->slots[i];
        buffer_release(&slot->text);
        vector_release(&slot->line_starts);
        chunk_facts_release(&slot->facts);
    }
    free(query->chunks);
    query->chunks = NULL;
}

void chunk_read_facts(Query *query, const StoredFile *file, uint32_t chunk, ChunkFacts *facts)
{
    STORE_READ(query, store_chunk_facts, file, chunk, facts);
    if (query->failed) {
        chunk_facts_release(facts);
        *facts = (ChunkFacts){0};
    }
}

const ChunkFacts *chunk_facts(Query *query, const StoredFile *file, uint32_t chunk)
{
    Slot *slot = slot_for(query, file, chunk);
    if (slot->facts_key != map_pair(file->id, chunk)) {
        slot->facts_key = map_pair(file->id, chunk);
        chunk_read_facts(query, file, chunk, &slot->facts);
    }
    return &slot->facts;
}

static const Slot *load_text(Query *query, const StoredFile *file, uint32_t chunk, Slot *slot)
{
    if (slot->text_key != map_pair(file->id, chunk)) {
        slot->text_key = map_pair(file->id, chunk);
        STORE_READ(query, store_chunk_text, file, chunk, &slot->text);
        if (query->failed)
            buffer_release(&slot->text);
        lines_find(buffer_slice(&slot->text), &slot->line_starts);
    }
    return slot;
}

static const Slot *slot_with_text(Query *query, const StoredFile *file, uint32_t chunk)
{
    return load_text(query, file, chunk, slot_for(query, file, chunk));
}

/* Past the chunk's last line is an empty one, at its end. */
static Line line_in_slot(const Slot *slot, ChunkStart chunk, uint32_t index)
{
    const Numbers *starts = &slot->line_starts;
    uint32_t start = starts->items[MIN(index, starts->count - 1)];
    uint32_t end = starts->items[MIN((size_t)index + 1, starts->count - 1)];
    Slice text = slice_range(buffer_slice(&slot->text), start, end);
    text.length -= slice_ends_with(text, "\n");
    text.length -= slice_ends_with(text, "\r");
    return (Line){chunk.line + index, chunk.offset + start, text};
}

static Line line_around(const Slot *slot, ChunkStart chunk, uint32_t offset)
{
    return line_in_slot(slot, chunk, lines_index_of(&slot->line_starts, offset - chunk.offset));
}

Line line_at_offset(Query *query, const StoredFile *file, uint32_t offset)
{
    uint32_t chunk = stored_chunk_of_offset(file, offset);
    return line_around(slot_with_text(query, file, chunk), file->chunks[chunk], offset);
}

Line line_in_passing(Query *query, const StoredFile *file, uint32_t offset)
{
    uint32_t chunk = stored_chunk_of_offset(file, offset);
    const Slot *slot = slot_for(query, file, chunk);
    if (slot->text_key != map_pair(file->id, chunk))
        slot = load_text(query, file, chunk, &query->chunks->slots[PASSING_SLOT]);
    return line_around(slot, file->chunks[chunk], offset);
}

Line line_of_number(Query *query, const StoredFile *file, uint32_t number)
{
    uint32_t chunk = stored_chunk_of_line(file, number);
    ChunkStart start = file->chunks[chunk];
    return line_in_slot(slot_with_text(query, file, chunk), start, number - start.line);
}

Position position_at(Query *query, const StoredFile *file, uint32_t offset)
{
    Line line = line_at_offset(query, file, offset);
    return (Position){file->path, line.number, offset - line.start + 1};
}

void add_file_text(Query *query, const StoredFile *file, uint32_t start, uint32_t end, Buffer *out)
{
    for (uint32_t chunk = stored_chunk_of_offset(file, start);
         chunk < file->chunk_count && file->chunks[chunk].offset < end; chunk++) {
        uint32_t base = file->chunks[chunk].offset;
        Slice text = buffer_slice(&slot_with_text(query, file, chunk)->text);
        buffer_add_slice(out, slice_range(text, MAX(start, base) - base, end - base));
    }
}
