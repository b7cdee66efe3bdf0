/* The life of the server: check the index, listen, say where, and wait for a signal to stop.
 *
 *     http.c -> site.c -> route.c -> page_*.c -> frame.c, code.c, listing.c -> html.c, escape.c
 */
#include "web/web.h"

#include "base/path.h"
#include "web/escape.h"
#include "web/http.h"
#include "web/listener.h"

#include <signal.h>
#include <stdio.h>

/* "code", "/code" and "/code/" all give "/code"; "/" gives "". */
static const char *normal_base_path(Arena *arena, const char *given)
{
    const char *path = path_normalize(arena, arena_format(arena, "/%s", given ? given : ""));
    return string_equal(path, "/") ? "" : path;
}

static bool check_index(QueryPool *pool, Error *error)
{
    Query *query = query_pool_take(pool, error);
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

/* The signals are blocked before any thread starts, so only sigwait ever sees them. They stay
 * blocked, so that a second one does not cut the clean stop short. */
static bool serve_until_stopped(const Listener *listener, Site *site, Error *error)
{
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);

    HttpServer *server = http_start(listener->descriptor, site, error);
    if (!server)
        return false;
    announce(listener, site->base_path);
    int received = 0;
    sigwait(&stop_signals, &received);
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
    bool served = check_index(&pool, error) && listener_open(address, &arena, &listener, error);
    if (served) {
        Site site = {&pool, normal_base_path(&arena, options->base_path), listener.is_loopback};
        served = serve_until_stopped(&listener, &site, error);
    }
    query_pool_release(&pool);
    arena_release(&arena);
    return served;
}
