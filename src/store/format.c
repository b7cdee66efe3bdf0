/* The schema of index.db, and the marks by which a file is known to be a sound index. */
#include "store/format.h"

#include "base/hash.h"
#include "base/map.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    APPLICATION_ID = 0x52667363, /* "Rfsc" */
    PAGE_BYTES = 16384,          /* several chunks fit one, so little of it is wasted */
    CHECKSUM_BLOCK_BYTES = 16 * PAGE_BYTES,
};

/* `run` comes first, which puts it on the second page. */
static const char tables[] =
    "CREATE TABLE run (record BLOB);"
    "INSERT INTO run VALUES (zeroblob(16));"
    "CREATE TABLE meta (digest INT, symbols INT, files INT, source_bytes INT, occurrences INT,"
    " units INT, clang_version TEXT, tree BLOB);"
    "CREATE TABLE unit (path TEXT, outcome INT, reason TEXT);"
    "CREATE TABLE file (id INTEGER PRIMARY KEY, path TEXT, role INT, text_hash INT, chunks BLOB,"
    " size INT, lines INT, occurrences INT, path_hash INT, input_digest INT, content_digest INT,"
    " generated INT);"
    "CREATE TABLE text_chunk (id INTEGER PRIMARY KEY, frame BLOB);"
    "CREATE TABLE fact_chunk (id INTEGER PRIMARY KEY, frame BLOB);"
    "CREATE TABLE search_keys (id INTEGER PRIMARY KEY, keys BLOB);"
    "CREATE TABLE search_band (id INTEGER PRIMARY KEY, slices BLOB);"
    "CREATE TABLE attachment (id INTEGER PRIMARY KEY, file INT, kind INT, key INT, ordinal INT,"
    " offset INT, frame BLOB);"
    "CREATE TABLE stray (file INTEGER PRIMARY KEY, symbols BLOB);"
    "CREATE TABLE symbol (id INTEGER PRIMARY KEY, listed INT, kind INT, flags INT, definitions INT,"
    " declarations INT, uses INT, name TEXT, scope TEXT, qualified TEXT, places BLOB);"
    "CREATE TABLE relation (file INT, kind INT, source INT, target INT,"
    " PRIMARY KEY (file, kind, source, target)) WITHOUT ROWID;"
    "CREATE TABLE inclusion (file INT, line INT, target INT,"
    " PRIMARY KEY (file, line, target)) WITHOUT ROWID;";

static const char indexes[] =
    "CREATE UNIQUE INDEX file_by_path ON file (path);"
    "CREATE INDEX attachment_by_key ON attachment (key, kind);"
    "CREATE INDEX attachment_by_place ON attachment (file, kind, offset);"
    "CREATE INDEX file_by_hash ON file (path_hash);"
    "CREATE INDEX symbol_by_name ON symbol (name COLLATE NOCASE) WHERE listed;"
    "CREATE INDEX relation_by_source ON relation (source, kind, target);"
    "CREATE INDEX relation_by_target ON relation (target, kind, source);"
    "CREATE INDEX inclusion_by_target ON inclusion (target);";

/* An expression that spells the number in `column`. */
static void add_spelling(Buffer *script, const char *column, const char *const *names, size_t count)
{
    buffer_format(script, "CASE %s", column);
    for (size_t i = 0; i < count; i++)
        buffer_format(script, " WHEN %zu THEN '%s'", i, names[i]);
    buffer_add_string(script, " END");
}

static void add_views(Buffer *script)
{
    static const char *const roles[] = {
        [FILE_TEXT] = "text", [FILE_UNPARSED] = "unparsed", [FILE_COMPILED] = "compiled"};
    static const char *const relations[RELATION_COUNT] = {[RELATION_DERIVES] = "derives",
                                                          [RELATION_OVERRIDES] = "overrides",
                                                          [RELATION_STORED_IN] = "stored-in",
                                                          [RELATION_TWIN] = "twin"};
    const char *kinds[KIND_COUNT];
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        kinds[kind] = symbol_kind_name((SymbolKind)kind);

    buffer_add_string(script, "CREATE VIEW files (path, size, lines, role) AS"
                              " SELECT path, size, lines, ");
    add_spelling(script, "role", roles, COUNT_OF(roles));
    buffer_format(script,
                  " FROM file;"
                  "CREATE VIEW symbols (id, name, qualified, definitions, declarations, uses,"
                  " local, kind) AS SELECT printf('%%016x', id), name,"
                  " coalesce(qualified, scope || name), definitions, declarations, uses,"
                  " flags & %d <> 0, ",
                  SYMBOL_LOCAL);
    add_spelling(script, "kind", kinds, COUNT_OF(kinds));
    buffer_format(script,
                  " FROM symbol WHERE kind NOT IN (%d, %d) OR flags & %d = 0;"
                  "CREATE VIEW relations (source, target, kind) AS"
                  " SELECT DISTINCT printf('%%016x', source), printf('%%016x', target), ",
                  KIND_MACRO, KIND_CONCEPT, SYMBOL_OPEN);
    add_spelling(script, "kind", relations, COUNT_OF(relations));
    buffer_add_string(script, " FROM relation;");
}

void format_create_tables(Database *database)
{
    Buffer script = {0};
    buffer_format(&script,
                  "PRAGMA page_size = %d; PRAGMA auto_vacuum = NONE;"
                  "PRAGMA application_id = %d; PRAGMA user_version = %d; BEGIN; %s",
                  PAGE_BYTES, APPLICATION_ID, FORMAT_VERSION, tables);
    add_views(&script);
    buffer_add_string(&script, "COMMIT");
    sql_execute(database, buffer_string(&script));
    buffer_release(&script);
}

void format_create_indexes(Database *database)
{
    sql_execute(database, indexes);
}

bool format_check_version(Database *database, const char *path, Error *error)
{
    bool is_ours = sql_query_number(database, "PRAGMA application_id") == APPLICATION_ID;
    int64_t version = (int64_t)sql_query_number(database, "PRAGMA user_version");
    if (is_ours && version > FORMAT_VERSION)
        return error_set(error,
                         "%s has index format %" PRId64 ", and refscope " REFSCOPE_VERSION
                         " knows only format %d; use a newer refscope, or delete the index",
                         path, version, FORMAT_VERSION);
    if (!is_ours || version != FORMAT_VERSION)
        sql_report_damage(database, "it is not marked as a refscope index");
    return true;
}

RunRecord format_read_run(Database *database)
{
    Statement select = sql_start(database, "SELECT record FROM run WHERE rowid = 1");
    Reader reader = wire_reader(sql_next_row(&select) ? sql_blob(&select) : slice_of(""));
    uint64_t figures = wire_hash(&reader);
    RunRecord run = {(uint32_t)(figures >> 32), (uint32_t)figures, wire_hash(&reader)};
    if (!wire_done(&reader))
        sql_report_damage(database, "the record of the last run is unreadable");
    sql_finish(&select);
    return run;
}

void format_write_run(Database *database, RunRecord run)
{
    Buffer record = {0};
    wire_put_hash(&record, map_pair(run.parsed, run.shared));
    wire_put_hash(&record, run.checksum);
    sql_overwrite(database, "run", "record", 1, buffer_slice(&record));
    buffer_release(&record);
}

/* In the file's first block: what SQLite's header notes of every change, and the page of `run`. */
static void blank_changing_bytes(char *block)
{
    enum { CHANGE_COUNTER = 24, LAST_WRITER = 92 };
    memset(block + CHANGE_COUNTER, 0, 4);
    memset(block + LAST_WRITER, 0, 8);
    memset(block + PAGE_BYTES, 0, PAGE_BYTES);
}

bool format_checksum(const char *path, uint64_t *checksum, Error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_set_system(error, "cannot read %s", path);
    char *block = memory_allocate(CHECKSUM_BLOCK_BYTES, 1);
    *checksum = 0;
    for (bool is_first = true; !feof(file) && !ferror(file); is_first = false) {
        size_t length = fread(block, 1, CHECKSUM_BLOCK_BYTES, file);
        if (is_first)
            blank_changing_bytes(block);
        if (length)
            *checksum = hash_add_slice(*checksum, (Slice){block, length});
    }
    bool done = !ferror(file) || error_set_system(error, "cannot read %s", path);
    fclose(file);
    free(block);
    return done;
}
