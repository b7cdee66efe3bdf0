/* Open queries for the server's threads. A request takes one and gives it back, so few more are
 * open than the lanes have places. Any thread may take one, or give it back. */
#ifndef REFSCOPE_FACES_HTTP_QUERY_POOL_H
#define REFSCOPE_FACES_HTTP_QUERY_POOL_H

#include "query/core/versions.h"

#include <pthread.h>

/* What the queries on one version share. */
typedef struct {
    char *version; /* "" for the current index */
    QueryCommons *commons;
} VersionCommons;

typedef struct {
    const char *index_folder; /* borrowed */
    pthread_mutex_t lock;     /* guards the rest */
    VECTOR(VersionCommons) shared;
    VECTOR(Query *) idle; /* the longest idle first */
} QueryPool;

void query_pool_init(QueryPool *pool, const char *index_folder);
/* Every query must be back. */
void query_pool_release(QueryPool *pool);

/* Closes the idle queries that would keep a replaced index on the disk. Call it now and then. */
void query_pool_tend(QueryPool *pool);

/* Whether that version is kept now, and may be served. */
bool query_pool_has_version(const QueryPool *pool, const char *version, Error *error);
/* Gives a query that has begun, on that version as it is now. NULL is the current index. */
Query *query_pool_take(QueryPool *pool, const char *version, Error *error);
/* Ends the query. */
void query_pool_give_back(QueryPool *pool, Query *query);

#endif
