/* A chunk's facts are four counted lists (occurrences, details, includes, inactive spans), and then
 * the ids of the symbols that those name by number. Offsets are steps from the one before. */
#include "store/chunk.h"

#include "base/file.h"

void chunk_table_encode(const StoredFile *file, Buffer *out)
{
    wire_put_number(out, file->chunk_count);
    for (uint32_t i = 0; i < file->chunk_count; i++) {
        wire_put_number(out, file->chunks[i + 1].offset - file->chunks[i].offset);
        wire_put_number(out, file->chunks[i + 1].line - file->chunks[i].line);
    }
}

bool chunk_table_decode(Slice bytes, Arena *arena, StoredFile *file)
{
    Reader reader = wire_reader(bytes);
    size_t count = wire_count(&reader);
    ChunkStart *starts = arena_allocate(arena, count + 1, sizeof *starts);
    starts[0].line = 1;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = wire_index(&reader, FILE_SIZE_LIMIT + 1 - starts[i].offset);
        uint32_t lines = wire_index(&reader, (size_t)size + 1);
        if (lines == 0 && (size || count > 1))
            wire_fail(&reader);
        starts[i + 1] = (ChunkStart){starts[i].offset + size, starts[i].line + lines};
    }
    file->chunks = starts;
    file->chunk_count = (uint32_t)count;
    file->size = starts[count].offset;
    file->lines = starts[count].line - 1;
    return count && wire_done(&reader);
}

/* ---- Encoding ---- */

/* A symbol is written as one of these, or as KNOWN_SYMBOL plus its index among the ids. */
enum { NO_SYMBOL, NEW_SYMBOL, KNOWN_SYMBOL };

void chunk_encoder_release(ChunkEncoder *encoder)
{
    map_release(&encoder->numbers);
    vector_release(&encoder->symbols);
    buffer_release(&encoder->bytes);
}

static void put_symbol(ChunkEncoder *encoder, SymbolId id)
{
    uint32_t fresh = (uint32_t)encoder->symbols.count + KNOWN_SYMBOL;
    uint32_t number = id ? map_intern(&encoder->numbers, id, fresh) : NO_SYMBOL;
    if (number == fresh) {
        vector_push(&encoder->symbols, id);
        number = NEW_SYMBOL;
    }
    wire_put_number(&encoder->bytes, number);
}

static void put_offset(ChunkEncoder *encoder, uint32_t *previous, uint32_t offset)
{
    wire_put_number(&encoder->bytes, offset - *previous);
    *previous = offset;
}

static size_t put_occurrences(ChunkEncoder *encoder, uint32_t at, uint32_t end)
{
    const Facts *facts = encoder->facts;
    size_t first = encoder->next_occurrence;
    size_t last = first;
    while (last < facts->occurrences.count && facts->occurrences.items[last].offset < end)
        last++;
    wire_put_number(&encoder->bytes, last - first);
    SymbolId container = 0;
    for (size_t i = first; i < last; i++) {
        const Occurrence *occurrence = &facts->occurrences.items[i];
        bool has_moved = occurrence->container != container;
        container = occurrence->container;
        put_offset(encoder, &at, occurrence->offset);
        wire_put_number(&encoder->bytes, occurrence->length);
        wire_put_number(&encoder->bytes, occurrence->roles);
        wire_put_number(&encoder->bytes, has_moved);
        if (has_moved)
            put_symbol(encoder, container);
        put_symbol(encoder, occurrence->symbol);
    }
    encoder->next_occurrence = last;
    return last - first;
}

static size_t put_details(ChunkEncoder *encoder, uint32_t at, uint32_t end)
{
    const Facts *facts = encoder->facts;
    Buffer *out = &encoder->bytes;
    size_t first = encoder->next_detail;
    size_t last = first;
    while (last < facts->details.count && facts->details.items[last].offset < end)
        last++;
    wire_put_number(out, last - first);
    for (size_t i = first; i < last; i++) {
        const Detail *detail = &facts->details.items[i];
        put_offset(encoder, &at, detail->offset);
        put_symbol(encoder, detail->symbol);
        wire_put_signed(out, (int64_t)detail->offset - detail->start);
        wire_put_number(out, detail->end - detail->start);
        wire_put_number(out, detail->known);
        wire_put_signed(out, detail->value);
        wire_put_number(out, detail->size_bits);
        wire_put_number(out, detail->offset_bits);
        wire_put_string(out, detail->signature);
    }
    encoder->next_detail = last;
    return last - first;
}

static size_t put_includes(ChunkEncoder *encoder, uint32_t at, uint32_t end)
{
    const Facts *facts = encoder->facts;
    size_t first = encoder->next_include;
    size_t last = first;
    while (last < facts->includes.count && facts->includes.items[last].offset < end)
        last++;
    wire_put_number(&encoder->bytes, last - first);
    for (size_t i = first; i < last; i++) {
        const Include *include = &facts->includes.items[i];
        put_offset(encoder, &at, include->offset);
        wire_put_number(&encoder->bytes, include->length);
        wire_put_string(&encoder->bytes, include->path);
    }
    encoder->next_include = last;
    return last - first;
}

static size_t put_inactive(ChunkEncoder *encoder, uint32_t at, uint32_t end)
{
    const Span *spans = encoder->inactive->items;
    while (encoder->next_span < encoder->inactive->count && spans[encoder->next_span].end <= at)
        encoder->next_span++;
    size_t first = encoder->next_span;
    size_t last = first;
    while (last < encoder->inactive->count && spans[last].start < end)
        last++;
    wire_put_number(&encoder->bytes, last - first);
    for (size_t i = first; i < last; i++) {
        put_offset(encoder, &at, MAX(spans[i].start, at));
        put_offset(encoder, &at, MIN(spans[i].end, end));
    }
    return last - first;
}

Slice chunk_encode(ChunkEncoder *encoder, uint32_t chunk)
{
    uint32_t start = encoder->file->chunks[chunk].offset;
    uint32_t end = encoder->file->chunks[chunk + 1].offset;
    map_release(&encoder->numbers);
    encoder->symbols.count = 0;
    buffer_set_length(&encoder->bytes, 0);
    size_t count = put_occurrences(encoder, start, end);
    count += put_details(encoder, start, end);
    count += put_includes(encoder, start, end);
    count += put_inactive(encoder, start, end);
    vector_each (id, &encoder->symbols)
        wire_put_hash(&encoder->bytes, *id);
    /* The count comes last, so that a reader can find the ids first. */
    wire_put_hash(&encoder->bytes, encoder->symbols.count);
    return count ? buffer_slice(&encoder->bytes) : slice_of("");
}

/* ---- Decoding ---- */

typedef struct {
    Reader reader;
    ChunkFacts *facts;
    uint32_t start, end, file_size;
    size_t symbols_met;
} Decoder;

/* Reads the ids from the end of the bytes, and leaves the reader with what is before them. */
static void take_symbols(Decoder *decoder)
{
    const size_t width = sizeof(SymbolId);
    Slice bytes = buffer_slice(&decoder->facts->bytes);
    size_t ids_end = bytes.length - MIN(bytes.length, width);
    Reader tail = wire_reader(slice_range(bytes, ids_end, bytes.length));
    uint64_t count = wire_hash(&tail);
    if (tail.damaged || count > ids_end / width) {
        wire_fail(&decoder->reader);
        return;
    }
    size_t ids_start = ids_end - (count * width);
    decoder->reader = wire_reader(slice_range(bytes, 0, ids_start));
    for (Reader ids = wire_reader(slice_range(bytes, ids_start, ids_end)); count; count--)
        vector_push(&decoder->facts->symbols, wire_hash(&ids));
}

static SymbolId take_symbol(Decoder *decoder)
{
    const Hashes *symbols = &decoder->facts->symbols;
    uint64_t number = wire_number(&decoder->reader);
    if (number == NO_SYMBOL)
        return 0;
    uint64_t index = number == NEW_SYMBOL ? decoder->symbols_met++ : number - KNOWN_SYMBOL;
    if (index < symbols->count)
        return symbols->items[index];
    wire_fail(&decoder->reader);
    return 0;
}

/* An offset from `*at` on, and below `limit`. */
static uint32_t take_offset(Decoder *decoder, uint32_t *at, uint32_t limit)
{
    *at += wire_index(&decoder->reader, limit - *at);
    return *at;
}

/* The length of something that starts at `offset` and ends within the file. */
static uint32_t take_length(Decoder *decoder, uint32_t offset)
{
    return wire_index(&decoder->reader, (size_t)decoder->file_size - offset + 1);
}

static void take_occurrences(Decoder *decoder)
{
    Reader *reader = &decoder->reader;
    uint32_t at = decoder->start;
    Occurrence occurrence = {0};
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        occurrence.offset = take_offset(decoder, &at, decoder->end);
        occurrence.length = take_length(decoder, at);
        occurrence.roles = wire_u32(reader);
        if (wire_number(reader))
            occurrence.container = take_symbol(decoder);
        occurrence.symbol = take_symbol(decoder);
        vector_push(&decoder->facts->occurrences, occurrence);
    }
}

static void take_details(Decoder *decoder)
{
    Reader *reader = &decoder->reader;
    uint32_t at = decoder->start;
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        Detail detail = {.offset = take_offset(decoder, &at, decoder->end)};
        detail.symbol = take_symbol(decoder);
        uint64_t start = at - (uint64_t)wire_signed(reader);
        if (start <= decoder->file_size)
            detail.start = (uint32_t)start;
        else
            wire_fail(reader);
        detail.end = detail.start + take_length(decoder, detail.start);
        detail.known = wire_u32(reader);
        detail.value = wire_signed(reader);
        detail.size_bits = wire_number(reader);
        detail.offset_bits = wire_number(reader);
        detail.signature = wire_string(reader);
        vector_push(&decoder->facts->details, detail);
    }
}

static void take_includes(Decoder *decoder)
{
    Reader *reader = &decoder->reader;
    uint32_t at = decoder->start;
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        Include include = {.offset = take_offset(decoder, &at, decoder->end)};
        include.length = take_length(decoder, at);
        include.path = wire_string(reader);
        vector_push(&decoder->facts->includes, include);
    }
}

static void take_inactive(Decoder *decoder)
{
    Reader *reader = &decoder->reader;
    uint32_t at = decoder->start;
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        Span span = {.start = take_offset(decoder, &at, decoder->end)};
        span.end = take_offset(decoder, &at, decoder->end + 1);
        vector_push(&decoder->facts->inactive, span);
    }
}

bool chunk_decode(const StoredFile *file, uint32_t chunk, ChunkFacts *facts)
{
    facts->occurrences.count = facts->details.count = facts->includes.count = 0;
    facts->inactive.count = facts->symbols.count = 0;
    if (facts->bytes.length == 0)
        return true;
    Decoder decoder = {.reader = wire_reader(slice_of("")),
                       .facts = facts,
                       .start = file->chunks[chunk].offset,
                       .end = file->chunks[chunk + 1].offset,
                       .file_size = file->size};
    take_symbols(&decoder);
    take_occurrences(&decoder);
    take_details(&decoder);
    take_includes(&decoder);
    take_inactive(&decoder);
    return wire_done(&decoder.reader);
}

void chunk_load_facts(Database *database, Framer *framer, const StoredFile *file, uint32_t chunk,
                      ChunkFacts *facts)
{
    buffer_set_length(&facts->bytes, 0);
    Statement select = sql_start(database, "SELECT frame FROM fact_chunk WHERE id = ?");
    sql_bind_number(&select, chunk_key(file->id, chunk));
    bool is_sound = !sql_next_row(&select) ||
                    framer_unpack(framer, sql_blob(&select), CHUNK_FACTS_LIMIT, &facts->bytes);
    sql_finish(&select);
    if (!chunk_decode(file, chunk, facts) || !is_sound)
        sql_report_damage(database, "a file's facts are unreadable");
}

void chunk_facts_release(ChunkFacts *facts)
{
    vector_release(&facts->occurrences);
    vector_release(&facts->details);
    vector_release(&facts->includes);
    vector_release(&facts->inactive);
    vector_release(&facts->symbols);
    buffer_release(&facts->bytes);
}
