#include "base/buffer.h"

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>

void buffer_release(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_grow(Buffer *buffer, size_t extra)
{
    buffer->data = vector_grow(buffer->data, &buffer->capacity, buffer->length + extra + 1, 1);
    buffer->data[buffer->length] = '\0';
}

void buffer_set_length(Buffer *buffer, size_t length)
{
    assert(length == 0 || length < buffer->capacity);
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

void buffer_add(Buffer *buffer, const void *bytes, size_t length)
{
    if (length == 0)
        return;
    memcpy(buffer_reserve(buffer, length), bytes, length);
    buffer_set_length(buffer, buffer->length + length);
}

void buffer_add_string(Buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_slice(Buffer *buffer, Slice slice)
{
    buffer_add(buffer, slice.data, slice.length);
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *room = buffer_reserve(buffer, 64);
    size_t size = buffer->capacity - buffer->length;
    int printed = vsnprintf(room, size, format, arguments);
    size_t length = printed > 0 ? (size_t)printed : 0;
    if (length >= size)
        vsnprintf(buffer_reserve(buffer, length), length + 1, format, again);
    va_end(again);
    buffer_set_length(buffer, buffer->length + length);
}
