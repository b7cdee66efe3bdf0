/* The bytes of a file's table of chunks, and of one chunk's facts before they are compressed. */
#ifndef REFSCOPE_STORE_CHUNK_H
#define REFSCOPE_STORE_CHUNK_H

#include "base/frame.h"
#include "facts/rows.h"
#include "store/format.h"

/* The most bytes that one chunk's facts may take, before they are compressed. */
#define CHUNK_FACTS_LIMIT ((size_t)1 << 29)

/* The key of a chunk's rows. */
static inline uint64_t chunk_key(FileId file, uint32_t chunk)
{
    return map_pair(file, chunk);
}

void chunk_table_encode(const StoredFile *file, Buffer *out);
/* Sets the file's size, lines and chunks. False if the bytes are damaged. */
bool chunk_table_decode(Slice bytes, Arena *arena, StoredFile *file);

/* Walks a file's facts, a chunk at a time. Set the first three, and leave the rest zero. */
typedef struct {
    const StoredFile *file;
    const Facts *facts; /* sorted, and within the file */
    const Spans *inactive;
#define NEXT_FACT(tag, Type, kind, name) size_t next_##name;
    CHUNK_FACT_KINDS(NEXT_FACT)
#undef NEXT_FACT
    size_t next_span;
    RowWriter writer;
    Buffer bytes;
} ChunkEncoder;

void chunk_encoder_release(ChunkEncoder *encoder);
/* Takes the chunks in order. The bytes last until the next call; a chunk without facts has none. */
Slice chunk_encode(ChunkEncoder *encoder, uint32_t chunk);

/* Replaces the vectors of `facts` with what its `bytes` hold. False if those are damaged. */
bool chunk_decode(const StoredFile *file, uint32_t chunk, ChunkFacts *facts);
/* Replaces `facts` with those in the chunk's row. Faults are left in `database`. */
void chunk_load_facts(Database *database, const FormatReader *format, Framer *framer,
                      const StoredFile *file, uint32_t chunk, ChunkFacts *facts);

/* The steps of chunk_decode that every format shares. The first empties the vectors of `facts`. */
RowReader chunk_start_decoding(const StoredFile *file, uint32_t chunk, ChunkFacts *facts);
void chunk_take_ids(Reader *reader, ChunkFacts *facts);
void chunk_take_inactive(RowReader *reader, ChunkFacts *facts);

#endif
