/* Keeps the search index in step with the other rows. New signatures wait until there is a group's
 * worth of them; then each group that they touch is read, changed and written once. */
#include "store/draft_state.h"

#include "store/name_list.h"
#include "store/trigram.h"

typedef struct {
    uint32_t slot;
    uint32_t signature; /* among those that wait; NONE to clear the slot */
    size_t turn;        /* of two changes to a slot, the later counts */
} SlotChange;

struct SearchDraft {
    TrigramRows rows;
    Hashes keys;    /* of every slot */
    Numbers widths; /* of each group, as it is stored */
    Map slots;      /* from a key of the old index to its slot */
    Numbers free_slots;
    VECTOR(SlotChange) changes;
    VECTOR(Signature) signatures;
    Numbers stale_paths; /* ranges */
    bool stale_names[NAME_LISTS];
};

static SearchDraft *search_draft(Draft *draft)
{
    if (draft->search)
        return draft->search;
    SearchDraft *search = draft->search = memory_allocate(1, sizeof *search);
    search->rows = (TrigramRows){.database = draft->database, .framer = &draft->framer};
    uint32_t groups = trigram_group_count(&search->rows);
    for (uint32_t group = 0; group < groups && !sql_failed(draft->database); group++) {
        vector_fill(&search->keys, (size_t)group * GROUP_SLOTS, 0);
        size_t width = trigram_read_keys(&search->rows, group, &search->keys);
        vector_push(&search->widths, (uint32_t)width);
    }
    map_reserve(&search->slots, search->keys.count);
    for (uint32_t slot = (uint32_t)search->keys.count; slot-- > 0;) {
        if (search->keys.items[slot])
            map_put(&search->slots, search->keys.items[slot], slot);
        else
            vector_push(&search->free_slots, slot);
    }
    return search;
}

void search_draft_close(SearchDraft *search)
{
    if (!search)
        return;
    buffer_release(&search->rows.bytes);
    vector_release(&search->keys);
    vector_release(&search->widths);
    map_release(&search->slots);
    vector_release(&search->free_slots);
    vector_release(&search->changes);
    vector_release(&search->signatures);
    vector_release(&search->stale_paths);
    free(search);
}

/* ---- From signatures to slices ---- */

/* The changes to 64 slots, which share one word of each slice. */
typedef struct {
    size_t word;
    uint64_t changed;
    uint64_t bits[SIGNATURE_BITS];
} Column;
typedef VECTOR(Column) Columns;

static void add_to_column(Column *column, const Signature *signature, uint64_t slot_bit)
{
    for (size_t i = 0; i < COUNT_OF(signature->words); i++)
        for (uint64_t word = signature->words[i]; word; word &= word - 1)
            column->bits[(i * 64) + (size_t)__builtin_ctzll(word)] |= slot_bit;
}

static void transpose(const SearchDraft *search, const SlotChange *change, const SlotChange *end,
                      Columns *columns)
{
    for (; change < end; change++) {
        size_t word = change->slot % GROUP_SLOTS / 64;
        if (!columns->count || vector_last(columns).word != word) {
            vector_reserve(columns, 1);
            memset(&columns->items[columns->count++], 0, sizeof(Column));
            vector_last(columns).word = word;
        }
        uint64_t slot_bit = (uint64_t)1 << (change->slot % 64);
        vector_last(columns).changed |= slot_bit;
        if (change->signature != NONE)
            add_to_column(&vector_last(columns), &search->signatures.items[change->signature],
                          slot_bit);
    }
}

/* Whether the band differs now. */
static bool change_band(Band *band, size_t first_bit, const Columns *columns)
{
    uint64_t difference = 0;
    vector_each (column, columns) {
        for (size_t i = 0; i < BAND_SLICES; i++) {
            uint64_t *word = &band->slices[i][column->word];
            uint64_t changed = (*word & ~column->changed) | column->bits[first_bit + i];
            difference |= changed ^ *word;
            *word = changed;
        }
    }
    return difference != 0;
}

static void write_group(SearchDraft *search, uint32_t group, const Columns *columns)
{
    vector_fill(&search->widths, (size_t)group + 1, 0);
    size_t old_width = search->widths.items[group];
    size_t width = MAX(old_width, vector_last(columns).word + 1);
    for (size_t i = 0; i < GROUP_BANDS; i++) {
        uint64_t number = ((uint64_t)group * GROUP_BANDS) + i;
        Band band = {0};
        if (old_width)
            trigram_read_band(&search->rows, number, old_width, &band);
        if (change_band(&band, i * BAND_SLICES, columns) || width != old_width)
            trigram_write_band(&search->rows, number, width, &band);
    }
    trigram_write_keys(&search->rows, group, search->keys.items + ((size_t)group * GROUP_SLOTS),
                       width);
    search->widths.items[group] = (uint32_t)width;
}

static int compare_slots(const void *left, const void *right)
{
    return COMPARE(((const SlotChange *)left)->slot, ((const SlotChange *)right)->slot);
}

static int compare_latest_first(const void *left, const void *right)
{
    int order = compare_slots(left, right);
    return order ? order
                 : COMPARE(((const SlotChange *)right)->turn, ((const SlotChange *)left)->turn);
}

static void write_changes(SearchDraft *search)
{
    vector_sort(&search->changes, compare_latest_first);
    vector_unique(&search->changes, compare_slots);
    const SlotChange *changes = search->changes.items;
    Columns columns = {0};
    for (size_t start = 0, end = 0; start < search->changes.count; start = end) {
        uint32_t group = changes[start].slot / GROUP_SLOTS;
        while (end < search->changes.count && changes[end].slot / GROUP_SLOTS == group)
            end++;
        columns.count = 0;
        transpose(search, changes + start, changes + end, &columns);
        write_group(search, group, &columns);
    }
    vector_release(&columns);
    search->changes.count = search->signatures.count = 0;
}

/* ---- Documents ---- */

static void remove_document(SearchDraft *search, uint64_t key)
{
    uint32_t slot = map_get(&search->slots, key);
    if (slot == NONE)
        return;
    search->keys.items[slot] = 0;
    vector_push(&search->free_slots, slot);
    vector_push(&search->changes, (SlotChange){slot, NONE, search->changes.count});
}

/* It takes the slot that was freed last, so an edited document stays where it was. */
static void add_document(SearchDraft *search, uint64_t key, const Signature *signature)
{
    if (!search->free_slots.count) {
        size_t first = search->keys.count;
        vector_fill(&search->keys, first + 64, 0);
        for (size_t slot = first + 64; slot-- > first;)
            vector_push(&search->free_slots, (uint32_t)slot);
    }
    uint32_t slot = search->free_slots.items[--search->free_slots.count];
    search->keys.items[slot] = key;
    vector_push(&search->changes,
                (SlotChange){slot, (uint32_t)search->signatures.count, search->changes.count});
    vector_push(&search->signatures, *signature);
    if (search->signatures.count == GROUP_SLOTS)
        write_changes(search);
}

void draft_forget_text(Draft *draft, const StoredFile *old)
{
    for (uint32_t chunk = old->chunk_count; chunk-- > 0;)
        remove_document(search_draft(draft), chunk_key(old->id, chunk));
}

void draft_note_text(Draft *draft, const FileContent *content)
{
    const StoredFile *file = &content->record.file;
    for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++)
        add_document(search_draft(draft), chunk_key(file->id, chunk), &content->signatures[chunk]);
}

void draft_note_path(Draft *draft, FileId file)
{
    SearchDraft *search = search_draft(draft);
    vector_push(&search->stale_paths, file / PATH_RANGE_FILES);
}

void draft_note_name(Draft *draft, SymbolId symbol)
{
    search_draft(draft)->stale_names[name_list_of(symbol)] = true;
}

void draft_flush_search(Draft *draft)
{
    SearchDraft *search = draft->search;
    if (!search)
        return;
    for (uint32_t list = 0; list < NAME_LISTS; list++)
        if (search->stale_names[list])
            name_list_renew(draft->database, list, &draft->bytes);
    vector_sort_unique(&search->stale_paths, compare_u32);
    vector_each (range, &search->stale_paths) {
        Signature signature;
        remove_document(search, path_range_key(*range));
        if (signature_of_paths(draft->database, *range, &signature))
            add_document(search, path_range_key(*range), &signature);
    }
    write_changes(search);
}
