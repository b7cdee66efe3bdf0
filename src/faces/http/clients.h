/* The open connections, and which of them must go. The HTTP library only knows when one is idle, so
 * a client that sends or reads a byte now and then could keep its place and its memory for ever.
 *
 * A connection is ended by shutting its socket down, which its own thread then notices. One whose
 * answer is being worked out is never ended. Any thread may call these functions. */
#ifndef REFSCOPE_FACES_HTTP_CLIENTS_H
#define REFSCOPE_FACES_HTTP_CLIENTS_H

#include <stdbool.h>
#include <stddef.h>

enum { CLIENT_LIMIT = 512 };

typedef struct Clients Clients;
typedef struct Client Client;

/* A client has `seconds` to send a whole request. To read the response it has as long, and more for
 * a long one. */
Clients *clients_open(double seconds);
/* Every client must have left. */
void clients_release(Clients *clients);
/* Ends the connections that are overdue, or are in the way. Call it a few times a second. */
void clients_tend(Clients *clients);
/* How many have a response that is being worked out or sent. */
size_t clients_count_served(Clients *clients);

/* The descriptor is borrowed, and must stay open until client_leave. With too many clients it ends
 * the slowest. If none is slow it waits a few seconds for one to be, and then ends the new one. */
Client *client_arrive(Clients *clients, int descriptor);
void client_end(Client *client);
void client_leave(Client *client);

/* A connection starts with the first of these, and goes round them. */
void client_await_request(Client *client);
/* False if the connection has been ended, so that no answer is worth working out. */
bool client_await_answer(Client *client);
void client_await_reading(Client *client, size_t bytes);

#endif
