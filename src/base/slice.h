/* Borrowed bytes with a length. Source text may hold NUL and invalid UTF-8, so it travels as
 * slices, never as C strings. */
#ifndef REFSCOPE_BASE_SLICE_H
#define REFSCOPE_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data; /* may be NULL when length is 0 */
    size_t length;
} Slice;

/* For printf's "%.*s". */
#define SLICE_ARGUMENTS(slice) (int)(slice).length, (slice).data ? (slice).data : ""

static inline Slice slice_of(const char *text)
{
    return (Slice){text, strlen(text)};
}

/* The bytes from `start` up to `end`, both clamped to the slice. */
static inline Slice slice_range(Slice slice, size_t start, size_t end)
{
    if (end > slice.length)
        end = slice.length;
    return start < end ? (Slice){slice.data + start, end - start} : (Slice){"", 0};
}

static inline bool slice_equal(Slice left, Slice right)
{
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.data, right.data, left.length) == 0);
}

static inline bool slice_is(Slice slice, const char *text)
{
    return slice_equal(slice, slice_of(text));
}

static inline bool slice_starts_with(Slice slice, const char *prefix)
{
    return slice_is(slice_range(slice, 0, strlen(prefix)), prefix);
}

static inline bool slice_ends_with(Slice slice, const char *suffix)
{
    size_t length = strlen(suffix);
    return slice.length >= length &&
           slice_is(slice_range(slice, slice.length - length, slice.length), suffix);
}

static inline bool slice_contains(Slice slice, const char *part)
{
    return memmem(slice.data ? slice.data : "", slice.length, part, strlen(part)) != NULL;
}

/* Without any of `bytes` at its start, at its end, or at either. */
static inline Slice slice_trim_start(Slice slice, const char *bytes)
{
    while (slice.length && *slice.data && strchr(bytes, *slice.data))
        slice = slice_range(slice, 1, slice.length);
    return slice;
}

static inline Slice slice_trim_end(Slice slice, const char *bytes)
{
    while (slice.length && slice.data[slice.length - 1] &&
           strchr(bytes, slice.data[slice.length - 1]))
        slice.length--;
    return slice;
}

static inline Slice slice_trim(Slice slice, const char *bytes)
{
    return slice_trim_end(slice_trim_start(slice, bytes), bytes);
}

static inline bool string_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool string_equal(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

/* Whether `word` is one of `count` strings. */
static inline bool slice_is_one_of(Slice word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_is(word, words[i]))
            return true;
    return false;
}

/* The same for a C string, and an array of them. */
#define STRING_IS_ONE_OF(text, array)                                                              \
    slice_is_one_of(slice_of(text), array, sizeof(array) / sizeof *(array))

#endif
