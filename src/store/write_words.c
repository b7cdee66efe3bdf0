/* Merges new entries into the table of words, and drops those of the files that were replaced.
 *
 * Nothing lists a file's old words. For a few files, an update works them out again from the stored
 * text and facts, as `check` does, and reads only their buckets. For many it reads every bucket,
 * which costs the same however many there are. Only a bucket that comes to differ is written. */
#include "store/draft_state.h"

#include "base/sort.h"
#include "store/chunk.h"
#include "store/file_words.h"

static bool read_text(Draft *draft, const StoredFile *file, Buffer *text)
{
    Statement select = sql_start(
        draft->database, "SELECT frame FROM text_chunk WHERE id BETWEEN ? AND ? ORDER BY id");
    sql_bind_number(&select, chunk_key(file->id, 0));
    sql_bind_number(&select, chunk_key(file->id, UINT32_MAX));
    bool is_read = true;
    while (is_read && sql_next_row(&select))
        is_read = framer_unpack(&draft->framer, sql_blob(&select), file->size, text);
    sql_finish(&select);
    return is_read && text->length == file->size;
}

static void note_stale_buckets(Draft *draft, const StoredFile *old)
{
    Buffer text = {0};
    ChunkFacts chunk_facts = {0};
    Facts facts = {0};
    Spans inactive = {0};
    WordEntries entries = {0};
    for (uint32_t chunk = 0; chunk < old->chunk_count; chunk++) {
        chunk_load_facts(draft->database, &format_reader, &draft->framer, old, chunk, &chunk_facts);
        file_words_keep_facts(&chunk_facts, &facts, &inactive);
    }
    if (read_text(draft, old, &text))
        file_words_find(old, buffer_slice(&text), &facts, &inactive, &entries);
    else
        sql_report_damage(draft->database, "a file's text is unreadable");
    vector_each (entry, &entries)
        map_add(&draft->stale_buckets, word_bucket_of(entry->key));
    vector_release(&entries);
    vector_release(&inactive);
    facts_release(&facts);
    chunk_facts_release(&chunk_facts);
    buffer_release(&text);
}

static bool knows_stale_buckets(const Draft *draft)
{
    return draft->replaced_bytes <= draft->rescan_budget;
}

void draft_forget_words(Draft *draft, const StoredFile *old)
{
    map_add(&draft->replaced_files, old->id);
    draft->replaced_bytes += old->size;
    if (draft->old_has_words && knows_stale_buckets(draft))
        note_stale_buckets(draft, old);
}

typedef struct {
    Draft *draft;
    const WordEntries *added;
    size_t next;         /* the first of those that is still to come */
    WordEntries entries; /* scratch */
} Merger;

static void write_bucket(Database *database, uint32_t bucket, Slice bytes)
{
    Statement change = sql_start(database, bytes.length ? "REPLACE INTO word_bucket VALUES (?, ?)"
                                                        : "DELETE FROM word_bucket WHERE id = ?");
    sql_bind_number(&change, bucket);
    if (bytes.length)
        sql_bind_blob(&change, bytes);
    sql_run(&change);
}

static void merge_bucket(Merger *merger, uint32_t bucket, Slice old)
{
    Draft *draft = merger->draft;
    WordEntries *entries = &merger->entries;
    if (!word_bucket_decode(old, bucket, NULL, entries))
        sql_report_damage(draft->database, WORDS_UNREADABLE);
    size_t old_count = entries->count;
    vector_keep_if(entry, entries, !map_has(&draft->replaced_files, entry->file));
    size_t kept_count = entries->count;
    const WordEntry *added = merger->added->items;
    for (; merger->next < merger->added->count && word_bucket_of(added[merger->next].key) == bucket;
         merger->next++)
        vector_push(entries, added[merger->next]);
    if (kept_count == old_count && entries->count == old_count)
        return;
    vector_merge_sort(entries, word_entry_compare);
    buffer_set_length(&draft->bytes, 0);
    word_bucket_encode(entries, &draft->bytes);
    if (!slice_equal(old, buffer_slice(&draft->bytes)))
        write_bucket(draft->database, bucket, buffer_slice(&draft->bytes));
}

/* The row is copied, since a table must not change under a running SELECT. */
static void read_bucket(Database *database, uint32_t bucket, Buffer *row)
{
    Statement select = sql_start(database, "SELECT words FROM word_bucket WHERE id = ?");
    sql_bind_number(&select, bucket);
    if (sql_next_row(&select))
        buffer_add_slice(row, sql_blob(&select));
    sql_finish(&select);
}

static bool may_change(const Merger *merger, uint32_t bucket)
{
    const WordEntries *added = merger->added;
    return (merger->next < added->count &&
            word_bucket_of(added->items[merger->next].key) == bucket) ||
           (merger->draft->old_has_words && (!knows_stale_buckets(merger->draft) ||
                                             map_has(&merger->draft->stale_buckets, bucket)));
}

void draft_change_words(Draft *draft, uint32_t part, const WordEntries *added)
{
    enum { PART_BUCKETS = WORD_BUCKETS / DRAFT_PARTS };
    if ((!added->count && !draft->replaced_files.count) || !draft_database(draft))
        return;
    Merger merger = {.draft = draft, .added = added};
    Buffer row = {0};
    for (uint32_t bucket = part * PART_BUCKETS; bucket < (part + 1) * PART_BUCKETS; bucket++) {
        if (!may_change(&merger, bucket))
            continue;
        buffer_set_length(&row, 0);
        if (draft->old_has_words)
            read_bucket(draft->database, bucket, &row);
        merge_bucket(&merger, bucket, buffer_slice(&row));
    }
    vector_release(&merger.entries);
    buffer_release(&row);
}
