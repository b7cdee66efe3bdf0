/* From a path as a user types it to a path in the index. */
#include "query/core/internal.h"

#include "base/path.h"
#include "query/core/target.h"
#include "query/core/text.h"

#include <limits.h>

enum { CANDIDATES_NAMED = 4 };

static bool is_indexed(Query *query, const char *path, bool may_be_folder)
{
    if (query_file(query, path))
        return true;
    if (!may_be_folder)
        return false;
    FolderEntries children = {0};
    STORE_READ(query, store_folder, path, &query->answers, &children);
    bool has_children = children.count > 0;
    vector_release(&children);
    return has_children;
}

/* Takes `typed` as a path on disk, and then as one in the index. NULL if it is neither. */
static const char *find_exactly(Query *query, const char *typed, const char *working_folder,
                                bool may_be_folder)
{
    Arena *arena = &query->answers;
    if (working_folder) {
        const char *on_disk = path_resolve(arena, path_join(arena, working_folder, typed));
        const char *path = tree_index_path(&query->tree, arena, on_disk);
        if (is_indexed(query, path, may_be_folder))
            return path;
    }
    const char *path = path_normalize(arena, typed);
    if (string_equal(path, "."))
        path = "";
    return is_indexed(query, path, may_be_folder) ? path : NULL;
}

static bool report_ambiguity(const char *typed, const StoredFiles *files, Error *error)
{
    Buffer list = {0};
    for (size_t i = 0; i < MIN(files->count, CANDIDATES_NAMED); i++)
        buffer_format(&list, "%s%s", i ? ", " : "", files->items[i]->path);
    if (files->count > CANDIDATES_NAMED)
        buffer_format(&list, " and %zu more", files->count - CANDIDATES_NAMED);
    error_format(error, "'%s' could be %s; give more of the path", typed, buffer_string(&list));
    buffer_release(&list);
    return false;
}

static bool find(Query *query, const char *typed, const char *working_folder, bool may_be_folder,
                 const char **path, Error *error)
{
    *path = NULL;
    if (strlen(typed) >= PATH_MAX)
        return error_set(error, "the path %.60s... is over the limit of %d bytes", typed,
                         PATH_MAX - 1);
    *path = find_exactly(query, typed, working_folder, may_be_folder);
    StoredFiles files = {0};
    if (!*path)
        STORE_READ(query, store_files_by_suffix, path_normalize(&query->answers, typed), &files);
    if (files.count == 1)
        *path = files.items[0]->path;

    /* In a file that has changed, FILE:LINE:COLUMN may mean another symbol than the user sees. */
    query_cite(query, *path);

    bool ok = query_check(query, error);
    if (ok && files.count > 1)
        ok = report_ambiguity(typed, &files, error);
    else if (ok && !*path)
        ok = error_set(error, "the index has no %s '%s'", may_be_folder ? "file or folder" : "file",
                       typed);
    vector_release(&files);
    return ok;
}

bool query_find_file(Query *query, const char *file, const char *working_folder, const char **path,
                     Error *error)
{
    return find(query, file, working_folder, false, path, error);
}

bool query_find_path(Query *query, const char *file_or_folder, const char *working_folder,
                     const char **path, Error *error)
{
    return find(query, file_or_folder, working_folder, true, path, error);
}

const char *query_path_from(const Query *query, Arena *arena, const char *working_folder,
                            const char *path)
{
    return tree_holds(path)
               ? path_relative(arena, working_folder, tree_disk_path(&query->tree, arena, path))
               : path;
}
