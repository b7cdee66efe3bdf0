#include "faces/http/clients.h"

#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <sys/socket.h>

enum {
    SLOWEST_BYTES_A_SECOND = 16 << 10,
    MOST_UNSENT_BYTES = 256 << 20,
    ARRIVAL_SECONDS = 5,
};
/* Before it has kept the server waiting this long, a client is in nobody's way. */
#define GRACE_SECONDS 0.25

typedef enum { AWAITS_REQUEST, AWAITS_ANSWER, AWAITS_READING } Stage;

struct Client {
    Clients *all;
    size_t index; /* in `all->open` */
    int descriptor;
    Stage stage;
    double since; /* the start of the stage */
    size_t bytes; /* of the response that is being sent */
    bool is_ended;
};

struct Clients {
    double seconds;
    pthread_mutex_t lock; /* guards `open` and every client */
    VECTOR(Client *) open;
};

Clients *clients_open(double seconds)
{
    Clients *clients = memory_allocate(1, sizeof *clients);
    clients->seconds = seconds;
    pthread_mutex_init(&clients->lock, NULL);
    return clients;
}

void clients_release(Clients *clients)
{
    vector_release(&clients->open);
    pthread_mutex_destroy(&clients->lock);
    free(clients);
}

/* ---- Ending connections. The caller holds the lock. ---- */

/* With no time to linger, closing also drops what the kernel still holds for the client. */
static void end_connection(Client *client)
{
    if (client->stage == AWAITS_READING)
        setsockopt(client->descriptor, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
    shutdown(client->descriptor, SHUT_RDWR);
    client->is_ended = true;
}

static double seconds_waited_for(const Client *client, double now)
{
    return client->is_ended || client->stage == AWAITS_ANSWER ? 0 : now - client->since;
}

/* Ends the client that the server has waited for longest, or has held the most bytes longest for.
 * False if none may be ended. */
static bool end_worst(Clients *clients, bool counts_bytes)
{
    double now = clock_wall();
    Client *worst = NULL;
    double most = 0;
    vector_each (client, &clients->open) {
        double seconds = seconds_waited_for(*client, now);
        double burden = counts_bytes ? seconds * (double)(*client)->bytes : seconds;
        if (seconds > GRACE_SECONDS && burden > most) {
            most = burden;
            worst = *client;
        }
    }
    if (worst)
        end_connection(worst);
    return worst != NULL;
}

static bool has_free_place(const Clients *clients)
{
    size_t count = 0;
    vector_each (client, &clients->open)
        count += !(*client)->is_ended;
    return count < CLIENT_LIMIT;
}

static size_t count_unsent_bytes(const Clients *clients)
{
    size_t bytes = 0;
    vector_each (client, &clients->open)
        bytes += (*client)->is_ended ? 0 : (*client)->bytes;
    return bytes;
}

/* It lets go of the lock while it waits. */
static bool make_place(Clients *clients)
{
    double end = clock_wall() + (double)ARRIVAL_SECONDS;
    while (!has_free_place(clients) && !end_worst(clients, false)) {
        if (clock_wall() > end)
            return false;
        pthread_mutex_unlock(&clients->lock);
        clock_sleep(0.01);
        pthread_mutex_lock(&clients->lock);
    }
    return true;
}

/* ---- All clients ---- */

void clients_tend(Clients *clients)
{
    pthread_mutex_lock(&clients->lock);
    double now = clock_wall();
    vector_each (client, &clients->open)
        if (seconds_waited_for(*client, now) >
            clients->seconds + ((double)(*client)->bytes / (double)SLOWEST_BYTES_A_SECOND))
            end_connection(*client);
    while (count_unsent_bytes(clients) > MOST_UNSENT_BYTES)
        if (!end_worst(clients, true))
            break;
    pthread_mutex_unlock(&clients->lock);
}

size_t clients_count_served(Clients *clients)
{
    size_t count = 0;
    pthread_mutex_lock(&clients->lock);
    vector_each (client, &clients->open)
        count += (*client)->stage != AWAITS_REQUEST;
    pthread_mutex_unlock(&clients->lock);
    return count;
}

/* ---- One client ---- */

Client *client_arrive(Clients *clients, int descriptor)
{
    Client *client = memory_allocate(1, sizeof *client);
    *client = (Client){.all = clients, .descriptor = descriptor};
    pthread_mutex_lock(&clients->lock);
    if (!make_place(clients))
        end_connection(client);
    client->since = clock_wall();
    client->index = clients->open.count;
    vector_push(&clients->open, client);
    pthread_mutex_unlock(&clients->lock);
    return client;
}

void client_end(Client *client)
{
    pthread_mutex_lock(&client->all->lock);
    end_connection(client);
    pthread_mutex_unlock(&client->all->lock);
}

void client_leave(Client *client)
{
    Clients *clients = client->all;
    pthread_mutex_lock(&clients->lock);
    Client *last = clients->open.items[--clients->open.count];
    last->index = client->index;
    clients->open.items[client->index] = last;
    pthread_mutex_unlock(&clients->lock);
    free(client);
}

static bool enter_stage(Client *client, Stage stage, size_t bytes)
{
    pthread_mutex_lock(&client->all->lock);
    client->stage = stage;
    client->since = clock_wall();
    client->bytes = bytes;
    bool is_open = !client->is_ended;
    pthread_mutex_unlock(&client->all->lock);
    return is_open;
}

void client_await_request(Client *client)
{
    enter_stage(client, AWAITS_REQUEST, 0);
}

bool client_await_answer(Client *client)
{
    return enter_stage(client, AWAITS_ANSWER, 0);
}

void client_await_reading(Client *client, size_t bytes)
{
    enter_stage(client, AWAITS_READING, bytes);
}
