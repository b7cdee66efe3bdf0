#include "store/cache.h"

#include "base/wire.h"
#include "facts/fragment.h"
#include "store/sql.h"

#include <pthread.h>
#include <stdio.h>

enum { COMPRESSION_LEVEL = 1 };

struct Cache {
    Database *database;
    pthread_mutex_t reading;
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
    pthread_mutex_init(&cache->reading, NULL);
    return cache;
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    sql_close(cache->database);
    pthread_mutex_destroy(&cache->reading);
    free(cache);
}

bool cache_get(Cache *cache, Shelf shelf, uint64_t key, Buffer *bytes)
{
    Buffer frame = {0};
    pthread_mutex_lock(&cache->reading);
    Statement select = sql_start(cache->database, shelves[shelf].get);
    sql_bind_number(&select, key);
    bool found = sql_next_row(&select);
    if (found)
        buffer_add_slice(&frame, sql_blob(&select));
    sql_finish(&select);
    pthread_mutex_unlock(&cache->reading);
    Error ignored; /* What is damaged is made again, like what is missing. */
    buffer_set_length(bytes, 0);
    found = found && wire_decompress(bytes, buffer_slice(&frame), FRAGMENT_SIZE_LIMIT, &ignored);
    buffer_release(&frame);
    return found;
}

void cache_put(Cache *cache, Shelf shelf, uint64_t key, Slice bytes)
{
    Buffer frame = {0};
    wire_compress(&frame, bytes, COMPRESSION_LEVEL);
    cache_put_frame(cache, shelf, key, buffer_slice(&frame));
    buffer_release(&frame);
}

void cache_put_frame(Cache *cache, Shelf shelf, uint64_t key, Slice frame)
{
    Statement insert = sql_start(cache->database, shelves[shelf].put);
    sql_bind_number(&insert, key);
    sql_bind_blob(&insert, frame);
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
