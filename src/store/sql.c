/* The only includer of sqlite3.h. */
#include "store/sql.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <pthread.h>
#include <sqlite3.h>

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
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) {
        sql_report_damage(database, cause);
        return;
    }
    int system_code = sqlite3_system_errno(database->connection);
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

/* Keeping statistics would take a lock for every allocation. */
static void configure_library(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static void open_connection(Database *database)
{
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure_library);
    Buffer uri = {0};
    buffer_add_string(&uri, "file:");
    for (const char *at = database->path; *at; at++)
        buffer_format(&uri, "%%%02X", (unsigned char)*at);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    if (database->mode == SQL_IMMUTABLE) {
        buffer_add_string(&uri, "?immutable=1");
        flags = SQLITE_OPEN_READONLY;
    }
    flags |= SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    note_result(database, sqlite3_open_v2(uri.data, &database->connection, flags, NULL));
    buffer_release(&uri);
}

Database *sql_open(const char *path, SqlMode mode, const char *advice, Error *error)
{
    Database *database = memory_allocate(1, sizeof *database);
    *database = (Database){.path = memory_copy_string(path), .advice = advice, .mode = mode};
    open_connection(database);
    if (!sql_check(database, error)) {
        sql_close(database);
        return NULL;
    }
    /* The file may come from anywhere, so nothing in its schema is run. */
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    if (mode == SQL_IMMUTABLE)
        sql_execute(database, "PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY");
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

void sql_overwrite(Database *database, const char *table, const char *column, int64_t row,
                   Slice bytes)
{
    if (database->failed)
        return;
    sqlite3_blob *blob = NULL;
    int code = sqlite3_blob_open(database->connection, "main", table, column, row, 1, &blob);
    if (code == SQLITE_OK)
        code = sqlite3_blob_write(blob, bytes.data, (int)bytes.length, 0);
    note_result(database, code);
    note_result(database, sqlite3_blob_close(blob));
}

Statement sql_start(Database *database, const char *text)
{
    Statement statement = {.database = database};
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
