#include "query/core/text.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "query/core/internal.h"
#include "text/lines.h"

#include <errno.h>

bool query_text(Query *query, const char *path, Buffer *text)
{
    const StoredFile *file = query_file(query, path);
    buffer_set_length(text, 0);
    if (file)
        STORE_READ(query, store_text, file, 0, file->size, text);
    return file && !query->failed;
}

/* All that is known of a withheld file is where its names stand. */
static bool has_the_same_names(Query *query, const StoredFile *file, Slice text)
{
    Buffer names = {0};
    Numbers name_lines = {0};
    Numbers text_lines = {0};
    query_text(query, file->path, &names);
    lines_find(buffer_slice(&names), &name_lines);
    lines_find(text, &text_lines);
    bool is_same = true;
    for (uint32_t line = 0; line < file->lines; line++) {
        Slice stored = lines_bare_text(buffer_slice(&names), &name_lines, line);
        Slice current = lines_bare_text(text, &text_lines, line);
        for (size_t at = 0; is_same && at < stored.length; at++)
            is_same = at < current.length &&
                      (stored.data[at] == ' ' || stored.data[at] == current.data[at]);
    }
    vector_release(&text_lines);
    vector_release(&name_lines);
    buffer_release(&names);
    return is_same;
}

Withheld query_withheld(Query *query, const char *path)
{
    const StoredFile *file = query_file(query, path);
    return file ? file->withheld : TEXT_STORED;
}

const char *query_first_withheld(Query *query)
{
    vector_each (path, &query->cited)
        if (query_withheld(query, *path))
            return *path;
    return NULL;
}

bool query_text_is(Query *query, const char *path, Slice text)
{
    const StoredFile *file = query_file(query, path);
    if (file && file->withheld)
        return has_the_same_names(query, file, text);
    return file && file->size == text.length && file->text_hash == hash_slice(text);
}

bool query_has_file(Query *query, const char *path)
{
    return query_file(query, path) != NULL;
}

uint32_t query_text_version(Query *query, const char *path)
{
    const StoredFile *file = query_file(query, path);
    return file ? MAX((uint32_t)file->text_hash, 1) : 0;
}

void query_cite(Query *query, const char *path)
{
    if (path && map_add(&query->cited_hashes, hash_string(path)))
        vector_push(&query->cited, arena_string(&query->answers, path));
}

void query_cite_results(Query *query, const Results *results)
{
    vector_each (result, results) {
        query_cite(query, result->place.path);
        query_cite(query, result->doubt.place.path);
    }
}

void query_cite_tree(Query *query)
{
    StoredFiles files = {0};
    STORE_READ(query, store_files_by_prefix, "", &files);
    vector_each (file, &files)
        if (tree_holds((*file)->path))
            query_cite(query, (*file)->path);
    vector_release(&files);
}

/* Whether this machine has the file's build folder, or else the tree. A host that has only the
 * index has lost no file. */
static bool should_be_here(const Tree *tree, const char *path)
{
    vector_each (build, &tree->builds)
        if (path_under(build->name, path))
            return file_is_folder(build->path);
    return file_is_folder(tree->root);
}

/* The text decides and never the times, which a copy or a checkout resets. `text` is scratch. */
static bool has_changed(Query *query, const char *path, Buffer *text)
{
    if (!query_has_file(query, path))
        return false;
    const char *on_disk = tree_disk_path(&query->tree, &query->answers, path);
    FileStamp stamp;
    errno = 0;
    if (!file_stamp(on_disk, &stamp))
        return errno != EACCES && should_be_here(&query->tree, path);
    Error ignored; /* What cannot be read is not known to differ. */
    return stamp.size > FILE_SIZE_LIMIT || (file_read(on_disk, FILE_SIZE_LIMIT, text, &ignored) &&
                                            !query_text_is(query, path, buffer_slice(text)));
}

ChangedFiles query_changed_files(Query *query)
{
    ChangedFiles changed = {0};
    if (query->version)
        return changed;
    Buffer text = {0};
    vector_each (path, &query->cited) {
        if (!has_changed(query, *path, &text))
            continue;
        if (changed.count < COUNT_OF(changed.paths))
            changed.paths[changed.count++] = *path;
        else
            changed.more++;
    }
    buffer_release(&text);
    return changed;
}
