/* Shares tallies among the Queries of a server. On a large index a count may take longer than any
 * request may, so it runs on a thread and a Query of its own, whatever becomes of those who asked.
 */
#include "query/unused/internal.h"

#include "base/clock.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

struct QueryCount {
    TallyKind kind;
    atomic_bool is_abandoned;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t ended;
    pthread_t thread;
    bool has_thread; /* that has not been joined */
    Query *counter;  /* the thread's, or NULL while no count is under way */
    Tallies *latest; /* or NULL */
    bool failed;     /* and nobody has been told yet */
    Error failure;
};

struct QueryCommons {
    QueryCount counts[TALLY_KIND_COUNT];
};

QueryCommons *query_commons_open(void)
{
    QueryCommons *commons = memory_allocate(1, sizeof *commons);
    for (TallyKind kind = 0; kind < TALLY_KIND_COUNT; kind++) {
        commons->counts[kind].kind = kind;
        pthread_mutex_init(&commons->counts[kind].lock, NULL);
        clock_condition_init(&commons->counts[kind].ended);
    }
    return commons;
}

static void join_thread(QueryCount *count)
{
    if (count->has_thread)
        pthread_join(count->thread, NULL);
    count->has_thread = false;
}

void query_commons_close(QueryCommons *commons)
{
    for (size_t i = 0; commons && i < TALLY_KIND_COUNT; i++) {
        QueryCount *count = &commons->counts[i];
        count->is_abandoned = true;
        join_thread(count);
        tallies_let_go(count->latest);
        pthread_cond_destroy(&count->ended);
        pthread_mutex_destroy(&count->lock);
    }
    free(commons);
}

void query_join(Query *query, QueryCommons *commons)
{
    query->commons = commons;
}

static bool is_still_wanted(void *count)
{
    return !((QueryCount *)count)->is_abandoned;
}

static void *run_count(void *context)
{
    QueryCount *count = context;
    Query *counter = count->counter;
    query_watch(counter, is_still_wanted, count);
    Tallies *tallies = tallies_count(counter, count->kind);
    Error failure = counter->failure;
    query_close(counter);

    pthread_mutex_lock(&count->lock);
    tallies_let_go(count->latest);
    count->latest = tallies;
    count->failed = !tallies;
    count->failure = failure;
    count->counter = NULL;
    pthread_cond_broadcast(&count->ended);
    pthread_mutex_unlock(&count->lock);
    return NULL;
}

/* The caller holds the lock. A count that failed is reported once, and then tried again, since the
 * index may have been repaired. */
static bool keep_counting(QueryCount *count, const Query *query, Error *error)
{
    if (count->failed) {
        count->failed = false;
        *error = count->failure;
        return false;
    }
    /* The index on disk may be counted already. A stale Query sees that when it begins again. */
    if (count->counter || query_is_stale(query))
        return true;
    join_thread(count);
    count->counter = query_open(query->index_folder, error);
    if (!count->counter)
        return false;
    errno = pthread_create(&count->thread, NULL, run_count, count);
    count->has_thread = errno == 0;
    if (count->has_thread)
        return true;
    error_format_system(error, "cannot start a thread");
    query_close(count->counter);
    count->counter = NULL;
    return false;
}

Tallies *commons_take(Query *query, TallyKind kind)
{
    QueryCount *count = &query->commons->counts[kind];
    pthread_mutex_lock(&count->lock);
    Tallies *taken = tallies_hold_if_current(count->latest, query);
    query->failed = !taken;
    if (!taken && keep_counting(count, query, &query->failure)) {
        query->awaited = count;
        error_format(&query->failure, "unreferenced code is still being counted");
    }
    pthread_mutex_unlock(&count->lock);
    return taken;
}

QueryCount *query_awaited_count(const Query *query)
{
    return query->awaited;
}

bool query_count_wait(QueryCount *count, double seconds)
{
    struct timespec until = clock_moment(clock_wall() + seconds);
    pthread_mutex_lock(&count->lock);
    for (int fault = 0; count->counter && !fault;)
        fault = pthread_cond_timedwait(&count->ended, &count->lock, &until);
    bool has_ended = !count->counter;
    pthread_mutex_unlock(&count->lock);
    return has_ended;
}
