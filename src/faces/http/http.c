/* The only user of libmicrohttpd. Each connection has a thread, so that none waits behind another.
 * clients.c bounds what the connections hold, and lanes.c how many of the threads work at once. */
#include "faces/http/http.h"

#include "base/clock.h"
#include "faces/http/clients.h"
#include "faces/http/status.h"
#include "faces/http/transfer.h"

#include <microhttpd.h>
#include <unistd.h>

enum {
    CLOSING_CONNECTIONS = 256,    /* that have been ended, but that the library still counts */
    PARTING_SECONDS = 5,          /* for the responses under way at a stop */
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
    {"Vary", "Accept-Encoding"},
    {"Allow", "GET, HEAD"},
};

struct HttpServer {
    struct MHD_Daemon *daemon;
    const Site *site;
    AccessLog *log;
    Clients *clients;
};

/* What is kept of a request between the library's calls. */
typedef struct {
    char *target; /* as the client wrote it */
    bool has_headers;
} Visit;

typedef struct {
    const char *name;
    size_t to_skip;
    const char *value;
} WantedArgument;

static enum MHD_Result take_argument(void *context, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind;
    WantedArgument *wanted = context;
    if (!string_equal(name, wanted->name) || wanted->to_skip--)
        return MHD_YES;
    wanted->value = value ? value : "";
    return MHD_NO;
}

static const char *find_argument(void *connection, const char *name, size_t nth)
{
    WantedArgument wanted = {name, nth, NULL};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, take_argument, &wanted);
    return wanted.value;
}

static const char *find_header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool add_headers(struct MHD_Response *reply, const Response *response, const char *tag,
                        bool is_compressed)
{
    for (size_t i = 0; i < COUNT_OF(constant_headers); i++)
        if (!MHD_add_response_header(reply, constant_headers[i].name, constant_headers[i].value))
            return false;
    return MHD_add_response_header(reply, "Content-Type", response->media_type) &&
           MHD_add_response_header(reply, "Cache-Control",
                                   response->immutable ? "max-age=31536000, immutable"
                                                       : "no-cache") &&
           (!tag || MHD_add_response_header(reply, "ETag", tag)) &&
           (!response->is_worth_retrying || MHD_add_response_header(reply, "Retry-After", "5")) &&
           (!is_compressed || MHD_add_response_header(reply, "Content-Encoding", "gzip"));
}

/* It takes over the response's body, and leaves the status and the length that were sent. */
static enum MHD_Result send_response(struct MHD_Connection *connection, Response *response)
{
    EntityTag tag = entity_tag_of(buffer_slice(&response->body));
    bool is_tagged = response->status == STATUS_OK;
    /* The library leaves the body out of such a response, but gives its length. */
    if (is_tagged && entity_tag_matches(&tag, find_header(connection, "If-None-Match")))
        response->status = STATUS_NOT_MODIFIED;
    bool is_compressed =
        accepts_gzip(find_header(connection, "Accept-Encoding")) && gzip_in_place(&response->body);
    struct MHD_Response *reply = MHD_create_response_from_buffer(
        response->body.length, response->body.data, MHD_RESPMEM_MUST_FREE);
    if (!reply) {
        buffer_release(&response->body);
        return MHD_NO;
    }
    enum MHD_Result result =
        add_headers(reply, response, is_tagged ? tag.text : NULL, is_compressed)
            ? MHD_queue_response(connection, response->status, reply)
            : MHD_NO;
    MHD_destroy_response(reply);
    return result;
}

/* The library closes a socket only after it has told of that. */
static void note_connection(void *context, struct MHD_Connection *connection, void **client,
                            enum MHD_ConnectionNotificationCode event)
{
    HttpServer *server = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *client = client_arrive(
            server->clients,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else
        client_leave(*client);
}

static Client *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void *begin_visit(void *server, const char *target, struct MHD_Connection *connection)
{
    (void)server;
    (void)connection;
    Visit *visit = memory_allocate(1, sizeof *visit);
    visit->target = memory_copy_string(target ? target : "");
    return visit;
}

static void end_visit(void *server, struct MHD_Connection *connection, void **kept,
                      enum MHD_RequestTerminationCode reason)
{
    (void)server;
    Visit *visit = *kept;
    if (!visit)
        return;
    if (reason == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED)
        client_end(client_of(connection));
    client_await_request(client_of(connection));
    free(visit->target);
    free(visit);
    *kept = NULL;
}

static Access access_of(struct MHD_Connection *connection, const Visit *visit, const char *method,
                        const char *version)
{
    const union MHD_ConnectionInfo *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    return (Access){.client = peer ? peer->client_addr : NULL,
                    .method = method,
                    .target = visit->target,
                    .version = version,
                    .referrer = find_header(connection, "Referer"),
                    .agent = find_header(connection, "User-Agent")};
}

/* The library calls this after the headers, and again after the body. An answer to the first call
 * closes the connection, which is the way to refuse a body unread. */
static enum MHD_Result handle_request(void *context, struct MHD_Connection *connection,
                                      const char *path, const char *method, const char *version,
                                      const char *upload, size_t *upload_size, void **kept)
{
    (void)upload;
    *upload_size = 0;
    HttpServer *server = context;
    Visit *visit = *kept;
    bool has_body =
        find_header(connection, "Content-Length") || find_header(connection, "Transfer-Encoding");
    if (!visit->has_headers && !has_body) {
        visit->has_headers = true;
        return MHD_YES;
    }
    if (!client_await_answer(client_of(connection)))
        return MHD_NO;
    double started = clock_wall();
    Access access = access_of(connection, visit, method, version);
    Request request = {
        .method = method,
        .host = find_header(connection, "Host"),
        .location = {path, find_argument, connection},
    };
    Response response = site_answer(server->site, &request);
    enum MHD_Result result = send_response(connection, &response);
    client_await_reading(client_of(connection), response.body.length);
    bool sends_body = response.status != STATUS_NOT_MODIFIED && !string_equal(method, "HEAD");
    access.status = response.status;
    access.bytes = sends_body ? response.body.length : 0;
    access.seconds = clock_wall() - started;
    access_log_write(server->log, &access);
    return result;
}

HttpServer *http_start(int descriptor, const Site *site, AccessLog *log, unsigned seconds,
                       Error *error)
{
    HttpServer *server = memory_allocate(1, sizeof *server);
    *server = (HttpServer){.site = site, .log = log, .clients = clients_open(seconds)};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, descriptor, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, CLIENT_LIMIT + CLOSING_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, seconds, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        handle_request, server, MHD_OPTION_ARRAY, options, MHD_OPTION_NOTIFY_CONNECTION,
        note_connection, server, MHD_OPTION_URI_LOG_CALLBACK, begin_visit, server,
        MHD_OPTION_NOTIFY_COMPLETED, end_visit, server, MHD_OPTION_END);
    if (server->daemon)
        return server;
    error_format_system(error, "cannot start the HTTP server");
    clients_release(server->clients);
    free(server);
    return NULL;
}

void http_tend(HttpServer *server)
{
    clients_tend(server->clients);
}

void http_stop(HttpServer *server)
{
    int listening = MHD_quiesce_daemon(server->daemon);
    double end = clock_wall() + (double)PARTING_SECONDS;
    while (clients_count_served(server->clients) && clock_wall() < end)
        clock_sleep(0.01);
    lanes_shut(server->site->lanes);
    if (server->site->history_lanes)
        lanes_shut(server->site->history_lanes);
    MHD_stop_daemon(server->daemon);
    if (listening >= 0)
        close(listening);
    clients_release(server->clients);
    free(server);
}
