/* The server's URLs, both ways: from a request to an address and its page, and from an address to
 * a URL. A base path is "", or starts with a slash and does not end with one. */
#ifndef REFSCOPE_FACES_HTTP_ROUTE_H
#define REFSCOPE_FACES_HTTP_ROUTE_H

#include "pages/page.h"

/* A URL, taken apart and percent-decoded. */
typedef struct {
    const char *path;
    /* The `nth` value, from 0, of an argument of the query string; or NULL. */
    const char *(*argument)(void *context, const char *name, size_t nth);
    void *context;
} RequestUrl;

/* False if the URL fits no route. The address borrows from `location` and `arena`. */
bool route_parse(const char *base_path, const RequestUrl *location, Arena *arena, Address *address);

/* The kept version that an address is in, or NULL. */
const char *route_version(const Address *address);

typedef struct {
    const char *path;
    const char *version; /* of the addresses that name none; NULL for the current index */
} RouteBase;

/* The scheme that route_parse reads. It borrows `base`. */
Urls route_urls(const RouteBase *base);

/* Writes the page at an address. What is no page gives PAGE_MISSING. */
PageOutcome route_write_page(const Page *page, const Address *address);

#endif
