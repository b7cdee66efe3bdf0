/* Carries a site's requests and responses over HTTP. */
#ifndef REFSCOPE_WEB_HTTP_H
#define REFSCOPE_WEB_HTTP_H

#include "web/site.h"

typedef struct MHD_Daemon HttpServer;

/* Answers on threads of its own until http_stop. It takes over the listening socket, and borrows
 * `site`. */
HttpServer *http_start(int descriptor, Site *site, Error *error);
/* Waits for the pages that are being written, and closes every connection. */
void http_stop(HttpServer *server);

#endif
