/* The text and facts of chunks, kept for a while once they are decoded, and the arithmetic between
 * offsets and lines. Each chunk has one slot that it can use. */
#include "query/internal.h"

enum { SLOT_COUNT = 127 };

typedef struct {
    uint64_t text_key, facts_key; /* of what the slot holds; 0 for nothing */
    Buffer text;
    Numbers line_starts; /* within `text`, and then its length */
    ChunkFacts facts;
} Slot;

struct ChunkCache {
    Slot slots[SLOT_COUNT];
};

static Slot *slot_for(Query *query, const StoredFile *file, uint32_t chunk)
{
    if (!query->chunks)
        query->chunks = memory_allocate(1, sizeof *query->chunks);
    return &query->chunks->slots[(file->id * 37 + chunk) % SLOT_COUNT];
}

void chunks_forget(Query *query)
{
    for (size_t i = 0; query->chunks && i < SLOT_COUNT; i++) {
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

/* The offset of the first `byte` from `at` on, or the text's length. */
static size_t find_byte(Slice text, size_t at, char byte)
{
    const char *found = memchr(text.data + at, byte, text.length - at);
    return found ? (size_t)(found - text.data) : text.length;
}

static void find_line_starts(Slice text, Numbers *starts)
{
    starts->count = 0;
    size_t feed = find_byte(text, 0, '\n');
    size_t carriage = find_byte(text, 0, '\r');
    size_t at = 0;
    do {
        vector_push(starts, (uint32_t)at);
        if (feed < at)
            feed = find_byte(text, at, '\n');
        if (carriage < at)
            carriage = find_byte(text, at, '\r');
        at = (carriage + 1 < feed ? carriage : feed) + 1;
    } while (at < text.length);
    vector_push(starts, (uint32_t)text.length);
}

static const Slot *slot_with_text(Query *query, const StoredFile *file, uint32_t chunk)
{
    Slot *slot = slot_for(query, file, chunk);
    if (slot->text_key != map_pair(file->id, chunk)) {
        slot->text_key = map_pair(file->id, chunk);
        STORE_READ(query, store_chunk_text, file, chunk, &slot->text);
        if (query->failed)
            buffer_release(&slot->text);
        find_line_starts(buffer_slice(&slot->text), &slot->line_starts);
    }
    return slot;
}

static Line line_in_slot(const Slot *slot, ChunkStart chunk, size_t index)
{
    const uint32_t *starts = slot->line_starts.items;
    Slice text = slice_range(buffer_slice(&slot->text), starts[index], starts[index + 1]);
    text.length -= slice_ends_with(text, "\n");
    text.length -= slice_ends_with(text, "\r");
    return (Line){chunk.line + (uint32_t)index, chunk.offset + starts[index], text};
}

Line line_at_offset(Query *query, const StoredFile *file, uint32_t offset)
{
    uint32_t chunk = stored_chunk_of_offset(file, offset);
    const Slot *slot = slot_with_text(query, file, chunk);
    size_t low = 0;
    size_t high = slot->line_starts.count - 1;
    while (high - low > 1) {
        size_t middle = low + ((high - low) / 2);
        if (slot->line_starts.items[middle] <= offset - file->chunks[chunk].offset)
            low = middle;
        else
            high = middle;
    }
    return line_in_slot(slot, file->chunks[chunk], low);
}

Line line_of_number(Query *query, const StoredFile *file, uint32_t number)
{
    uint32_t chunk = stored_chunk_of_line(file, number);
    const Slot *slot = slot_with_text(query, file, chunk);
    size_t index = number - file->chunks[chunk].line;
    if (index + 1 >= slot->line_starts.count)
        return (Line){number, file->chunks[chunk + 1].offset, slice_of("")};
    return line_in_slot(slot, file->chunks[chunk], index);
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
