/* The files that a root includes. They are found without TableGen, so that their content can say
 * whether it need run at all. */
#include "index/front/tablegen/roots.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "text/tablegen_lexer.h"

void root_sources_release(RootSources *sources)
{
    vector_release(&sources->files);
    map_release(&sources->seen);
    arena_release(&sources->arena);
}

static void find_includes(Arena *arena, Slice text, Strings *names)
{
    Scanner scanner = scanner_start(text);
    for (Slice name; scanner_next_include(&scanner, &name);)
        vector_push(names, arena_slice(arena, name));
}

static void refuse_way_out(RootSources *sources, const char *path)
{
    sources->refusal =
        arena_format(&sources->arena, "%s leads out of the tree through a link", path);
}

/* False if there is no such file. */
static bool add_file(RootSources *sources, const char *path)
{
    if (!file_exists(path) || file_is_folder(path))
        return false;
    if (path_leads_out(sources->tree, path)) {
        refuse_way_out(sources, path);
        return true;
    }
    path = path_resolve(&sources->arena, path);
    if (!map_add(&sources->seen, hash_string(path)))
        return true;
    Buffer text = {0};
    Error error;
    if (file_read(path, FILE_SIZE_LIMIT, &text, &error))
        vector_push(
            &sources->files,
            (RootSource){path, {arena_slice(&sources->arena, buffer_slice(&text)), text.length}});
    else
        sources->refusal = arena_string(&sources->arena, error.message);
    buffer_release(&text);
    return true;
}

static bool add_included(RootSources *sources, const Recipe *recipe, const char *name)
{
    if (add_file(sources, path_join(&sources->arena, recipe->directory, name)))
        return true;
    vector_each (folder, &recipe->folders)
        if (add_file(sources, path_join(&sources->arena, *folder, name)))
            return true;
    return false;
}

void root_sources_read(RootSources *sources, const Recipe *recipe)
{
    if (recipe->way_out) {
        refuse_way_out(sources, recipe->way_out);
        return;
    }
    Strings names = {0};
    sources->is_incomplete = !add_file(sources, recipe->file);
    for (size_t i = 0; i < sources->files.count; i++) {
        names.count = 0;
        find_includes(&sources->arena, sources->files.items[i].text, &names);
        vector_each (name, &names)
            sources->is_incomplete |= !add_included(sources, recipe, *name);
    }
    vector_release(&names);
}

static void add_names_in(Arena *arena, const char *path, Strings *names)
{
    Buffer text = {0};
    Error ignored;
    if (file_read(path, FILE_SIZE_LIMIT, &text, &ignored))
        find_includes(arena, buffer_slice(&text), names);
    buffer_release(&text);
}

/* Adds the folders in which `names` lead to dependencies. False if a name leads to none. */
static bool add_folders(Arena *arena, const Strings *names, const Strings *dependencies,
                        Strings *folders)
{
    bool has_all = true;
    vector_each (name, names) {
        const char *ending = arena_format(arena, "/%s", *name);
        size_t before = folders->count;
        vector_each (path, dependencies)
            if (slice_ends_with(slice_of(*path), ending))
                vector_push(folders,
                            arena_slice(arena, (Slice){*path, strlen(*path) - strlen(ending)}));
        has_all = has_all && folders->count > before;
    }
    vector_sort_unique(folders, compare_strings);
    return has_all;
}

static bool reads_exactly(const Tree *tree, const Recipe *recipe, const Strings *dependencies)
{
    RootSources sources = {.tree = tree};
    root_sources_read(&sources, recipe);
    bool is_exact = !sources.is_incomplete && sources.files.count == dependencies->count + 1;
    vector_each (path, dependencies)
        is_exact = is_exact && map_has(&sources.seen, hash_string(*path));
    root_sources_release(&sources);
    return is_exact;
}

static void list_neighbours(Arena *arena, const Strings *dependencies, Strings *neighbours)
{
    Map seen = {0};
    vector_each (path, dependencies)
        map_add(&seen, hash_string(*path));
    vector_each (path, dependencies) {
        const char *folder = path_folder(arena, *path);
        if (!map_add(&seen, hash_string(folder)))
            continue;
        Strings names = file_list(arena, folder);
        vector_each (name, &names) {
            const char *other = path_join(arena, folder, *name);
            if (string_equal(path_extension(other), ".td") && map_add(&seen, hash_string(other)))
                vector_push(neighbours, other);
        }
        vector_release(&names);
    }
    map_release(&seen);
}

bool recipe_deduce(const Tree *tree, Arena *arena, const Strings *dependencies, Recipe *recipe)
{
    Strings neighbours = {0};
    Strings inner_names = {0};
    list_neighbours(arena, dependencies, &neighbours);
    vector_each (path, dependencies)
        add_names_in(arena, *path, &inner_names);
    size_t fitting = 0;
    vector_each (file, &neighbours) {
        Recipe candidate = {
            .file = *file, .directory = recipe->directory, .way_out = recipe->way_out};
        Strings names = {0};
        add_names_in(arena, *file, &names);
        if (names.count && add_folders(arena, &names, dependencies, &candidate.folders) &&
            add_folders(arena, &inner_names, dependencies, &candidate.folders) &&
            reads_exactly(tree, &candidate, dependencies) && fitting++ == 0)
            *recipe = candidate;
        else
            vector_release(&candidate.folders);
        vector_release(&names);
    }
    vector_release(&inner_names);
    vector_release(&neighbours);
    return fitting == 1;
}
