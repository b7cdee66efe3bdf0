#include "faces/http/access_log.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/path.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool access_log_has_own_file(const AccessLog *log)
{
    return log->path && !string_equal(log->path, "-");
}

static bool is_stream(const struct stat *file, int stream)
{
    struct stat status;
    return fstat(stream, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

/* A file that has content is a log if it is named so, starts with a request's line, or takes the
 * server's messages. One that may be written but not read is there to be appended to. */
static bool would_be_spoiled(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || string_equal(path_extension(path), ".log") ||
        is_stream(&status, STDOUT_FILENO) || is_stream(&status, STDERR_FILENO))
        return false;
    Buffer start = {0};
    bool is_other = output_read_start(path, &start) && start.length;
    if (is_other) {
        buffer_set_length(&start, strcspn(start.data, "\n"));
        is_other = fnmatch("* * * \\[*/*/*:*] \"*", start.data, 0) != 0;
    }
    buffer_release(&start);
    return is_other;
}

static int open_for_appending(const char *path, Error *error)
{
    if (would_be_spoiled(path)) {
        error_format(error, "%s exists, and is not an access log; name another file", path);
        return -1;
    }
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
        error_format_system(error, "cannot open the access log %s", path);
    return descriptor;
}

bool access_log_open(AccessLog *log, const char *path, Error *error)
{
    *log =
        (AccessLog){.path = path, .descriptor = STDOUT_FILENO, .lock = PTHREAD_MUTEX_INITIALIZER};
    return !access_log_has_own_file(log) ||
           (log->descriptor = open_for_appending(path, error)) >= 0;
}

bool access_log_reopen(const AccessLog *log, Error *error)
{
    int descriptor = open_for_appending(log->path, error);
    if (descriptor < 0)
        return false;
    dup3(descriptor, log->descriptor, O_CLOEXEC);
    close(descriptor);
    return true;
}

void access_log_close(AccessLog *log)
{
    if (access_log_has_own_file(log) && log->descriptor >= 0)
        close(log->descriptor);
}

/* Escapes what a client could use to end a field or a line, or to control the reader's terminal. */
static void add_field(Buffer *line, const char *before, const char *text)
{
    buffer_add_string(line, before);
    for (const char *at = text ? text : "-"; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            buffer_format(line, "\\x%02X", byte);
        else
            buffer_add_byte(line, *at);
    }
}

static void add_client(Buffer *line, const struct sockaddr *client)
{
    char host[NI_MAXHOST];
    bool is_known =
        client && getnameinfo(client,
                              client->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6)
                                                            : sizeof(struct sockaddr_in),
                              host, sizeof host, NULL, 0, NI_NUMERICHOST) == 0;
    add_field(line, "", is_known ? host : NULL);
}

/* A pipe that is ready takes PIPE_BUF bytes without waiting. Only its first stall costs any time.
 */
static void write_while_ready(AccessLog *log, Slice bytes)
{
    enum { PATIENCE_MILLISECONDS = 1000 };
    while (bytes.length) {
        struct pollfd output = {.fd = log->descriptor, .events = POLLOUT};
        log->is_stalled = poll(&output, 1, log->is_stalled ? 0 : PATIENCE_MILLISECONDS) <= 0;
        ssize_t written =
            log->is_stalled ? 0 : write(log->descriptor, bytes.data, MIN(bytes.length, PIPE_BUF));
        if (written <= 0)
            return; /* A log that cannot be written stops no page. */
        log->is_in_line = bytes.data[written - 1] != '\n';
        bytes = slice_range(bytes, (size_t)written, bytes.length);
    }
}

void access_log_write(AccessLog *log, const Access *access)
{
    if (!log->path)
        return;
    char date[32];
    struct tm now;
    strftime(date, sizeof date, "%d/%b/%Y:%H:%M:%S +0000", gmtime_r(&(time_t){time(NULL)}, &now));
    Buffer line = {0};
    add_client(&line, access->client);
    add_field(&line, " - - [", date);
    add_field(&line, "] \"", access->method);
    add_field(&line, " ", access->target);
    add_field(&line, " ", access->version);
    buffer_format(&line, "\" %u %zu", access->status, access->bytes);
    add_field(&line, " \"", access->referrer);
    add_field(&line, "\" \"", access->agent);
    buffer_format(&line, "\" %.3f\n", access->seconds);
    pthread_mutex_lock(&log->lock);
    if (log->is_in_line)
        write_while_ready(log, slice_of("\n"));
    if (!log->is_in_line)
        write_while_ready(log, buffer_slice(&line));
    pthread_mutex_unlock(&log->lock);
    buffer_release(&line);
}
