#include "faces/http/query_pool.h"

void query_pool_init(QueryPool *pool, const char *index_folder)
{
    *pool = (QueryPool){.index_folder = index_folder, .commons = query_commons_open()};
    pthread_mutex_init(&pool->lock, NULL);
}

void query_pool_release(QueryPool *pool)
{
    vector_each (query, &pool->idle)
        query_close(*query);
    vector_release(&pool->idle);
    query_commons_close(pool->commons);
    pthread_mutex_destroy(&pool->lock);
}

static Query *take_idle(QueryPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    Query *query = pool->idle.count > 0 ? pool->idle.items[--pool->idle.count] : NULL;
    pthread_mutex_unlock(&pool->lock);
    return query;
}

void query_pool_tend(QueryPool *pool)
{
    VECTOR(Query *) stale = {0};
    pthread_mutex_lock(&pool->lock);
    size_t kept = 0;
    vector_each (query, &pool->idle) {
        if (query_is_stale(*query))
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

Query *query_pool_take(QueryPool *pool, Error *error)
{
    Query *query = take_idle(pool);
    for (; query && query_is_stale(query); query = take_idle(pool))
        query_close(query);
    if (!query && (query = query_open(pool->index_folder, error)))
        query_join(query, pool->commons);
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
