#include "faces/http/listener.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LOOPBACK_NETWORK = 127 };

typedef struct {
    const char *host; /* without brackets */
    const char *port; /* "" if there is none */
} Authority;

static Authority split_authority(Arena *arena, const char *text)
{
    const char *bracket = text[0] == '[' ? strchr(text, ']') : NULL;
    const char *end = bracket ? bracket + 1 : text + strcspn(text, ":");
    Slice host = bracket ? (Slice){text + 1, (size_t)(bracket - text) - 1}
                         : (Slice){text, (size_t)(end - text)};
    return (Authority){arena_slice(arena, host), *end == ':' ? end + 1 : end};
}

static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

static bool is_loopback_6(const struct in6_addr *address)
{
    enum { START_OF_VERSION_4 = 12 };
    return IN6_IS_ADDR_LOOPBACK(address) ||
           (IN6_IS_ADDR_V4MAPPED(address) &&
            address->s6_addr[START_OF_VERSION_4] == LOOPBACK_NETWORK);
}

bool host_is_loopback(const char *authority)
{
    Arena arena = {0};
    const char *host = split_authority(&arena, authority).host;
    const char *dot = strrchr(host, '.');
    unsigned char version_4[sizeof(struct in_addr)];
    struct in6_addr version_6;
    bool is_loopback =
        strcasecmp(dot ? dot + 1 : host, "localhost") == 0 ||
        (inet_pton(AF_INET, host, version_4) == 1 && version_4[0] == LOOPBACK_NETWORK) ||
        (inet_pton(AF_INET6, host, &version_6) == 1 && is_loopback_6(&version_6));
    arena_release(&arena);
    return is_loopback;
}

static bool bind_socket(int descriptor, const struct addrinfo *address)
{
    int yes = 1;
    return setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
           bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(descriptor, SOMAXCONN) == 0;
}

static bool describe(Listener *listener, Arena *arena)
{
    struct sockaddr_storage bound = {0};
    socklen_t length = sizeof bound;
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];
    if (getsockname(listener->descriptor, (struct sockaddr *)&bound, &length) != 0 ||
        getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    listener->authority =
        arena_format(arena, bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    listener->is_loopback = host_is_loopback(listener->authority);
    return true;
}

bool listener_open(const char *address, Arena *arena, Listener *listener, Error *error)
{
    Authority wanted =
        is_port(address) ? (Authority){"127.0.0.1", address} : split_authority(arena, address);
    if (!*wanted.host || !is_port(wanted.port))
        return error_set(error, "cannot listen on '%s': write HOST:PORT, such as 127.0.0.1:8080",
                         address);

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int fault = getaddrinfo(wanted.host, wanted.port, &hints, &found);
    if (fault != 0)
        return error_set(error, "cannot listen on %s: %s", address, gai_strerror(fault));

    listener->descriptor = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listening = listener->descriptor >= 0 && bind_socket(listener->descriptor, found) &&
                     describe(listener, arena);
    if (!listening) {
        error_format_system(error, "cannot listen on %s", address);
        if (listener->descriptor >= 0)
            close(listener->descriptor);
    }
    freeaddrinfo(found);
    return listening;
}
