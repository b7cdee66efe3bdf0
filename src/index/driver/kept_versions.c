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

/* A file whose text the version has, and should not. NULL also if the version cannot be read. */
static const char *find_exposed(const Keeping *keeping, const char *folder, Arena *arena)
{
    Map withheld = {0};
    vector_each (file, &keeping->input->files)
        map_put(&withheld, hash_string(file->path), file->withheld);
    Error ignored;
    Store *store = store_open(folder, &ignored);
    StoredFiles files = {0};
    if (store)
        store_files_by_prefix(store, "", &files, &ignored);
    const char *exposed = NULL;
    vector_each (file, &files)
        if (!exposed && !(*file)->withheld &&
            is_withheld_now(keeping, &withheld, (*file)->path, arena))
            exposed = arena_string(arena, (*file)->path);
    vector_release(&files);
    store_close(store);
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
    const char *exposed = find_exposed(keeping, folder, arena);
    if (exposed)
        terminal_say("warning: The version %s has the text of %s, which is now withheld, so only "
                     "the command line opens it. Save it again, or remove it.",
                     name, exposed);
    return version_set_barred(folder, exposed != NULL, error);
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
