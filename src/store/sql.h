/* A thin layer over SQLite, private to src/store. A database remembers its first failure and does
 * nothing more until sql_check reports it, so a run of statements is checked once, at its end:
 *
 *     Statement select = sql_start(database, "SELECT path FROM file WHERE size > ?");
 *     sql_bind_number(&select, size);
 *     while (sql_next_row(&select))
 *         puts(sql_string(&select));
 *     sql_finish(&select);
 *     return sql_check(database, error);
 *
 * Parameters are bound and columns are read from left to right, one for each call. */
#ifndef REFSCOPE_STORE_SQL_H
#define REFSCOPE_STORE_SQL_H

#include "base/error.h"
#include "base/slice.h"

#include <stdint.h>

/* It belongs to one thread at a time. */
typedef struct Database Database;

typedef enum {
    SQL_IMMUTABLE, /* read-only and without locks: the file must not change */
    SQL_WRITABLE,  /* made if it is missing */
} SqlMode;

/* `advice` ends every message about damage, such as "delete it". It is borrowed. Any failure to
 * open awaits sql_check. */
Database *sql_open(const char *path, SqlMode mode, const char *advice);
/* Immutable, for an index that is open as `descriptor`, which stays the caller's. It verifies each
 * page. */
Database *sql_open_sealed(int descriptor, const char *path, const char *advice);
/* The page cache of a sealed database grows with the work. This shrinks it again. */
void sql_trim(Database *database);
/* Rolls back what was not committed. NULL is fine. */
void sql_close(Database *database);

/* Whether all went well since the last check. */
bool sql_check(Database *database, Error *error);
/* Whether a failure awaits sql_check. */
bool sql_failed(const Database *database);
/* Whether that failure is of the file's content, not of the system. */
bool sql_is_damaged(const Database *database);
/* Records damage that a decoder found. `what` is a clause, such as "a chunk is missing". */
void sql_report_damage(Database *database, const char *what);

/* Runs statements that have no parameters, and drops their rows. */
void sql_execute(Database *database, const char *script);
/* The first column of the first row, or 0. */
uint64_t sql_query_number(Database *database, const char *text);
/* Has SQLite verify its own structure. */
void sql_verify(Database *database);
/* Leaves the end of each page unused. Call it before the first table is made. */
void sql_reserve_page_end(Database *database, int bytes);

typedef struct {
    Database *database;
    struct sqlite3_stmt *handle; /* NULL if it could not start */
    uint32_t slot;
    int parameter, column;
} Statement;

/* `text` is a literal: what is prepared is kept under its address. Statements may nest, even with
 * the same text. */
Statement sql_start(Database *database, const char *text);
bool sql_next_row(Statement *statement);
void sql_finish(Statement *statement);
/* Runs a statement that gives no rows, and finishes it. */
void sql_run(Statement *statement);

/* All 64 bits are kept: SQL sees the upper half as negative. */
void sql_bind_number(Statement *statement, uint64_t number);
/* These borrow their bytes until the statement is finished. A NULL string binds NULL. */
void sql_bind_string(Statement *statement, const char *text);
void sql_bind_text(Statement *statement, Slice text);
void sql_bind_blob(Statement *statement, Slice bytes);

uint64_t sql_number(Statement *statement);
/* A number that is not below `limit` is damage, and gives 0. */
uint32_t sql_index(Statement *statement, uint32_t limit);
/* These last until the next row. NULL gives an empty value. */
const char *sql_string(Statement *statement);
Slice sql_blob(Statement *statement);

#endif
