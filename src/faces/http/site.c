#include "faces/http/site.h"

#include "faces/http/api.h"
#include "faces/http/listener.h"
#include "faces/http/status.h"
#include "pages/asset.h"
#include "pages/parts/escape.h"
#include "questions/answer_json.h"
#include "text/terminal.h"

enum { MOST_BODY_BYTES = 128 << 20 };
#define SECONDS_BETWEEN_LOOKS 0.1

typedef struct {
    unsigned status;
    const char *title, *explanation;
} Trouble;

static const Trouble foreign_host = {
    STATUS_FORBIDDEN, "Unknown host",
    "This server listens on loopback, and answers only requests for localhost or a loopback "
    "address. A reverse proxy must send one of those as its Host header."};
static const Trouble wrong_method = {STATUS_WRONG_METHOD, "Method not allowed",
                                     "This server takes only GET and HEAD."};
static const Trouble broken_index = {
    STATUS_FAILED, "The index cannot be read",
    "The server's log says why. Pages will be back as soon as the tree has been indexed "
    "again."};
static const Trouble no_such_version = {
    STATUS_NOT_FOUND, "No such version",
    "This server offers no version of that name. It may have been removed since the link was made, "
    "or have text that is now withheld."};
static const Trouble too_busy = {
    STATUS_UNAVAILABLE, "The server is busy",
    "Other costly requests are using the server. Try again in a few seconds."};
static const Trouble too_slow = {
    STATUS_UNAVAILABLE, "The answer takes too long",
    "The server's time for one request has run out. Ask for less, or use the command line."};
static const Trouble still_counting = {
    STATUS_UNAVAILABLE, "Unreferenced code is being counted",
    "The server counts through each new index once, and goes on with that meanwhile. Try again in "
    "a few seconds."};
static const Trouble too_long = {
    STATUS_BAD_REQUEST, "The answer is too long",
    "The server sends at most 128 MiB. Ask for less (the API takes limit and offset), or use the "
    "command line."};

/* A request on its way to its response. */
typedef struct {
    const Site *site;
    const Request *request;
    const Address *address; /* NULL for a URL that fits no route */
    RouteBase base;
    Page page;
    Response response;
    Turn turn;
    bool is_too_long;
    QueryCount *awaited; /* what the last try lacked, or NULL */
} Exchange;

static bool asks_for(const Exchange *exchange, AddressKind kind)
{
    return exchange->address && exchange->address->kind == kind;
}

static void refuse(Exchange *exchange, const Trouble *trouble)
{
    Buffer *body = exchange->page.out;
    buffer_release(body);
    exchange->response.status = trouble->status;
    exchange->response.is_worth_retrying = trouble == &too_busy || trouble == &still_counting;
    if (asks_for(exchange, ADDRESS_API))
        error_json(body, trouble->explanation);
    else
        page_trouble(&exchange->page, trouble->title, trouble->explanation);
}

static unsigned write_page(const Page *page, const Address *address)
{
    PageOutcome outcome = address ? route_write_page(page, address) : PAGE_MISSING;
    if (outcome == PAGE_REFUSED || outcome == PAGE_LACKING)
        return outcome == PAGE_REFUSED ? STATUS_BAD_REQUEST : STATUS_NOT_FOUND;
    if (outcome != PAGE_MISSING)
        return outcome == PAGE_WRITTEN ? STATUS_OK : STATUS_FAILED;
    buffer_set_length(page->out, 0);
    return page_missing(page, address) == PAGE_WRITTEN ? STATUS_NOT_FOUND : STATUS_FAILED;
}

static bool allows_work(void *context)
{
    Exchange *exchange = context;
    exchange->is_too_long = exchange->response.body.length > MOST_BODY_BYTES;
    return !exchange->is_too_long && turn_goes_on(&exchange->turn);
}

/* A page may leave out what it could not read, so the query has the last word. */
static unsigned ask_index(Exchange *exchange)
{
    Page page = exchange->page;
    page.query = query_pool_take(exchange->site->pool, exchange->base.version, page.error);
    if (!page.query)
        return STATUS_FAILED;
    Git git = exchange->site->git;
    git.goes_on = allows_work;
    git.waiter = exchange;
    page.git = exchange->site->history_lanes ? &git : NULL;
    query_watch(page.query, allows_work, exchange);
    unsigned status = asks_for(exchange, ADDRESS_API)
                          ? api_answer(&page, exchange->address->path, &exchange->request->location)
                          : write_page(&page, exchange->address);
    exchange->is_too_long = exchange->is_too_long || page.out->length > MOST_BODY_BYTES;
    if (!query_check(page.query, page.error))
        status = STATUS_FAILED;
    exchange->awaited = query_awaited_count(page.query);
    query_pool_give_back(exchange->site->pool, page.query);
    return status;
}

static void answer_from_index(Exchange *exchange)
{
    Response *response = &exchange->response;
    Turn *turn = &exchange->turn;
    const Site *site = exchange->site;
    bool runs_git = asks_for(exchange, ADDRESS_API)
                        ? api_runs_git(exchange->address->path)
                        : exchange->address && address_asks_git(exchange->address);
    *turn = turn_start(runs_git && site->history_lanes ? site->history_lanes : site->lanes);
    const Trouble *late = &too_slow;
    while (turn_take(turn)) {
        exchange->awaited = NULL;
        response->status = ask_index(exchange);
        turn_leave(turn);
        while (exchange->awaited && turn_may_wait(turn) &&
               !query_count_wait(exchange->awaited, SECONDS_BETWEEN_LOOKS))
            late = &still_counting;
        if (turn->state == TURN_WAITING)
            buffer_release(&response->body);
    }
    if (turn->state != TURN_RUNNING) {
        refuse(exchange, turn->state == TURN_LATE ? late : &too_busy);
    } else if (exchange->is_too_long) {
        refuse(exchange, &too_long);
    } else if (response->status == STATUS_FAILED) {
        terminal_say("refscope: %s", exchange->page.error->message);
        refuse(exchange, &broken_index);
    } else if (response->status == STATUS_OK && asks_for(exchange, ADDRESS_CSV)) {
        response->media_type = "text/csv; charset=utf-8";
    }
}

/* A crawler may read the source, but not the endless pages that are worked out from it. */
static void write_robots(const char *base_path, Buffer *out)
{
    static const char *const rules[][2] = {
        {"Allow", "/$"},         {"Allow", "/src/"}, {"Allow", "/static/"},
        {"Disallow", "/src/*?"}, {"Disallow", "/"},
    };
    buffer_add_string(out, "User-agent: *\n");
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        buffer_format(out, "%s: ", rules[i][0]);
        escape_url_path(out, base_path);
        buffer_format(out, "%s\n", rules[i][1]);
    }
}

static void answer(Exchange *exchange)
{
    const Request *request = exchange->request;
    Response *response = &exchange->response;
    const Asset *asset =
        asks_for(exchange, ADDRESS_ASSET) ? asset_find(exchange->address->path) : NULL;
    if (asks_for(exchange, ADDRESS_API))
        response->media_type = "application/json";
    if (exchange->site->local_only && request->host && !host_is_loopback(request->host)) {
        refuse(exchange, &foreign_host);
    } else if (!string_equal(request->method, "GET") && !string_equal(request->method, "HEAD")) {
        refuse(exchange, &wrong_method);
    } else if (asset) {
        const char *version = request->location.argument(request->location.context, "version", 0);
        response->media_type = asset_media_type(asset);
        response->immutable = version && string_equal(version, asset->version);
        buffer_add_slice(&response->body, asset->content);
    } else if (asks_for(exchange, ADDRESS_ROBOTS) ||
               string_equal(request->location.path, "/robots.txt")) {
        response->media_type = "text/plain; charset=utf-8";
        write_robots(exchange->site->base_path, &response->body);
    } else if (exchange->base.version &&
               !query_pool_has_version(exchange->site->pool, exchange->base.version,
                                       exchange->page.error)) {
        exchange->base.version = NULL;
        refuse(exchange, &no_such_version);
    } else {
        answer_from_index(exchange);
    }
}

Response site_answer(const Site *site, const Request *request)
{
    Arena arena = {0};
    Error error = {0};
    Address address = {0};
    bool routed = route_parse(site->base_path, &request->location, &arena, &address);
    Exchange exchange = {
        .site = site,
        .request = request,
        .address = routed ? &address : NULL,
        .base = {site->base_path, routed ? route_version(&address) : NULL},
        .page = {.urls = route_urls(&exchange.base),
                 .address = routed ? &address : NULL,
                 .out = &exchange.response.body,
                 .arena = &arena,
                 .error = &error},
        .response = {.status = STATUS_OK, .media_type = "text/html; charset=utf-8"},
    };
    answer(&exchange);
    arena_release(&arena);
    return exchange.response;
}
