/* Merges new entries into the table of words, and drops those of the files that were replaced.
 *
 * Nothing lists a file's old words. An update finds them by reading every bucket, which is little
 * beside verifying and sealing the whole index, and which costs the same however many files have
 * changed. Only a bucket that comes to differ is written. */
#include "store/draft_state.h"

#include "base/sort.h"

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

enum { PART_BUCKETS = WORD_BUCKETS / DRAFT_PARTS };

/* The rows are copied first, since a table must not change under a running SELECT. */
static void read_part(Database *database, uint32_t first, Arena *arena, Slice *rows)
{
    Statement select =
        sql_start(database, "SELECT id - ?1, words FROM word_bucket WHERE id BETWEEN ?1 AND ?2");
    sql_bind_number(&select, first);
    sql_bind_number(&select, first + PART_BUCKETS - 1);
    while (sql_next_row(&select)) {
        Slice *row = &rows[sql_index(&select, PART_BUCKETS)];
        *row = sql_blob(&select);
        row->data = arena_slice(arena, *row);
    }
    sql_finish(&select);
}

void draft_change_words(Draft *draft, uint32_t part, const WordEntries *added)
{
    if ((!added->count && !draft->replaced_files.count) || !draft_database(draft))
        return;
    Arena arena = {0};
    Slice rows[PART_BUCKETS];
    for (uint32_t i = 0; i < PART_BUCKETS; i++)
        rows[i] = slice_of("");
    if (draft->has_old)
        read_part(draft->database, part * PART_BUCKETS, &arena, rows);
    Merger merger = {.draft = draft, .added = added};
    for (uint32_t i = 0; i < PART_BUCKETS; i++)
        merge_bucket(&merger, (part * PART_BUCKETS) + i, rows[i]);
    vector_release(&merger.entries);
    arena_release(&arena);
}
