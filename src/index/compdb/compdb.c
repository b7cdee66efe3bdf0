/* Each path that the user named gives entries, read (database.c) or made up (guess.c). An entry
 * becomes a command (command.c) and then a unit (flags.c). Where they all lie gives the tree
 * (layout.c). */
#include "index/compdb/compdb.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/compiler.h"
#include "index/compdb/files.h"
#include "index/compdb/flags.h"
#include "index/compdb/guess.h"
#include "index/compdb/include_graph.h"
#include "index/compdb/layout.h"
#include "index/compdb/relocate.h"
#include "index/compdb/superset.h"

#include <glob.h>
#include <sys/stat.h>

typedef struct {
    const CompdbRequest *request;
    Compdb *compdb;
    Interner interner;
    TreeLayout layout;
    IncludeGraph graph;
    size_t missing_responses; /* how many commands name one */
    const char *first_missing_response;
    Map seen_includes, seen_flag_files;
    Strings named_folders; /* the last is that of the path being loaded */

    /* Of the path being loaded. */
    const char *database, *database_folder;
    PathMap map; /* the user's mappings, and then those that were found for this database */
} Loader;

/* ---- Entries ---- */

/* Headers are sources too: with src/ and include/ side by side, the root is the folder above. Only
 * the include folders within what the user named are known to be the project's. */
static void hold_include_folders(Loader *loader, Words includes)
{
    for (size_t i = 0; i < includes.count; i++) {
        const char *folder = strchr(includes.items[i], '/');
        if (folder && path_under(vector_last(&loader->named_folders), folder) &&
            map_add(&loader->seen_includes, hash_string(folder)) && file_is_folder(folder))
            vector_push(&loader->layout.held_folders, folder);
    }
}

static void add_unit(Loader *loader, const CompileCommand *command, const Unit *unit)
{
    vector_push(&loader->compdb->units, *unit);
    if (unit->superset == SUPERSET_CUDA &&
        include_graph_mentions(&loader->graph, unit, CUDA_DEVICE_MACRO))
        vector_push(&loader->compdb->units,
                    superset_device_unit(&loader->interner, command, *unit));
    layout_add(&loader->layout, unit->file,
               interner_resolve(&loader->interner, "/", command->directory),
               loader->database_folder);
    hold_include_folders(loader, unit->includes);
}

static bool is_copy(const char *path, const char *other)
{
    uint64_t hash = 0;
    uint64_t other_hash = 0;
    Error ignored;
    return string_equal(path_name(path), path_name(other))
               ? file_is_regular(path)
               : file_hash(path, &hash, &ignored) && file_hash(other, &other_hash, &ignored) &&
                     hash == other_hash;
}

/* For an entry whose command compiles `source` instead of the entry's file, which `own` is the unit
 * of. The file may be a header or a part of a unity build, which is then read through the source.
 * Or the source may be a copy of it, and then users want to read the original. */
static bool add_other_source(Loader *loader, DatabaseEntry entry, const char *source, Unit *own,
                             Arena *scratch, Error *error)
{
    entry.file = source;
    CompileCommand command;
    Unit unit;
    bool done = command_parse(&command, &entry, loader->database_folder, scratch, error) &&
                flags_make_unit(&loader->interner, &command, &unit, error);
    bool is_read = done && include_graph_reaches(&loader->graph, &unit, own->file);
    if (done && !is_read && own->language != LANGUAGE_OTHER && is_copy(own->file, unit.file)) {
        /* The copy finds its quoted includes in the folder that it was copied to. */
        const char *flag = arena_format(scratch, "-iquote%s", path_folder(scratch, unit.file));
        own->includes = interner_put_first(&loader->interner, own->includes, flag, NULL);
        add_unit(loader, &command, own);
    } else if (done) {
        add_unit(loader, &command, &unit);
        if (!is_read && own->language != LANGUAGE_OTHER)
            add_unit(loader, &command, own);
    }
    command_release(&command);
    return done;
}

static void add_flag_file(Loader *loader, const char *path)
{
    if (path && map_add(&loader->seen_flag_files, hash_string(path)))
        vector_push(&loader->compdb->flag_files, path_resolve(&loader->compdb->arena, path));
}

static bool add_command(Loader *loader, const DatabaseEntry *entry, const CompileCommand *command,
                        Arena *scratch, Error *error)
{
    Unit unit;
    if (!flags_make_unit(&loader->interner, command, &unit, error))
        return false;
    add_flag_file(loader, entry->flags_file);
    vector_each (response, &command->responses)
        add_flag_file(loader, *response);
    if (command->missing_response && !loader->missing_responses++)
        loader->first_missing_response =
            interner_string(&loader->interner, command->missing_response);
    if (loader->database == loader->compdb->guessed_folder) /* The command was made up. */
        unit.compiler = NULL;
    const char *source = flags_other_source(&loader->interner, command, scratch);
    if (source)
        return add_other_source(loader, *entry, command_written_path(command, scratch, source),
                                &unit, scratch, error);
    add_unit(loader, command, &unit);
    return true;
}

static bool add_entry(void *context, const DatabaseEntry *written, Error *error)
{
    if (!entry_compiles(written))
        return true;
    Loader *loader = context;
    DatabaseEntry entry = *written;
    entry.map = &loader->map;
    Arena scratch = {0};
    CompileCommand command;
    bool done = command_parse(&command, &entry, loader->database_folder, &scratch, error) &&
                add_command(loader, &entry, &command, &scratch, error);
    command_release(&command);
    arena_release(&scratch);
    return done;
}

/* ---- Paths ---- */

/* The tree that the user means by naming a database: the root, or the checkout around the database,
 * or else the folder that the user stands in. */
static const char *meant_tree(Loader *loader)
{
    Arena *arena = &loader->compdb->arena;
    const CompdbRequest *request = loader->request;
    const char *named = vector_last(&loader->named_folders);
    if (request->root)
        return path_resolve(arena, request->root);
    const char *checkout = git_top_level(arena, named);
    if (checkout)
        return checkout;
    const char *here = request->last_root ? request->last_root : path_resolve(arena, ".");
    return path_under(here, named) && !string_equal(here, "/") ? here : named;
}

static void find_mappings(Loader *loader)
{
    Arena *arena = &loader->compdb->arena;
    size_t given = loader->map.mappings.count;
    relocate(&(Relocation){loader->database, loader->database_folder, meant_tree(loader)},
             &loader->map, arena);
    const char *options = "";
    for (size_t i = given; i < loader->map.mappings.count; i++)
        options = arena_format(arena, "%s --map %s", options,
                               mapping_text(loader->map.mappings.items[i], arena));
    if (!*options)
        return;
    vector_push(&loader->layout.held_folders, loader->map.mappings.items[given].to);
    vector_push(&loader->compdb->notes,
                arena_format(arena, "%s was made under other paths, so it was read with%s.",
                             loader->database, options));
}

static bool load_database(Loader *loader, const char *path, Error *error)
{
    Arena *arena = &loader->compdb->arena;
    if (!file_exists(path)) {
        error_format_system(error, "cannot read %s", path);
        return error_set(error, "%s; name a folder or a database, which comes from %s",
                         error->message, DATABASE_ADVICE);
    }
    loader->database = path;
    loader->database_folder = path_folder(arena, path_resolve(arena, path));
    add_flag_file(loader, path);
    find_mappings(loader);
    bool done = database_read(path, add_entry, loader, error);
    loader->map.mappings.count = loader->request->mappings.count;
    return done;
}

/* A link to a build that is gone counts: an error serves better than guessed flags. */
const char *compdb_find_database(Arena *arena, const char *folder)
{
    static const char *const places[] = {DATABASE_NAME, "build/" DATABASE_NAME};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = path_join(arena, folder, places[i]);
        struct stat status;
        if (lstat(path, &status) == 0)
            return path;
    }
    return NULL;
}

static void note_guess(Compdb *compdb, const char *folder)
{
    Arena *arena = &compdb->arena;
    vector_push(&compdb->notes,
                arena_format(arena,
                             "%s has no " DATABASE_NAME ", so flags were guessed and references "
                             "may be missing. Get one with " DATABASE_ADVICE ".",
                             folder));
    glob_t nearby;
    if (glob(path_join(arena, folder, "*/" DATABASE_NAME), 0, NULL, &nearby) == 0)
        vector_push(&compdb->notes,
                    arena_format(arena, "To use the database in a folder below, name it: %s.",
                                 nearby.gl_pathv[0]));
    globfree(&nearby);
}

static bool load_path(Loader *loader, const char *path, Error *error)
{
    Arena *arena = &loader->compdb->arena;
    if (!file_is_folder(path)) {
        vector_push(&loader->named_folders, path_resolve(arena, path_folder(arena, path)));
        return load_database(loader, path, error);
    }
    const char *folder = path_resolve(arena, path);
    const char *database = compdb_find_database(arena, string_equal(path, ".") ? "" : path);
    vector_push(&loader->named_folders, folder);
    if (database)
        return load_database(loader, database, error);
    loader->database = loader->database_folder = folder;
    vector_push(&loader->layout.held_folders, folder);
    loader->compdb->guessed_folder = folder;
    note_guess(loader->compdb, folder);
    return guess_entries((Git){folder, .timeout_seconds = loader->layout.git_seconds}, add_entry,
                         loader, error);
}

/* ---- Units ---- */

static int compare_words(Words left, Words right)
{
    for (size_t i = 0; i < left.count && i < right.count; i++)
        if (left.items[i] != right.items[i])
            return strcmp(left.items[i], right.items[i]);
    return COMPARE(left.count, right.count);
}

static int compare_units(const void *left_item, const void *right_item)
{
    const Unit *left = left_item;
    const Unit *right = right_item;
    int order = strcmp(left->file, right->file);
    order = order ? order : COMPARE(left->language, right->language);
    order = order ? order : compare_words(left->dialect, right->dialect);
    order = order ? order : compare_words(left->macros, right->macros);
    order = order ? order : compare_words(left->includes, right->includes);
    order = order ? order : compare_words(left->forced, right->forced);
    order = order ? order : compare_words(left->compiler_flags, right->compiler_flags);
    return order ? order
                 : strcmp(left->compiler ? left->compiler : "",
                          right->compiler ? right->compiler : "");
}

static bool check_sources(const Loader *loader, Error *error)
{
    const Compdb *compdb = loader->compdb;
    if (!compdb->units.count)
        return error_set(error, "%s: no entry compiles a source file; generate it again, with %s",
                         loader->database, DATABASE_ADVICE);
    if (!loader->layout.sources.count)
        return error_set(
            error,
            "%s: none of the database's source files exists, such as %s; if the "
            "tree has moved, say where to with --map FROM=TO, or generate it again, with %s",
            loader->database, compdb->units.items[0].file, DATABASE_ADVICE);
    return true;
}

/* The folder that holds the checkouts of all that the user named, or NULL if some lies in none. */
static const char *find_checkouts(Loader *loader)
{
    Arena *arena = &loader->compdb->arena;
    const char *bound = NULL;
    vector_each (folder, &loader->named_folders) {
        const char *checkout = git_top_level(arena, *folder);
        if (!checkout)
            return NULL;
        bound = bound ? path_common_folder(arena, bound, checkout) : checkout;
    }
    return bound;
}

/* The root is where the index is written and text files are taken from. So a database that came
 * with a checkout must not lead out of it, nor one in a copied tree back to the original. */
static bool check_root(Loader *loader, const char *root, Error *error)
{
    if (string_equal(root, "/"))
        return error_set(error, "no folder but / holds all of the sources; name the top of the "
                                "project with --root");
    const char *home = find_checkouts(loader);
    if (home && path_under(home, root))
        home = NULL;
    vector_each (folder, &loader->named_folders)
        home = home ? home : layout_find_copy(&loader->layout, *folder, root);
    return !home ||
           error_set(error,
                     "%s lies in %s, but compiles the sources of %s; if the tree was copied, "
                     "generate it again or pass --map, and otherwise name the top of the project "
                     "with --root",
                     loader->database, home, root);
}

bool compdb_exclude(Compdb *compdb, const Strings *more, Error *error)
{
    Strings *globs = &compdb->excludes;
    vector_each (glob, more)
        vector_push(globs, arena_string(&compdb->arena, *glob));
    vector_sort_unique(globs, compare_strings);
    if (!globs->count)
        return true;
    Arena scratch = {0};
    size_t kept = 0;
    vector_each (unit, &compdb->units) {
        const char *path = tree_index_path(&compdb->tree, &scratch, unit->file);
        if (files_excluded(globs, path))
            vector_push(&compdb->excluded_units, arena_string(&compdb->arena, path));
        else
            compdb->units.items[kept++] = *unit;
    }
    compdb->units.count = kept;
    arena_release(&scratch);
    return kept || error_set(error, "--exclude leaves no source file to index");
}

static void note_missing_responses(Loader *loader)
{
    size_t count = loader->missing_responses;
    if (count)
        vector_push(&loader->compdb->notes,
                    arena_format(&loader->compdb->arena,
                                 "Flags are missing where a response file does not exist, or is no "
                                 "regular file; building may write it (%zu command%s, such as %s).",
                                 count, count == 1 ? "" : "s", loader->first_missing_response));
}

static bool load(Loader *loader, const CompdbRequest *request, Error *error)
{
    Compdb *compdb = loader->compdb;
    const char *root = request->root ? path_resolve(&compdb->arena, request->root) : NULL;
    if (root && !file_is_folder(root))
        return error_set(error, "the root %s is not a folder", request->root);

    vector_each (text, &request->mappings) {
        Mapping mapping;
        if (!mapping_parse(&mapping, *text, &compdb->arena, error))
            return false;
        vector_push(&loader->map.mappings, mapping);
    }

    static const char *const here[] = {"."};
    Words paths = request->paths.count ? words_of(&request->paths) : (Words){here, COUNT_OF(here)};
    for (size_t i = 0; i < paths.count; i++)
        if (!load_path(loader, paths.items[i], error))
            return false;
    vector_sort_unique(&compdb->units, compare_units);

    note_missing_responses(loader);
    if (!check_sources(loader, error))
        return false;
    if (!root) {
        const char *found = layout_find_root(&loader->layout);
        if (!check_root(loader, found, error))
            return false;
        root = request->last_root ? request->last_root : found;
    }
    layout_make_tree(&loader->layout, root, &compdb->arena, &compdb->tree);
    vector_each (typed, &request->excludes)
        exclude_make_canonical(*typed, path_resolve(&compdb->arena, "."), &compdb->tree,
                               &compdb->arena, &compdb->excludes);
    return compdb_exclude(compdb, &(Strings){0}, error);
}

bool compdb_load(Compdb *compdb, const CompdbRequest *request, Error *error)
{
    *compdb = (Compdb){0};
    Loader loader = {.request = request,
                     .compdb = compdb,
                     .interner = {.arena = &compdb->arena},
                     .layout = {.git_seconds = request->git_seconds}};
    bool done = load(&loader, request, error);
    interner_release(&loader.interner);
    layout_release(&loader.layout);
    include_graph_release(&loader.graph);
    path_map_release(&loader.map);
    map_release(&loader.seen_includes);
    map_release(&loader.seen_flag_files);
    vector_release(&loader.named_folders);
    return done;
}

void compdb_release(Compdb *compdb)
{
    tree_release(&compdb->tree);
    vector_release(&compdb->excludes);
    vector_release(&compdb->excluded_units);
    vector_release(&compdb->units);
    vector_release(&compdb->flag_files);
    vector_release(&compdb->notes);
    arena_release(&compdb->arena);
}
