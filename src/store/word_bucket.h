/* The bytes of the table of words. A row is a *bucket*: all the words whose keys start with the
 * same 16 bits, each with an *entry* for every file that has it. Keys are hashes, so the buckets
 * are even: in Linux one has about 120 words. An empty bucket has no row. */
#ifndef REFSCOPE_STORE_WORD_BUCKET_H
#define REFSCOPE_STORE_WORD_BUCKET_H

#include "base/wire.h"
#include "store/words.h"

enum { WORD_BUCKET_BITS = 16, WORD_BUCKETS = 1 << WORD_BUCKET_BITS };

/* A clause for sql_report_damage. */
#define WORDS_UNREADABLE "the table of words is unreadable"

static inline uint32_t word_bucket_of(WordKey key)
{
    return (uint32_t)(key >> (64 - WORD_BUCKET_BITS));
}

/* What one file has of one word. The last four are as in WordFile. */
typedef struct {
    WordKey key;
    FileId file;
    uint32_t holds, uses, kinds, chunk;
} WordEntry;
typedef VECTOR(WordEntry) WordEntries;

static inline int word_entry_compare(const void *left, const void *right)
{
    const WordEntry *a = left;
    const WordEntry *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->file, b->file);
}

/* These two carry all of an entry but its key and its file. */
void word_entry_put(Buffer *out, const WordEntry *entry);
void word_entry_take(Reader *reader, WordEntry *entry);

/* Appends a row. The entries are of one bucket, in the order of word_entry_compare. */
void word_bucket_encode(const WordEntries *entries, Buffer *out);
/* Replaces `entries` with those of a row: all, or with `only` just one word's, which skips the
 * others unread. False if the bytes are damaged. */
bool word_bucket_decode(Slice bytes, uint32_t bucket, const WordKey *only, WordEntries *entries);

#endif
