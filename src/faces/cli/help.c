/* Help, made from the tables of commands and options. */
#include "faces/cli/command.h"

#include <ctype.h>

enum { HELP_COLUMN = 26 };

/* Ends the line that began at `start` with its explanation. */
static void add_explanation(Buffer *out, size_t start, const char *explanation)
{
    int padding = MAX(HELP_COLUMN - (int)(out->length - start), 2);
    buffer_format(out, "%*s%s\n", padding, "", explanation);
}

static void add_options(Buffer *out, OptionSet shown)
{
    buffer_add_string(out, "\nOptions:\n");
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        if (!(shown & OPTION_BIT(id)))
            continue;
        const Option *option = &options[id];
        size_t start = out->length;
        buffer_add_string(out, "  ");
        if (option->letter)
            buffer_format(out, "-%c, ", option->letter);
        buffer_format(out, "--%s %s", option->name, option->value ? option->value : "");
        add_explanation(out, start, option->help);
    }
}

void help_overview(Buffer *out)
{
    buffer_add_string(out, "Usage: refscope COMMAND [ARGUMENT...] [OPTION...]\n\n"
                           "A compiler-accurate cross-referencer for C and C++.\n\n"
                           "Commands:\n");
    for (size_t i = 0; i < command_count; i++) {
        size_t start = out->length;
        buffer_format(out, "  %s %s", commands[i].name, commands[i].operands);
        add_explanation(out, start, commands[i].summary);
    }
    add_options(out, GENERAL_OPTIONS);
    buffer_add_string(out, "\nStart with `refscope index`. `refscope COMMAND --help` tells more.\n"
                           "The exit code is 0 with results, 1 with none, and 2 on an error.\n");
}

void help_command(Buffer *out, const Command *command)
{
    buffer_format(out, "Usage: refscope %s %s%s[OPTION...]\n\n%c%s.\n%s", command->name,
                  command->operands, *command->operands ? " " : "",
                  toupper((unsigned char)command->summary[0]), command->summary + 1,
                  command->details);
    add_options(out, command->options);
}
