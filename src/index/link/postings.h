/* The linker works file by file, but the tables of symbols and words are best written key by key.
 * So each change to a symbol or a word is first *posted* here, and all are applied at the end, in
 * order of their keys. Beyond a budget of memory they wait in a temporary file. */
#ifndef REFSCOPE_INDEX_LINK_POSTINGS_H
#define REFSCOPE_INDEX_LINK_POSTINGS_H

#include "store/draft.h"

typedef struct Postings Postings;

/* `folder` is borrowed, and gets the temporary file. */
Postings *postings_open(const char *folder, size_t budget);
void postings_close(Postings *postings);

/* Copies the posting. There is at most one for each symbol and file. */
void postings_add(Postings *postings, const Posting *posting);
/* The same, for each word and file. */
void postings_add_word(Postings *postings, const WordEntry *entry);
/* Moves all to disk, if they are over the budget. */
bool postings_keep_budget(Postings *postings, Error *error);
bool postings_apply(Postings *postings, Draft *draft, Error *error);

#endif
