/* Opens an index for reading, and answers for it as a whole. */
#include "store/handle.h"

#include "base/path.h"
#include "text/words.h"

#include <errno.h>

static void read_meta(Store *store)
{
    RunRecord run = store->file.run;
    const Meta *stored = &store->file.meta;
    store->meta = (StoreMeta){.clang_version = arena_slice(&store->arena, stored->clang_version),
                              .parsed = run.parsed,
                              .shared = run.shared,
                              .units = stored->units,
                              .files = stored->files,
                              .symbols = stored->symbols,
                              .occurrences = stored->occurrences,
                              .source_bytes = stored->source_bytes,
                              .index_bytes = store->file.stamp.size,
                              .has_names = stored->has_names,
                              .has_macro_calls = stored->has_macro_calls,
                              .checksum = run.checksum};
    Reader tree = wire_reader(stored->tree);
    tree_decode(&store->meta.tree, &tree);
    if (!wire_done(&tree))
        sql_report_damage(store->database, "the description of the tree is unreadable");
    if (!checkout_decode(&store->meta.checkout, stored->checkout))
        sql_report_damage(store->database, "the record of the commit is unreadable");
}

/* A link could lead a server to the index of another project. */
static bool refuse_shipped_link(Store *store, Error *error)
{
    const char *folder = path_normalize(&store->arena, path_folder(&store->arena, store->path));
    const char *link = file_is_link(folder) ? folder : store->path;
    return !string_equal(path_name(folder), STORE_FOLDER_NAME) || !file_is_link(link) ||
           error_set(error,
                     "%s is a link, which refscope will not read through; remove it, or name the "
                     "real folder with --index",
                     link);
}

static bool open_database(Store *store, Error *error)
{
    if (!refuse_shipped_link(store, error))
        return false;
    if (!file_exists(store->path) && errno != EACCES)
        return error_set(error, "there is no index at %s; run `refscope index` to make one",
                         store->path);
    if (!format_open(&store->file, store->path, error))
        return false;
    if (store->file.is_unreleased)
        return error_set(error,
                         "%s was made by a development version of refscope, in a form that this "
                         "one cannot read; run `refscope index` to build it again",
                         store->path);
    store->database = store->file.database;
    read_meta(store);
    return sql_check(store->database, error);
}

Store *store_open(const char *index_folder, Error *error)
{
    Store *store = memory_allocate(1, sizeof *store);
    store->path = path_join(&store->arena, index_folder, STORE_FILE_NAME);
    if (open_database(store, error))
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store)
{
    if (!store)
        return;
    format_close(&store->file);
    tree_release(&store->meta.tree);
    checkout_release(&store->meta.checkout);
    vector_release(&store->files);
    map_release(&store->file_indexes);
    framer_release(&store->framer);
    vector_release(&store->line_starts);
    vector_release(&store->name_lists);
    arena_release(&store->arena);
    free(store);
}

bool store_is_stale(const Store *store)
{
    FileStamp now;
    return file_stamp(store->path, &now) && memcmp(&now, &store->file.stamp, sizeof now) != 0;
}

void store_trim(Store *store)
{
    sql_trim(store->database);
}

const StoreMeta *store_meta(const Store *store)
{
    return &store->meta;
}

void store_read_units(Store *store, Arena *arena, StoredUnits *units)
{
    Statement select = sql_start(store->database, store->file.reader->select_units);
    while (sql_next_row(&select)) {
        StoredUnit unit = {.path = arena_string(arena, sql_string(&select))};
        unit.outcome = (UnitOutcome)sql_index(&select, UNIT_OUTCOME_COUNT);
        unit.reason = arena_string(arena, sql_string(&select));
        unit.is_guessed = sql_number(&select);
        vector_push(units, unit);
    }
    sql_finish(&select);
}

bool store_units(Store *store, Arena *arena, StoredUnits *units, Error *error)
{
    store_read_units(store, arena, units);
    return sql_check(store->database, error);
}

static FileCount *count_for(CodeCoverage *coverage, const char *path, FileRole role)
{
    if (role_has_facts(role))
        return role == FILE_COMPILED ? &coverage->built : &coverage->guessed;
    bool is_code = role == FILE_UNPARSED || syntax_of(path, slice_of("")) != SYNTAX_NONE;
    return is_code ? &coverage->by_name : &coverage->prose;
}

bool store_coverage(Store *store, CodeCoverage *coverage, Error *error)
{
    *coverage = (CodeCoverage){0};
    Statement select = sql_start(store->database, "SELECT path, role, lines FROM file");
    while (sql_next_row(&select)) {
        const char *path = sql_string(&select);
        if (!tree_holds(path))
            continue;
        FileCount *count = count_for(coverage, path, (FileRole)sql_index(&select, FILE_ROLE_COUNT));
        count->files++;
        count->lines += sql_number(&select);
    }
    sql_finish(&select);
    return sql_check(store->database, error);
}
