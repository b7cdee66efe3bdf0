#include "base/path.h"

#include "base/buffer.h"

#include <limits.h>
#include <stdlib.h>

static const char *finish(Arena *arena, Buffer *path)
{
    const char *copy = arena_string(arena, path->length ? buffer_string(path) : ".");
    buffer_release(path);
    return copy;
}

static void add_part(Buffer *path, Slice part)
{
    if (path->length && path->data[path->length - 1] != '/')
        buffer_add_byte(path, '/');
    buffer_add_slice(path, part);
}

/* Takes off the last part, unless there is none or it is "..". */
static bool remove_part(Buffer *path)
{
    const char *whole = buffer_string(path);
    const char *name = path_name(whole);
    if (!*name || string_equal(name, ".."))
        return string_equal(whole, "/");
    size_t kept = (size_t)(name - whole);
    buffer_set_length(path, kept > 1 ? kept - 1 : kept);
    return true;
}

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    if (path_is_absolute(path) || !*folder)
        return arena_string(arena, *path ? path : ".");
    char *joined = arena_allocate(arena, strlen(folder) + strlen(path) + sizeof "/", 1);
    char *end = stpcpy(joined, folder);
    if (end[-1] != '/')
        *end++ = '/';
    stpcpy(end, path);
    return joined;
}

const char *path_normalize(Arena *arena, const char *path)
{
    Buffer normal = {0};
    if (path_is_absolute(path))
        buffer_add_byte(&normal, '/');
    while (*(path += strspn(path, "/"))) {
        Slice part = {path, strcspn(path, "/")};
        if (!slice_is(part, ".") && !(slice_is(part, "..") && remove_part(&normal)))
            add_part(&normal, part);
        path += part.length;
    }
    return finish(arena, &normal);
}

const char *path_resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return arena_string(arena, resolved);
    Buffer existing = {0};
    buffer_add_string(&existing, path);
    bool found = false;
    while (!found && existing.length) {
        buffer_set_length(&existing, existing.length - 1);
        if (!existing.length || existing.data[existing.length - 1] == '/')
            found = realpath(existing.length ? existing.data : ".", resolved) != NULL;
    }
    const char *rest = path + existing.length;
    buffer_release(&existing);
    return path_normalize(arena,
                          found ? path_join(arena, resolved, rest + strspn(rest, "/")) : path);
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_slice(arena, (Slice){path, (size_t)(slash - path)});
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

const char *path_under(const char *folder, const char *path)
{
    if (!string_starts_with(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    if (!*rest || string_equal(folder, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

bool path_ends_in(const char *path, const char *ending)
{
    Slice whole = slice_of(path);
    size_t before = whole.length - strlen(ending);
    return slice_ends_with(whole, ending) && (!before || path[before - 1] == '/');
}

const char *path_common_folder(Arena *arena, const char *folder, const char *path)
{
    while (!path_under(folder, path))
        folder = path_folder(arena, folder);
    return folder;
}

const char *path_relative(Arena *arena, const char *folder, const char *path)
{
    Buffer common = {0};
    Buffer way = {0};
    buffer_add_string(&common, folder);
    const char *rest = NULL;
    while (!(rest = path_under(buffer_string(&common), path)) && common.length > 1 &&
           remove_part(&common))
        add_part(&way, slice_of(".."));
    buffer_release(&common);
    if (!rest || *rest)
        add_part(&way, slice_of(rest ? rest : path));
    return finish(arena, &way);
}
