/* Reads the table of words: one word's files, or a sum for each file. */
#include "store/handle.h"

#include "base/sort.h"

#include <endian.h>

static inline int compare_word_files(const void *left, const void *right)
{
    return strcmp(((const WordFile *)left)->file->path, ((const WordFile *)right)->file->path);
}

static void add_word_file(Store *store, const WordEntry *entry, WordFiles *files)
{
    const StoredFile *file = store_named_file(store, entry->file);
    if (file && entry->chunk < file->chunk_count)
        vector_push(files, (WordFile){file, entry->holds, entry->uses, entry->kinds, entry->chunk});
    else
        sql_report_damage(store->database, WORDS_UNREADABLE);
}

bool store_word_files(Store *store, WordKey key, uint32_t holds, WordFiles *files, Error *error)
{
    if (!store->meta.has_names)
        return true;
    WordEntries entries = {0};
    Statement select = sql_start(store->database, "SELECT words FROM word_bucket WHERE id = ?");
    sql_bind_number(&select, word_bucket_of(key));
    if (sql_next_row(&select) &&
        !word_bucket_decode(sql_blob(&select), word_bucket_of(key), &key, &entries))
        sql_report_damage(store->database, WORDS_UNREADABLE);
    sql_finish(&select);

    size_t first = files->count;
    vector_each (entry, &entries)
        if ((entry->holds & holds) && !sql_failed(store->database))
            add_word_file(store, entry, files);
    if (files->count > first)
        merge_sort((char *)(files->items + first), files->count - first, sizeof(WordFile),
                   compare_word_files);
    vector_release(&entries);
    return sql_check(store->database, error);
}

void word_sum_add(WordSum *sum, const WordEntry *entry)
{
    const uint64_t parts[] = {htole64(entry->key), htole64(map_pair(entry->holds, entry->uses)),
                              htole64(map_pair(entry->kinds, entry->chunk))};
    sum->count++;
    sum->digest += hash_slice((Slice){(const char *)parts, sizeof parts});
}

void store_add_word_sums(Store *store, WordSums *sums)
{
    if (!store->meta.has_names)
        return;
    WordEntries entries = {0};
    Statement select = sql_start(store->database, "SELECT id, words FROM word_bucket");
    while (sql_next_row(&select)) {
        uint32_t bucket = sql_index(&select, WORD_BUCKETS);
        if (!word_bucket_decode(sql_blob(&select), bucket, NULL, &entries))
            sql_report_damage(store->database, WORDS_UNREADABLE);
        vector_each (entry, &entries) {
            uint32_t index = map_intern(&sums->indexes, entry->file, (uint32_t)sums->sums.count);
            vector_fill(&sums->sums, (size_t)index + 1, (WordSum){0});
            word_sum_add(&sums->sums.items[index], entry);
        }
    }
    sql_finish(&select);
    vector_release(&entries);
}

bool store_word_sums(Store *store, WordSums *sums, Error *error)
{
    store_add_word_sums(store, sums);
    return sql_check(store->database, error);
}

WordSum word_sum_of(const WordSums *sums, const StoredFile *file)
{
    uint32_t index = map_get(&sums->indexes, file->id);
    return index == NONE ? (WordSum){0} : sums->sums.items[index];
}

void word_sums_release(WordSums *sums)
{
    map_release(&sums->indexes);
    vector_release(&sums->sums);
}
