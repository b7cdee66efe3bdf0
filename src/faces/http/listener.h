/* The listening socket, and the names that lead to it. */
#ifndef REFSCOPE_FACES_HTTP_LISTENER_H
#define REFSCOPE_FACES_HTTP_LISTENER_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    int descriptor;        /* the caller closes it, or hands it on */
    const char *authority; /* "127.0.0.1:8080", with the port that was really bound */
    bool is_loopback;
} Listener;

/* `address` is HOST:PORT, [IPV6]:PORT, or a PORT on 127.0.0.1. Port 0 picks a free one. The
 * listener's string lives in `arena`. */
bool listener_open(const char *address, Arena *arena, Listener *listener, Error *error);

/* Whether a host, with or without a port, can only be this machine. It looks up nothing. */
bool host_is_loopback(const char *authority);

#endif
