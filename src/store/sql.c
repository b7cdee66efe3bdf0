#include "store/sql.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "store/page.h"
#include "store/sealed.h"

#include <errno.h>
#include <pthread.h>
#include <sqlite3.h>

/* The sizes of an index's page cache. */
enum { FEWEST_PAGES = (2 << 20) / PAGE_BYTES, MOST_PAGES = (256 << 20) / PAGE_BYTES };

typedef struct {
    const char *text;
    sqlite3_stmt *handle;
    bool in_use;
} Prepared;

struct Database {
    sqlite3 *connection;
    char *path;
    const char *advice;
    SqlMode mode;
    VECTOR(Prepared) prepared;
    bool failed, damaged;
    Error failure;
    SealedFile *sealed; /* NULL unless it is an index that is open for reading */
    size_t cache_pages;
};

void sql_report_damage(Database *database, const char *what)
{
    if (database->failed)
        return;
    database->failed = database->damaged = true;
    error_format(&database->failure, "%s is damaged: %s; %s", database->path, what,
                 database->advice);
}

/* Our statements are sound, so one that SQLite rejects has met a schema that is not ours. */
static void note_result(Database *database, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || database->failed)
        return;
    const char *cause = sqlite3_errmsg(database->connection);
    bool is_unsealed = sqlite3_extended_errcode(database->connection) == SQLITE_IOERR_DATA;
    bool is_rejected = code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH;
    if (is_unsealed || is_rejected || code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        sql_report_damage(database, is_unsealed ? "a page fails its checksum" : cause);
        return;
    }
    int system_code = sqlite3_system_errno(database->connection);
    if (!system_code && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        system_code = errno; /* SQLite keeps none from a failed commit. */
    if ((code == SQLITE_CANTOPEN || code == SQLITE_IOERR) && system_code)
        cause = strerror(system_code);
    database->failed = true;
    error_format(&database->failure, "cannot %s %s: %s",
                 database->mode == SQL_IMMUTABLE ? "read" : "write", database->path, cause);
}

bool sql_check(Database *database, Error *error)
{
    if (!database->failed)
        return true;
    *error = database->failure;
    database->failed = database->damaged = false;
    return false;
}

bool sql_failed(const Database *database)
{
    return database->failed;
}

bool sql_is_damaged(const Database *database)
{
    return database->damaged;
}

static void configure_library(void)
{
    /* Keeping statistics would take a lock for every allocation. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sealed_register();
}

static Database *open_uri(const char *uri, SqlMode mode, const char *path, const char *advice)
{
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure_library);
    Database *database = memory_allocate(1, sizeof *database);
    *database = (Database){.path = memory_copy_string(path), .advice = advice, .mode = mode};
    int flags =
        mode == SQL_IMMUTABLE ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    flags |= SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    note_result(database, sqlite3_open_v2(uri, &database->connection, flags, NULL));
    if (database->failed)
        return database;
    /* The file may come from anywhere, so nothing in its schema is run. */
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sql_execute(database, "PRAGMA cell_size_check = ON");
    if (mode == SQL_IMMUTABLE)
        sql_execute(database, "PRAGMA temp_store = MEMORY");
    return database;
}

Database *sql_open(const char *path, SqlMode mode, const char *advice)
{
    Buffer uri = {0};
    buffer_add_string(&uri, "file:");
    for (const char *at = path; *at; at++)
        buffer_format(&uri, "%%%02X", (unsigned char)*at);
    buffer_add_string(&uri, mode == SQL_IMMUTABLE ? "?immutable=1" : "");
    Database *database = open_uri(uri.data, mode, path, advice);
    buffer_release(&uri);
    return database;
}

static void size_cache(Database *database, size_t pages)
{
    Buffer pragma = {0};
    buffer_format(&pragma, "PRAGMA cache_size = %zu", pages);
    sql_execute(database, pragma.data);
    buffer_release(&pragma);
    database->cache_pages = pages;
}

/* Symbols and words are filed by hashes, so a question about very many of them comes back to each
 * page of those tables again and again. A scan, such as a search, reads most pages once and would
 * only fill a large cache. So the cache doubles whenever pages keep being read again. */
static void grow_cache(Database *database)
{
    if (database->sealed && database->cache_pages < MOST_PAGES &&
        sealed_rereads(database->sealed) > database->cache_pages / 4)
        size_cache(database, database->cache_pages * 2);
}

void sql_trim(Database *database)
{
    if (!database->sealed)
        return;
    sealed_forget_reads(database->sealed);
    if (database->cache_pages > FEWEST_PAGES)
        size_cache(database, FEWEST_PAGES);
}

Database *sql_open_sealed(int descriptor, const char *path, const char *advice)
{
    Buffer uri = {0};
    buffer_format(&uri, "file:index?immutable=1&vfs=" SEALED_VFS "&descriptor=%d", descriptor);
    Database *database = open_uri(uri.data, SQL_IMMUTABLE, path, advice);
    size_cache(database, FEWEST_PAGES);
    if (!database->failed)
        sqlite3_file_control(database->connection, "main", SQLITE_FCNTL_FILE_POINTER,
                             (void *)&database->sealed);
    buffer_release(&uri);
    return database;
}

void sql_close(Database *database)
{
    if (!database)
        return;
    vector_each (prepared, &database->prepared)
        sqlite3_finalize(prepared->handle);
    sqlite3_close(database->connection);
    vector_release(&database->prepared);
    free(database->path);
    free(database);
}

void sql_execute(Database *database, const char *script)
{
    if (!database->failed)
        note_result(database, sqlite3_exec(database->connection, script, NULL, NULL, NULL));
}

uint64_t sql_query_number(Database *database, const char *text)
{
    Statement select = sql_start(database, text);
    uint64_t number = sql_next_row(&select) ? sql_number(&select) : 0;
    sql_finish(&select);
    return number;
}

void sql_verify(Database *database)
{
    Statement select = sql_start(database, "PRAGMA integrity_check(1)");
    const char *verdict = sql_next_row(&select) ? sql_string(&select) : "";
    const char *last_line = strrchr(verdict, '\n');
    if (!string_equal(verdict, "ok"))
        sql_report_damage(database, last_line ? last_line + 1 : verdict);
    sql_finish(&select);
}

void sql_reserve_page_end(Database *database, int bytes)
{
    if (!database->failed)
        note_result(database, sqlite3_file_control(database->connection, "main",
                                                   SQLITE_FCNTL_RESERVE_BYTES, &bytes));
}

Statement sql_start(Database *database, const char *text)
{
    Statement statement = {.database = database};
    grow_cache(database);
    if (database->failed)
        return statement;
    const Prepared *known = database->prepared.items;
    while (statement.slot < database->prepared.count &&
           (known[statement.slot].text != text || known[statement.slot].in_use))
        statement.slot++;
    if (statement.slot == database->prepared.count) {
        Prepared fresh = {.text = text};
        note_result(database,
                    sqlite3_prepare_v2(database->connection, text, -1, &fresh.handle, NULL));
        if (!fresh.handle)
            return statement;
        vector_push(&database->prepared, fresh);
    }
    database->prepared.items[statement.slot].in_use = true;
    statement.handle = database->prepared.items[statement.slot].handle;
    return statement;
}

bool sql_next_row(Statement *statement)
{
    if (!statement->handle || statement->database->failed)
        return false;
    int code = sqlite3_step(statement->handle);
    note_result(statement->database, code);
    statement->column = 0;
    return code == SQLITE_ROW;
}

void sql_finish(Statement *statement)
{
    if (!statement->handle)
        return;
    note_result(statement->database, sqlite3_reset(statement->handle));
    statement->database->prepared.items[statement->slot].in_use = false;
    statement->handle = NULL;
}

void sql_run(Statement *statement)
{
    sql_next_row(statement);
    sql_finish(statement);
}

void sql_bind_number(Statement *statement, uint64_t number)
{
    if (statement->handle)
        note_result(statement->database,
                    sqlite3_bind_int64(statement->handle, ++statement->parameter, (int64_t)number));
}

void sql_bind_string(Statement *statement, const char *text)
{
    if (statement->handle)
        note_result(
            statement->database,
            sqlite3_bind_text(statement->handle, ++statement->parameter, text, -1, SQLITE_STATIC));
}

void sql_bind_text(Statement *statement, Slice text)
{
    if (statement->handle)
        note_result(statement->database,
                    sqlite3_bind_text64(statement->handle, ++statement->parameter,
                                        text.data ? text.data : "", text.length, SQLITE_STATIC,
                                        SQLITE_UTF8));
}

void sql_bind_blob(Statement *statement, Slice bytes)
{
    if (statement->handle)
        note_result(statement->database,
                    sqlite3_bind_blob64(statement->handle, ++statement->parameter,
                                        bytes.data ? bytes.data : "", bytes.length, SQLITE_STATIC));
}

uint64_t sql_number(Statement *statement)
{
    return (uint64_t)sqlite3_column_int64(statement->handle, statement->column++);
}

uint32_t sql_index(Statement *statement, uint32_t limit)
{
    uint64_t number = sql_number(statement);
    if (number < limit)
        return (uint32_t)number;
    sql_report_damage(statement->database, "a number is out of range");
    return 0;
}

const char *sql_string(Statement *statement)
{
    const unsigned char *text = sqlite3_column_text(statement->handle, statement->column++);
    return text ? (const char *)text : "";
}

Slice sql_blob(Statement *statement)
{
    const char *bytes = sqlite3_column_blob(statement->handle, statement->column);
    int length = sqlite3_column_bytes(statement->handle, statement->column++);
    return bytes ? (Slice){bytes, (size_t)length} : slice_of("");
}
