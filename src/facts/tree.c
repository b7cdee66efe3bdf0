#include "facts/tree.h"

#include "base/path.h"

void tree_release(Tree *tree)
{
    vector_release(&tree->builds);
    vector_release(&tree->inner_builds);
}

const char *tree_index_path(const Tree *tree, Arena *arena, const char *path)
{
    const char *rest = path_under(tree->root, path);
    if (rest)
        return arena_string(arena, rest);
    vector_each (build, &tree->builds)
        if ((rest = path_under(build->path, path)))
            return path_join(arena, build->name, rest);
    return arena_string(arena, path);
}

const char *tree_disk_path(const Tree *tree, Arena *arena, const char *index_path)
{
    vector_each (build, &tree->builds) {
        const char *rest = path_under(build->name, index_path);
        if (rest)
            return path_join(arena, build->path, rest);
    }
    return path_join(arena, tree->root, index_path);
}

bool tree_contains(const Tree *tree, const char *path)
{
    vector_each (build, &tree->builds)
        if (path_under(build->path, path))
            return true;
    return path_under(tree->root, path) != NULL;
}

bool tree_is_built(const Tree *tree, const char *index_path)
{
    vector_each (build, &tree->builds)
        if (path_under(build->name, index_path))
            return true;
    vector_each (folder, &tree->inner_builds)
        if (path_under(*folder, index_path))
            return true;
    return false;
}

void tree_encode(const Tree *tree, Buffer *out)
{
    wire_put_string(out, tree->root);
    wire_put_number(out, tree->builds.count);
    vector_each (build, &tree->builds) {
        wire_put_string(out, build->name);
        wire_put_string(out, build->path);
    }
    wire_put_strings(out, &tree->inner_builds);
}

void tree_decode(Tree *tree, Reader *reader)
{
    *tree = (Tree){.root = wire_string(reader)};
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        BuildFolder build = {.name = wire_string(reader)};
        build.path = wire_string(reader);
        vector_push(&tree->builds, build);
    }
    wire_strings(reader, &tree->inner_builds);
}
