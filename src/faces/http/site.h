/* Works out the response to a request. It knows nothing of sockets or of the HTTP library. */
#ifndef REFSCOPE_FACES_HTTP_SITE_H
#define REFSCOPE_FACES_HTTP_SITE_H

#include "faces/http/lanes.h"
#include "faces/http/query_pool.h"
#include "faces/http/route.h"

typedef struct {
    QueryPool *pool;
    Lanes *lanes;
    /* NULL without --history. Requests that run git take these lanes instead, which bounds how many
     * runs there are, and lets no page wait for one. */
    Lanes *history_lanes;
    Git git;               /* without a folder */
    const char *base_path; /* as route.h wants it */
    /* Refuse a Host that is not this machine. Otherwise any web page could read a server on
     * loopback, by pointing a name of its own at 127.0.0.1. */
    bool local_only;
} Site;

typedef struct {
    const char *method;
    const char *host; /* NULL without the header */
    RequestUrl location;
} Request;

typedef struct {
    unsigned status;
    const char *media_type;
    bool immutable; /* the URL will always give this body */
    bool is_worth_retrying;
    Buffer body; /* the caller releases it */
} Response;

/* Any thread may call it, and may be kept waiting for its turn. Failures of the index are told on
 * standard error. */
Response site_answer(const Site *site, const Request *request);

#endif
