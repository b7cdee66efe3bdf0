#include "query/text.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "query/internal.h"

enum { ALWAYS_COMPARED = 1 << 20 };

bool query_text(Query *query, const char *path, Buffer *text)
{
    const StoredFile *file = query_file(query, path);
    buffer_set_length(text, 0);
    if (file)
        STORE_READ(query, store_text, file, 0, file->size, text);
    return file && !query->failed;
}

bool query_text_is(Query *query, const char *path, Slice text)
{
    const StoredFile *file = query_file(query, path);
    return file && file->size == text.length && file->text_hash == hash_slice(text);
}

bool query_has_file(Query *query, const char *path)
{
    return query_file(query, path) != NULL;
}

/* Reading a huge file would take longer than the question did, so there the times decide. */
static bool is_surely_old(Query *query, const FileStamp *stamp)
{
    FileStamp index;
    return stamp->size > ALWAYS_COMPARED &&
           file_stamp(path_join(&query->answers, query->index_folder, STORE_FILE_NAME), &index) &&
           stamp->changed < index.modified;
}

bool query_file_has_changed(Query *query, const char *path)
{
    const StoredFile *file = tree_holds(path) ? query_file(query, path) : NULL;
    if (!file)
        return false;
    const char *on_disk = tree_disk_path(&query->tree, &query->answers, path);
    FileStamp stamp;
    if (!file_stamp(on_disk, &stamp))
        return path_under(query->tree.root, on_disk) && file_is_folder(query->tree.root);
    if (stamp.size != file->size)
        return true;
    Buffer text = {0};
    Error ignored; /* What cannot be read is not known to differ. */
    bool differs = !is_surely_old(query, &stamp) &&
                   file_read(on_disk, FILE_SIZE_LIMIT, &text, &ignored) &&
                   hash_slice(buffer_slice(&text)) != file->text_hash;
    buffer_release(&text);
    return differs;
}

const char *query_first_changed(Query *query, const Results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const char *path = results->items[i].place.path;
        if ((i == 0 || !string_equal(path, results->items[i - 1].place.path)) &&
            query_file_has_changed(query, path))
            return path;
    }
    return NULL;
}
