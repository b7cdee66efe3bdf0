/* The schema of index.db, and the marks by which a file is known to be a sound index. */
#include "store/format.h"

#include "base/hash.h"
#include "store/chunk.h"
#include "store/file_words.h"
#include "store/name_list.h"
#include "store/place.h"
#include "store/traits.h"

#include <endian.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x52667363, /* "Rfsc" */
    /* format_schema sees the SQL and the tables of tags. Raise this for any other change to stored
     * bytes, such as a new field in a row. A test that pins those bytes will remind you. */
    ROW_REVISION = 4,
};

/* `run` comes first, which puts its record where store/page.h says. */
static const char tables[] =
    "CREATE TABLE run (record BLOB);"
    "INSERT INTO run VALUES (zeroblob(16));" META_TABLE ";"
    "CREATE TABLE unit (path TEXT, outcome INT, reason TEXT, guessed INT);"
    "CREATE TABLE file (id INTEGER PRIMARY KEY, path TEXT, role INT, text_hash INT, chunks BLOB,"
    " size INT, lines INT, occurrences INT, path_hash INT, input_digest INT, content_digest INT,"
    " traits BLOB);"
    "CREATE TABLE text_chunk (id INTEGER PRIMARY KEY, frame BLOB);"
    "CREATE TABLE fact_chunk (id INTEGER PRIMARY KEY, frame BLOB);"
    "CREATE TABLE search_keys (id INTEGER PRIMARY KEY, keys BLOB);"
    "CREATE TABLE search_band (id INTEGER PRIMARY KEY, slices BLOB);"
    "CREATE TABLE name_list (id INTEGER PRIMARY KEY, names BLOB);"
    "CREATE TABLE attachment (id INTEGER PRIMARY KEY, file INT, kind INT, key INT, ordinal INT,"
    " offset INT, frame BLOB);"
    "CREATE TABLE word_bucket (id INTEGER PRIMARY KEY, words BLOB);"
    "CREATE TABLE macro_step (id INTEGER PRIMARY KEY, callee TEXT, macro TEXT, text TEXT,"
    " role INT, active INT);"
    "CREATE TABLE stray (file INTEGER PRIMARY KEY, symbols BLOB);"
    "CREATE TABLE symbol (id INTEGER PRIMARY KEY, listed INT, kind INT, flags INT, definitions INT,"
    " declarations INT, uses INT, name TEXT, scope TEXT, qualified TEXT, places BLOB);"
    "CREATE TABLE relation (file INT, kind INT, source INT, target INT, handover BLOB,"
    " PRIMARY KEY (file, kind, source, target, handover)) WITHOUT ROWID;"
    "CREATE TABLE inclusion (file INT, line INT, target INT,"
    " PRIMARY KEY (file, line, target)) WITHOUT ROWID;";

const char *const store_marks[] = {"CREATE TABLE run (record BLOB)", "CREATE TABLE fact_chunk (id ",
                                   NULL};

static const char indexes[] =
    "CREATE UNIQUE INDEX file_by_path ON file (path);"
    "CREATE INDEX attachment_by_key ON attachment (key, kind);"
    "CREATE INDEX attachment_by_place ON attachment (file, kind, offset);"
    "CREATE INDEX macro_step_by_callee ON macro_step (callee);"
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
    static const char *const roles[FILE_ROLE_COUNT] = {[FILE_TEXT] = "text",
                                                       [FILE_UNPARSED] = "unparsed",
                                                       [FILE_COMPILED] = "compiled",
                                                       [FILE_GUESSED] = "guessed"};
    const char *relations[RELATION_COUNT];
    for (size_t kind = 0; kind < RELATION_COUNT; kind++)
        relations[kind] = relation_kind_name((RelationKind)kind);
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

#define SPELL(...) #__VA_ARGS__ ";"

uint64_t format_schema(void)
{
    static const char *const parts[] = {tables,
                                        indexes,
                                        FACT_KINDS(SPELL),
                                        FILE_TRAITS(SPELL),
                                        PLACE_FIGURES(SPELL),
                                        META_NUMBERS(SPELL),
                                        META_BLOBS(SPELL)};
    /* The views spell every role, kind of symbol and kind of relation. */
    Buffer rest = {0};
    add_views(&rest);
    buffer_format(&rest, "%d %d %d %d %d", ROW_REVISION, FILE_WORDS_REVISION, WITHHELD_COUNT,
                  MENTION_COUNT, ATTACHMENT_KIND_COUNT);
    uint64_t digest = hash_add_strings(hash_slice(buffer_slice(&rest)), parts, COUNT_OF(parts));
    buffer_release(&rest);
    return digest;
}

const FormatReader format_reader = {
    .select_meta = "SELECT name, value FROM meta",
    .select_file = "SELECT path, role, text_hash, chunks, traits FROM file WHERE id = ?",
    .select_units = "SELECT path, outcome, reason, guessed FROM unit ORDER BY rowid",
    .select_relations = SELECT_RELATIONS("handover"),
    .decode_chunk = chunk_decode,
    .read_names = name_list_read,
};

void format_create_tables(Database *database)
{
    Buffer script = {0};
    buffer_format(&script, "PRAGMA page_size = %d", PAGE_BYTES);
    sql_execute(database, buffer_string(&script));
    sql_reserve_page_end(database, SEAL_BYTES);
    buffer_set_length(&script, 0);
    buffer_format(&script,
                  "PRAGMA auto_vacuum = NONE;"
                  "PRAGMA application_id = %d; PRAGMA user_version = %d; BEGIN; %s",
                  APPLICATION_ID, FORMAT_VERSION, tables);
    add_views(&script);
    buffer_add_string(&script, "COMMIT");
    sql_execute(database, buffer_string(&script));
    buffer_release(&script);
}

void format_create_indexes(Database *database, unsigned threads)
{
    Buffer script = {0};
    buffer_format(&script, "PRAGMA threads = %u; %s", MAX(threads, 1) - 1, indexes);
    sql_execute(database, buffer_string(&script));
    buffer_release(&script);
}

/* SQLite's header is read here, since another format may not seal its pages as this one does. */
typedef struct {
    char magic[16];
    uint32_t before[3], page_count;
    uint32_t between[7], user_version;
    uint32_t vacuum, application_id;
} Header;

/* A clause for sql_report_damage, or NULL. */
static const char *header_fault(IndexFile *file, const Header *header)
{
    uint64_t size = (uint64_t)be32toh(header->page_count) * PAGE_BYTES;
    if (be32toh(header->application_id) != APPLICATION_ID || !header->user_version)
        return "it is not marked as a refscope index";
    if (file->stamp.size < size)
        return "it is cut short";
    if (page_read_run(file->descriptor, &file->run) != PAGE_SOUND)
        return "a page fails its checksum";
    return NULL;
}

/* Within a released format, a schema only gains what older readers may skip. An unreleased one may
 * change in any way, so only the refscope that has that very schema can read it. */
static void read_meta(IndexFile *file, uint32_t version)
{
    Database *database = file->database;
    if (version == 1) {
        file->reader = &format1_reader;
        meta_read(database, file->reader->select_meta, &file->arena, &file->meta);
        return;
    }
    file->reader = &format_reader;
    /* To ask a table of another shape would count as damage. */
    if (sql_query_number(database,
                         "SELECT count(*) FROM sqlite_master WHERE sql = '" META_TABLE "'"))
        meta_read(database, file->reader->select_meta, &file->arena, &file->meta);
    file->is_current = file->meta.schema == format_schema();
    file->is_unreleased = !file->is_current && !file->meta.released && !sql_failed(database);
}

bool format_open(IndexFile *file, const char *path, Error *error)
{
    *file = (IndexFile){0};
    file->descriptor = file_open(path, &file->stamp, error);
    if (file->descriptor < 0)
        return false;
    Header header = {0};
    bool is_read = pread(file->descriptor, &header, sizeof header, 0) >= 0 ||
                   error_set_system(error, "cannot read %s", path);
    uint32_t version = be32toh(header.user_version);
    if (is_read && be32toh(header.application_id) == APPLICATION_ID && version > FORMAT_VERSION)
        is_read = error_set(error,
                            "%s has index format %" PRIu32 ", and refscope " REFSCOPE_VERSION
                            " knows only format %d; use a newer refscope, or delete the index",
                            path, version, FORMAT_VERSION);
    if (!is_read) {
        close(file->descriptor);
        return false;
    }
    file->database = sql_open_sealed(
        file->descriptor, path,
        "run `refscope index` to build it again, and if that does not help, delete it first");
    const char *fault = header_fault(file, &header);
    if (fault) {
        Error vaguer;
        sql_check(file->database, &vaguer);
        sql_report_damage(file->database, fault);
    }
    read_meta(file, version);
    return true;
}

void format_close(IndexFile *file)
{
    if (file->database) {
        sql_close(file->database);
        close(file->descriptor);
    }
    arena_release(&file->arena);
    file->database = NULL;
}

void format_verify(IndexFile *file)
{
    uint64_t count = 0;
    uint64_t checksum = 0;
    PageState state = page_read_all(file->descriptor, &count, &checksum);
    Error fault;
    if (state == PAGE_UNREADABLE)
        error_format_system(&fault, "page %" PRIu64 " cannot be read", count + 1);
    else if (state == PAGE_DAMAGED)
        error_format(&fault, "page %" PRIu64 " fails its checksum", count + 1);
    else if (checksum != file->run.checksum)
        error_format(&fault, "its pages are not all of one index");
    else
        return;
    sql_report_damage(file->database, fault.message);
}
