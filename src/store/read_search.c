/* Finds the documents of the search index (store/trigram.h) that may have what a TextNeed asks for.
 * For each group it starts with all slots, and each slice that it reads rules some out. */
#include "store/handle.h"

#include "base/sort.h"
#include "store/search.h"
#include "store/trigram.h"

enum { MOST_SLICES = 96, MOST_SLICES_OF_A_TEXT = 24, SHORT_TEXT_BYTES = 8 };

typedef struct {
    uint64_t words[GROUP_WORDS];
} SlotSet;

typedef struct {
    TrigramRows rows;
    uint32_t group;
    size_t width;
    size_t slices_left;
    Band band;
} Sieve;

static bool is_empty(const SlotSet *set)
{
    uint64_t any = 0;
    for (size_t i = 0; i < GROUP_WORDS; i++)
        any |= set->words[i];
    return !any;
}

static void keep_with_gram(Sieve *sieve, Slice bytes, SlotSet *set)
{
    if (!sieve->slices_left || is_empty(set))
        return;
    uint32_t gram = 0;
    for (size_t i = 0; i < bytes.length; i++)
        gram = gram_extend(gram, bytes.data[i]);
    uint32_t bit = gram_bit(gram);
    uint64_t number = ((uint64_t)sieve->group * GROUP_BANDS) + (bit / BAND_SLICES);
    trigram_read_band(&sieve->rows, number, sieve->width, &sieve->band);
    sieve->slices_left--;
    for (size_t i = 0; i < sieve->width; i++)
        set->words[i] &= sieve->band.slices[bit % BAND_SLICES][i];
}

/* Grams that overlap tend to occur together, so those that do not come first. A short text has so
 * few that its trigrams help too, against grams that share a bit. */
static void keep_with_text(Sieve *sieve, Slice text, SlotSet *set)
{
    size_t step = MAX(3, text.length / (MOST_SLICES_OF_A_TEXT / 3));
    for (size_t first = 0; first < 3; first++)
        for (size_t at = first; at + 4 <= text.length; at += step)
            keep_with_gram(sieve, slice_range(text, at, at + 4), set);
    for (size_t at = 0; text.length <= SHORT_TEXT_BYTES && at + 3 <= text.length; at++)
        keep_with_gram(sieve, slice_range(text, at, at + 3), set);
}

static void keep_with_need(Sieve *sieve, const TextNeed *need, SlotSet *set)
{
    keep_with_text(sieve, need->text, set);
    if (!need->is_choice) {
        for (const TextNeed *part = need->parts; part; part = part->next)
            keep_with_need(sieve, part, set);
        return;
    }
    SlotSet any = {0};
    for (const TextNeed *part = need->parts; part; part = part->next) {
        SlotSet one = *set;
        keep_with_need(sieve, part, &one);
        for (size_t i = 0; i < sieve->width; i++)
            any.words[i] |= one.words[i];
    }
    *set = any;
}

static void add_candidate(Candidates *candidates, uint64_t key)
{
    if (key >> 32)
        vector_push(&candidates->chunks, (ChunkAddress){(FileId)(key >> 32), (uint32_t)key});
    else if (key >= path_range_key(0))
        vector_push(&candidates->path_ranges, (uint32_t)(key - path_range_key(0)));
}

/* All groups but the last are full, so their keys are needed only if a slot is left. */
static void sift_group(Sieve *sieve, bool is_last, const TextNeed *need, Hashes *found)
{
    Hashes keys = {0};
    sieve->width = is_last ? trigram_read_keys(&sieve->rows, sieve->group, &keys) : GROUP_WORDS;
    sieve->slices_left = MOST_SLICES;
    SlotSet set = {0};
    memset(set.words, 0xFF, sieve->width * sizeof *set.words);
    keep_with_need(sieve, need, &set);
    if (!is_last && !is_empty(&set))
        trigram_read_keys(&sieve->rows, sieve->group, &keys);
    for (size_t i = 0; i < keys.count / 64; i++) {
        for (uint64_t word = set.words[i]; word; word &= word - 1) {
            uint64_t key = keys.items[(i * 64) + (size_t)__builtin_ctzll(word)];
            if (key)
                vector_push(found, key);
        }
    }
    vector_release(&keys);
}

bool store_candidates(Store *store, const TextNeed *need, Candidates *candidates, Error *error)
{
    Sieve sieve = {.rows = {.database = store->database, .framer = &store->framer}};
    Hashes found = {0};
    uint32_t groups = trigram_group_count(&sieve.rows);
    for (; sieve.group < groups && !sql_failed(store->database); sieve.group++)
        sift_group(&sieve, sieve.group + 1 == groups, need, &found);
    vector_merge_sort(&found, compare_u64);
    vector_unique(&found, compare_u64);
    vector_each (key, &found)
        add_candidate(candidates, *key);
    vector_release(&found);
    buffer_release(&sieve.rows.bytes);
    return sql_check(store->database, error);
}

void candidates_release(Candidates *candidates)
{
    vector_release(&candidates->chunks);
    vector_release(&candidates->path_ranges);
}

bool store_candidate_file(Store *store, ChunkAddress address, const StoredFile **file, Error *error)
{
    *file = store_named_file(store, address.file);
    if (*file && address.chunk >= (*file)->chunk_count)
        sql_report_damage(store->database, "the search index names a chunk that is missing");
    return sql_check(store->database, error);
}

bool store_each_path(Store *store, uint32_t range, NameFilter visit, void *context, Error *error)
{
    Statement select = sql_start(store->database, "SELECT path FROM file WHERE id BETWEEN ? AND ?");
    bind_path_range(&select, range);
    while (sql_next_row(&select) && visit(context, sql_string(&select)))
        continue;
    sql_finish(&select);
    return sql_check(store->database, error);
}

bool store_ids_in_path_order(Store *store, NameFilter filter, void *context, Numbers *ids,
                             Error *error)
{
    Statement select = sql_start(store->database, "SELECT path, id FROM file ORDER BY path");
    while (sql_next_row(&select))
        if (filter(context, sql_string(&select)))
            vector_push(ids, sql_index(&select, UINT32_MAX));
    sql_finish(&select);
    return sql_check(store->database, error);
}
