/* Reads a file's text and facts, a chunk at a time. */
#include "store/handle.h"

#include "store/chunk.h"
#include "text/lines.h"

#include <assert.h>

/* The last chunk that starts neither after `place`'s line nor after its offset. */
static uint32_t find_chunk(const StoredFile *file, ChunkStart place)
{
    uint32_t low = 0;
    for (uint32_t high = file->chunk_count; high - low > 1;) {
        uint32_t middle = low + ((high - low) / 2);
        if (file->chunks[middle].offset <= place.offset && file->chunks[middle].line <= place.line)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint32_t stored_chunk_of_line(const StoredFile *file, uint32_t line)
{
    return find_chunk(file, (ChunkStart){.offset = UINT32_MAX, .line = line});
}

uint32_t stored_chunk_of_offset(const StoredFile *file, uint32_t offset)
{
    return find_chunk(file, (ChunkStart){.offset = offset, .line = UINT32_MAX});
}

/* Callers index by the file's table of chunks, so the text must agree with it. */
static bool fits_table(Store *store, const ChunkStart *start, Slice text)
{
    lines_find(text, &store->line_starts);
    return text.length == start[1].offset - start[0].offset &&
           store->line_starts.count - 1 == start[1].line - start[0].line;
}

void store_append_text(Store *store, const StoredFile *file, uint32_t chunk, Buffer *text)
{
    assert(chunk < file->chunk_count);
    const ChunkStart *start = &file->chunks[chunk];
    size_t before = text->length;
    Statement select = sql_start(store->database, "SELECT frame FROM text_chunk WHERE id = ?");
    sql_bind_number(&select, chunk_key(file->id, chunk));
    if (!sql_next_row(&select) ||
        !framer_unpack(&store->framer, sql_blob(&select), start[1].offset - start->offset, text) ||
        !fits_table(store, start, slice_range(buffer_slice(text), before, text->length)))
        sql_report_damage(store->database, "a file's text is unreadable");
    sql_finish(&select);
}

bool store_chunk_text(Store *store, const StoredFile *file, uint32_t chunk, Buffer *text,
                      Error *error)
{
    buffer_set_length(text, 0);
    store_append_text(store, file, chunk, text);
    return sql_check(store->database, error);
}

bool store_text(Store *store, const StoredFile *file, uint32_t start, uint32_t end, Buffer *text,
                Error *error)
{
    buffer_set_length(text, 0);
    end = MIN(end, file->size);
    if (start >= end)
        return true;
    uint32_t first = stored_chunk_of_offset(file, start);
    for (uint32_t chunk = first; file->chunks[chunk].offset < end; chunk++)
        store_append_text(store, file, chunk, text);
    if (!sql_check(store->database, error))
        return false;
    memmove(text->data, text->data + (start - file->chunks[first].offset), end - start);
    buffer_set_length(text, end - start);
    return true;
}

bool store_chunk_facts(Store *store, const StoredFile *file, uint32_t chunk, ChunkFacts *facts,
                       Error *error)
{
    assert(chunk < file->chunk_count);
    chunk_load_facts(store->database, store->file.reader, &store->framer, file, chunk, facts);
    return sql_check(store->database, error);
}
