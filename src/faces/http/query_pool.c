#include "faces/http/query_pool.h"

enum { MOST_IDLE = 16 };

void query_pool_init(QueryPool *pool, const char *index_folder)
{
    *pool = (QueryPool){.index_folder = index_folder};
    pthread_mutex_init(&pool->lock, NULL);
}

void query_pool_release(QueryPool *pool)
{
    vector_each (query, &pool->idle)
        query_close(*query);
    vector_release(&pool->idle);
    vector_each (shared, &pool->shared) {
        query_commons_close(shared->commons);
        free(shared->version);
    }
    vector_release(&pool->shared);
    pthread_mutex_destroy(&pool->lock);
}

static bool is_same_version(const char *one, const char *other)
{
    return string_equal(one ? one : "", other ? other : "");
}

static Query *take_idle(QueryPool *pool, const char *version)
{
    Query *taken = NULL;
    pthread_mutex_lock(&pool->lock);
    vector_each (query, &pool->idle)
        if (is_same_version(query_version(*query), version))
            taken = *query;
    vector_keep_if(query, &pool->idle, *query != taken);
    pthread_mutex_unlock(&pool->lock);
    return taken;
}

static QueryCommons *commons_of(QueryPool *pool, const char *version)
{
    QueryCommons *commons = NULL;
    pthread_mutex_lock(&pool->lock);
    vector_each (shared, &pool->shared)
        if (is_same_version(shared->version, version))
            commons = shared->commons;
    if (!commons) {
        commons = query_commons_open();
        vector_push(&pool->shared,
                    (VersionCommons){memory_copy_string(version ? version : ""), commons});
    }
    pthread_mutex_unlock(&pool->lock);
    return commons;
}

void query_pool_tend(QueryPool *pool)
{
    VECTOR(Query *) stale = {0};
    pthread_mutex_lock(&pool->lock);
    size_t kept = 0;
    vector_each (query, &pool->idle) {
        if (query_is_stale(*query) ||
            (size_t)(query - pool->idle.items) + MOST_IDLE < pool->idle.count)
            vector_push(&stale, *query);
        else
            pool->idle.items[kept++] = *query;
    }
    pool->idle.count = kept;
    pthread_mutex_unlock(&pool->lock);
    vector_each (query, &stale)
        query_close(*query);
    vector_release(&stale);
}

bool query_pool_has_version(const QueryPool *pool, const char *version, Error *error)
{
    Arena arena = {0};
    bool has =
        query_find_version(&arena, (IndexPlace){pool->index_folder, .version = version}, error);
    arena_release(&arena);
    return has;
}

Query *query_pool_take(QueryPool *pool, const char *version, Error *error)
{
    Query *query = take_idle(pool, version);
    for (; query && query_is_stale(query); query = take_idle(pool, version))
        query_close(query);
    if (!query &&
        (query = query_open_version((IndexPlace){pool->index_folder, .version = version}, error)))
        query_join(query, commons_of(pool, version));
    if (query && query_begin(query, error))
        return query;
    query_close(query);
    return NULL;
}

void query_pool_give_back(QueryPool *pool, Query *query)
{
    query_end(query);
    pthread_mutex_lock(&pool->lock);
    vector_push(&pool->idle, query);
    pthread_mutex_unlock(&pool->lock);
}
