#include "index/compdb/interning.h"

#include "base/hash.h"
#include "base/path.h"

void pool_release(Pool *pool)
{
    vector_release(&pool->strings);
    vector_release(&pool->lists);
    map_release(&pool->string_by_text);
    map_release(&pool->string_by_path);
    map_release(&pool->list_by_items);
    map_release(&pool->switch_verdicts);
}

static uint32_t intern(Pool *pool, const char *text)
{
    uint32_t fresh = (uint32_t)pool->strings.count;
    uint32_t index = map_intern(&pool->string_by_text, hash_string(text), fresh);
    if (index == fresh)
        vector_push(&pool->strings, arena_string(pool->arena, text));
    return index;
}

const char *pool_string(Pool *pool, const char *text)
{
    uint32_t index = intern(pool, text);
    return pool->strings.items[index];
}

Words pool_words(Pool *pool, const Strings *items)
{
    if (!items->count)
        return (Words){0};
    /* Equal strings have equal addresses here, so the addresses identify the list. */
    Slice addresses = {(const char *)items->items, items->count * sizeof *items->items};
    uint32_t fresh = (uint32_t)pool->lists.count;
    uint32_t index = map_intern(&pool->list_by_items, hash_slice(addresses), fresh);
    if (index == fresh) {
        void *copy = arena_copy(pool->arena, addresses.data, addresses.length, 1);
        vector_push(&pool->lists, (Words){(const char *const *)copy, items->count});
    }
    return pool->lists.items[index];
}

const char *pool_resolve(Pool *pool, const char *folder, const char *path)
{
    uint64_t key = hash_add_string(path_is_absolute(path) ? 0 : hash_string(folder), path);
    uint32_t index = map_get(&pool->string_by_path, key);
    if (index == NONE) {
        Arena scratch = {0};
        index = intern(pool, path_resolve(&scratch, path_join(&scratch, folder, path)));
        map_put(&pool->string_by_path, key, index);
        arena_release(&scratch);
    }
    return pool->strings.items[index];
}
