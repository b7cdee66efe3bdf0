/* A line for each request, in the combined format that log analysers read, with the seconds that
 * the answer took at its end. Any thread may write. While a pipe is not being read, lines are
 * dropped. */
#ifndef REFSCOPE_FACES_HTTP_ACCESS_LOG_H
#define REFSCOPE_FACES_HTTP_ACCESS_LOG_H

#include "base/error.h"

#include <pthread.h>
#include <stddef.h>
#include <sys/socket.h>

typedef struct {
    const char *path; /* borrowed; "-" for standard output, and NULL for no log */
    int descriptor;
    pthread_mutex_t lock; /* guards writing, and what follows */
    bool is_stalled;
    bool is_in_line; /* it stalled in the middle of a line */
} AccessLog;

bool access_log_open(AccessLog *log, const char *path, Error *error);
bool access_log_has_own_file(const AccessLog *log);
/* For when that file has been moved away. On failure the log goes on in the old one. */
bool access_log_reopen(const AccessLog *log, Error *error);
void access_log_close(AccessLog *log);

/* Whatever is not known is NULL. */
typedef struct {
    const struct sockaddr *client;
    const char *method, *target, *version;
    const char *referrer, *agent;
    unsigned status;
    size_t bytes;
    double seconds;
} Access;

void access_log_write(AccessLog *log, const Access *access);

#endif
