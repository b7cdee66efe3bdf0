/* The one error type: the message that a user reads. A function that can fail takes an Error last
 * and returns false or NULL after filling it. Bugs are assertions, not errors. */
#ifndef REFSCOPE_BASE_ERROR_H
#define REFSCOPE_BASE_ERROR_H

#include <stdbool.h>

typedef struct {
    char message[1024]; /* no program name in front, no full stop or newline behind */
} Error;

__attribute__((format(printf, 2, 3))) void error_format(Error *error, const char *format, ...);
__attribute__((format(printf, 2, 3))) void error_format_system(Error *error, const char *format,
                                                               ...);

/* These give false, for `return error_set(error, ...)`. An argument may be the old message. */
#define error_set(error, ...) (error_format(error, __VA_ARGS__), (bool)false)
/* Adds ": " and the text of errno. */
#define error_set_system(error, ...) (error_format_system(error, __VA_ARGS__), (bool)false)

#endif
