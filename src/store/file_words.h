/* Works out what one file gives to the table of words. The linker stores the result, and `check`
 * works it out again from what was stored. */
#ifndef REFSCOPE_STORE_FILE_WORDS_H
#define REFSCOPE_STORE_FILE_WORDS_H

#include "store/word_bucket.h"

/* Raise it when the same text and facts come to give other entries, also through a change to
 * words_scan or pastes_scan_macros. It is part of the schema, so an older table is not taken for a
 * damaged one. */
enum { FILE_WORDS_REVISION = 3 };

/* Whether an index that has names has this file's tags and words. */
static inline bool file_may_have_words(const char *path, Withheld withheld)
{
    return tree_holds(path) && !withheld;
}

/* Adds to a file's `facts` those of a chunk that its words depend on. */
void file_words_keep_facts(const ChunkFacts *chunk, Facts *facts, Spans *inactive);
/* Replaces `entries` with one for each of the file's words, in no stated order. Of `facts` it reads
 * the occurrences and the tags, which are sorted and lie within the text. */
void file_words_find(const StoredFile *file, Slice text, const Facts *facts, const Spans *inactive,
                     WordEntries *entries);

#endif
