#include "store/cache.h"

#include "base/file.h"
#include "base/frame.h"
#include "base/hash.h"
#include "base/wire.h"
#include "facts/fragment.h"
#include "store/sql.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

struct Cache {
    Database *database;
    pthread_mutex_t reading;
    VECTOR(Framer) framers; /* those that no thread is using */
    bool is_damaged;
};

static const struct {
    const char *get, *put, *list, *set_aside, *evict;
} shelves[SHELF_COUNT] = {
    {"SELECT bytes FROM manifest WHERE key = ?", "INSERT OR REPLACE INTO manifest VALUES (?, ?)",
     "SELECT key FROM manifest",
     "INSERT INTO spare SELECT key, ?, ?, length(bytes) FROM manifest WHERE key = ?",
     "DELETE FROM manifest WHERE key IN (SELECT key FROM spare WHERE shelf = ? AND turn <= ?)"},
    {"SELECT bytes FROM fragment WHERE key = ?", "INSERT OR IGNORE INTO fragment VALUES (?, ?)",
     "SELECT key FROM fragment",
     "INSERT INTO spare SELECT key, ?, ?, length(bytes) FROM fragment WHERE key = ?",
     "DELETE FROM fragment WHERE key IN (SELECT key FROM spare WHERE shelf = ? AND turn <= ?)"},
};

static const char *side_file(Arena *arena, const char *path, const char *suffix)
{
    return arena_format(arena, "%s-%s", path, suffix);
}

void cache_remove(const char *path)
{
    static const char *const suffixes[] = {"journal", "wal", "shm"};
    Arena arena = {0};
    file_remove_all(path);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        file_remove_all(side_file(&arena, path, suffixes[i]));
    arena_release(&arena);
}

static bool is_plain_or_missing(const char *path)
{
    return !file_is_link(path) && (file_is_regular(path) || !file_exists(path));
}

/* A journal that ends in this mark names another file (a "super-journal"), which SQLite deletes
 * after a rollback. */
static bool names_other_file(const char *journal)
{
    static const unsigned char mark[] = {0xD9, 0xD5, 0x05, 0xF9, 0x20, 0xA1, 0x63, 0xD7};
    unsigned char end[sizeof mark] = {0};
    FileStamp stamp;
    Error ignored; /* Then SQLite cannot read it either. */
    int descriptor = file_open(journal, &stamp, &ignored);
    if (descriptor < 0)
        return false;
    bool has_end = pread(descriptor, end, sizeof end, (off_t)stamp.size - (off_t)sizeof end) > 0;
    close(descriptor);
    return has_end && memcmp(end, mark, sizeof mark) == 0;
}

/* The cache may have come with the checkout, made to lead SQLite to files elsewhere. */
static bool may_be_ours(const char *path)
{
    Arena arena = {0};
    const char *journal = side_file(&arena, path, "journal");
    bool is_harmless = is_plain_or_missing(path) && is_plain_or_missing(journal) &&
                       !names_other_file(journal) && !file_exists(side_file(&arena, path, "wal")) &&
                       !file_exists(side_file(&arena, path, "shm"));
    arena_release(&arena);
    return is_harmless;
}

static Cache *open_cache(const char *path, SqlMode mode)
{
    Cache *cache = memory_allocate(1, sizeof *cache);
    cache->database = sql_open(path, mode, "the next run makes it anew");
    pthread_mutex_init(&cache->reading, NULL);
    return cache;
}

/* They lie at both ends of the schema, so one damaged stretch that leaves any of it leaves a mark.
 * The last is how SQLite stores the kind and the names of the table `spare`. */
const char *const cache_marks[] = {"TABLE manifest (key INTEGER ", "TABLE fragment (key INTEGER ",
                                   "tablesparespare", NULL};

static Cache *open_to_write(const char *path, Error *error)
{
    Cache *cache = open_cache(path, SQL_WRITABLE);
    /* It has the values of private headers too. */
    Arena arena = {0};
    (void)chmod(path, S_IRUSR | S_IWUSR);
    (void)chmod(side_file(&arena, path, "journal"), S_IRUSR | S_IWUSR);
    arena_release(&arena);
    sql_execute(cache->database,
                "PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL;"
                "PRAGMA journal_mode = TRUNCATE;"
                /* Keys are random. In an index of their own they let blobs be appended, and can
                 * be listed without reading those. */
                "CREATE TABLE IF NOT EXISTS manifest (key INTEGER UNIQUE, bytes BLOB);"
                "CREATE TABLE IF NOT EXISTS fragment (key INTEGER UNIQUE, bytes BLOB);"
                /* `turn` counts the calls that set blobs aside. */
                "CREATE TABLE IF NOT EXISTS spare (key INTEGER, shelf INTEGER, turn INTEGER,"
                " size INTEGER, PRIMARY KEY (key, shelf)) WITHOUT ROWID;"
                "BEGIN");
    if (sql_check(cache->database, error))
        return cache;
    cache_close(cache);
    return NULL;
}

Cache *cache_open(const char *path, Error *error)
{
    Cache *cache = may_be_ours(path) ? open_to_write(path, error) : NULL;
    if (cache)
        return cache;
    cache_remove(path);
    if (may_be_ours(path))
        return open_to_write(path, error);
    error_format(error, "cannot replace %s; delete its folder", path);
    return NULL;
}

Cache *cache_open_to_read(const char *path)
{
    Arena arena = {0};
    bool is_in_change = file_size_of(side_file(&arena, path, "journal")) > 0;
    arena_release(&arena);
    return file_is_regular(path) && !is_in_change ? open_cache(path, SQL_IMMUTABLE) : NULL;
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    sql_close(cache->database);
    vector_each (framer, &cache->framers)
        framer_release(framer);
    vector_release(&cache->framers);
    pthread_mutex_destroy(&cache->reading);
    free(cache);
}

static Framer borrow_framer(Cache *cache)
{
    pthread_mutex_lock(&cache->reading);
    Framer framer =
        cache->framers.count ? cache->framers.items[--cache->framers.count] : (Framer){0};
    pthread_mutex_unlock(&cache->reading);
    return framer;
}

static void return_framer(Cache *cache, Framer framer)
{
    pthread_mutex_lock(&cache->reading);
    vector_push(&cache->framers, framer);
    pthread_mutex_unlock(&cache->reading);
}

/* A fragment's key is its hash, and a manifest ends in its key. */
static bool unpack(Cache *cache, Shelf shelf, uint64_t key, Slice frame, Buffer *bytes)
{
    Framer framer = borrow_framer(cache);
    buffer_set_length(bytes, 0);
    bool is_sound = framer_unpack(&framer, frame, FRAGMENT_SIZE_LIMIT, bytes);
    return_framer(cache, framer);
    if (!is_sound)
        return false;
    if (shelf == SHELF_FRAGMENTS)
        return hash_slice(buffer_slice(bytes)) == key;
    size_t length = bytes->length - MIN(bytes->length, sizeof key);
    Reader end = wire_reader(slice_range(buffer_slice(bytes), length, SIZE_MAX));
    bool is_its_own = wire_hash(&end) == key && !end.damaged;
    buffer_set_length(bytes, length);
    return is_its_own;
}

bool cache_get(Cache *cache, Shelf shelf, uint64_t key, Buffer *bytes)
{
    Buffer frame = {0};
    pthread_mutex_lock(&cache->reading);
    Statement select = sql_start(cache->database, shelves[shelf].get);
    sql_bind_number(&select, key);
    if (sql_next_row(&select))
        buffer_add_slice(&frame, sql_blob(&select));
    sql_finish(&select);
    pthread_mutex_unlock(&cache->reading);
    bool found = frame.length && unpack(cache, shelf, key, buffer_slice(&frame), bytes);
    buffer_set_length(bytes, found ? bytes->length : 0);
    buffer_release(&frame);
    return found;
}

static void take_back(Cache *cache, Shelf shelf, uint64_t key)
{
    Statement removal = sql_start(cache->database, "DELETE FROM spare WHERE key = ? AND shelf = ?");
    sql_bind_number(&removal, key);
    sql_bind_number(&removal, shelf);
    sql_run(&removal);
}

static void put_frame(Cache *cache, Shelf shelf, uint64_t key, Slice frame)
{
    take_back(cache, shelf, key);
    Statement insert = sql_start(cache->database, shelves[shelf].put);
    sql_bind_number(&insert, key);
    sql_bind_blob(&insert, frame);
    sql_run(&insert);
}

void cache_put(Cache *cache, Shelf shelf, uint64_t key, Slice bytes)
{
    Buffer keyed = {0};
    if (shelf == SHELF_MANIFESTS) {
        buffer_add_slice(&keyed, bytes);
        wire_put_hash(&keyed, key);
        bytes = buffer_slice(&keyed);
    }
    Framer framer = borrow_framer(cache);
    put_frame(cache, shelf, key, framer_pack(&framer, bytes));
    return_framer(cache, framer);
    buffer_release(&keyed);
}

void cache_put_packed_fragment(Cache *cache, uint64_t key, Slice frame)
{
    put_frame(cache, SHELF_FRAGMENTS, key, frame);
}

uint64_t cache_get_hash(Cache *cache, uint64_t key)
{
    Buffer bytes = {0};
    cache_get(cache, SHELF_MANIFESTS, key, &bytes);
    Reader reader = wire_reader(buffer_slice(&bytes));
    uint64_t hash = wire_hash(&reader);
    buffer_release(&bytes);
    return hash;
}

void cache_put_hash(Cache *cache, uint64_t key, uint64_t hash)
{
    Buffer bytes = {0};
    wire_put_hash(&bytes, hash);
    cache_put(cache, SHELF_MANIFESTS, key, buffer_slice(&bytes));
    buffer_release(&bytes);
}

static bool is_spare(Cache *cache, Shelf shelf, uint64_t key)
{
    Statement select =
        sql_start(cache->database, "SELECT 1 FROM spare WHERE key = ? AND shelf = ?");
    sql_bind_number(&select, key);
    sql_bind_number(&select, shelf);
    bool is_found = sql_next_row(&select);
    sql_finish(&select);
    return is_found;
}

static void set_shelf_aside(Cache *cache, Shelf shelf, const Map *in_use, uint64_t turn)
{
    Map spare = {0};
    Statement select = sql_start(cache->database, "SELECT key FROM spare WHERE shelf = ?");
    sql_bind_number(&select, shelf);
    while (sql_next_row(&select))
        map_add(&spare, sql_number(&select));
    sql_finish(&select);
    Statement list = sql_start(cache->database, shelves[shelf].list);
    while (sql_next_row(&list)) {
        uint64_t key = sql_number(&list);
        bool is_used = map_has(in_use, key);
        if (is_used && map_has(&spare, key)) {
            take_back(cache, shelf, key);
        } else if (!is_used && !map_has(&spare, key)) {
            Statement insert = sql_start(cache->database, shelves[shelf].set_aside);
            sql_bind_number(&insert, shelf);
            sql_bind_number(&insert, turn);
            sql_bind_number(&insert, key);
            sql_run(&insert);
        }
    }
    sql_finish(&list);
    map_release(&spare);
}

void cache_set_aside(Cache *cache, const Map *const in_use[SHELF_COUNT])
{
    uint64_t turn = sql_query_number(cache->database, "SELECT max(turn) FROM spare") + 1;
    for (Shelf shelf = 0; shelf < SHELF_COUNT; shelf++)
        set_shelf_aside(cache, shelf, in_use[shelf], turn);
}

uint64_t cache_spare_bytes(Cache *cache)
{
    return sql_query_number(cache->database, "SELECT sum(size) FROM spare");
}

/* The latest turn that does not fit beside the later ones, or 0. */
static uint64_t find_last_evicted(Cache *cache, uint64_t room)
{
    uint64_t evicted = 0;
    Statement turns = sql_start(
        cache->database, "SELECT turn, sum(size) FROM spare GROUP BY turn ORDER BY turn DESC");
    while (!evicted && sql_next_row(&turns)) {
        uint64_t turn = sql_number(&turns);
        uint64_t size = sql_number(&turns);
        evicted = size > room ? turn : 0;
        room -= MIN(room, size);
    }
    sql_finish(&turns);
    return evicted;
}

void cache_evict(Cache *cache, uint64_t most_spare_bytes)
{
    uint64_t turn = find_last_evicted(cache, most_spare_bytes);
    for (Shelf shelf = 0; turn && shelf < SHELF_COUNT; shelf++) {
        const char *const steps[] = {shelves[shelf].evict,
                                     "DELETE FROM spare WHERE shelf = ? AND turn <= ?"};
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            Statement removal = sql_start(cache->database, steps[i]);
            sql_bind_number(&removal, shelf);
            sql_bind_number(&removal, turn);
            sql_run(&removal);
        }
    }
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

bool cache_is_sound(Cache *cache)
{
    sql_verify(cache->database);
    Buffer bytes = {0};
    bool is_sound = true;
    for (Shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
        Statement list = sql_start(cache->database, shelves[shelf].list);
        while (is_sound && sql_next_row(&list)) {
            uint64_t key = sql_number(&list);
            is_sound = cache_get(cache, shelf, key, &bytes) || is_spare(cache, shelf, key);
        }
        sql_finish(&list);
    }
    buffer_release(&bytes);
    return is_sound && !sql_failed(cache->database);
}
