/* refscope-manual FORMAT TEMPLATE OUTPUT: a tool of the build. It copies the template, with the
 * commands and options in place of the line that has the marker. */
#include "faces/cli/manual/manual.h"

#include "base/file.h"

#include <stdio.h>

#define MARKER "%TABLES%"

static ManualFunction *find_format(const char *name)
{
    static const struct {
        const char *name;
        ManualFunction *write;
    } formats[] = {{"man", manual_man}, {"bash", manual_bash}, {"zsh", manual_zsh}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (string_equal(formats[i].name, name))
            return formats[i].write;
    return NULL;
}

static bool fill(const char *template, ManualFunction *write, const char *output, Error *error)
{
    const char *marker = strstr(template, MARKER);
    if (!marker)
        return error_set(error, "the template of %s has no %s", output, MARKER);
    const char *line = marker;
    while (line > template && line[-1] != '\n')
        line--;
    const char *rest = strchrnul(marker, '\n');

    Arena arena = {0};
    Buffer text = {0};
    buffer_add(&text, template, (size_t)(line - template));
    Commands commands = commands_list(&arena);
    write(&arena, &text, &commands);
    buffer_add_string(&text, *rest ? rest + 1 : rest);
    bool ok = file_write(output, buffer_slice(&text), error);
    buffer_release(&text);
    arena_release(&arena);
    return ok;
}

int main(int argc, char **argv)
{
    ManualFunction *write = argc == 4 ? find_format(argv[1]) : NULL;
    if (!write) {
        fputs("usage: refscope-manual man|bash|zsh TEMPLATE OUTPUT\n", stderr);
        return EXIT_ERROR;
    }
    Buffer template = {0};
    Error error;
    bool ok = file_read(argv[2], FILE_SIZE_LIMIT, &template, &error) &&
              fill(buffer_string(&template), write, argv[3], &error);
    if (!ok)
        fprintf(stderr, "refscope-manual: %s\n", error.message);
    buffer_release(&template);
    return ok ? EXIT_DONE : EXIT_ERROR;
}
