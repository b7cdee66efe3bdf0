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

static void add_options(Buffer *out, OptionSet shown)
{
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (!(shown & OPTION_BIT(id)))
            continue;
        const Option *option = &options[id];
        buffer_add_string(out, ".TP\n");
        if (option->letter)
            buffer_format(out, "\\fB\\-%c\\fR, ", option->letter);
        buffer_add_string(out, "\\fB\\-\\-");
        add_text(out, option->name);
        if (option->value) {
            buffer_add_string(out, " \\fI");
            add_text(out, option->value);
        }
        buffer_add_string(out, "\\fR\n");
        add_sentence(out, option->help);
    }
}

void manual_man(Arena *arena, Buffer *out)
{
    (void)arena;
    OptionSet common = ~(OptionSet)0;
    for (size_t i = 0; i < command_count; i++)
        common &= commands[i].options;
    buffer_add_string(out, ".SH OPTIONS\nEvery command takes these.\n");
    add_options(out, common | OPTION_BIT(OPTION_VERSION));

    buffer_add_string(out, ".SH COMMANDS\n");
    for (size_t i = 0; i < command_count; i++) {
        const Command *command = &commands[i];
        buffer_format(out, ".SS refscope %s%s", command->name, *command->operands ? " " : "");
        add_text(out, command->operands);
        buffer_add_byte(out, '\n');
        add_sentence(out, command->summary);
        add_text(out, command->details);
        add_options(out, command->options & ~common);
    }
}
