/* Postings fall into partitions by the top bits of their symbol's id or their word's key. Both are
 * hashes, so the partitions are even, and each is small enough to sort in memory. The partitions of
 * the words follow those of the symbols, so that both share one budget. */
#include "index/link/postings.h"

#include "base/sort.h"
#include "index/link/spill.h"

enum { SYMBOL_PART_BITS = 10, SYMBOL_PARTS = 1 << SYMBOL_PART_BITS };

typedef VECTOR(Posting) PostingList;

struct Postings {
    const char *folder;
    Spill *spill;
    Buffer bytes;        /* one record on its way in, or one partition on its way out */
    PostingList symbols; /* these two are that partition, decoded */
    WordEntries words;
};

Postings *postings_open(const char *folder, size_t budget)
{
    Postings *postings = memory_allocate(1, sizeof *postings);
    postings->folder = folder;
    postings->spill = spill_open(folder, SYMBOL_PARTS + DRAFT_PARTS, budget);
    return postings;
}

void postings_close(Postings *postings)
{
    spill_close(postings->spill);
    buffer_release(&postings->bytes);
    vector_release(&postings->symbols);
    vector_release(&postings->words);
    free(postings);
}

bool postings_keep_budget(Postings *postings, Error *error)
{
    return spill_keep_budget(postings->spill, error);
}

static bool damaged(const Postings *postings, Error *error)
{
    return error_set(error, "a temporary file in %s was damaged", postings->folder);
}

/* ---- Symbols ---- */

void postings_add(Postings *postings, const Posting *posting)
{
    Buffer *bytes = &postings->bytes;
    buffer_set_length(bytes, 0);
    wire_put_hash(bytes, posting->symbol);
    wire_put_number(bytes, posting->file);
    wire_put_slice(bytes, posting->entry);
    if (posting->entry.length) {
        wire_put_string(bytes, posting->name);
        wire_put_string(bytes, posting->qualified);
    }
    spill_add(postings->spill, draft_symbol_rank(posting->symbol) >> (64 - SYMBOL_PART_BITS),
              buffer_slice(bytes));
}

/* Replaces `list` with postings that point into `bytes`. */
static bool decode_postings(Slice bytes, PostingList *list)
{
    list->count = 0;
    Reader reader = wire_reader(bytes);
    while (reader.at < reader.end) {
        Posting posting = {.symbol = wire_hash(&reader)};
        posting.file = wire_u32(&reader);
        posting.entry = wire_slice(&reader);
        if (posting.entry.length) {
            posting.name = wire_string(&reader);
            posting.qualified = wire_string(&reader);
        }
        vector_push(list, posting);
    }
    return wire_done(&reader);
}

/* Within a partition the top bit is the same, so ids order as their ranks do. */
static inline int compare_postings(const void *left, const void *right)
{
    const Posting *a = left;
    const Posting *b = right;
    return a->symbol != b->symbol ? COMPARE(a->symbol, b->symbol) : COMPARE(a->file, b->file);
}

static bool apply_symbols(Postings *postings, uint32_t part, Draft *draft, Error *error)
{
    PostingList *list = &postings->symbols;
    if (!spill_take(postings->spill, part, &postings->bytes, error))
        return false;
    if (!decode_postings(buffer_slice(&postings->bytes), list))
        return damaged(postings, error);
    vector_merge_sort(list, compare_postings);
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        while (end < list->count && list->items[end].symbol == list->items[first].symbol)
            end++;
        draft_change_symbol(draft, &list->items[first], end - first);
    }
    return draft_check(draft, error);
}

/* ---- Words ---- */

void postings_add_word(Postings *postings, const WordEntry *entry)
{
    Buffer *bytes = &postings->bytes;
    buffer_set_length(bytes, 0);
    wire_put_hash(bytes, entry->key);
    wire_put_number(bytes, entry->file);
    word_entry_put(bytes, entry);
    spill_add(postings->spill, SYMBOL_PARTS + (entry->key >> (64 - DRAFT_PART_BITS)),
              buffer_slice(bytes));
}

static bool apply_words(Postings *postings, uint32_t part, Draft *draft, Error *error)
{
    if (!spill_take(postings->spill, SYMBOL_PARTS + part, &postings->bytes, error))
        return false;
    postings->words.count = 0;
    Reader reader = wire_reader(buffer_slice(&postings->bytes));
    while (reader.at < reader.end) {
        WordEntry entry = {.key = wire_hash(&reader)};
        entry.file = wire_u32(&reader);
        word_entry_take(&reader, &entry);
        vector_push(&postings->words, entry);
    }
    if (!wire_done(&reader))
        return damaged(postings, error);
    vector_merge_sort(&postings->words, word_entry_compare);
    draft_change_words(draft, part, &postings->words);
    return draft_check(draft, error);
}

bool postings_apply(Postings *postings, Draft *draft, Error *error)
{
    bool done = true;
    for (uint32_t part = 0; done && part < SYMBOL_PARTS; part++)
        done = apply_symbols(postings, part, draft, error);
    for (uint32_t part = 0; done && part < DRAFT_PARTS; part++)
        done = apply_words(postings, part, draft, error);
    return done;
}
