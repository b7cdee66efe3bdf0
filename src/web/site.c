#include "web/site.h"

#include "web/asset.h"
#include "web/listener.h"

#include <stdio.h>

enum { STATUS_OK = 200, STATUS_NOT_FOUND = 404 };

typedef struct {
    unsigned status;
    const char *title, *explanation;
} Trouble;

static const Trouble foreign_host = {
    403, "Unknown host",
    "This server listens on loopback, and answers only requests for localhost or a loopback "
    "address. A reverse proxy must send one of those as its Host header."};
static const Trouble wrong_method = {405, "Method not allowed",
                                     "This server takes only GET and HEAD."};
static const Trouble broken_index = {
    500, "The index cannot be read",
    "The server's log says why. Pages will be back as soon as the tree has been indexed "
    "again."};

static unsigned refuse(Page page, const Trouble *trouble)
{
    buffer_set_length(page.out, 0);
    page_trouble(&page, trouble->title, trouble->explanation);
    return trouble->status;
}

/* `address` is NULL for a URL that fits no route. */
static bool write_from_index(const Site *site, Page page, const Address *address, unsigned *status)
{
    page.query = query_pool_take(site->pool, page.error);
    if (!page.query)
        return false;
    PageOutcome outcome = address ? route_write_page(&page, address) : PAGE_MISSING;
    *status = outcome == PAGE_MISSING ? STATUS_NOT_FOUND : STATUS_OK;
    if (outcome == PAGE_MISSING) {
        buffer_set_length(page.out, 0);
        outcome = page_missing(&page, address);
    }
    query_pool_give_back(site->pool, page.query);
    return outcome != PAGE_FAILED;
}

Response site_answer(const Site *site, const Request *request)
{
    Response response = {.status = STATUS_OK, .media_type = "text/html; charset=utf-8"};
    Arena arena = {0};
    Error error = {0};
    Page page = {.urls = route_urls(site->base_path),
                 .out = &response.body,
                 .arena = &arena,
                 .error = &error};
    Address address = {0};
    bool routed = route_parse(site->base_path, &request->location, &arena, &address);
    const Asset *asset = routed && address.kind == ADDRESS_ASSET ? asset_find(address.path) : NULL;

    if (site->local_only && request->host && !host_is_loopback(request->host)) {
        response.status = refuse(page, &foreign_host);
    } else if (!string_equal(request->method, "GET") && !string_equal(request->method, "HEAD")) {
        response.status = refuse(page, &wrong_method);
    } else if (asset) {
        response.media_type = asset_media_type(asset);
        response.immutable = true;
        buffer_add_slice(&response.body, asset->content);
    } else if (!write_from_index(site, page, routed ? &address : NULL, &response.status)) {
        fprintf(stderr, "refscope: %s\n", error.message);
        response.status = refuse(page, &broken_index);
    }
    arena_release(&arena);
    return response;
}
