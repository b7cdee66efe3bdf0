/* A message travels in a frame: header lines as in HTTP, an empty line, and then the JSON. */
#include "faces/lsp/server.h"

#include <strings.h>

#define LENGTH_HEADER "Content-Length:"
enum { LONGEST_HEADER = 1 << 16, BODY_PIECE = 1 << 16 };

/* The length is 0 if the headers give none that will do. A body that could not be framed runs into
 * the next header's line, so that is looked for anywhere in a line. */
static bool read_headers(FILE *input, Buffer *line, size_t *length)
{
    *length = 0;
    bool has_any = false;
    while (rpc_read_line(input, LONGEST_HEADER, line)) {
        if (!line->length && has_any)
            return true;
        has_any |= line->length > 0;
        const char *header = strcasestr(buffer_string(line), LENGTH_HEADER);
        if (!header)
            continue;
        char *end = NULL;
        unsigned long long number = strtoull(header + strlen(LENGTH_HEADER), &end, 10);
        *length = number <= UINT32_MAX && !end[strspn(end, " \t")] ? (size_t)number : 0;
    }
    return false;
}

/* It takes room only for what arrives, and of a body over the limit keeps enough to show that. */
static bool read_body(FILE *input, size_t length, Buffer *body)
{
    while (length) {
        size_t piece = MIN(length, BODY_PIECE);
        if (fread(buffer_reserve(body, piece), 1, piece, input) != piece)
            return false;
        buffer_set_length(body, MIN(body->length + piece, RPC_MOST_BYTES + 1));
        length -= piece;
    }
    return true;
}

bool frame_read(FILE *input, Buffer *body)
{
    size_t length = 0;
    if (!read_headers(input, body, &length))
        return false;
    buffer_set_length(body, 0);
    return read_body(input, length, body);
}

bool frame_write(FILE *output, json_object *message)
{
    Buffer body = {0};
    value_emit(&body, message);
    fprintf(output, LENGTH_HEADER " %zu\r\n\r\n%s", body.length, buffer_string(&body));
    buffer_release(&body);
    return fflush(output) == 0 && !ferror(output);
}
