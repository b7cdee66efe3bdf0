/* Finds the file that an include, a `source` line or a makefile's foo.o names, where no compiler
 * has said which it is. It is looked for beside the naming file, then in each folder above it, and
 * in the `include` folder of each. */
#include "query/names/internal.h"

#include "base/path.h"

static const StoredFile *find_in_folder(Query *query, const char *folder, const char *path)
{
    Arena arena = {0};
    const StoredFile *file =
        query_file(query, path_normalize(&arena, path_join(&arena, folder, path)));
    arena_release(&arena);
    return file;
}

static const StoredFile *find_upward(Query *query, const StoredFile *from, const char *path)
{
    Arena *arena = &query->answers;
    for (const char *folder = from->path; !string_equal(folder, ".");) {
        folder = path_folder(arena, folder);
        const StoredFile *file = find_in_folder(query, folder, path);
        file = file ? file : find_in_folder(query, path_join(arena, folder, "include"), path);
        if (file)
            return file;
    }
    return NULL;
}

const StoredFile *file_named_by(Query *query, const StoredFile *from, Slice path)
{
    static const char *const sources[] = {".c", ".S", ".cpp", ".cc", ".cxx", ".s", ".rs", ".m"};
    Arena *arena = &query->answers;
    if (!path.length || *path.data == '/' || !tree_holds(from->path))
        return NULL;
    if (slice_ends_with(path, "/")) {
        const char *folder =
            path_join(arena, path_folder(arena, from->path), arena_slice(arena, path));
        const StoredFile *file = find_in_folder(query, folder, "Kbuild");
        return file ? file : find_in_folder(query, folder, "Makefile");
    }
    if (!slice_ends_with(path, ".o") && !slice_ends_with(path, ".dtb"))
        return find_upward(query, from, arena_slice(arena, path));
    const char *name = arena_slice(arena, path);
    int stem = (int)(path_extension(name) - name);
    if (slice_ends_with(path, ".dtb"))
        return find_in_folder(query, path_folder(arena, from->path),
                              arena_format(arena, "%.*s.dts", stem, name));
    const StoredFile *file = NULL;
    for (size_t i = 0; !file && i < COUNT_OF(sources); i++)
        file = find_in_folder(query, path_folder(arena, from->path),
                              arena_format(arena, "%.*s%s", stem, name, sources[i]));
    return file;
}

static void add_included(Query *query, const StoredFile *file, StoredFiles *pending)
{
    Inclusions inclusions = {0};
    Scan scan = {0};
    if (stored_has_facts(file))
        STORE_READ(query, store_includes, file, &inclusions);
    else
        scan_words(query, file, 0, file->size, NULL, &scan);
    vector_each (word, &scan.words) {
        const StoredFile *named =
            word->kind == WORD_PATH ? file_named_by(query, file, word->name) : NULL;
        if (named)
            vector_push(&inclusions, (Inclusion){.file = named});
    }
    vector_each (inclusion, &inclusions)
        if (map_add(&query->included, inclusion->file->id))
            vector_push(pending, inclusion->file);
    vector_release(&inclusions);
    scan_release(&scan);
}

bool file_is_included(Query *query, const StoredFile *from, const StoredFile *file)
{
    if (query->includer != from) {
        query->includer = from;
        map_release(&query->included);
        map_add(&query->included, from->id);
        StoredFiles pending = {0};
        vector_push(&pending, from);
        while (pending.count)
            add_included(query, pending.items[--pending.count], &pending);
        vector_release(&pending);
    }
    return map_has(&query->included, file->id);
}
