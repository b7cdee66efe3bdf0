/* Writes and removes the rows that belong to one file. */
#include "store/draft_state.h"

#include "base/hash.h"
#include "store/chunk.h"
#include "store/traits.h"
#include "text/lines.h"

/* Runs a DELETE whose parameters are the first and last key. */
static void delete_rows(Database *database, const char *text, uint64_t first, uint64_t last)
{
    Statement delete = sql_start(database, text);
    sql_bind_number(&delete, first);
    sql_bind_number(&delete, last);
    sql_run(&delete);
}

static void delete_text(Draft *draft, const StoredFile *old)
{
    delete_rows(draft->database, "DELETE FROM text_chunk WHERE id BETWEEN ? AND ?",
                chunk_key(old->id, 0), chunk_key(old->id, UINT32_MAX));
    draft_forget_text(draft, old);
}

/* Its words go later, in draft_change_words. */
static void delete_all_but_text(Draft *draft, const StoredFile *old)
{
    Database *database = draft->database;
    FileId id = old->id;
    draft_forget_words(draft, old);
    delete_rows(database, "DELETE FROM fact_chunk WHERE id BETWEEN ? AND ?", chunk_key(id, 0),
                chunk_key(id, UINT32_MAX));
    delete_rows(database, "DELETE FROM attachment WHERE id BETWEEN ? AND ?", chunk_key(id, 0),
                chunk_key(id, UINT32_MAX));
    delete_rows(database, "DELETE FROM macro_step WHERE id BETWEEN ? AND ?", chunk_key(id, 0),
                chunk_key(id, UINT32_MAX));
    delete_rows(database, "DELETE FROM stray WHERE file BETWEEN ? AND ?", id, id);
    delete_rows(database, "DELETE FROM relation WHERE file BETWEEN ? AND ?", id, id);
    delete_rows(database, "DELETE FROM inclusion WHERE file BETWEEN ? AND ?", id, id);
    delete_rows(database, "DELETE FROM file WHERE id BETWEEN ? AND ?", id, id);
}

/* Runs an INSERT whose parameters are a key and a blob. */
static void insert_blob(Database *database, const char *text, uint64_t key, Slice blob)
{
    Statement insert = sql_start(database, text);
    sql_bind_number(&insert, key);
    sql_bind_blob(&insert, blob);
    sql_run(&insert);
}

static void insert_record(Draft *draft, const FileContent *content)
{
    const StoredFile *file = &content->record.file;
    buffer_set_length(&draft->bytes, 0);
    chunk_table_encode(file, &draft->bytes);
    size_t traits_start = draft->bytes.length;
    traits_encode(file, &draft->bytes);
    Slice blobs = buffer_slice(&draft->bytes);
    Statement insert =
        sql_start(draft->database, "INSERT INTO file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    sql_bind_number(&insert, file->id);
    sql_bind_string(&insert, file->path);
    sql_bind_number(&insert, file->role);
    sql_bind_number(&insert, file->text_hash);
    sql_bind_blob(&insert, slice_range(blobs, 0, traits_start));
    sql_bind_number(&insert, file->size);
    sql_bind_number(&insert, file->lines);
    sql_bind_number(&insert, content->facts->occurrences.count);
    sql_bind_number(&insert, hash_string(file->path));
    sql_bind_number(&insert, content->record.input_digest);
    sql_bind_number(&insert, content->record.content_digest);
    sql_bind_blob(&insert, slice_range(blobs, traits_start, blobs.length));
    sql_run(&insert);
}

static Slice frame_at(const Frames *frames, uint32_t index)
{
    size_t start = index ? frames->ends.items[index - 1] : 0;
    return slice_range(buffer_slice(&frames->bytes), start, frames->ends.items[index]);
}

static void insert_frames(Database *database, const char *text, FileId id, const Frames *frames)
{
    for (uint32_t chunk = 0; chunk < frames->ends.count; chunk++) {
        Slice frame = frame_at(frames, chunk);
        if (frame.length)
            insert_blob(database, text, chunk_key(id, chunk), frame);
    }
}

static void insert_attachments(Database *database, const FileContent *content)
{
    const Frames *frames = &content->attachment_frames;
    FileId file = content->record.file.id;
    for (uint32_t i = 0; i < frames->ends.count; i++) {
        const Attachment *attachment = &content->facts->attachments.items[i];
        Statement insert =
            sql_start(database, "INSERT INTO attachment VALUES (?, ?, ?, ?, ?, ?, ?)");
        sql_bind_number(&insert, chunk_key(file, i));
        sql_bind_number(&insert, file);
        sql_bind_number(&insert, attachment->kind);
        sql_bind_number(&insert, attachment->key);
        sql_bind_number(&insert, attachment->ordinal);
        sql_bind_number(&insert, attachment->offset);
        sql_bind_blob(&insert, frame_at(frames, i));
        sql_run(&insert);
    }
}

static void insert_steps(Database *database, FileId id, const StoredSteps *steps)
{
    for (uint32_t i = 0; i < steps->count; i++) {
        const StoredStep *step = &steps->items[i];
        Statement insert = sql_start(database, "INSERT INTO macro_step VALUES (?, ?, ?, ?, ?, ?)");
        sql_bind_number(&insert, chunk_key(id, i));
        sql_bind_string(&insert, step->callee);
        sql_bind_string(&insert, step->macro);
        sql_bind_string(&insert, step->text);
        sql_bind_number(&insert, step->role);
        sql_bind_number(&insert, step->is_active);
        sql_run(&insert);
    }
}

static void insert_strays(Draft *draft, FileId id, const Hashes *strays)
{
    buffer_set_length(&draft->bytes, 0);
    vector_each (stray, strays)
        wire_put_hash(&draft->bytes, *stray);
    if (strays->count)
        insert_blob(draft->database, "INSERT INTO stray VALUES (?, ?)", id,
                    buffer_slice(&draft->bytes));
}

static void insert_edges(Database *database, const FileContent *content)
{
    Buffer handover = {0};
    vector_each (relation, &content->facts->relations) {
        buffer_set_length(&handover, 0);
        if (relation_hands_over(relation->kind))
            handover_put(&handover, &relation->handover);
        Statement insert =
            sql_start(database, "INSERT OR IGNORE INTO relation VALUES (?, ?, ?, ?, ?)");
        sql_bind_number(&insert, content->record.file.id);
        sql_bind_number(&insert, relation->kind);
        sql_bind_number(&insert, relation->from);
        sql_bind_number(&insert, relation->to);
        sql_bind_blob(&insert, buffer_slice(&handover));
        sql_run(&insert);
    }
    buffer_release(&handover);
    vector_each (include, &content->facts->includes) {
        Statement insert = sql_start(database, "INSERT OR IGNORE INTO inclusion VALUES (?, ?, ?)");
        sql_bind_number(&insert, content->record.file.id);
        sql_bind_number(&insert, lines_index_of(content->line_starts, include->offset) + 1);
        sql_bind_number(&insert, hash_string(include->path));
        sql_run(&insert);
    }
}

void draft_put_file(Draft *draft, const FileRecord *old, const FileContent *content)
{
    Database *database = draft_database(draft);
    if (!database)
        return;
    const StoredFile *file = &content->record.file;
    if (old)
        delete_all_but_text(draft, &old->file);
    else
        draft_note_path(draft, file->id);
    if (content->text_frames.ends.count) {
        if (old)
            delete_text(draft, &old->file);
        draft_note_text(draft, content);
        insert_frames(database, "INSERT INTO text_chunk VALUES (?, ?)", file->id,
                      &content->text_frames);
    }
    insert_record(draft, content);
    insert_frames(database, "INSERT INTO fact_chunk VALUES (?, ?)", file->id,
                  &content->fact_frames);
    insert_attachments(database, content);
    insert_steps(database, file->id, &content->steps);
    insert_strays(draft, file->id, content->strays);
    insert_edges(database, content);
}

void draft_set_input_digest(Draft *draft, FileId file, uint64_t digest)
{
    Database *database = draft_database(draft);
    if (!database)
        return;
    Statement update = sql_start(database, "UPDATE file SET input_digest = ? WHERE id = ?");
    sql_bind_number(&update, digest);
    sql_bind_number(&update, file);
    sql_run(&update);
}

void draft_remove_file(Draft *draft, const FileRecord *old)
{
    Database *database = draft_database(draft);
    if (!database)
        return;
    draft_note_path(draft, old->file.id);
    delete_all_but_text(draft, &old->file);
    delete_text(draft, &old->file);
}

void draft_file_symbols(Draft *draft, const FileRecord *old, Hashes *symbols)
{
    Database *database = draft_database(draft);
    if (!database)
        return;
    ChunkFacts facts = {0};
    for (uint32_t chunk = 0; chunk < old->file.chunk_count; chunk++) {
        chunk_load_facts(database, &format_reader, &draft->framer, &old->file, chunk, &facts);
        vector_each (id, &facts.symbols)
            vector_push(symbols, *id);
    }
    chunk_facts_release(&facts);

    Statement select = sql_start(database, "SELECT symbols FROM stray WHERE file = ?");
    sql_bind_number(&select, old->file.id);
    Reader strays = wire_reader(sql_next_row(&select) ? sql_blob(&select) : slice_of(""));
    while (strays.at < strays.end)
        vector_push(symbols, wire_hash(&strays));
    if (strays.damaged)
        sql_report_damage(database, "a file's list of symbols is unreadable");
    sql_finish(&select);
}
