#include "index/compdb/outputs.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/output.h"
#include "base/path.h"

typedef struct {
    const char *root;
    Arena scratch;
    Map examined; /* hashes of folders */
    Map written;  /* hashes of the files, and of the whole folders, that refscope wrote */
} Outputs;

static void mark_written(Outputs *outputs, const char *folder, const char *name)
{
    map_add(&outputs->written, hash_string(path_join(&outputs->scratch, folder, name)));
}

static const char *on_disk(Outputs *outputs, const char *folder, const char *name)
{
    return path_join(&outputs->scratch, path_join(&outputs->scratch, outputs->root, folder), name);
}

/* A checkout may have given the list CRLF line ends. */
static void mark_site(Outputs *outputs, const char *folder)
{
    Buffer list = {0};
    const char *path = on_disk(outputs, folder, SITE_LIST_NAME);
    Error ignored;
    if (file_exists(path) && file_read(path, FILE_SIZE_LIMIT, &list, &ignored) &&
        output_kind(buffer_slice(&list)) == OUTPUT_SITE_LIST) {
        mark_written(outputs, folder, SITE_LIST_NAME);
        for (char *rest = list.data + strlen(SITE_LIST_HEADING); rest;) {
            const char *name = strsep(&rest, "\r\n");
            if (*name)
                mark_written(outputs, folder, name);
        }
    }
    buffer_release(&list);
}

/* A cache, whether an index's or a shard's, holds the text of preludes as headers. */
static void mark_cache(Outputs *outputs, const char *folder)
{
    if (*folder && file_is_regular(on_disk(outputs, folder, CACHE_FILE_NAME)) &&
        file_is_folder(on_disk(outputs, folder, PRELUDE_FOLDER_NAME)))
        map_add(&outputs->written, hash_string(folder));
}

/* Examines the folders above `path` from the top down, each the first time that it is met. */
static bool is_written(Outputs *outputs, const char *path)
{
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        Slice folder = {path, (size_t)(end - path)};
        uint64_t key = hash_slice(folder);
        if (map_add(&outputs->examined, key)) {
            mark_site(outputs, arena_slice(&outputs->scratch, folder));
            mark_cache(outputs, arena_slice(&outputs->scratch, folder));
        }
        if (map_has(&outputs->written, key))
            return true;
    }
    return map_has(&outputs->written, hash_string(path));
}

void outputs_remove(const char *root, Strings *paths)
{
    Outputs outputs = {.root = root};
    vector_keep_if(path, paths, !is_written(&outputs, *path));
    map_release(&outputs.examined);
    map_release(&outputs.written);
    arena_release(&outputs.scratch);
}
