/* `refscope link`: writes the index from shards, and remembers the settings that they carry. */
#include "index/driver/indexer.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "index/compdb/privacy.h"
#include "index/driver/folder.h"
#include "index/driver/kept_versions.h"
#include "index/driver/summary.h"
#include "index/shards/merge.h"
#include "store/versions.h"

#include <unistd.h>

/* Shards that were made elsewhere know nothing of what this index excludes. */
static bool check_excludes(const Settings *last, const Settings *now, Arena *arena, Error *error)
{
    vector_each (setting, &last->list)
        if (string_equal(setting->kind->name, SETTING_EXCLUDE) && !settings_have(now, *setting))
            return error_set(error,
                             "the index was made with %s, and the shards without; make them "
                             "again with it, or link with --forget",
                             setting_spelling(*setting, arena));
    return true;
}

/* A shard may be a stranger's as well, so the settings are the user's own only if it is. */
static bool remember_settings(Merge *merge, const char *folder, bool forget, Strings *excludes,
                              Error *error)
{
    Arena *arena = &merge->arena;
    Settings last = {0};
    Settings now = {.is_own = merge->first.is_own};
    bool done =
        (settings_from_text(&now, arena, merge->first.header.settings, error) ||
         error_set(error, "the shard %s is damaged: %s", merge->first.path, error->message)) &&
        (settings_read(&last, arena, folder, NULL, error) || forget) &&
        (forget || check_excludes(&last, &now, arena, error));
    if (done) {
        settings_say_what_is_dropped(&last, &now);
        if (!forget)
            settings_inherit(&now, &last, SETTING_HOLDS);
        done = settings_write(&now, folder, error);
        vector_each (setting, &now.list)
            if (string_equal(setting->kind->name, SETTING_EXCLUDE))
                vector_push(excludes, arena_string(arena, setting->value));
    }
    settings_release(&now);
    settings_release(&last);
    return done;
}

static bool link_merged(Merge *merge, const IndexOptions *options, Error *error)
{
    const char *chosen_folder = options->index_folder;
    LinkInput *input = &merge->input;
    input->threads = process_processors();
    if (!summary_has_facts(input, error))
        return false;
    /* The tree need not be on this machine. */
    const char *root = file_is_folder(input->tree->root) ? input->tree->root : ".";
    input->denied_bits =
        privacy_denied_bits(merge->first.header.audience, input->tree->root,
                            path_resolve(&merge->arena, chosen_folder ? chosen_folder : root));
    audience_deny(input->denied_bits);
    const char *folder = folder_make(&merge->arena, chosen_folder, root, error);
    int lock = folder ? folder_lock(folder, INDEXER_DEFAULT_SECONDS, error) : -1;
    if (lock < 0)
        return false;
    LinkTotals totals;
    Strings excludes = {0};
    input->progress = progress_create();
    bool linked = remember_settings(merge, folder, options->forget, &excludes, error) &&
                  link_index(folder, input, &totals, error);
    progress_destroy(input->progress);
    if (linked) {
        summary_failures(input);
        summary_coverage(input, &totals);
        summary_totals(input, path_join(&merge->arena, folder, STORE_FILE_NAME), &totals, 0);
        linked = kept_versions_update(
            &(Keeping){folder, options->save_as, input, &totals, .excludes = &excludes}, error);
    }
    close(lock);
    vector_release(&excludes);
    return linked;
}

bool indexer_link(const Strings *shards, const IndexOptions *options, Error *error)
{
    if (options->save_as && !version_name_check(options->save_as, error))
        return false;
    Merge merge;
    bool is_linked = merge_shards(&merge, shards, error) && link_merged(&merge, options, error);
    merge_release(&merge);
    return is_linked;
}
