/* Growable bytes, always followed by a NUL so that text can be read as a C string. */
#ifndef REFSCOPE_BASE_BUFFER_H
#define REFSCOPE_BASE_BUFFER_H

#include "base/slice.h"

#include <stdarg.h>

/* All zeroes is an empty buffer. */
typedef struct {
    char *data;
    size_t length, capacity;
} Buffer;

void buffer_release(Buffer *buffer);
/* The slow half of buffer_reserve. */
void buffer_grow(Buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and returns where they go; buffer_set_length claims them. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (!buffer->data || buffer->capacity - buffer->length <= extra)
        buffer_grow(buffer, extra);
    return buffer->data + buffer->length;
}

/* Shortens the buffer, or claims reserved bytes. */
void buffer_set_length(Buffer *buffer, size_t length);

static inline void buffer_add_byte(Buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->data[++buffer->length] = '\0';
}

void buffer_add(Buffer *buffer, const void *bytes, size_t length);
void buffer_add_string(Buffer *buffer, const char *text);
void buffer_add_slice(Buffer *buffer, Slice slice);
__attribute__((format(printf, 2, 3))) void buffer_format(Buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_format_list(Buffer *buffer, const char *format,
                                                              va_list arguments);

/* Both views last until the buffer next changes. */
static inline const char *buffer_string(const Buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

static inline Slice buffer_slice(const Buffer *buffer)
{
    return (Slice){buffer_string(buffer), buffer->length};
}

#endif
