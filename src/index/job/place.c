#include "index/job/place.h"

#include "base/hash.h"

uint64_t place_hash(const Tree *tree)
{
    uint64_t hash = hash_string(tree->root);
    vector_each (build, &tree->builds)
        hash = hash_add_string(hash_add_string(hash, build->name), build->path);
    return hash | 1;
}

/* The flag's first "=" ends the folder. Under the root "/" lie the system's headers too. */
bool place_can_be_hidden(const Tree *tree)
{
    vector_each (build, &tree->builds)
        if (strchr(build->path, '='))
            return false;
    return tree->root && strlen(tree->root) > 1 && !strchr(tree->root, '=');
}

void place_add_flags(const Tree *tree, Arena *arena, Strings *flags)
{
    if (!place_can_be_hidden(tree))
        return;
    vector_push(flags, arena_format(arena, "-fmacro-prefix-map=%s/=", tree->root));
    vector_each (build, &tree->builds)
        vector_push(flags,
                    arena_format(arena, "-fmacro-prefix-map=%s/=%s/", build->path, build->name));
}

const char *place_index_path(const Tree *tree, Arena *arena, const char *path)
{
    /* Otherwise what follows the root in "/root//a.h" would pass for an absolute path. */
    char *single = arena_string(arena, path);
    for (char *doubled; (doubled = strstr(single, "//"));)
        memmove(doubled, doubled + 1, strlen(doubled));
    return tree_contains(tree, single) ? tree_index_path(tree, arena, single) : single;
}

uint64_t place_hash_flags(const Tree *tree, uint64_t hash, const char *const *flags, size_t count)
{
    Arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        const char *flag = flags[i];
        const char *path = string_starts_with(flag, "-D") ? NULL : strchr(flag, '/');
        if (path && tree_contains(tree, path)) {
            hash = hash_add_slice(hash + 1, (Slice){flag, (size_t)(path - flag)});
            flag = tree_index_path(tree, &arena, path);
        }
        hash = hash_add_string(hash, flag);
    }
    arena_release(&arena);
    return hash_add_number(hash, count);
}

bool place_is_named(const Tree *tree, const char *message)
{
    vector_each (build, &tree->builds)
        if (strstr(message, build->path))
            return true;
    return strstr(message, tree->root) != NULL;
}
