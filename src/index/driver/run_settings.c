/* What a run takes over from the last one, and what it leaves for the next.
 *
 * A run without a PATH *repeats* the last: it finds the index folder first, and takes the root, the
 * paths and the options from there. A run with a PATH learns its folder only from the root that its
 * databases give. So both read the settings once more under the folder's lock, which also lets a
 * run that had to wait see the --exclude of the one before it. */
#include "index/driver/run.h"

#include "base/path.h"
#include "git/git.h"
#include "index/compdb/exclude.h"
#include "text/terminal.h"

#include <sys/stat.h>
#include <unistd.h>

/* ---- Which index ---- */

/* Anyone may leave a .refscope in /tmp, and that must not claim the projects below it. */
static bool is_of_another_user(const char *folder, const char *start)
{
    struct stat found;
    struct stat own;
    return lstat(folder, &found) == 0 && stat(start, &own) == 0 && found.st_uid != geteuid() &&
           found.st_uid != own.st_uid;
}

/* Whether `path` belongs to the tree at `root`. A checkout within that tree does only if the index
 * has files of it, as it has of a submodule but not of a worktree. */
static bool is_in_tree(Arena *arena, const char *folder, const char *root, const char *path)
{
    const char *checkout = git_top_level(arena, path);
    const char *inner = checkout ? path_under(root, checkout) : NULL;
    return path_under(root, path) && (!inner || !*inner || old_index_may_hold(folder, inner));
}

static const char *find_folder(Arena *arena, const char *start)
{
    for (const char *above = start;; above = path_folder(arena, above)) {
        const char *folder = path_join(arena, above, STORE_FOLDER_NAME);
        if (file_exists(path_join(arena, folder, SETTINGS_FILE_NAME)) ||
            file_exists(path_join(arena, folder, STORE_FILE_NAME)))
            return is_in_tree(arena, folder, above, start) && !is_of_another_user(folder, start)
                       ? folder
                       : NULL;
        if (string_equal(above, "/"))
            return NULL;
    }
}

/* ---- Words for the user ---- */

static void add_spelling(Buffer *words, Setting setting, Arena *arena)
{
    buffer_format(words, " %s", setting_spelling(setting, arena));
}

static void say_what_is_ignored(Run *run, const char *folder)
{
    Buffer words = {0};
    vector_each (setting, &run->last.ignored)
        if (!settings_value(run->options->given, setting->kind->name, 0))
            add_spelling(&words, *setting, &run->arena);
    if (words.length)
        terminal_say("warning: the settings in %s were copied or are another user's, so these are "
                     "ignored:%s. If you want them, pass them to `refscope index` once more.",
                     folder, words.data);
    buffer_release(&words);
}

static void say_what_is_remembered(Run *run)
{
    Buffer words = {0};
    const SettingKind *kind;
    for (size_t i = 0; (kind = setting_kind_at(i)); i++)
        vector_each (setting, &run->settings.list)
            if (setting->kind == kind && settings_have(&run->last, *setting) &&
                !settings_have(run->options->given, *setting))
                add_spelling(&words, *setting, &run->arena);
    if (words.length && !string_equal(words.data, " .")) /* which is the default */
        terminal_say("As in the last run:%s (--forget drops what is remembered)", words.data);
    buffer_release(&words);
}

/* ---- Before the databases are read ---- */

static const char *given_root(Run *run)
{
    const char *root = settings_value(run->options->given, SETTING_ROOT, 0);
    return root ? path_resolve(&run->arena, root) : NULL;
}

static void add_path(Run *run, const char *path)
{
    settings_add(&run->settings, (Setting){setting_kind(SETTING_PATHS), path});
}

/* The excludes follow later, since it takes the tree to make them canonical. */
static void add_given_options(Run *run)
{
    vector_each (setting, &run->options->given->list)
        if (!string_equal(setting->kind->name, SETTING_PATHS) &&
            !string_equal(setting->kind->name, SETTING_EXCLUDE))
            settings_add(&run->settings, *setting);
}

/* `index .` in a subfolder that has no database is typed from habit. Taken at its word, it would
 * put that folder, with guessed flags, in the place of the whole tree. */
static bool is_dot_in_subfolder(Run *run, const char *root, const char *here)
{
    Strings paths = settings_values(run->options->given, SETTING_PATHS, &run->arena);
    const char *rest = path_under(root, here);
    return paths.count == 1 && rest && *rest && !run->options->forget &&
           string_equal(path_normalize(&run->arena, paths.items[0]), ".") &&
           !compdb_find_database(&run->arena, here);
}

static bool paths_lie_in_tree(Run *run, const char *folder, const char *root)
{
    Arena *arena = &run->arena;
    Strings paths = settings_values(run->options->given, SETTING_PATHS, arena);
    vector_each (path, &paths)
        if (!is_in_tree(
                arena, folder, root,
                path_resolve(arena, file_is_folder(*path) ? *path : path_folder(arena, *path))))
            return false;
    return true;
}

static void keep_root(Run *run, const char *folder, const char *root)
{
    run->chosen.index_folder = folder;
    run->chosen.sources.last_root = root;
    const char *option = settings_value(&run->last, SETTING_ROOT, 0);
    if (option && !given_root(run) && !run->options->forget)
        settings_add(&run->settings, (Setting){setting_kind(SETTING_ROOT), option});
}

static void repeat_last_run(Run *run, const char *folder, const char *root, const char *here)
{
    run->repeats = true;
    settings_release(&run->settings);
    add_given_options(run);
    keep_root(run, folder, root);
    if (!run->options->forget) {
        say_what_is_ignored(run, folder);
        settings_inherit(&run->settings, &run->last, 0);
        Strings paths = settings_values(&run->last, SETTING_PATHS, &run->arena);
        vector_each (path, &paths)
            add_path(run, *path);
    }
    if (!settings_value(&run->settings, SETTING_PATHS, 0))
        add_path(run,
                 string_equal(root, here) || compdb_find_database(&run->arena, here) ? "." : root);
}

/* Decides what this run takes over from the last in `folder`: all, the root, or nothing. */
static bool follow_last_run(Run *run, const char *folder, Error *error)
{
    const IndexOptions *options = run->options;
    Arena *arena = &run->arena;
    const char *here = path_resolve(arena, ".");
    const char *new_root = given_root(run);
    if (!settings_read(&run->last, arena, folder, new_root, error) && run->is_bare &&
        !options->forget)
        return false;
    const char *root = run->last.exists ? run->last.root : old_index_root(arena, folder);
    if (!root && run->last.exists && run->is_bare && !new_root && !options->forget)
        return error_set(error,
                         "the settings in %s were copied or are another user's, and are for a "
                         "tree elsewhere; name the tree, as in `refscope index PATH`",
                         folder);
    if (!root || (new_root && !path_under(root, new_root) && !path_under(new_root, root)) ||
        (options->forget && !path_under(root, here)))
        return true;
    if (is_dot_in_subfolder(run, root, here)) {
        terminal_say("note: this folder has no database, so all of %s is brought up to date. To "
                     "index it alone, add --forget.",
                     root);
        run->is_bare = true;
    }
    if (run->is_bare) {
        if (!new_root && !file_is_folder(root))
            return error_set(error,
                             "%s was made from %s, which is gone; name the tree, as in `refscope "
                             "index PATH`",
                             folder, root);
        repeat_last_run(run, folder, root, here);
    } else if (!options->forget && (options->index_folder || string_equal(root, here)) &&
               paths_lie_in_tree(run, folder, root)) {
        /* Fewer sources may suggest another root, and so another index without the excludes. */
        keep_root(run, folder, root);
    }
    return true;
}

/* Fills in the options from the settings. `folder` is where some of those came from, or NULL. */
static bool apply_settings(Run *run, const char *folder, Error *error)
{
    CompdbRequest *sources = &run->chosen.sources;
    sources->paths = settings_values(&run->settings, SETTING_PATHS, &run->arena);
    sources->root = settings_value(&run->settings, SETTING_ROOT, 0);
    sources->mappings = settings_values(&run->settings, SETTING_MAP, &run->arena);
    sources->excludes = settings_values(run->options->given, SETTING_EXCLUDE, &run->arena);
    if (run->options->read_settings(&run->settings, &run->chosen, error))
        return true;
    return folder && error_set(error, "%s/" SETTINGS_FILE_NAME " is damaged: %s; see --forget",
                               folder, error->message);
}

bool run_settings_find_sources(Run *run, Error *error)
{
    Arena *arena = &run->arena;
    add_given_options(run);
    Strings paths = settings_values(run->options->given, SETTING_PATHS, arena);
    vector_each (path, &paths)
        add_path(run, *path);
    run->is_bare = !paths.count;
    if (run->is_bare)
        add_path(run, ".");
    const char *root = given_root(run);
    const char *folder = run->options->index_folder;
    if (!folder)
        folder = root ? path_join(arena, root, STORE_FOLDER_NAME)
                      : find_folder(arena, path_resolve(arena, "."));
    return apply_settings(run, NULL, error) &&
           (!folder || (follow_last_run(run, folder, error) && apply_settings(run, folder, error)));
}

/* ---- Under the lock ---- */

static void add_excludes(Settings *settings, const Strings *globs)
{
    vector_each (glob, globs)
        settings_add(settings, (Setting){setting_kind(SETTING_EXCLUDE), *glob});
}

/* Outside git, a subfolder can get an index of its own. That must not publish what the index of the
 * tree around it excludes. */
static bool add_outer_excludes(Run *run, Strings *globs, Error *error)
{
    Arena *arena = &run->arena;
    const Tree *tree = &run->compdb.tree;
    if (run->last.exists || run->options->forget || run->options->index_folder)
        return true;
    const char *folder = find_folder(arena, path_folder(arena, tree->root));
    if (!folder || !is_in_tree(arena, folder, path_folder(arena, folder), tree->root))
        return true;
    Settings outer;
    bool done = settings_read(&outer, arena, folder, NULL, error);
    Strings kept = settings_values(&outer, SETTING_EXCLUDE, arena);
    vector_each (glob, &kept)
        exclude_make_canonical(path_join(arena, outer.root, *glob), outer.root, tree, arena, globs);
    if (kept.count)
        terminal_say("note: what %s excludes is excluded here too (--forget drops that)", folder);
    settings_release(&outer);
    return done;
}

/* Globs start at the root. If that goes from /p down to /p/lib, "lib/keys" must become "keys". */
static bool join_excludes(Run *run, Error *error)
{
    Arena *arena = &run->arena;
    const Tree *tree = &run->compdb.tree;
    const char *old = run->last.root;
    bool has_shifted = old && !string_equal(old, tree->root) &&
                       (path_under(old, tree->root) || path_under(tree->root, old));
    Strings kept = settings_values(&run->settings, SETTING_EXCLUDE, arena);
    Strings globs = {0};
    vector_each (glob, &kept) {
        vector_push(&globs, *glob);
        if (has_shifted)
            exclude_make_canonical(path_join(arena, old, *glob), old, tree, arena, &globs);
    }
    bool done =
        add_outer_excludes(run, &globs, error) && compdb_exclude(&run->compdb, &globs, error);
    add_excludes(&run->settings, &run->compdb.excludes);
    vector_release(&globs);
    return done;
}

bool run_settings_complete(Run *run, Error *error)
{
    bool forget = run->options->forget;
    settings_release(&run->last);
    if (!settings_read(&run->last, &run->arena, run->folder, given_root(run), error) && !forget)
        return false;
    if (!forget) {
        if (!run->repeats)
            say_what_is_ignored(run, run->folder);
        settings_inherit(&run->settings, &run->last, run->is_bare ? 0 : SETTING_HOLDS);
        say_what_is_remembered(run);
    }
    run->settings.root = run->compdb.tree.root;
    run->settings.is_own = true;
    run->settings.had_database = !run->compdb.guessed_folder;
    return apply_settings(run, run->folder, error) && join_excludes(run, error);
}

/* Settings that are not the user's own stay so until the user adds to them. Only what was taken
 * from them is written then. */
static bool leaves_file_alone(const Run *run)
{
    return run->repeats && run->last.exists && !run->last.is_own && !run->options->forget &&
           !run->options->given->list.count;
}

bool run_settings_save_early(Run *run, Error *error)
{
    if (leaves_file_alone(run))
        return true;
    if (!file_exists(run->index_path))
        return settings_write(&run->settings, run->folder, error);
    if (!run->last.root)
        return true;
    size_t before = run->last.list.count;
    add_excludes(&run->last, &run->compdb.excludes);
    Settings both = run->last;
    both.is_own = true;
    return both.list.count == before || settings_write(&both, run->folder, error);
}

bool run_settings_save(Run *run, Error *error)
{
    return leaves_file_alone(run) || settings_write(&run->settings, run->folder, error);
}
