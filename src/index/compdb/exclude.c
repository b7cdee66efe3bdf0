/* A typed glob is read as a path on disk, from each place where it may start. The part without
 * wildcards has its links resolved, as index paths have, and is then turned into an index path. */
#include "index/compdb/exclude.h"

#include "base/file.h"
#include "base/path.h"

#include <fnmatch.h>

#define WILDCARDS "*?[\\"
#define ANY_FOLDERS "**/"

/* ---- Matching ---- */

static char *find_any_folders(char *glob)
{
    if (string_starts_with(glob, ANY_FOLDERS))
        return glob;
    char *found = strstr(glob, "/" ANY_FOLDERS);
    return found ? found + 1 : NULL;
}

/* Whether `piece` matches from the start of `path`, or with `floats` from any folder in it. */
static bool piece_matches(const char *piece, const char *path, bool floats, int flags)
{
    while (fnmatch(piece, path, flags) != 0) {
        path = floats ? strchr(path, '/') : NULL;
        if (!path)
            return false;
        path++;
    }
    return true;
}

/* What follows the fewest folders of `path` that `piece` matches, or NULL. */
static char *skip_piece(const char *piece, char *path, bool floats)
{
    for (char *end = path; end; end = strchr(end, '/'), end = end ? end + 1 : NULL) {
        char next = *end;
        *end = '\0';
        bool is_match = piece_matches(piece, path, floats, 0);
        *end = next;
        if (is_match)
            return end;
    }
    return NULL;
}

/* Matches the pieces between double stars one by one, since fnmatch knows only single stars. */
static bool matches(const char *glob, const char *path, int flags)
{
    if (!strstr(glob, ANY_FOLDERS))
        return fnmatch(glob, path, flags) == 0;
    char *glob_copy = memory_copy_string(glob);
    char *path_copy = memory_copy_string(path);
    char *piece = glob_copy;
    char *rest = path_copy;
    for (char *stars = NULL; rest && (stars = find_any_folders(piece));) {
        *stars = '\0';
        rest = skip_piece(piece, rest, piece != glob_copy);
        piece = stars + strlen(ANY_FOLDERS);
    }
    bool is_match = rest && piece_matches(piece, rest, piece != glob_copy, flags);
    free(glob_copy);
    free(path_copy);
    return is_match;
}

bool files_excluded(const Strings *globs, const char *index_path)
{
    vector_each (glob, globs)
        if (**glob && matches(*glob, index_path, FNM_LEADING_DIR))
            return true;
    return false;
}

/* ---- From a path on disk to index paths ---- */

typedef struct {
    const Tree *tree;
    Arena *arena;
    Strings *globs;
} Reading;

static void add_glob(const Reading *reading, const char *glob)
{
    if (!strings_have(reading->globs, glob))
        vector_push(reading->globs, glob);
}

/* A glob for the plain path `start`, followed by the glob `rest`. Either may be empty. */
static const char *glob_under(Arena *arena, const char *start, const char *rest)
{
    Buffer escaped = {0};
    for (; *start; start++) {
        if (strchr(WILDCARDS, *start))
            buffer_add_byte(&escaped, '\\');
        buffer_add_byte(&escaped, *start);
    }
    const char *glob = arena_string(arena, escaped.length ? escaped.data : "*");
    if (*rest)
        glob = path_join(arena, buffer_string(&escaped), rest);
    buffer_release(&escaped);
    return glob;
}

/* For an absolute glob that starts above `folder`, whose index path is `name`: adds what is left of
 * it once its start has matched the folder. A star that matched the folder's end may match more. */
static void add_remainders(const Reading *reading, const char *glob, const char *folder,
                           const char *name)
{
    Arena *arena = reading->arena;
    if (matches(glob, folder, FNM_LEADING_DIR)) {
        add_glob(reading, glob_under(arena, name, ""));
        return;
    }
    const char *inside = arena_format(arena, "%s/", folder);
    for (size_t length = 1; glob[length]; length++)
        if (matches(arena_slice(arena, (Slice){glob, length}), inside, 0))
            add_glob(reading, glob_under(arena, name, glob + length - (glob[length - 1] == '*')));
}

/* The first `length` bytes of the absolute `path` are plain, and the rest is a glob. */
static void add_split(const Reading *reading, const char *path, size_t length)
{
    Arena *arena = reading->arena;
    const Tree *tree = reading->tree;
    const char *start = path_resolve(arena, arena_slice(arena, (Slice){path, MAX(length, 1)}));
    const char *rest = path_normalize(arena, path + length + strspn(path + length, "/"));
    const char *index_path = tree_index_path(tree, arena, start);
    const char *glob = glob_under(arena, index_path, string_equal(rest, ".") ? "" : rest);
    add_glob(reading, glob);
    if (tree_holds(index_path))
        return;
    add_remainders(reading, glob, tree->root, "");
    vector_each (build, &tree->builds)
        add_remainders(reading, glob, build->path, build->name);
}

/* The length of the folders in `path` before the byte at `offset`, or of all of it at its end. */
static size_t whole_parts(const char *path, size_t offset)
{
    while (offset && path[offset] && path[offset] != '/')
        offset--;
    return offset;
}

/* Reads `typed` from `folder`. A name such as "keys[1].txt" is a glob, but if it exists, the shell
 * may well have expanded one to it, so it also stands for itself. */
static void add_path(const Reading *reading, const char *folder, const char *typed)
{
    Arena *arena = reading->arena;
    const char *path = arena_format(arena, "%s/%s", folder, typed);
    size_t plain = whole_parts(path, strlen(folder) + 1 + strcspn(typed, WILDCARDS));
    size_t existing = strlen(path);
    while (existing > plain && !file_exists(arena_slice(arena, (Slice){path, existing})))
        existing = whole_parts(path, existing - 1);
    add_split(reading, path, plain);
    if (existing > plain)
        add_split(reading, path, existing);
}

/* ---- Where a glob may start ---- */

/* Whether the first part of `typed` names something in `folder`, or has a wildcard and may. */
static bool may_start_in(Arena *arena, const char *folder, const char *typed)
{
    const char *first = arena_slice(arena, (Slice){typed, strcspn(typed, "/")});
    return strpbrk(first, WILDCARDS) || file_exists(path_join(arena, folder, first));
}

/* Adds what `typed` means when it is read from `folder`, and says whether it did. That reading is
 * taken to be unintended if it leaves nothing to index, as "/tmp" would for a root under /tmp. */
static bool add_if_plausible(const Reading *reading, const char *folder, const char *typed)
{
    Strings globs = {0};
    if (may_start_in(reading->arena, folder, typed))
        add_path(&(Reading){reading->tree, reading->arena, &globs}, folder, typed);
    bool is_plausible = globs.count && !strings_have(&globs, "*");
    for (size_t i = 0; is_plausible && i < globs.count; i++)
        add_glob(reading, globs.items[i]);
    vector_release(&globs);
    return is_plausible;
}

/* A first slash is the top of the disk, or as in .gitignore the root. */
static void add_rooted(const Reading *reading, const char *typed)
{
    Arena *arena = reading->arena;
    const char *root = reading->tree->root;
    const char *relative = typed + strspn(typed, "/");
    const char *resolved = path_resolve(arena, typed);
    bool is_in_tree = tree_holds(tree_index_path(reading->tree, arena, resolved));
    if (is_in_tree)
        add_path(reading, "/", relative);
    bool is_on_disk =
        is_in_tree || (add_if_plausible(reading, "/", relative) && file_exists(resolved));
    if (!is_on_disk || may_start_in(arena, root, relative))
        add_path(reading, root, relative);
}

/* As in .gitignore, a name without a slash counts in every folder, unless it is that of a folder
 * at the root. A first star reaches every folder as it is. */
static void add_name(const Reading *reading, const char *working_folder, const char *name)
{
    Arena *arena = reading->arena;
    const char *at_root = path_join(arena, reading->tree->root, name);
    if (!file_is_folder(at_root))
        add_glob(reading, *name == '*' ? name : arena_format(arena, ANY_FOLDERS "%s", name));
    if (strchr(name, '[') && !file_is_folder(at_root)) /* It may be a plain name, too. */
        add_glob(reading, arena_format(arena, ANY_FOLDERS "%s", glob_under(arena, name, "")));
    if (file_exists(at_root))
        add_path(reading, reading->tree->root, name);
    if (file_exists(path_join(arena, working_folder, name)))
        add_if_plausible(reading, working_folder, name);
}

void exclude_make_canonical(const char *typed, const char *working_folder, const Tree *tree,
                            Arena *arena, Strings *globs)
{
    if (!*typed)
        return;
    Reading reading = {tree, arena, globs};
    Slice first = {typed, strcspn(typed, "/")};
    const char *rest = typed + first.length + strspn(typed + first.length, "/");
    if (path_is_absolute(typed)) {
        add_rooted(&reading, typed);
    } else if (slice_is(first, ".") || slice_is(first, "..")) {
        add_path(&reading, working_folder, typed);
        if (slice_is(first, ".") && !file_exists(path_join(arena, working_folder, typed)))
            add_if_plausible(&reading, tree->root, rest);
    } else if (!*rest) {
        add_name(&reading, working_folder, arena_slice(arena, first));
    } else {
        add_path(&reading, tree->root, typed);
        if (*typed != '*')
            add_if_plausible(&reading, working_folder, typed);
    }
}
