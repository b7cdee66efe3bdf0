/* docs/dev/index-format.md describes these bytes. */
#include "facts/bindings.h"

#include "base/sort.h"
#include "base/wire.h"

/* After the keys of the tree's macros, each item starts with one of these. */
enum { ITEM_OUTSIDE, ITEM_BUILT_IN, ITEM_FLAG, ITEM_GAP, ITEM_COUNTER, ITEM_KIND_COUNT };
enum { KEY_BYTES = 4 };

void bindings_release(Bindings *bindings)
{
    vector_release(&bindings->in_tree);
    vector_release(&bindings->outside);
    vector_release(&bindings->built_in);
    vector_release(&bindings->flags);
    vector_release(&bindings->gaps);
}

void bindings_clear(Bindings *bindings)
{
    bindings->in_tree.count = bindings->outside.count = 0;
    bindings->built_in.count = bindings->flags.count = bindings->gaps.count = 0;
    bindings->has_counter = false;
    bindings->counter = 0;
}

static inline int compare_keys(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void put_keys(Buffer *out, Numbers *keys)
{
    vector_merge_sort(keys, compare_keys);
    vector_unique(keys, compare_keys);
    wire_put_number(out, keys->count);
    char *at = buffer_reserve(out, keys->count * KEY_BYTES);
    vector_each (key, keys)
        for (unsigned i = 0; i < KEY_BYTES; i++)
            *at++ = (char)(*key >> (8 * i));
    buffer_set_length(out, out->length + (keys->count * KEY_BYTES));
}

static void put_definitions(Buffer *out, unsigned kind, Strings *definitions)
{
    vector_sort_unique(definitions, compare_strings);
    vector_each (definition, definitions) {
        wire_put_number(out, kind);
        wire_put_string(out, *definition);
    }
}

void bindings_encode(Bindings *bindings, Buffer *out)
{
    put_keys(out, &bindings->in_tree);
    vector_sort_unique(&bindings->outside, compare_u64);
    vector_each (macro, &bindings->outside) {
        wire_put_number(out, ITEM_OUTSIDE);
        wire_put_hash(out, *macro);
    }
    put_definitions(out, ITEM_BUILT_IN, &bindings->built_in);
    put_definitions(out, ITEM_FLAG, &bindings->flags);
    for (size_t i = 0; i + 1 < bindings->gaps.count; i += 2) {
        wire_put_number(out, ITEM_GAP);
        wire_put_number(out, bindings->gaps.items[i]);
        wire_put_number(out, bindings->gaps.items[i + 1]);
    }
    if (bindings->has_counter) {
        wire_put_number(out, ITEM_COUNTER);
        wire_put_number(out, bindings->counter);
    }
}

static void take_gap_end(Reader *reader, uint32_t length, Numbers *gaps)
{
    uint32_t offset = wire_index(reader, length);
    if (gaps->count && offset < vector_last(gaps))
        wire_fail(reader);
    vector_push(gaps, offset);
}

bool bindings_decode(Slice bytes, uint32_t length, Bindings *bindings)
{
    bindings_clear(bindings);
    Reader reader = wire_reader(bytes);
    for (size_t left = wire_row_count(&reader, KEY_BYTES); left; left--) {
        uint32_t key = 0;
        for (unsigned i = 0; i < KEY_BYTES; i++)
            key |= (uint32_t)*reader.at++ << (8 * i);
        vector_push(&bindings->in_tree, key);
    }
    while (reader.at < reader.end && !reader.damaged) {
        uint32_t kind = wire_index(&reader, ITEM_KIND_COUNT);
        if (kind == ITEM_OUTSIDE) {
            vector_push(&bindings->outside, wire_hash(&reader));
        } else if (kind == ITEM_BUILT_IN) {
            vector_push(&bindings->built_in, wire_string(&reader));
        } else if (kind == ITEM_FLAG) {
            vector_push(&bindings->flags, wire_string(&reader));
        } else if (kind == ITEM_GAP) {
            take_gap_end(&reader, length, &bindings->gaps);
            take_gap_end(&reader, length, &bindings->gaps);
        } else {
            bindings->has_counter = true;
            bindings->counter = wire_u32(&reader);
        }
    }
    return wire_done(&reader);
}

void branches_encode(const Span *branches, size_t count, Buffer *out)
{
    for (size_t i = 0; i < count; i++) {
        wire_put_number(out, branches[i].start - (i ? branches[i - 1].start : 0));
        wire_put_number(out, branches[i].end - branches[i].start);
    }
}

bool branches_decode(Slice bytes, SpanRows *branches)
{
    Reader reader = wire_reader(bytes);
    for (Span branch = {0}; reader.at < reader.end && !reader.damaged;) {
        branch.start += wire_index(&reader, UINT32_MAX - branch.start);
        branch.end = branch.start + wire_index(&reader, UINT32_MAX - branch.start);
        vector_push(branches, branch);
    }
    return wire_done(&reader);
}
