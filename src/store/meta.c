#include "store/meta.h"

static Slice keep_blob(Arena *arena, Statement *row)
{
    Slice bytes = sql_blob(row);
    return (Slice){arena_slice(arena, bytes), bytes.length};
}

void meta_read(Database *database, const char *select, Arena *arena, Meta *meta)
{
#define READ_NUMBER(name)                                                                          \
    if (string_equal(found, #name))                                                                \
        meta->name = sql_number(&row);
#define READ_BLOB(name)                                                                            \
    if (string_equal(found, #name))                                                                \
        meta->name = keep_blob(arena, &row);
    Statement row = sql_start(database, select);
    while (sql_next_row(&row)) {
        const char *found = sql_string(&row);
        META_NUMBERS(READ_NUMBER)
        META_BLOBS(READ_BLOB)
    }
    sql_finish(&row);
}

static Statement start_row(Database *database, const char *name)
{
    Statement insert = sql_start(database, "INSERT INTO meta VALUES (?, ?)");
    sql_bind_string(&insert, name);
    return insert;
}

void meta_write(Database *database, const Meta *meta)
{
#define WRITE(name, bind)                                                                          \
    insert = start_row(database, #name);                                                           \
    bind(&insert, meta->name);                                                                     \
    sql_run(&insert);
#define WRITE_NUMBER(name) WRITE(name, sql_bind_number)
#define WRITE_BLOB(name) WRITE(name, sql_bind_blob)
    sql_execute(database, "DELETE FROM meta");
    Statement insert;
    META_NUMBERS(WRITE_NUMBER)
    META_BLOBS(WRITE_BLOB)
}
