#include "index/compdb/layout.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "git/git.h"

typedef struct Build {
    const char *top;
    size_t inside, outside; /* counts of the files that it compiles */
    bool separate;          /* from the sources, so that what lies in it is generated */
} Build;

void layout_release(TreeLayout *layout)
{
    arena_release(&layout->arena);
    vector_release(&layout->sources);
    vector_release(&layout->held_folders);
    vector_release(&layout->work_folders);
    vector_release(&layout->builds);
    map_release(&layout->build_by_directory);
    map_release(&layout->build_by_top);
}

static bool has_file(Arena *arena, const char *folder, const char *name)
{
    return file_exists(path_join(arena, folder, name));
}

/* ---- Builds ---- */

/* A recursive make runs the compiler in many folders of one build, whose top has the database or
 * CMake's cache. */
static const char *find_top(Arena *arena, const char *directory, const char *database_folder)
{
    for (const char *above = directory; !string_equal(above, "/");
         above = path_folder(arena, above))
        if (string_equal(above, database_folder) || has_file(arena, above, "CMakeCache.txt"))
            return above;
    return directory;
}

static Build *find_build(TreeLayout *layout, const char *directory, const char *database_folder)
{
    uint64_t key = hash_string(directory);
    uint32_t index = map_get(&layout->build_by_directory, key);
    if (index == NONE) {
        const char *top = find_top(&layout->arena, directory, database_folder);
        vector_push(&layout->work_folders, (WorkFolder){directory, top});
        index = map_intern(&layout->build_by_top, hash_string(top), (uint32_t)layout->builds.count);
        if (index == layout->builds.count)
            vector_push(&layout->builds, (Build){.top = top});
        map_put(&layout->build_by_directory, key, index);
    }
    return &layout->builds.items[index];
}

void layout_add(TreeLayout *layout, const char *file, const char *directory,
                const char *database_folder)
{
    Build *build = find_build(layout, directory, database_folder);
    if (path_under(build->top, file))
        build->inside++;
    else
        build->outside++;
    if (file_is_regular(file))
        vector_push(&layout->sources, file);
}

/* A build in the source tree may also compile a few files from elsewhere, and a separate one may
 * fetch more sources than the project has. */
static void mark_separate_builds(TreeLayout *layout)
{
    vector_each (build, &layout->builds)
        build->separate = build->outside >= build->inside ||
                          (has_file(&layout->arena, build->top, "CMakeCache.txt") &&
                           !has_file(&layout->arena, build->top, "CMakeLists.txt"));
}

static bool is_generated(TreeLayout *layout, const char *path)
{
    char *folder = arena_string(&layout->arena, path);
    for (char *end = strchr(folder, '\0'); end && end > folder; end = strrchr(folder, '/')) {
        *end = '\0';
        uint32_t index = map_get(&layout->build_by_top, hash_string(folder));
        if (index != NONE)
            return layout->builds.items[index].separate;
    }
    return false;
}

/* ---- The root ---- */

/* The folder of each written source, sorted; of the generated ones if there are no others. */
static Strings source_folders(TreeLayout *layout)
{
    Strings folders = {0};
    mark_separate_builds(layout);
    vector_each (file, &layout->sources)
        if (!is_generated(layout, *file))
            vector_push(&folders, path_folder(&layout->arena, *file));
    if (!folders.count)
        vector_each (file, &layout->sources)
            vector_push(&folders, path_folder(&layout->arena, *file));
    vector_each (folder, &layout->held_folders)
        if (!is_generated(layout, *folder))
            vector_push(&folders, *folder);
    vector_sort(&folders, compare_strings);
    return folders;
}

static const char *common_folder(Arena *arena, const Strings *folders)
{
    const char *common = folders->items[0];
    vector_each (folder, folders)
        common = path_common_folder(arena, common, *folder);
    return common;
}

/* The checkout with more than half of the folders, as when a library is compiled from /usr/src.
 * In a sorted list such a majority covers the middle. */
static const char *majority_checkout(Arena *arena, const Strings *folders)
{
    const char *top = git_top_level(arena, folders->items[folders->count / 2]);
    const char *best = NULL;
    size_t most = folders->count / 2;
    for (; top && !string_equal(top, "/"); top = git_top_level(arena, path_folder(arena, top))) {
        size_t held = 0;
        vector_each (folder, folders)
            held += path_under(top, *folder) != NULL;
        if (held > most) {
            most = held;
            best = top;
        }
    }
    return best;
}

const char *layout_find_root(TreeLayout *layout)
{
    Strings folders = source_folders(layout);
    if (!folders.count)
        return "/";
    const char *common = common_folder(&layout->arena, &folders);
    const char *checkout = git_top_level(&layout->arena, common);
    if (!checkout)
        checkout = majority_checkout(&layout->arena, &folders);
    else if (git_ignores((Git){checkout, .timeout_seconds = layout->git_seconds},
                         common)) /* a project of its own, unpacked there */
        checkout = NULL;
    vector_release(&folders);
    return checkout ? checkout : common;
}

/* ---- Copies ---- */

static bool has_most_sources(TreeLayout *layout, const char *copy, const char *original)
{
    enum { SAMPLES = 16 };
    Arena *arena = &layout->arena;
    size_t count = MIN(layout->sources.count, SAMPLES);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const char *source = layout->sources.items[i * layout->sources.count / count];
        const char *rest = path_under(original, source);
        const char *twin = rest ? path_join(arena, copy, rest) : NULL;
        found += twin && file_is_regular(twin) && !string_equal(path_resolve(arena, twin), source);
    }
    return found > count / 2;
}

static bool holds_work(const TreeLayout *layout, const char *folder)
{
    vector_each (work, &layout->work_folders)
        if (path_under(folder, work->directory))
            return true;
    return false;
}

/* More than the root may have been copied: /old/src and /old/build are now /new/src and /new/build.
 */
const char *layout_find_copy(TreeLayout *layout, const char *folder, const char *root)
{
    Arena *arena = &layout->arena;
    for (const char *copy = folder; !path_under(copy, root) && !holds_work(layout, copy);
         copy = path_folder(arena, copy))
        for (const char *original = root; !string_equal(original, "/");
             original = path_folder(arena, original))
            if (has_most_sources(layout, copy, original))
                return copy;
    return NULL;
}

/* ---- Build folders outside the root ---- */

static bool is_apart(const char *root, const char *folder)
{
    return !path_under(root, folder) && !path_under(folder, root);
}

/* `numbers` has each name that is taken, with the number that its next namesake tries first. */
static const char *free_name(const Tree *tree, Arena *scratch, Map *numbers, const char *folder)
{
    const char *plain = arena_format(scratch, "@%s", path_name(folder));
    const char *name = plain;
    while (!map_add(numbers, hash_string(name)) || has_file(scratch, tree->root, name)) {
        uint32_t number = MAX(map_get(numbers, hash_string(plain)), 2);
        map_put(numbers, hash_string(plain), number + 1);
        name = arena_format(scratch, "%s-%u", plain, number);
    }
    return name;
}

static bool is_in_a_build(const Tree *tree, const char *folder)
{
    vector_each (build, &tree->builds)
        if (path_under(build->path, folder))
            return true;
    return false;
}

static void add_build_folders(Tree *tree, Arena *arena, Arena *scratch, const Strings *folders)
{
    Map numbers = {0};
    vector_each (folder, folders) {
        if (is_in_a_build(tree, *folder))
            continue;
        const char *name = arena_string(arena, free_name(tree, scratch, &numbers, *folder));
        vector_push(&tree->builds, (BuildFolder){name, arena_string(arena, *folder)});
    }
    map_release(&numbers);
}

static bool has_any_file(Arena *arena, const char *folder, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (has_file(arena, folder, names[i]))
            return true;
    return false;
}

/* A folder that a build system has configured, and that is not its source too. */
static bool is_only_a_build(Arena *arena, const char *folder)
{
    static const char *const outputs[] = {"CMakeCache.txt", "build.ninja", "config.status",
                                          ".config"};
    static const char *const inputs[] = {"CMakeLists.txt", "meson.build", "configure", "Kconfig"};
    return has_any_file(arena, folder, outputs, COUNT_OF(outputs)) &&
           !has_any_file(arena, folder, inputs, COUNT_OF(inputs));
}

static void find_inner_builds(TreeLayout *layout, Arena *arena, Tree *tree)
{
    vector_each (build, &layout->builds) {
        const char *rest = path_under(tree->root, build->top);
        if (rest && *rest && is_only_a_build(&layout->arena, build->top))
            vector_push(&tree->inner_builds, arena_string(arena, rest));
    }
    vector_sort_unique(&tree->inner_builds, compare_strings);
}

void layout_make_tree(TreeLayout *layout, const char *root, Arena *arena, Tree *tree)
{
    tree->root = arena_string(arena, root);
    Strings folders = {0};
    vector_each (work, &layout->work_folders) {
        if (is_apart(tree->root, work->top))
            vector_push(&folders, work->top);
        else if (is_apart(tree->root, work->directory))
            vector_push(&folders, work->directory);
    }
    /* So that a folder comes before those in it, and names do not follow the entries' order. */
    vector_sort_unique(&folders, compare_strings);
    add_build_folders(tree, arena, &layout->arena, &folders);
    vector_release(&folders);
    find_inner_builds(layout, arena, tree);
}
