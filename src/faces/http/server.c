/* The life of the server: check the index, listen, say where, and wait for a signal to stop.
 *
 * A request arrives in http.c, on the thread of its connection. site.c has route.c find its
 * address, waits for a place in lanes.c, and takes an open index from query_pool.c. Then a page of
 * src/pages, or api.c, writes the answer. */
#include "faces/http/server.h"

#include "base/path.h"
#include "faces/http/http.h"
#include "faces/http/listener.h"
#include "pages/parts/escape.h"
#include "text/terminal.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>

enum { USUAL_SECONDS = 30, TENDING_NANOSECONDS = 200 * 1000 * 1000, TENDINGS_TO_A_TRIM = 25 };

/* "code", "/code" and "/code/" all give "/code"; "/" gives "". */
static const char *normal_base_path(Arena *arena, const char *given)
{
    const char *path = path_normalize(arena, arena_format(arena, "/%s", given ? given : ""));
    return string_equal(path, "/") ? "" : path;
}

static bool check_index(QueryPool *pool, Error *error)
{
    Query *query = query_pool_take(pool, NULL, error);
    if (query)
        query_pool_give_back(pool, query);
    return query != NULL;
}

static void announce(const Listener *listener, const char *base_path)
{
    Buffer path = {0};
    escape_url_path(&path, base_path);
    printf("http://%s%s/\n", listener->authority, buffer_string(&path));
    fflush(stdout);
    buffer_release(&path);
}

/* Left alone, malloc makes eight heaps for each processor, and each keeps the most that it ever
 * held. Under a steady load, the server then grows for minutes on end. */
static void keep_heaps_few(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 4);
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
#endif
}

static void give_back_free_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* The signals are blocked before any thread starts, so only this one ever sees them. They stay
 * blocked, so that a second one does not cut the clean stop short. */
static bool serve_until_stopped(const Listener *listener, const Site *site, AccessLog *log,
                                unsigned seconds, Error *error)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (access_log_has_own_file(log))
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    keep_heaps_few();
    HttpServer *server = http_start(listener->descriptor, site, log, seconds, error);
    if (!server)
        return false;
    announce(listener, site->base_path);
    unsigned tendings = 0;
    for (int received = 0; received != SIGINT && received != SIGTERM;) {
        received = sigtimedwait(&signals, NULL, &(struct timespec){.tv_nsec = TENDING_NANOSECONDS});
        if (received == SIGHUP && !access_log_reopen(log, error))
            terminal_say("refscope: %s", error->message);
        http_tend(server);
        query_pool_tend(site->pool);
        if (++tendings % TENDINGS_TO_A_TRIM == 0)
            give_back_free_memory();
    }
    http_stop(server);
    return true;
}

bool web_serve(const WebOptions *options, Error *error)
{
    const char *address = options->listen ? options->listen : "127.0.0.1:8080";
    Arena arena = {0};
    QueryPool pool;
    query_pool_init(&pool, options->index_folder);

    Listener listener = {0};
    AccessLog log = {0};
    bool served = check_index(&pool, error) && access_log_open(&log, options->access_log, error) &&
                  listener_open(address, &arena, &listener, error);
    if (served) {
        unsigned seconds = options->seconds ? options->seconds : USUAL_SECONDS;
        Site site = {.pool = &pool,
                     .lanes = lanes_open(seconds),
                     .base_path = normal_base_path(&arena, options->base_path),
                     .local_only = listener.is_loopback};
        if (options->has_history) {
            site.history_lanes = lanes_open(seconds);
            site.git =
                (Git){.timeout_seconds = MAX(seconds * 2 / 3, 1), .memory = git_memory_open()};
        }
        served = serve_until_stopped(&listener, &site, &log, seconds, error);
        lanes_release(site.lanes);
        if (site.history_lanes)
            lanes_release(site.history_lanes);
        git_memory_close(site.git.memory);
    }
    access_log_close(&log);
    query_pool_release(&pool);
    arena_release(&arena);
    return served;
}
