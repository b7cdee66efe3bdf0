/* Files are reached a folder at a time, and never through a link, so nothing outside the target
 * can be touched. */
#include "faces/export/target.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/output.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_NAME SITE_LIST_NAME
#define LIST_HEADING SITE_LIST_HEADING "\n"

enum { NAME_STALE, NAME_WRITTEN };
enum { FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

struct Target {
    char *path;
    int folder, list; /* descriptors; `folder` holds the lock */
    Map names;        /* from the hash of each name in the list to its NAME_ state */
    ExportTotals totals;
};

static bool cannot(const Target *target, const char *verb, const char *name, Error *error)
{
    return error_set_system(error, "cannot %s %s/%s", verb, target->path, name);
}

/* Like close, but errno stays. */
static void close_quietly(int descriptor)
{
    int saved = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = saved;
}

/* A descriptor of the folder that holds `name`, or -1 with errno set. */
static int open_parent(const Target *target, const char *name, bool create)
{
    Arena arena = {0};
    int folder = openat(target->folder, ".", FOLDER_FLAGS);
    for (const char *slash = strchr(name, '/'); slash && folder >= 0; slash = strchr(name, '/')) {
        const char *part = arena_slice(&arena, (Slice){name, (size_t)(slash - name)});
        int inner = openat(folder, part, FOLDER_FLAGS | O_NOFOLLOW);
        if (inner < 0 && errno == ENOENT && create && mkdirat(folder, part, ACCESSPERMS) == 0)
            inner = openat(folder, part, FOLDER_FLAGS | O_NOFOLLOW);
        close_quietly(folder);
        folder = inner;
        name = slash + 1;
    }
    arena_release(&arena);
    return folder;
}

/* ---- The list ---- */

static bool is_plain_name(const char *name)
{
    return *name && *name != '/' && *name != '.' && !strstr(name, "/.") && !strstr(name, "//") &&
           !string_equal(name, LIST_NAME);
}

/* Reads the list into `text`, and points `names` at the lines that an export may have written. */
static bool read_list(const Target *target, Buffer *text, Strings *names, Error *error)
{
    Arena arena = {0};
    bool is_read = file_read(path_join(&arena, target->path, LIST_NAME), SIZE_MAX / 2, text, error);
    arena_release(&arena);
    if (!is_read)
        return false;
    if (text->length == 0)
        return true;
    if (!string_starts_with(text->data, LIST_HEADING))
        return error_set(error, "%s/" LIST_NAME " was not written by an export", target->path);
    char *line = text->data + strlen(LIST_HEADING);
    for (char *end = strchr(line, '\n'); end; line = end + 1, end = strchr(line, '\n')) {
        *end = '\0';
        if (is_plain_name(line))
            vector_push(names, line);
    }
    /* A full disk may have left half a name, whose file was never made. */
    return !*line || ftruncate(target->list, line - text->data) == 0 ||
           cannot(target, "write", LIST_NAME, error);
}

static bool add_to_list(const Target *target, const char *name, Error *error)
{
    return dprintf(target->list, "%s\n", name) >= 0 || cannot(target, "write", LIST_NAME, error);
}

static bool is_empty(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    const struct dirent *entry = readdir(folder);
    while (entry && (string_equal(entry->d_name, ".") || string_equal(entry->d_name, "..")))
        entry = readdir(folder);
    bool has_entry = entry != NULL;
    closedir(folder);
    return !has_entry;
}

static bool open_list(Target *target, Error *error)
{
    int flags = O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    bool is_new = is_empty(target->path);
    target->list = openat(target->folder, LIST_NAME, is_new ? flags | O_CREAT : flags, DEFFILEMODE);
    if (target->list < 0 && errno == ENOENT && !is_new)
        return error_set(error,
                         "%s is not empty, and holds no earlier export; name a new or empty folder",
                         target->path);
    if (target->list < 0)
        return cannot(target, "write", LIST_NAME, error);

    Buffer text = {0};
    Strings names = {0};
    bool is_open = read_list(target, &text, &names, error);
    vector_each (name, &names)
        map_put(&target->names, hash_string(*name), NAME_STALE);
    if (is_open && text.length == 0 && !file_write_all(target->list, slice_of(LIST_HEADING)))
        is_open = cannot(target, "write", LIST_NAME, error);
    vector_release(&names);
    buffer_release(&text);
    return is_open;
}

static bool open_folder(Target *target, Error *error)
{
    if (!file_exists(target->path) && !file_make_folders(target->path, error))
        return false;
    target->folder = open(target->path, FOLDER_FLAGS);
    if (target->folder < 0)
        return error_set_system(error, "cannot export to %s", target->path);
    /* A file system without locks is no reason to stop. */
    if (flock(target->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, "another export is writing to %s", target->path);
    return true;
}

Target *target_open(const char *folder, Error *error)
{
    Target *target = memory_allocate(1, sizeof *target);
    *target = (Target){.path = memory_copy_string(folder), .folder = -1, .list = -1};
    if (open_folder(target, error) && open_list(target, error))
        return target;
    target_close(target);
    return NULL;
}

void target_close(Target *target)
{
    close_quietly(target->folder);
    close_quietly(target->list);
    map_release(&target->names);
    free(target->path);
    free(target);
}

/* ---- Writing ---- */

/* Leaves `name` listed, and without a file. */
static bool make_room(Target *target, int parent, const char *name, Error *error)
{
    uint64_t key = hash_string(name);
    bool is_listed = map_has(&target->names, key);
    map_put(&target->names, key, NAME_WRITTEN);
    if (is_listed)
        return unlinkat(parent, path_name(name), 0) == 0 || errno == ENOENT ||
               cannot(target, "replace", name, error);
    struct stat status;
    if (fstatat(parent, path_name(name), &status, AT_SYMLINK_NOFOLLOW) == 0)
        return error_set(error, "%s/%s is in the way, and no export wrote it", target->path, name);
    return add_to_list(target, name, error);
}

static bool create_file(int parent, const char *name, Slice content)
{
    int file = openat(parent, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (file >= 0 && file_write_all(file, content))
        return close(file) == 0;
    close_quietly(file);
    return false;
}

bool target_write(Target *target, const char *name, Slice content, Error *error)
{
    int parent = open_parent(target, name, true);
    if (parent < 0)
        return cannot(target, "write", name, error);
    bool is_written =
        make_room(target, parent, name, error) &&
        (create_file(parent, path_name(name), content) || cannot(target, "write", name, error));
    close(parent);
    target->totals.files++;
    target->totals.bytes += content.length;
    return is_written;
}

/* ---- Clearing up ---- */

static bool remove_entry(const Target *target, const char *name, int flags)
{
    int parent = open_parent(target, name, false);
    bool is_removed = parent >= 0 && unlinkat(parent, path_name(name), flags) == 0;
    close_quietly(parent);
    return is_removed;
}

/* Also removes the folders that this leaves empty. What has taken the file's place stays. */
static bool remove_stale(const Target *target, const char *name, Error *error)
{
    if (!remove_entry(target, name, 0))
        return errno == ENOENT || errno == ENOTDIR || errno == EISDIR || errno == ELOOP ||
               cannot(target, "remove", name, error);
    Arena arena = {0};
    for (bool is_removed = true; is_removed && strchr(name, '/');) {
        name = path_folder(&arena, name);
        is_removed = remove_entry(target, name, AT_REMOVEDIR);
    }
    arena_release(&arena);
    return true;
}

bool target_finish(Target *target, ExportTotals *totals, Error *error)
{
    Arena arena = {0};
    Buffer text = {0};
    Buffer kept = {0};
    Strings names = {0};
    bool is_done = read_list(target, &text, &names, error);
    vector_sort_unique(&names, compare_strings);
    buffer_add_string(&kept, LIST_HEADING);
    vector_each (name, &names) {
        if (map_get(&target->names, hash_string(*name)) == NAME_STALE)
            is_done = is_done && remove_stale(target, *name, error);
        else
            buffer_format(&kept, "%s\n", *name);
    }
    is_done = is_done &&
              file_write(path_join(&arena, target->path, LIST_NAME), buffer_slice(&kept), error);
    *totals = (ExportTotals){.files = target->totals.files + 1,
                             .bytes = target->totals.bytes + kept.length};
    vector_release(&names);
    buffer_release(&kept);
    buffer_release(&text);
    arena_release(&arena);
    return is_done;
}
