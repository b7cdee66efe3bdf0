/* A line is *clean* if it starts outside any comment, string or directive, and the lines from one
 * clean line to the next are a *run*. A chunk takes runs for as long as they fit, so one that is
 * too large for any chunk ends up alone. */
#include "index/link/cutter.h"

Cutter cutter_start(const Numbers *line_starts, ChunkStarts *chunks)
{
    vector_push(chunks, (ChunkStart){.offset = 0, .line = 1});
    return (Cutter){.line_starts = line_starts, .chunks = chunks};
}

static void add_lines(Cutter *cutter, uint32_t first, uint32_t end)
{
    const uint32_t *starts = cutter->line_starts->items;
    uint32_t chunk_start = vector_last(cutter->chunks).offset;
    if (starts[end] - chunk_start > CHUNK_BYTES && starts[first] > chunk_start)
        vector_push(cutter->chunks, (ChunkStart){.offset = starts[first], .line = first + 1});
}

/* Adds the run that ends before the line `end`. */
static void add_run(Cutter *cutter, uint32_t end)
{
    const uint32_t *starts = cutter->line_starts->items;
    uint32_t first = cutter->clean_line;
    cutter->clean_line = end;
    if (first == end)
        return;
    add_lines(cutter, first, end);
    if (starts[end] - starts[first] <= UNBROKEN_BYTES)
        return;
    for (uint32_t line = first; line < end; line++)
        add_lines(cutter, line, line + 1);
    /* What follows must not share a chunk that starts in the middle of something. */
    if (end + 1 < cutter->line_starts->count)
        vector_push(cutter->chunks, (ChunkStart){.offset = starts[end], .line = end + 1});
}

void cutter_take(Cutter *cutter, const Token *token)
{
    if (token->starts_line) {
        const uint32_t *starts = cutter->line_starts->items;
        while (starts[cutter->line + 1] <= token->offset)
            cutter->line++;
        if (starts[cutter->line] >= cutter->token_end)
            add_run(cutter, cutter->line);
    }
    cutter->token_end = token->offset + token->length;
}

void cutter_finish(Cutter *cutter)
{
    uint32_t lines = (uint32_t)cutter->line_starts->count - 1;
    add_run(cutter, lines);
    vector_push(cutter->chunks,
                (ChunkStart){.offset = vector_last(cutter->line_starts), .line = lines + 1});
}
