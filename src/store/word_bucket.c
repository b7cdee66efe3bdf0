/* Most entries are a few uses, or one tag, so those are the cases that take the fewest bytes. */
#include "store/word_bucket.h"

enum {
    /* An entry's first number has the count of uses above these bits. */
    HEAD_IS_CALLED = 1 << 0,
    HEAD_IS_ARGUMENT = 1 << 1,
    HEAD_HAS_MORE = 1 << 2,
    HEAD_BITS = 3,
    /* The flags from WORD_IS_DEFINED on are rarer, and have a number of their own. */
    RARE_SHIFT = 3,
    RARE_LIMIT = (WORD_IS_FILE_NAME << 1) >> RARE_SHIFT,
    /* One kind is stored as its number, and several as this plus their bits. It is not KIND_COUNT,
     * so that a new kind changes no stored entry. */
    SEVERAL_KINDS = 32,
    /* A key's *rest* is what its bucket does not tell. */
    REST_BITS = WORD_KEY_BITS - WORD_BUCKET_BITS,
};

_Static_assert(KIND_COUNT - SEVERAL_KINDS < 0, "an entry has a bit for each kind");

static void put_kinds(Buffer *out, uint32_t kinds)
{
    bool is_one = kinds && !(kinds & (kinds - 1));
    wire_put_number(out, is_one ? (uint32_t)__builtin_ctz(kinds) : SEVERAL_KINDS + kinds);
}

static uint32_t take_kinds(Reader *reader)
{
    uint32_t number = wire_index(reader, SEVERAL_KINDS + ((size_t)1 << KIND_COUNT));
    if (number >= SEVERAL_KINDS)
        return number - SEVERAL_KINDS;
    return number < KIND_COUNT ? 1U << number : 0;
}

void word_entry_put(Buffer *out, const WordEntry *entry)
{
    uint32_t rare = entry->holds >> RARE_SHIFT;
    wire_put_number(out, (uint64_t)entry->uses << HEAD_BITS | (rare ? HEAD_HAS_MORE : 0) |
                             (entry->holds & WORD_IS_CALLED ? HEAD_IS_CALLED : 0) |
                             (entry->holds & WORD_IS_ARGUMENT ? HEAD_IS_ARGUMENT : 0));
    if (rare)
        wire_put_number(out, rare);
    if (entry->holds & WORD_HAS_TAGS) {
        put_kinds(out, entry->kinds);
        wire_put_number(out, entry->chunk);
    }
}

void word_entry_take(Reader *reader, WordEntry *entry)
{
    uint32_t head = wire_u32(reader);
    entry->uses = head >> HEAD_BITS;
    entry->holds = (entry->uses ? WORD_IS_USED : 0) | (head & HEAD_IS_CALLED ? WORD_IS_CALLED : 0) |
                   (head & HEAD_IS_ARGUMENT ? WORD_IS_ARGUMENT : 0);
    if (head & HEAD_HAS_MORE)
        entry->holds |= wire_index(reader, RARE_LIMIT) << RARE_SHIFT;
    bool has_tags = entry->holds & WORD_HAS_TAGS;
    entry->kinds = has_tags ? take_kinds(reader) : 0;
    entry->chunk = has_tags ? wire_u32(reader) : 0;
}

static uint32_t rest_of_key(WordKey key)
{
    return (uint32_t)(key << WORD_BUCKET_BITS >> (64 - REST_BITS));
}

static WordKey key_of_rest(uint32_t bucket, uint32_t rest)
{
    return ((WordKey)bucket << REST_BITS | rest) << (64 - WORD_KEY_BITS);
}

void word_bucket_encode(const WordEntries *entries, Buffer *out)
{
    Buffer files = {0};
    uint32_t next_rest = 0;
    for (size_t at = 0; at < entries->count;) {
        WordKey key = entries->items[at].key;
        buffer_set_length(&files, 0);
        for (FileId last = 0; at < entries->count && entries->items[at].key == key; at++) {
            const WordEntry *entry = &entries->items[at];
            wire_put_number(&files, entry->file - last - 1);
            word_entry_put(&files, entry);
            last = entry->file;
        }
        wire_put_number(out, rest_of_key(key) - next_rest);
        wire_put_slice(out, buffer_slice(&files));
        next_rest = rest_of_key(key) + 1;
    }
    buffer_release(&files);
}

static bool take_files(Slice bytes, WordKey key, WordEntries *entries)
{
    Reader reader = wire_reader(bytes);
    for (WordEntry entry = {.key = key}; reader.at < reader.end;) {
        entry.file += 1 + wire_index(&reader, UINT32_MAX - entry.file);
        word_entry_take(&reader, &entry);
        vector_push(entries, entry);
    }
    return bytes.length && wire_done(&reader);
}

bool word_bucket_decode(Slice bytes, uint32_t bucket, const WordKey *only, WordEntries *entries)
{
    entries->count = 0;
    Reader reader = wire_reader(bytes);
    for (uint32_t rest = 0; reader.at < reader.end; rest++) {
        rest += wire_index(&reader, (1U << REST_BITS) - rest);
        Slice files = wire_slice(&reader);
        WordKey key = key_of_rest(bucket, rest);
        if ((!only || key == *only) && !take_files(files, key, entries))
            return false;
        if (only && key >= *only)
            break;
    }
    return !reader.damaged;
}
