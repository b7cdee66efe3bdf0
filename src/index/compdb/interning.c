#include "index/compdb/interning.h"

#include "base/hash.h"
#include "base/path.h"

void interner_release(Interner *interner)
{
    vector_release(&interner->strings);
    vector_release(&interner->lists);
    map_release(&interner->string_by_text);
    map_release(&interner->string_by_path);
    map_release(&interner->list_by_items);
    map_release(&interner->switch_verdicts);
}

static uint32_t intern(Interner *interner, const char *text)
{
    uint32_t fresh = (uint32_t)interner->strings.count;
    uint32_t index = map_intern(&interner->string_by_text, hash_string(text), fresh);
    if (index == fresh)
        vector_push(&interner->strings, arena_string(interner->arena, text));
    return index;
}

const char *interner_string(Interner *interner, const char *text)
{
    uint32_t index = intern(interner, text);
    return interner->strings.items[index];
}

Words interner_words(Interner *interner, const Strings *items)
{
    if (!items->count)
        return (Words){0};
    /* Equal strings have equal addresses here, so the addresses identify the list. */
    Slice addresses = {(const char *)items->items, items->count * sizeof *items->items};
    uint32_t fresh = (uint32_t)interner->lists.count;
    uint32_t index = map_intern(&interner->list_by_items, hash_slice(addresses), fresh);
    if (index == fresh) {
        void *copy = arena_copy(interner->arena, addresses.data, addresses.length, 1);
        vector_push(&interner->lists, (Words){(const char *const *)copy, items->count});
    }
    return interner->lists.items[index];
}

Words interner_put_first(Interner *interner, Words words, const char *first, const char *dropped)
{
    Strings items = {0};
    vector_push(&items, interner_string(interner, first));
    for (size_t i = 0; i < words.count; i++)
        if (!dropped || !string_equal(words.items[i], dropped))
            vector_push(&items, words.items[i]);
    Words list = interner_words(interner, &items);
    vector_release(&items);
    return list;
}

const char *interner_resolve(Interner *interner, const char *folder, const char *path)
{
    uint64_t key = hash_add_string(path_is_absolute(path) ? 0 : hash_string(folder), path);
    uint32_t index = map_get(&interner->string_by_path, key);
    if (index == NONE) {
        Arena scratch = {0};
        index = intern(interner, path_resolve(&scratch, path_join(&scratch, folder, path)));
        map_put(&interner->string_by_path, key, index);
        arena_release(&scratch);
    }
    return interner->strings.items[index];
}
