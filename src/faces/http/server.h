/* The code browser: pages about one index, served over HTTP. */
#ifndef REFSCOPE_FACES_HTTP_SERVER_H
#define REFSCOPE_FACES_HTTP_SERVER_H

#include "base/error.h"

/* The strings are borrowed. */
typedef struct {
    const char *index_folder; /* holds index.db */
    const char *listen;       /* HOST:PORT, [IPV6]:PORT or PORT; NULL for 127.0.0.1:8080 */
    const char *base_path;    /* the /PREFIX of every URL; NULL for none */
    const char *access_log;   /* a file, "-" for standard output, or NULL for none */
    unsigned seconds; /* for each of a request, its answer and the reading of that; 0 for 30 */
    bool has_history; /* it serves what git knows too */
} WebOptions;

/* Prints the server's URL on standard output, then serves until SIGINT or SIGTERM. SIGHUP reopens
 * the log. Fails if the index cannot be opened or the address cannot be bound. Call it before
 * starting any thread. */
bool web_serve(const WebOptions *options, Error *error);

#endif
