/* The only user of libmicrohttpd. Each of a few threads waits on many connections, so a slow client
 * holds no thread. */
#include "web/http.h"

#include <microhttpd.h>

enum {
    THREADS = 4,
    CONNECTION_LIMIT = 512,
    IDLE_SECONDS = 30,
    CONNECTION_BYTES = 32 * 1024, /* bounds the request line and the headers together */
};

static const struct {
    const char *name, *value;
} constant_headers[] = {
    {"Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src 'self'; "
                                "script-src 'self'; connect-src 'self'; "
                                "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Allow", "GET, HEAD"},
};

static const char *find_argument(void *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static const char *find_header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool add_headers(struct MHD_Response *reply, const Response *response)
{
    for (size_t i = 0; i < COUNT_OF(constant_headers); i++)
        if (!MHD_add_response_header(reply, constant_headers[i].name, constant_headers[i].value))
            return false;
    return MHD_add_response_header(reply, "Content-Type", response->media_type) &&
           MHD_add_response_header(reply, "Cache-Control",
                                   response->immutable ? "max-age=31536000, immutable"
                                                       : "no-cache");
}

/* It takes over the response's body. */
static enum MHD_Result send_response(struct MHD_Connection *connection, Response *response)
{
    struct MHD_Response *reply = MHD_create_response_from_buffer(
        response->body.length, response->body.data, MHD_RESPMEM_MUST_FREE);
    if (!reply) {
        buffer_release(&response->body);
        return MHD_NO;
    }
    enum MHD_Result result = add_headers(reply, response)
                                 ? MHD_queue_response(connection, response->status, reply)
                                 : MHD_NO;
    MHD_destroy_response(reply);
    return result;
}

/* The library calls this after the headers, and again after the body. An answer to the first call
 * closes the connection, which is the way to refuse a body unread. */
static enum MHD_Result handle_request(void *site, struct MHD_Connection *connection,
                                      const char *path, const char *method, const char *version,
                                      const char *upload, size_t *upload_size, void **called_before)
{
    (void)version;
    (void)upload;
    *upload_size = 0;
    bool has_body =
        find_header(connection, "Content-Length") || find_header(connection, "Transfer-Encoding");
    if (!*called_before && !has_body) {
        *called_before = connection;
        return MHD_YES;
    }
    Request request = {
        .method = method,
        .host = find_header(connection, "Host"),
        .location = {path, find_argument, connection},
    };
    Response response = site_answer(site, &request);
    return send_response(connection, &response);
}

HttpServer *http_start(int descriptor, Site *site, Error *error)
{
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, descriptor, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, THREADS, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, CONNECTION_LIMIT, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    HttpServer *server =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, handle_request,
                         site, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!server)
        error_format_system(error, "cannot start the HTTP server");
    return server;
}

void http_stop(HttpServer *server)
{
    MHD_stop_daemon(server);
}
