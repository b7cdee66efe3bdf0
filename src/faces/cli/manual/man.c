/* The man page's section of commands: each one's help, in roff. */
#include "faces/cli/manual/manual.h"

#include <ctype.h>

static void add_text(Buffer *out, const char *text)
{
    static const char *const escapes[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['`'] = "\\(ga",
        ['"'] = "\\(dq", ['~'] = "\\(ti", ['^'] = "\\(ha",
    };
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        bool starts_line = slice_ends_with(buffer_slice(out), "\n");
        if (starts_line && byte == '\n')
            buffer_add_string(out, ".PP\n");
        else if (starts_line && byte == '.')
            buffer_add_string(out, "\\&.");
        else if (byte < COUNT_OF(escapes) && escapes[byte])
            buffer_add_string(out, escapes[byte]);
        else
            buffer_add_byte(out, *text);
    }
}

static void add_sentence(Buffer *out, const char *phrase)
{
    buffer_add_byte(out, (char)toupper((unsigned char)phrase[0]));
    add_text(out, phrase + 1);
    buffer_add_string(out, ".\n");
}

static void add_option(Arena *arena, Buffer *out, const Parameter *option)
{
    buffer_add_string(out, ".TP\n");
    if (option->letter)
        buffer_format(out, "\\fB\\-%c\\fR, ", option->letter);
    buffer_add_string(out, "\\fB\\-\\-");
    add_text(out, option->name);
    if (option->placeholder) {
        buffer_add_string(out, " \\fI");
        add_text(out, option->placeholder);
    }
    buffer_add_string(out, "\\fR\n");
    add_sentence(out, help_option_phrase(arena, option));
}

void manual_man(Arena *arena, Buffer *out, const Commands *commands)
{
    buffer_add_string(out, ".SH OPTIONS\nEvery command takes these.\n");
    parameters_each (option, common_options)
        add_option(arena, out, option);
    add_option(arena, out, &version_option);

    buffer_add_string(out, ".SH COMMANDS\n");
    vector_each (command, commands) {
        const Usage *usage = &command->usage;
        buffer_format(out, ".SS refscope %s%s", usage->name, usage->operands ? " " : "");
        add_text(out, help_operands(arena, usage));
        buffer_add_byte(out, '\n');
        add_sentence(out, usage->summary);
        add_text(out, help_details(arena, usage));
        parameters_each (option, usage->options)
            if (!parameters_find(common_options, option->name))
                add_option(arena, out, option);
    }
}
