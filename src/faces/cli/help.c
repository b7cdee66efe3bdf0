/* Help, made from the list of commands. */
#include "faces/cli/command.h"

#include <ctype.h>

enum { HELP_COLUMN = 26 };

/* Ends the line that began at `start` with its explanation. */
static void add_explanation(Buffer *out, size_t start, const char *explanation)
{
    int padding = MAX(HELP_COLUMN - (int)(out->length - start), 2);
    buffer_format(out, "%*s%s\n", padding, "", explanation);
}

const char *help_operands(Arena *arena, const Usage *usage)
{
    const char *text = "";
    parameters_each (operand, usage->operands)
        text = arena_format(arena, "%s%s%s%s%s%s", text, *text ? " " : "",
                            operand->is_optional ? "[" : "", operand->placeholder,
                            operand->repeats ? "..." : "", operand->is_optional ? "]" : "");
    return text;
}

const char *help_option_phrase(Arena *arena, const Parameter *option)
{
    return option->repeats ? arena_format(arena, "%s; may be repeated", option->help)
                           : option->help;
}

const char *help_details(Arena *arena, const Usage *usage)
{
    const char *text = usage->details;
    parameters_each (operand, usage->operands)
        if (operand->help)
            text = arena_format(arena, "%s\n%s", text, operand->help);
    return text;
}

static void add_options(Arena *arena, Buffer *out, ParameterList options)
{
    buffer_add_string(out, "\nOptions:\n");
    parameters_each (option, options) {
        size_t start = out->length;
        buffer_add_string(out, "  ");
        if (option->letter)
            buffer_format(out, "-%c, ", option->letter);
        buffer_format(out, "--%s %s", option->name, option->placeholder ? option->placeholder : "");
        add_explanation(out, start, help_option_phrase(arena, option));
    }
}

void help_overview(Arena *arena, Buffer *out, const Commands *commands)
{
    buffer_add_string(out, "Usage: refscope COMMAND [ARGUMENT...] [OPTION...]\n\n"
                           "A compiler-accurate cross-referencer for C and C++.\n\n"
                           "Commands:\n");
    vector_each (command, commands) {
        size_t start = out->length;
        buffer_format(out, "  %s %s", command->usage.name, help_operands(arena, &command->usage));
        add_explanation(out, start, command->usage.summary);
    }
    add_options(arena, out, general_options);
    buffer_add_string(out, "\nStart with `refscope index`. `refscope COMMAND --help` tells more.\n"
                           "The exit code is 0 with results, 1 with none, and 2 on an error.\n");
}

void help_command(Arena *arena, Buffer *out, const Usage *usage)
{
    buffer_format(out, "Usage: refscope %s %s%s[OPTION...]\n\n%c%s.\n%s", usage->name,
                  help_operands(arena, usage), usage->operands ? " " : "",
                  toupper((unsigned char)usage->summary[0]), usage->summary + 1,
                  help_details(arena, usage));
    add_options(arena, out, usage->options);
}
