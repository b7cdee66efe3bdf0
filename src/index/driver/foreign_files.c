/* A file is known by the marks near its start. Damage may wipe those out, and a damaged index must
 * still be rebuilt. So a file without any marks counts as ours if one beside it is, while a sound
 * database of another program never does. */
#include "index/driver/foreign_files.h"

#include "base/file.h"
#include "base/path.h"
#include "index/driver/folder.h"
#include "index/driver/settings.h"
#include "store/cache.h"
#include "store/page.h"
#include "store/store.h"

typedef enum { OWNER_NOBODY, OWNER_REFSCOPE, OWNER_UNKNOWN, OWNER_OTHER } Owner;

static const char *const settings_marks[] = {"\"" SETTINGS_MARK "\"", NULL};

static const struct {
    const char *name;
    const char *const *marks; /* any one will do */
} files[] = {
    {STORE_FILE_NAME, store_marks}, {SETTINGS_FILE_NAME, settings_marks},
    {CACHE_PATH, cache_marks},      {CACHE_PATH "-journal", NULL},
    {CACHE_PATH "-wal", NULL},      {CACHE_PATH "-shm", NULL},
};

static Owner owner_by_start(Slice start, const char *const *marks)
{
    if (!start.length)
        return OWNER_NOBODY;
    for (; marks && *marks; marks++)
        if (slice_contains(start, *marks))
            return OWNER_REFSCOPE;
    bool has_other_tables =
        slice_starts_with(start, "SQLite format 3") && slice_contains(start, "CREATE ");
    return has_other_tables ? OWNER_OTHER : OWNER_UNKNOWN;
}

static Owner find_owner(const char *path, const char *const *marks)
{
    if (!file_exists(path))
        return file_is_link(path) ? OWNER_UNKNOWN : OWNER_NOBODY;
    if (!file_is_regular(path))
        return OWNER_OTHER;
    Buffer start = {0};
    Owner owner = file_read_start(path, PAGE_BYTES, &start)
                      ? owner_by_start(buffer_slice(&start), marks)
                      : OWNER_UNKNOWN;
    buffer_release(&start);
    return owner;
}

bool foreign_check_folder(const char *folder, Error *error)
{
    if (folder_has_usual_name(folder))
        return true;
    Arena arena = {0};
    Owner owners[COUNT_OF(files)];
    bool has_ours = false;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        owners[i] = find_owner(path_join(&arena, folder, files[i].name), files[i].marks);
        has_ours |= owners[i] == OWNER_REFSCOPE;
    }
    arena_release(&arena);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (owners[i] == OWNER_OTHER || (owners[i] == OWNER_UNKNOWN && !has_ours))
            return error_set(error,
                             "%s/%s is not a file of refscope's, so it was left alone; name "
                             "another folder with --index, or remove it",
                             folder, files[i].name);
    return true;
}
