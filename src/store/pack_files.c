/* Turns a file's text and facts into the frames of its chunks. */
#include "store/chunk.h"
#include "store/draft.h"
#include "store/trigram.h"

static void add_frame(Frames *frames, Slice frame)
{
    buffer_add_slice(&frames->bytes, frame);
    vector_push(&frames->ends, frames->bytes.length);
}

static bool has_same_text_chunks(const StoredFile *old, const StoredFile *file)
{
    return old->text_hash == file->text_hash && old->chunk_count == file->chunk_count &&
           memcmp(old->chunks, file->chunks, file->chunk_count * sizeof *file->chunks) == 0;
}

static void pack_text(FileContent *content, Framer *framer)
{
    const StoredFile *file = &content->record.file;
    content->signatures = memory_allocate(file->chunk_count, sizeof(Signature));
    for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++) {
        Slice lines =
            slice_range(content->text, file->chunks[chunk].offset, file->chunks[chunk + 1].offset);
        add_frame(&content->text_frames, framer_pack(framer, lines));
        signature_add(&content->signatures[chunk], lines);
    }
}

bool file_content_pack(FileContent *content, const FileRecord *old, Framer *framer, Error *error)
{
    const StoredFile *file = &content->record.file;
    if (!old || !has_same_text_chunks(&old->file, file))
        pack_text(content, framer);
    ChunkEncoder encoder = {.file = file, .facts = content->facts, .inactive = content->inactive};
    bool fits = true;
    for (uint32_t chunk = 0; fits && chunk < file->chunk_count; chunk++) {
        Slice bytes = chunk_encode(&encoder, chunk);
        fits = bytes.length <= CHUNK_FACTS_LIMIT ||
               error_set(error, "%s:%u: the facts of this line exceed %zu bytes", file->path,
                         file->chunks[chunk].line, CHUNK_FACTS_LIMIT);
        if (fits)
            add_frame(&content->fact_frames, bytes.length ? framer_pack(framer, bytes) : bytes);
    }
    chunk_encoder_release(&encoder);
    vector_each (attachment, &content->facts->attachments)
        add_frame(&content->attachment_frames, framer_pack(framer, attachment->bytes));
    return fits;
}

static void release_frames(Frames *frames)
{
    buffer_release(&frames->bytes);
    vector_release(&frames->ends);
}

void file_content_release(FileContent *content)
{
    free(content->signatures);
    release_frames(&content->text_frames);
    release_frames(&content->fact_frames);
    release_frames(&content->attachment_frames);
}
