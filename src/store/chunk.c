/* A chunk's facts are tagged sections: one for each of CHUNK_FACT_KINDS, one for the inactive
 * spans, and one for the ids of the symbols that the rows name by number.
 *
 * A section of rows starts with the count of ids that the sections before it have used. So it can
 * be read whether or not those were skipped. */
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

void chunk_encoder_release(ChunkEncoder *encoder)
{
    row_writer_release(&encoder->writer);
    buffer_release(&encoder->bytes);
}

#define DEFINE_PUT(tag, Type, kind, name)                                                          \
    static void put_##name(ChunkEncoder *encoder, uint32_t end)                                    \
    {                                                                                              \
        const Type##Rows *list = &encoder->facts->name;                                            \
        size_t first = encoder->next_##name;                                                       \
        size_t last = first;                                                                       \
        while (last < list->count && list->items[last].offset < end)                               \
            last++;                                                                                \
        if (last == first)                                                                         \
            return;                                                                                \
        size_t start = encoder->bytes.length;                                                      \
        wire_put_number(&encoder->bytes, encoder->writer.ids.count);                               \
        rows_put_##name(&encoder->writer, list->items + first, last - first);                      \
        section_finish(&encoder->bytes, start, tag);                                               \
        encoder->next_##name = last;                                                               \
    }
CHUNK_FACT_KINDS(DEFINE_PUT)

/* Unlike a fact, a span is in every chunk that it touches, cut at the chunk's ends. */
static void put_inactive(ChunkEncoder *encoder, uint32_t end)
{
    RowWriter *writer = &encoder->writer;
    const Span *spans = encoder->inactive->items;
    size_t count = encoder->inactive->count;
    while (encoder->next_span < count && spans[encoder->next_span].end <= writer->start)
        encoder->next_span++;
    size_t first = encoder->next_span;
    size_t last = first;
    while (last < count && spans[last].start < end)
        last++;
    if (last == first)
        return;
    size_t start = encoder->bytes.length;
    wire_put_number(&encoder->bytes, last - first);
    writer->offset = writer->start;
    for (size_t i = first; i < last; i++) {
        row_put_offset(writer, MAX(spans[i].start, writer->offset));
        row_put_offset(writer, MIN(spans[i].end, end));
    }
    section_finish(&encoder->bytes, start, SECTION_INACTIVE);
}

Slice chunk_encode(ChunkEncoder *encoder, uint32_t chunk)
{
    RowWriter *writer = &encoder->writer;
    uint32_t end = encoder->file->chunks[chunk + 1].offset;
    writer->out = &encoder->bytes;
    writer->start = encoder->file->chunks[chunk].offset;
    writer->ids.count = 0;
    map_release(&writer->indexes);
    buffer_set_length(&encoder->bytes, 0);
#define PUT_SECTION(tag, Type, kind, name) put_##name(encoder, end);
    CHUNK_FACT_KINDS(PUT_SECTION)
    put_inactive(encoder, end);
    size_t start = encoder->bytes.length;
    vector_each (id, &writer->ids)
        wire_put_hash(&encoder->bytes, *id);
    section_finish(&encoder->bytes, start, SECTION_SYMBOLS);
    return buffer_slice(&encoder->bytes);
}

/* ---- Decoding ---- */

RowReader chunk_start_decoding(const StoredFile *file, uint32_t chunk, ChunkFacts *facts)
{
#define EMPTY(tag, Type, kind, name) facts->name.count = 0;
    CHUNK_FACT_KINDS(EMPTY)
    facts->inactive.count = facts->symbols.count = 0;
    return (RowReader){.start = file->chunks[chunk].offset,
                       .end = file->chunks[chunk + 1].offset,
                       .file_size = file->size,
                       .ids = &facts->symbols};
}

void chunk_take_ids(Reader *reader, ChunkFacts *facts)
{
    while (reader->at < reader->end)
        vector_push(&facts->symbols, wire_hash(reader));
}

void chunk_take_inactive(RowReader *reader, ChunkFacts *facts)
{
    Reader *wire = &reader->wire;
    reader->offset = reader->start;
    for (size_t left = wire_count(wire); left && !wire->damaged; left--) {
        Span span = {.start = row_take_offset(reader)};
        span.end = reader->offset += wire_index(wire, (size_t)reader->end - span.start + 1);
        vector_push(&facts->inactive, span);
    }
}

bool chunk_decode(const StoredFile *file, uint32_t chunk, ChunkFacts *facts)
{
    RowReader reader = chunk_start_decoding(file, chunk, facts);
    Sections sections = sections_split(buffer_slice(&facts->bytes));
    if (sections_enter(&sections, SECTION_SYMBOLS, &reader.wire)) {
        chunk_take_ids(&reader.wire, facts);
        sections_leave(&sections, &reader.wire);
    }
#define TAKE_SECTION(tag, Type, kind, name)                                                        \
    if (sections_enter(&sections, tag, &reader.wire)) {                                            \
        reader.next_new_id = wire_index(&reader.wire, facts->symbols.count + 1);                   \
        rows_take_##name(&reader, &facts->name);                                                   \
        sections_leave(&sections, &reader.wire);                                                   \
    }
    CHUNK_FACT_KINDS(TAKE_SECTION)
    if (sections_enter(&sections, SECTION_INACTIVE, &reader.wire)) {
        chunk_take_inactive(&reader, facts);
        sections_leave(&sections, &reader.wire);
    }
    return !sections.damaged;
}

void chunk_load_facts(Database *database, const FormatReader *format, Framer *framer,
                      const StoredFile *file, uint32_t chunk, ChunkFacts *facts)
{
    buffer_set_length(&facts->bytes, 0);
    Statement select = sql_start(database, "SELECT frame FROM fact_chunk WHERE id = ?");
    sql_bind_number(&select, chunk_key(file->id, chunk));
    bool is_sound = !sql_next_row(&select) ||
                    framer_unpack(framer, sql_blob(&select), CHUNK_FACTS_LIMIT, &facts->bytes);
    sql_finish(&select);
    if (!format->decode_chunk(file, chunk, facts) || !is_sound)
        sql_report_damage(database, "a file's facts are unreadable");
}

void chunk_facts_release(ChunkFacts *facts)
{
#define RELEASE(tag, Type, kind, name) vector_release(&facts->name);
    CHUNK_FACT_KINDS(RELEASE)
    vector_release(&facts->inactive);
    vector_release(&facts->symbols);
    buffer_release(&facts->bytes);
}
