#include "store/cache.h"

#include "base/memory.h"
#include "store/sql.h"

#include <stdio.h>

struct Cache {
    Database *database;
    bool is_damaged;
};

static const struct {
    const char *get, *put, *list, *remove;
} shelves[SHELF_COUNT] = {
    {"SELECT bytes FROM manifest WHERE key = ?", "INSERT OR REPLACE INTO manifest VALUES (?, ?)",
     "SELECT key FROM manifest", "DELETE FROM manifest WHERE key = ?"},
    {"SELECT bytes FROM fragment WHERE key = ?", "INSERT OR IGNORE INTO fragment VALUES (?, ?)",
     "SELECT key FROM fragment", "DELETE FROM fragment WHERE key = ?"},
};

static Database *open_database(const char *path, Error *error)
{
    Database *database = sql_open(path, SQL_WRITABLE, "delete it", error);
    if (!database)
        return NULL;
    sql_execute(database,
                "PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL;"
                "PRAGMA journal_mode = TRUNCATE;"
                "CREATE TABLE IF NOT EXISTS manifest (key INTEGER PRIMARY KEY, bytes BLOB);"
                "CREATE TABLE IF NOT EXISTS fragment (key INTEGER PRIMARY KEY, bytes BLOB);"
                "BEGIN");
    if (sql_check(database, error))
        return database;
    sql_close(database);
    return NULL;
}

Cache *cache_open(const char *path, Error *error)
{
    Database *database = open_database(path, error);
    if (!database && remove(path) == 0)
        database = open_database(path, error);
    if (!database)
        return NULL;
    Cache *cache = memory_allocate(1, sizeof *cache);
    cache->database = database;
    return cache;
}

void cache_close(Cache *cache)
{
    if (cache)
        sql_close(cache->database);
    free(cache);
}

bool cache_get(Cache *cache, Shelf shelf, uint64_t key, Buffer *bytes)
{
    Statement select = sql_start(cache->database, shelves[shelf].get);
    sql_bind_number(&select, key);
    bool found = sql_next_row(&select);
    buffer_set_length(bytes, 0);
    if (found)
        buffer_add_slice(bytes, sql_blob(&select));
    sql_finish(&select);
    return found;
}

void cache_put(Cache *cache, Shelf shelf, uint64_t key, Slice bytes)
{
    Statement insert = sql_start(cache->database, shelves[shelf].put);
    sql_bind_number(&insert, key);
    sql_bind_blob(&insert, bytes);
    sql_run(&insert);
}

void cache_sweep(Cache *cache, Shelf shelf, const Map *kept)
{
    Hashes unwanted = {0};
    Statement list = sql_start(cache->database, shelves[shelf].list);
    while (sql_next_row(&list)) {
        uint64_t key = sql_number(&list);
        if (!map_has(kept, key))
            vector_push(&unwanted, key);
    }
    sql_finish(&list);
    vector_each (key, &unwanted) {
        Statement removal = sql_start(cache->database, shelves[shelf].remove);
        sql_bind_number(&removal, *key);
        sql_run(&removal);
    }
    vector_release(&unwanted);
}

bool cache_commit(Cache *cache, Error *error)
{
    sql_execute(cache->database, "COMMIT; BEGIN");
    cache->is_damaged = cache_is_damaged(cache);
    return sql_check(cache->database, error);
}

bool cache_is_damaged(const Cache *cache)
{
    return cache->is_damaged || sql_is_damaged(cache->database);
}
