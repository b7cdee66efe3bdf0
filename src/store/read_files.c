/* Finds files: by id, by path, by folder and through #include lines. */
#include "store/handle.h"

#include "base/hash.h"
#include "base/path.h"
#include "store/chunk.h"
#include "store/traits.h"

static const StoredFile *load_file(Store *store, FileId id)
{
    uint32_t known = map_get(&store->file_indexes, id);
    if (known != NONE)
        return store->files.items[known];
    Statement select = sql_start(store->database, store->file.reader->select_file);
    sql_bind_number(&select, id);
    StoredFile *file = NULL;
    if (sql_next_row(&select)) {
        file = arena_allocate(&store->arena, 1, sizeof *file);
        file->id = id;
        file->path = arena_string(&store->arena, sql_string(&select));
        file->role = (FileRole)sql_index(&select, FILE_ROLE_COUNT);
        file->text_hash = sql_number(&select);
        if (!chunk_table_decode(sql_blob(&select), &store->arena, file) ||
            !traits_decode(sql_blob(&select), file) || !file->path[0])
            sql_report_damage(store->database, "a file's record is unreadable");
        file->generated = file->generated || tree_is_built(&store->meta.tree, file->path);
    }
    sql_finish(&select);
    if (!file || sql_failed(store->database))
        return NULL;
    map_put(&store->file_indexes, id, (uint32_t)store->files.count);
    vector_push(&store->files, file);
    return file;
}

const StoredFile *store_named_file(Store *store, FileId id)
{
    const StoredFile *file = load_file(store, id);
    if (!file)
        sql_report_damage(store->database, "a file's record is missing");
    return file;
}

/* The file whose id is the row's next column. */
static const StoredFile *take_file(Store *store, Statement *row)
{
    return store_named_file(store, sql_index(row, UINT32_MAX));
}

bool store_file_by_path(Store *store, const char *path, const StoredFile **file, Error *error)
{
    Statement select = sql_start(store->database, "SELECT id FROM file WHERE path = ?");
    sql_bind_string(&select, path);
    *file = sql_next_row(&select) ? take_file(store, &select) : NULL;
    sql_finish(&select);
    return sql_check(store->database, error);
}

bool store_file_digest(Store *store, const StoredFile *file, uint64_t *digest, Error *error)
{
    Statement select = sql_start(store->database, "SELECT content_digest FROM file WHERE id = ?");
    sql_bind_number(&select, file->id);
    *digest = sql_next_row(&select) ? sql_number(&select) : 0;
    sql_finish(&select);
    return sql_check(store->database, error);
}

/* Rows of path and id, in path order. */
static Statement select_files_from(Store *store, const char *first)
{
    Statement select =
        sql_start(store->database, "SELECT path, id FROM file WHERE path >= ? ORDER BY path");
    sql_bind_string(&select, first);
    return select;
}

static void add_file(Store *store, Statement *row, StoredFiles *files)
{
    const StoredFile *file = take_file(store, row);
    if (file)
        vector_push(files, file);
}

bool store_files_by_suffix(Store *store, const char *suffix, StoredFiles *files, Error *error)
{
    Statement select = select_files_from(store, "");
    while (sql_next_row(&select))
        if (path_ends_in(sql_string(&select), suffix))
            add_file(store, &select, files);
    sql_finish(&select);
    return sql_check(store->database, error);
}

bool store_files_by_prefix(Store *store, const char *prefix, StoredFiles *files, Error *error)
{
    Statement select = select_files_from(store, prefix);
    while (sql_next_row(&select) && string_starts_with(sql_string(&select), prefix))
        add_file(store, &select, files);
    sql_finish(&select);
    return sql_check(store->database, error);
}

/* The first child of `prefix` whose path is `from` or later. Its name is NULL if there is none. */
static FolderEntry first_child(Store *store, const char *prefix, const char *from, Arena *arena)
{
    FolderEntry child = {0};
    Statement select = select_files_from(store, from);
    const char *path = sql_next_row(&select) ? sql_string(&select) : NULL;
    if (path && strcmp(path, from) < 0) {
        sql_report_damage(store->database, "its paths are out of order");
    } else if (path && string_starts_with(path, prefix)) {
        const char *name = path + strlen(prefix);
        size_t length = strcspn(name, "/");
        child.name = arena_slice(arena, (Slice){name, length});
        child.file = name[length] ? NULL : take_file(store, &select);
    }
    sql_finish(&select);
    return child;
}

/* It seeks once for each child, so what lies deeper costs nothing. */
bool store_folder(Store *store, const char *folder, Arena *arena, FolderEntries *entries,
                  Error *error)
{
    bool is_top = !folder[0] || string_equal(folder, "/");
    const char *prefix = is_top ? folder : arena_format(arena, "%s/", folder);
    Buffer from = {0};
    buffer_add_string(&from, prefix);
    for (;;) {
        FolderEntry child = first_child(store, prefix, buffer_string(&from), arena);
        if (!child.name)
            break;
        if (child.name[0]) /* The nameless child of "" is "/". */
            vector_push(entries, child);
        buffer_set_length(&from, strlen(prefix));
        buffer_format(&from, "%s%c", child.name, child.file ? 1 : '/' + 1);
    }
    buffer_release(&from);
    return sql_check(store->database, error);
}

/* Reads rows of file id and line. */
static bool read_inclusions(Store *store, Statement *select, Inclusions *found, Error *error)
{
    while (sql_next_row(select)) {
        Inclusion inclusion = {.file = take_file(store, select)};
        inclusion.line = sql_index(select, UINT32_MAX);
        if (inclusion.file)
            vector_push(found, inclusion);
    }
    sql_finish(select);
    return sql_check(store->database, error);
}

bool store_includes(Store *store, const StoredFile *file, Inclusions *found, Error *error)
{
    Statement select =
        sql_start(store->database, "SELECT id, line FROM inclusion JOIN file ON path_hash = target"
                                   " WHERE inclusion.file = ? ORDER BY line, path");
    sql_bind_number(&select, file->id);
    return read_inclusions(store, &select, found, error);
}

bool store_includers(Store *store, const StoredFile *file, Inclusions *found, Error *error)
{
    Statement select =
        sql_start(store->database, "SELECT id, line FROM inclusion JOIN file ON id = inclusion.file"
                                   " WHERE target = ? ORDER BY path, line");
    sql_bind_number(&select, hash_string(file->path));
    return read_inclusions(store, &select, found, error);
}
