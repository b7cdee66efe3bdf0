#include "faces/cli/output.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { FLUSH_BYTES = 64 * 1024 };

static bool wants_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(refusal && *refusal) &&
           !(terminal && string_equal(terminal, "dumb"));
}

Output output_open(int descriptor)
{
    return (Output){.descriptor = descriptor, .colour = wants_colour(descriptor)};
}

void output_flush(Output *output)
{
    if (!output->text.length)
        return;
    if (!output->failure && !file_write_all(output->descriptor, buffer_slice(&output->text)))
        output->failure = errno;
    buffer_set_length(&output->text, 0);
}

bool output_close(Output *output, Error *error)
{
    output_flush(output);
    buffer_release(&output->text);
    if (!output->failure || output->failure == EPIPE)
        return true;
    errno = output->failure;
    return error_set_system(error, "cannot write the output");
}

void output_end_line(Output *output)
{
    buffer_add_byte(&output->text, '\n');
    if (output->text.length >= FLUSH_BYTES)
        output_flush(output);
}

void output_style(Output *output, Style style)
{
    static const char *const sequences[] = {
        [STYLE_PATH] = "\033[35m", [STYLE_NUMBER] = "\033[32m", [STYLE_MATCH] = "\033[1;31m",
        [STYLE_NOTE] = "\033[2m",  [STYLE_PLAIN] = "\033[m",
    };
    if (output->colour)
        buffer_add_string(&output->text, sequences[style]);
}

void print_note(const char *format, ...)
{
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);

    terminal_say("refscope: %s", buffer_string(&message));
    buffer_release(&message);
}
