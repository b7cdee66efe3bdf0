/* A folder's listing. */
#include "query/browse/browse.h"

#include "base/path.h"
#include "query/core/internal.h"

static void count_file(FolderItem *item, const StoredFile *file)
{
    item->files++;
    item->lines += file->lines;
    item->bytes += file->size;
}

static FolderItem describe_child(Query *query, const char *folder, const FolderEntry *child)
{
    FolderItem item = {.name = child->name,
                       .path = path_join(&query->answers, folder, child->name),
                       .is_folder = !child->file};
    item.generated = child->file ? child->file->generated : tree_is_built(&query->tree, item.path);
    if (child->file)
        count_file(&item, child->file);
    return item;
}

static void count_folder(Query *query, FolderItem *item)
{
    StoredFiles files = {0};
    const char *prefix = arena_format(&query->answers, "%s/", item->path);
    STORE_READ(query, store_files_by_prefix, prefix, &files);
    vector_each (file, &files)
        count_file(item, *file);
    vector_release(&files);
}

static int compare_items(const void *left_item, const void *right_item)
{
    const FolderItem *left = left_item;
    const FolderItem *right = right_item;
    int order = COMPARE(right->is_folder, left->is_folder);
    return order ? order : strcmp(left->name, right->name);
}

static Folder list_folder(Query *query, const char *path, bool with_counts)
{
    FolderEntries children = {0};
    STORE_READ(query, store_folder, path, &query->answers, &children);
    FolderItem *items = arena_allocate(&query->answers, children.count, sizeof *items);
    for (size_t i = 0; i < children.count; i++) {
        items[i] = describe_child(query, path, &children.items[i]);
        if (with_counts && items[i].is_folder)
            count_folder(query, &items[i]);
    }
    array_sort(items, children.count, sizeof *items, compare_items);
    Folder folder = {.found = children.count || !*path, .entries = items, .count = children.count};
    vector_release(&children);
    return folder;
}

bool query_folder(Query *query, const char *path, Folder *folder, Error *error)
{
    *folder = list_folder(query, path, true);
    return query_check(query, error);
}

bool query_folder_names(Query *query, const char *path, Folder *folder, Error *error)
{
    *folder = list_folder(query, path, false);
    return query_check(query, error);
}

bool query_has_built_code(Query *query, const char *path)
{
    StoredFiles files = {0};
    STORE_READ(query, store_files_by_prefix, path, &files);
    vector_keep_if(file, &files,
                   (*file)->role == FILE_COMPILED && (!*path || path_under(path, (*file)->path)));
    bool has_one = files.count > 0;
    vector_release(&files);
    return has_one;
}
