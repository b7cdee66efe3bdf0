/* Open queries for the server's threads. A request takes one and gives it back, so there are never
 * more than the lanes have places. Any thread may take one, or give it back. */
#ifndef REFSCOPE_FACES_HTTP_QUERY_POOL_H
#define REFSCOPE_FACES_HTTP_QUERY_POOL_H

#include "query/core/query.h"

#include <pthread.h>

typedef struct {
    const char *index_folder; /* borrowed */
    QueryCommons *commons;
    pthread_mutex_t lock; /* guards `idle` */
    VECTOR(Query *) idle;
} QueryPool;

void query_pool_init(QueryPool *pool, const char *index_folder);
/* Every query must be back. */
void query_pool_release(QueryPool *pool);

/* Closes the idle queries that would keep a replaced index on the disk. Call it now and then. */
void query_pool_tend(QueryPool *pool);

/* Gives a query that has begun, on the index that is in the folder now. */
Query *query_pool_take(QueryPool *pool, Error *error);
/* Ends the query. */
void query_pool_give_back(QueryPool *pool, Query *query);

#endif
