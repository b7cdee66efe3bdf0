#include "index/front/tablegen/finder.h"

#include "base/hash.h"
#include "base/path.h"

Finder finder_create(const Strings *paths)
{
    Finder finder = {.paths = paths};
    for (uint32_t i = 0; i < paths->count; i++) {
        map_put(&finder.by_path, hash_string(paths->items[i]), i);
        for (const char *slash = paths->items[i]; (slash = strchr(slash, '/'));) {
            uint64_t suffix = hash_string(++slash);
            if (map_intern(&finder.by_suffix, suffix, i) != i)
                map_put(&finder.by_suffix, suffix, (uint32_t)paths->count);
        }
    }
    return finder;
}

void finder_release(Finder *finder)
{
    map_release(&finder->by_path);
    map_release(&finder->by_suffix);
}

static uint32_t find_in(const Finder *finder, Arena *arena, const char *folder, const char *name)
{
    return map_get(&finder->by_path,
                   hash_string(path_normalize(arena, path_join(arena, folder, name))));
}

uint32_t finder_find(const Finder *finder, const char *includer, const char *name)
{
    Arena arena = {0};
    uint32_t found = NONE;
    const char *folder = includer;
    while (found == NONE && !string_equal(folder, ".") && !string_equal(folder, "/")) {
        folder = path_folder(&arena, folder);
        found = find_in(finder, &arena, folder, name);
        if (found == NONE)
            found = find_in(finder, &arena, path_join(&arena, folder, "include"), name);
    }
    arena_release(&arena);
    if (found == NONE)
        found = map_get(&finder->by_suffix, hash_string(name));
    return found < finder->paths->count ? found : NONE;
}
