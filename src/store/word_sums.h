/* A digest of each file's entries in the table of words, by which `check` and `dump` compare tables
 * without holding one. The table is stored by word, so this reads all of it. */
#ifndef REFSCOPE_STORE_WORD_SUMS_H
#define REFSCOPE_STORE_WORD_SUMS_H

#include "store/word_bucket.h"

/* The digest is a sum of hashes. It depends neither on the entries' order nor on the file's id. */
typedef struct {
    uint32_t count;
    uint64_t digest;
} WordSum;

void word_sum_add(WordSum *sum, const WordEntry *entry);

/* All zeroes is empty. */
typedef struct {
    Map indexes; /* from a file's id to its place in `sums` */
    VECTOR(WordSum) sums;
} WordSums;

/* Fills the empty `sums`. Release them either way. */
bool store_word_sums(Store *store, WordSums *sums, Error *error);
/* Its count is 0 for a file without words. */
WordSum word_sum_of(const WordSums *sums, const StoredFile *file);
void word_sums_release(WordSums *sums);

#endif
