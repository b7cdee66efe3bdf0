/* The model is one of the units of the file's language in the deepest folder above it that has any.
 * The file gets the model's flags, and also the folders in which the tree has the headers that
 * those flags would not find. */
#include "index/compdb/similar.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/compiler.h"
#include "index/compdb/guess.h"
#include "index/compdb/header_signs.h"
#include "index/compdb/include_lines.h"
#include "index/compdb/superset.h"

enum { MOST_FILES_FOLLOWED = 64 };

bool similar_is_header(const char *index_path)
{
    return file_kind_is_header(file_kind(index_path)) ||
           string_equal(path_extension(index_path), ".cuh");
}

bool similar_takes(const char *index_path)
{
    /* Without a command, such a file is a compiler's leftover, or SWIG's input. */
    static const char *const preprocessed[] = {".i", ".ii"};
    FileKind kind = file_kind(index_path);
    return kind >= FILE_KIND_C && kind <= FILE_KIND_CXX_HEADER &&
           !STRING_IS_ONE_OF(path_extension(index_path), preprocessed) &&
           !guess_is_probe(index_path);
}

bool similar_takes_superset(const Similarity *similarity, const char *index_path)
{
    SupersetChoice choice = superset_of_file(index_path);
    return choice.superset && similarity->of_superset[choice.superset][choice.language].count &&
           !guess_is_probe(index_path);
}

static uint64_t hash_flags(const Unit *unit)
{
    uint64_t hash = hash_add_strings(unit->language, unit->dialect.items, unit->dialect.count);
    hash = hash_add_strings(hash, unit->includes.items, unit->includes.count);
    return hash_add_strings(hash, unit->forced.items, unit->forced.count);
}

Similarity similar_start(const Compdb *compdb, const Strings *files, const Strings *system_folders,
                         Arena *arena)
{
    Similarity similarity = {&compdb->tree, files, system_folders, .interner.arena = arena};
    Map peers = {0};
    bool has_plain_unit = false;
    vector_each (unit, &compdb->units) {
        similarity.has_supersets |= unit->superset != SUPERSET_NONE;
        has_plain_unit |= unit->language != LANGUAGE_OTHER && !unit->superset;
        uint64_t flags = hash_flags(unit);
        map_put(&peers, flags, map_intern(&peers, flags, 0) + 1);
    }
    vector_each (unit, &compdb->units) {
        if (unit->language == LANGUAGE_OTHER)
            continue;
        Model model = {unit, map_get(&peers, hash_flags(unit))};
        if (unit->superset)
            vector_push(&similarity.of_superset[unit->superset][unit->language], model);
        if (unit->superset && has_plain_unit)
            continue;
        vector_push(&similarity.all, model);
        vector_push(&similarity.of_language[unit->language], model);
    }
    map_release(&peers);
    return similarity;
}

void similar_release(Similarity *similarity)
{
    interner_release(&similarity->interner);
    chains_release(&similarity->files_by_name);
    vector_release(&similarity->all);
    for (size_t i = 0; i < COUNT_OF(similarity->of_language); i++) {
        vector_release(&similarity->of_language[i]);
        for (size_t superset = 0; superset < SUPERSET_COUNT; superset++)
            vector_release(&similarity->of_superset[superset][i]);
    }
}

/* ---- The language ---- */

/* A language of LANGUAGE_OTHER means that C and C++ will both do. */
static SupersetChoice language_of(const Similarity *similarity, const char *path)
{
    SupersetChoice named = superset_of_file(path);
    FileKind kind = file_kind(path);
    if (named.superset)
        return named;
    if (!file_kind_is_header(kind))
        return (SupersetChoice){SUPERSET_NONE, kind == FILE_KIND_C ? LANGUAGE_C : LANGUAGE_CXX};
    bool may_be_c = kind == FILE_KIND_HEADER;
    HeaderSigns signs = header_signs_read(path, may_be_c, similarity->has_supersets);
    return (SupersetChoice){signs.superset,
                            may_be_c && !signs.needs_cxx ? LANGUAGE_OTHER : LANGUAGE_CXX};
}

/* The units among which a file's model is chosen: those of its superset, else those of its
 * language, else all. */
static const Models *models_for(const Similarity *similarity, SupersetChoice choice)
{
    const Models *of_superset = similarity->of_superset[choice.superset];
    if (choice.language != LANGUAGE_CXX && of_superset[LANGUAGE_C].count)
        return &of_superset[LANGUAGE_C];
    if (of_superset[LANGUAGE_CXX].count)
        return &of_superset[LANGUAGE_CXX];
    bool has_language =
        choice.language != LANGUAGE_OTHER && similarity->of_language[choice.language].count;
    return has_language ? &similarity->of_language[choice.language] : &similarity->all;
}

/* ---- The model ---- */

static size_t common_length(const char *left, const char *right)
{
    size_t length = 0;
    while (left[length] && left[length] == right[length])
        length++;
    return length;
}

/* The length of the deepest folder that holds both, with its slash. */
static size_t common_folder(const char *left, const char *right)
{
    size_t length = common_length(left, right);
    while (length && left[length - 1] != '/')
        length--;
    return length;
}

static size_t first_not_before(const Models *models, const char *path, size_t length)
{
    size_t low = 0;
    for (size_t high = models->count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (strncmp(models->items[middle].unit->file, path, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The folder of "-I/x" or "-iquote/x". */
static const char *folder_of_flag(const char *flag)
{
    return flag + strcspn(flag, "/");
}

static bool searches_above(const Unit *unit, const char *header)
{
    for (size_t i = 0; i < unit->includes.count; i++)
        if (path_under(folder_of_flag(unit->includes.items[i]), header))
            return true;
    return false;
}

/* Best is a unit that could include the header, then one in the file's own folder, then one of the
 * same name, as tcp.c is for tcp.h, and last the one with the most usual flags. */
static uint64_t likeness(const Model *model, const char *path, bool is_header)
{
    const char *name = path_name(path);
    const char *model_name = path_name(model->unit->file);
    bool is_beside = model->unit->file + common_folder(path, model->unit->file) == model_name &&
                     common_folder(path, model->unit->file) == (size_t)(name - path);
    bool is_namesake = common_length(name, model_name) > strcspn(name, ".");
    bool reaches = is_header && (is_beside || searches_above(model->unit, path));
    return map_pair((4U * reaches) + (2U * is_beside) + is_namesake, model->peers);
}

static const Unit *choose_model(const Models *models, const char *path)
{
    size_t next = first_not_before(models, path, strlen(path));
    size_t folder = 0;
    for (size_t i = next ? next - 1 : 0; i <= next && i < models->count; i++)
        folder = MAX(folder, common_folder(path, models->items[i].unit->file));
    bool is_header = similar_is_header(path);
    const Unit *best = models->items[0].unit;
    uint64_t best_likeness = 0;
    for (size_t i = first_not_before(models, path, folder);
         i < models->count && strncmp(models->items[i].unit->file, path, folder) == 0; i++) {
        uint64_t found = likeness(&models->items[i], path, is_header);
        if (found > best_likeness) {
            best = models->items[i].unit;
            best_likeness = found;
        }
    }
    return best;
}

/* ---- Its flags ---- */

/* Where the database has no unit of the language, the standard of the other cannot be used. */
static Words dialect_for(Interner *interner, const Unit *model, Language language)
{
    Strings flags = {0};
    for (size_t i = 0; i < model->dialect.count; i++)
        if (!string_starts_with(model->dialect.items[i], "-std=") &&
            !string_starts_with(model->dialect.items[i], "-x"))
            vector_push(&flags, interner_string(interner, model->dialect.items[i]));
    if (language == LANGUAGE_CXX)
        vector_push(&flags, interner_string(interner, GUESS_CXX_STANDARD));
    Words dialect = interner_words(interner, &flags);
    vector_release(&flags);
    return dialect;
}

/* The search for the headers of one file. */
typedef struct {
    Similarity *similarity;
    const char *index_path;
    Arena arena;
    Strings flags;
    size_t model_flags; /* how many of them are the model's */
    Strings followed;   /* the files whose lines are read */
    Map seen;
} Search;

static bool look_in(Search *search, const char *folder, const char *name, bool follows)
{
    const char *path = path_normalize(&search->arena, path_join(&search->arena, folder, name));
    if (!file_is_regular(path))
        return false;
    if (follows && map_add(&search->seen, hash_string(path)))
        vector_push(&search->followed, path);
    return true;
}

/* A header in the model's own folders is not followed: the model's flags find what it needs. */
static bool is_found(Search *search, const char *includer, IncludeLine line)
{
    if (line.is_quoted && look_in(search, path_folder(&search->arena, includer), line.name, true))
        return true;
    for (size_t i = 0; i < search->flags.count; i++) {
        const char *flag = search->flags.items[i];
        if ((line.is_quoted || string_starts_with(flag, "-I")) &&
            look_in(search, folder_of_flag(flag), line.name, i >= search->model_flags))
            return true;
    }
    vector_each (folder, search->similarity->system_folders)
        if (look_in(search, *folder, line.name, false))
            return true;
    return false;
}

/* The file of the tree whose path ends in `name`, or NULL. Of several it takes the nearest to
 * `includer`, and then the one with the shortest path. */
static const char *find_header(Similarity *similarity, const char *name, const char *includer)
{
    const Strings *files = similarity->files;
    for (size_t i = similarity->files_by_name.next.count; i < files->count; i++)
        chains_add(&similarity->files_by_name, hash_string(path_name(files->items[i])));
    const char *best = NULL;
    uint64_t best_rank = 0;
    chains_each (at, &similarity->files_by_name, hash_string(path_name(name))) {
        const char *path = files->items[at];
        uint64_t rank =
            map_pair((uint32_t)common_folder(path, includer), UINT32_MAX - (uint32_t)strlen(path));
        if (rank >= best_rank && path_ends_in(path, name)) {
            best = path;
            best_rank = rank;
        }
    }
    return best;
}

static void add_folder_of(Search *search, IncludeLine line)
{
    Similarity *similarity = search->similarity;
    const char *best = find_header(similarity, line.name, search->index_path);
    if (!best)
        return;
    const char *path = tree_disk_path(similarity->tree, &search->arena, best);
    const char *folder =
        arena_slice(&search->arena, (Slice){path, strlen(path) - strlen(line.name) - strlen("/")});
    vector_push(&search->flags,
                interner_string(&similarity->interner,
                                arena_format(&search->arena, "%s%s",
                                             line.is_quoted ? "-iquote" : "-I", folder)));
    look_in(search, folder, line.name, true);
}

static Words includes_for(Similarity *similarity, const Unit *model, const char *index_path,
                          const char *path)
{
    Search search = {similarity, index_path, .model_flags = model->includes.count};
    for (size_t i = 0; i < model->includes.count; i++)
        vector_push(&search.flags,
                    interner_string(&similarity->interner, model->includes.items[i]));
    vector_push(&search.followed, path);
    IncludeLines lines = {0};
    for (size_t i = 0; i < search.followed.count && i < MOST_FILES_FOLLOWED; i++) {
        lines.count = 0;
        include_lines_read(search.followed.items[i], &search.arena, &lines);
        vector_each (line, &lines)
            if (!is_found(&search, search.followed.items[i], *line))
                add_folder_of(&search, *line);
    }
    Words includes = interner_words(&similarity->interner, &search.flags);
    vector_release(&lines);
    vector_release(&search.flags);
    vector_release(&search.followed);
    map_release(&search.seen);
    arena_release(&search.arena);
    return includes;
}

const Unit *similar_unit(Similarity *similarity, const char *index_path, const Unit **model)
{
    Arena *arena = similarity->interner.arena;
    const char *path = tree_disk_path(similarity->tree, arena, index_path);
    SupersetChoice choice = language_of(similarity, path);
    Language language = choice.language;
    *model = choose_model(models_for(similarity, choice), path);
    Unit unit = **model;
    unit.file = path;
    unit.is_guessed = true;
    if (language != LANGUAGE_OTHER && language != unit.language) {
        /* A C file may have only CUDA's units to go by, whose stand-in it could not read. */
        if (unit.forced.count && string_equal(path_name(unit.forced.items[0]), CUDA_FIRST_HEADER))
            unit.forced = (Words){unit.forced.items + 1, unit.forced.count - 1};
        unit.superset = SUPERSET_NONE;
        unit.language = language;
        unit.dialect = dialect_for(&similarity->interner, *model, unit.language);
    }
    unit.includes = includes_for(similarity, *model, index_path, path);
    return arena_copy(arena, &unit, 1, sizeof unit);
}
