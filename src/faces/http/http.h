/* Carries a site's requests and responses over HTTP. */
#ifndef REFSCOPE_FACES_HTTP_HTTP_H
#define REFSCOPE_FACES_HTTP_HTTP_H

#include "faces/http/access_log.h"
#include "faces/http/site.h"

typedef struct HttpServer HttpServer;

/* Answers on threads of its own until http_stop. It takes over the listening socket, and borrows
 * `site` and `log`. A client may keep it waiting for `seconds`. */
HttpServer *http_start(int descriptor, const Site *site, AccessLog *log, unsigned seconds,
                       Error *error);
/* Sends slow clients away. Call it a few times a second. */
void http_tend(HttpServer *server);
/* Takes no more connections, gives the responses under way a few seconds, and closes the rest. */
void http_stop(HttpServer *server);

#endif
