#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 0))) static void fill(Error *error, const char *format,
                                                       va_list arguments)
{
    Error fresh;
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    memcpy(error->message, fresh.message, strlen(fresh.message) + 1);
}

void error_format(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fill(error, format, arguments);
    va_end(arguments);
}

void error_format_system(Error *error, const char *format, ...)
{
    char room[128];
    const char *cause = strerror_r(errno, room, sizeof room);
    va_list arguments;
    va_start(arguments, format);
    fill(error, format, arguments);
    va_end(arguments);
    error_format(error, "%s: %s", error->message, cause);
}
