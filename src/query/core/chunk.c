/* The text and facts of chunks, kept for a while once they are decoded, and the arithmetic between
 * offsets and lines. Each chunk has one slot that it can use. */
#include "query/core/internal.h"

#include "base/sort.h"
#include "text/lines.h"

enum { SLOT_COUNT = 127, PASSING_SLOT = SLOT_COUNT };
/* Only a very long line, or a macro that makes much, gives a chunk more than these. */
enum { USUAL_OCCURRENCES = 8192, USUAL_BYTES = 256 << 10 };

typedef VECTOR(Occurrence) Occurrences;

typedef struct {
    uint64_t text_key, facts_key; /* of what the slot holds; 0 for nothing */
    Buffer text;
    Numbers line_starts; /* within `text`, and then its length */
    ChunkFacts facts;
    Occurrences sorted[2]; /* by Grouping: those of an unusual chunk, once they are needed */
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

static void empty_slot(Slot *slot)
{
    slot->text_key = slot->facts_key = 0;
    buffer_release(&slot->text);
    vector_release(&slot->line_starts);
    chunk_facts_release(&slot->facts);
    vector_release(&slot->sorted[BY_SYMBOL]);
    vector_release(&slot->sorted[BY_CONTAINER]);
}

void chunks_forget(Query *query)
{
    for (size_t i = 0; query->chunks && i <= PASSING_SLOT; i++)
        empty_slot(&query->chunks->slots[i]);
    free(query->chunks);
    query->chunks = NULL;
}

void chunks_trim(Query *query)
{
    for (size_t i = 0; query->chunks && i <= PASSING_SLOT; i++) {
        Slot *slot = &query->chunks->slots[i];
        if (slot->text.capacity > USUAL_BYTES ||
            slot->facts.occurrences.capacity > 2 * (size_t)USUAL_OCCURRENCES)
            empty_slot(slot);
    }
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
        slot->sorted[BY_SYMBOL].count = slot->sorted[BY_CONTAINER].count = 0;
        chunk_read_facts(query, file, chunk, &slot->facts);
    }
    return &slot->facts;
}

const ChunkFacts *facts_at_offset(Query *query, const StoredFile *file, uint32_t offset)
{
    return chunk_facts(query, file, stored_chunk_of_offset(file, offset));
}

static int compare_symbols(const void *left, const void *right)
{
    return COMPARE(((const Occurrence *)left)->symbol, ((const Occurrence *)right)->symbol);
}

static int compare_containers(const void *left, const void *right)
{
    return COMPARE(((const Occurrence *)left)->container, ((const Occurrence *)right)->container);
}

OccurrenceList chunk_occurrences_near(Query *query, const StoredFile *file, uint32_t chunk,
                                      Grouping grouping, SymbolId id)
{
    const ChunkFacts *facts = chunk_facts(query, file, chunk);
    if (facts->occurrences.count <= USUAL_OCCURRENCES)
        return (OccurrenceList){facts->occurrences.items, facts->occurrences.count};
    Comparator compare = grouping == BY_SYMBOL ? compare_symbols : compare_containers;
    Occurrences *sorted = &slot_for(query, file, chunk)->sorted[grouping];
    if (!sorted->count) {
        vector_each (occurrence, &facts->occurrences)
            vector_push(sorted, *occurrence);
        vector_merge_sort(sorted, compare);
    }
    const Occurrence wanted = {.symbol = id, .container = id};
    size_t first = vector_lower_bound(sorted, &wanted, compare);
    size_t end = first;
    while (end < sorted->count && compare(&sorted->items[end], &wanted) == 0)
        end++;
    return (OccurrenceList){sorted->items + first, end - first};
}

static int compare_offsets(const void *occurrence, const void *offset)
{
    return COMPARE(((const Occurrence *)occurrence)->offset, *(const uint32_t *)offset);
}

OccurrenceList occurrences_between(const ChunkFacts *facts, uint32_t start, uint32_t end)
{
    size_t first = vector_lower_bound(&facts->occurrences, &start, compare_offsets);
    size_t last = vector_lower_bound(&facts->occurrences, &end, compare_offsets);
    return first < last ? (OccurrenceList){facts->occurrences.items + first, last - first}
                        : (OccurrenceList){0};
}

static int compare_details(const void *left_item, const void *right_item)
{
    const Detail *left = left_item;
    const Detail *right = right_item;
    int order = COMPARE(left->offset, right->offset);
    return order ? order : COMPARE(left->symbol, right->symbol);
}

DetailList details_of(const ChunkFacts *facts, uint32_t offset, SymbolId id)
{
    const Detail wanted = {.offset = offset, .symbol = id};
    size_t first = vector_lower_bound(&facts->details, &wanted, compare_details);
    size_t end = first;
    while (end < facts->details.count && compare_details(&facts->details.items[end], &wanted) == 0)
        end++;
    /* If a macro writes a whole record, its bases and unnamed bit-fields have this offset too. They
     * have no extent, which sorts them to one end. */
    while (first < end && !detail_is_declaration(&facts->details.items[first]))
        first++;
    while (first < end && !detail_is_declaration(&facts->details.items[end - 1]))
        end--;
    return first < end ? (DetailList){facts->details.items + first, end - first} : (DetailList){0};
}

static int compare_span_ends(const void *span, const void *offset)
{
    return ((const Span *)span)->end <= *(const uint32_t *)offset ? -1 : 1;
}

bool is_inactive(const ChunkFacts *facts, uint32_t offset)
{
    size_t at = vector_lower_bound(&facts->inactive, &offset, compare_span_ends);
    return at < facts->inactive.count && facts->inactive.items[at].start <= offset;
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
    Slice text = lines_bare_text(buffer_slice(&slot->text), starts, index);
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
