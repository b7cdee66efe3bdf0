#include "index/driver/kept_versions.h"

#include "base/file.h"
#include "base/hash.h"
#include "index/compdb/exclude.h"
#include "store/versions.h"
#include "text/terminal.h"

static bool is_withheld_now(const Keeping *keeping, const Map *withheld, const char *path,
                            Arena *arena)
{
    uint32_t known = map_get(withheld, hash_string(path));
    if (known != NONE)
        return known != TEXT_STORED;
    return files_excluded(keeping->excludes, path) ||
           (keeping->privacy && file_exists(tree_disk_path(keeping->input->tree, arena, path)) &&
            privacy_of_file(keeping->privacy, path));
}

/* `hashes` has those of the paths that were exposed last time. They stay so until the index has
 * their text again, since a private file that is deleted has not become public. It is replaced with
 * those of now. The result is one of these paths, or NULL. */
static const char *find_exposed(const Keeping *keeping, Store *version, Buffer *hashes,
                                Arena *arena)
{
    Map withheld = {0};
    for (Reader reader = wire_reader(buffer_slice(hashes));
         reader.at < reader.end && !reader.damaged;)
        map_put(&withheld, wire_hash(&reader), TEXT_PRIVATE);
    vector_each (file, &keeping->input->files)
        map_put(&withheld, hash_string(file->path), file->withheld);
    Error ignored;
    StoredFiles files = {0};
    if (store_files_by_prefix(version, "", &files, &ignored))
        buffer_set_length(hashes, 0);
    const char *exposed = NULL;
    vector_each (file, &files)
        if (!(*file)->withheld && is_withheld_now(keeping, &withheld, (*file)->path, arena)) {
            wire_put_hash(hashes, hash_string((*file)->path));
            exposed = exposed ? exposed : arena_string(arena, (*file)->path);
        }
    vector_release(&files);
    map_release(&withheld);
    return exposed;
}

static bool screen(const Keeping *keeping, const char *name, Arena *arena, Error *error)
{
    const char *folder = version_find(arena, keeping->folder, name, error);
    if (!folder)
        return false;
    version_follow_readers(keeping->folder, folder);
    /* A file that turns private is written anew, or leaves the index. */
    if (!keeping->totals->files_written && !keeping->totals->files_removed &&
        !keeping->excludes->count && !version_is_barred(folder))
        return true;
    Error unreadable; /* Then it cannot be served either. */
    Store *version = store_open(folder, &unreadable);
    Buffer hashes = {0};
    version_read_bar(folder, &hashes);
    const char *exposed = version ? find_exposed(keeping, version, &hashes, arena) : NULL;
    store_close(version);
    if (exposed)
        terminal_say("warning: The version %s has the text of %s, which is now withheld, so only "
                     "the command line opens it. Save it again, or remove it.",
                     name, exposed);
    bool is_set = version_set_bar(folder, buffer_slice(&hashes), error);
    buffer_release(&hashes);
    return is_set;
}

bool kept_versions_update(const Keeping *keeping, Error *error)
{
    Arena arena = {0};
    Strings names = {0};
    versions_list(&arena, keeping->folder, &names);
    bool is_well = true;
    bool replaces = false;
    vector_each (name, &names) {
        if (keeping->save_as && string_equal(*name, keeping->save_as))
            replaces = true;
        else
            is_well = screen(keeping, *name, &arena, error) && is_well;
    }
    if (is_well && keeping->save_as) {
        is_well = version_save(keeping->folder, keeping->save_as, error);
        if (is_well)
            terminal_say("Kept it as the version %s%s.", keeping->save_as,
                         replaces ? ", in place of the earlier one" : "");
    }
    vector_release(&names);
    arena_release(&arena);
    return is_well;
}
