#include "index/compdb/path_map.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/windows.h"

#include <strings.h>

void path_map_release(PathMap *map)
{
    vector_release(&map->mappings);
    vector_release(&map->spellings);
    map_release(&map->spelling_by_path);
    arena_release(&map->arena);
}

bool mapping_parse(Mapping *mapping, const char *text, Arena *arena, Error *error)
{
    const char *sign = strchr(text, '=');
    if (!sign || !sign[1])
        return error_set(error, "--map takes FROM=TO, such as /workspace=., not '%s'", text);
    const char *from = arena_slice(arena, (Slice){text, (size_t)(sign - text)});
    if (!path_is_absolute(from) && !windows_is_absolute(from))
        return error_set(error, "--map %s: FROM must be absolute, as the database spells it", text);
    if (!file_is_folder(sign + 1))
        return error_set(error, "--map %s: %s is not a folder", text, sign + 1);
    from = windows_is_absolute(from) ? windows_path(arena, from) : from;
    *mapping = (Mapping){path_normalize(arena, from), path_resolve(arena, sign + 1)};
    return true;
}

const char *mapping_text(Mapping mapping, Arena *arena)
{
    return arena_format(arena, "%s=%s", mapping.from + windows_is_absolute(mapping.from + 1),
                        mapping.to);
}

/* What follows FROM in the path, or NULL. Where the tree itself was /, the system's folders lay in
 * it too, so then only what the tree has is mapped: /src, but not /usr. */
static const char *rest_after(Mapping mapping, Arena *arena, const char *path, bool ignores_case)
{
    if (string_equal(mapping.from, "/")) {
        const char *top = arena_slice(arena, (Slice){path + 1, strcspn(path + 1, "/")});
        return file_exists(path_join(arena, mapping.to, top)) ? path + 1 : NULL;
    }
    size_t length = strlen(mapping.from);
    if ((ignores_case ? strncasecmp : strncmp)(path, mapping.from, length) != 0)
        return NULL;
    if (!path[length])
        return "";
    return path[length] == '/' ? path + length + 1 : NULL;
}

const char *path_map_apply(const PathMap *map, Arena *arena, const char *path, bool ignores_case)
{
    path = path_normalize(arena, path);
    const char *mapped = NULL;
    size_t longest = 0;
    vector_each (mapping, &map->mappings) {
        const char *rest = rest_after(*mapping, arena, path, ignores_case);
        if (rest && strlen(mapping->from) >= longest) {
            longest = strlen(mapping->from);
            mapped = *rest ? path_join(arena, mapping->to, rest) : mapping->to;
        }
    }
    return mapped;
}

/* Of several names that fit, the first in byte order, so that every run chooses the same. */
static const char *match_name(Arena *arena, const char *folder, const char *name)
{
    if (file_exists(path_join(arena, folder, name)))
        return name;
    const char *best = NULL;
    Strings names = file_list(arena, folder);
    vector_each (other, &names)
        if (strcasecmp(*other, name) == 0 && (!best || strcmp(*other, best) < 0))
            best = *other;
    vector_release(&names);
    return best ? best : name;
}

const char *path_map_match_case(PathMap *map, const char *path)
{
    uint32_t known = map_get(&map->spelling_by_path, hash_string(path));
    if (known != NONE)
        return map->spellings.items[known];
    Arena scratch = {0};
    const char *found = path;
    if (!file_exists(path)) {
        found = "/";
        char *rest = arena_string(&scratch, path_normalize(&scratch, path) + 1);
        while (rest && file_is_folder(found))
            found = path_join(&scratch, found, match_name(&scratch, found, strsep(&rest, "/")));
        found = rest ? path_join(&scratch, found, rest) : found;
    }
    map_put(&map->spelling_by_path, hash_string(path), (uint32_t)map->spellings.count);
    vector_push(&map->spellings, arena_string(&map->arena, found));
    arena_release(&scratch);
    return vector_last(&map->spellings);
}
