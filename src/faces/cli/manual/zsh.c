/* The branches of the case statement that gives zsh's completion its specifications, in the
 * notation of _describe and _arguments. */
#include "faces/cli/manual/manual.h"

/* For a place between single quotes, where the characters of `special` need a backslash. */
static void add_text(Buffer *out, Slice text, const char *special)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\'')
            buffer_add_string(out, "'\\''");
        else
            buffer_format(out, "%s%c", strchr(special, text.data[i]) ? "\\" : "", text.data[i]);
    }
}

/* The value's name, and what it may be completed to. */
static void add_value(Buffer *out, const Parameter *parameter)
{
    buffer_add_byte(out, ':');
    add_text(out, slice_of(parameter->placeholder), ":\\");
    switch (parameter->type) {
    case PARAMETER_WORD:
        for (size_t i = 0; parameter->words[i]; i++)
            buffer_format(out, "%s%s", i ? " " : ":(", parameter->words[i]);
        buffer_add_byte(out, ')');
        break;
    case PARAMETER_TARGET:
    case PARAMETER_PATH:
        buffer_add_string(out, ":_files");
        break;
    case PARAMETER_FOLDER:
        buffer_add_string(out, ":_files -/");
        break;
    case PARAMETER_PROGRAM:
        buffer_add_string(out, ":_command_names -e");
        break;
    default: /* A bare message would keep options from completing. */
        buffer_format(out, ":_guard \"^-*\" %s", parameter->placeholder);
    }
}

static void add_option(Arena *arena, Buffer *out, const Parameter *option, bool by_letter)
{
    bool has_value = option->type != PARAMETER_FLAG;
    buffer_format(out, "        '%s", option->repeats ? "*" : "");
    if (by_letter)
        buffer_format(out, "-%c%s[", option->letter, has_value ? "+" : "");
    else
        buffer_format(out, "--%s%s[", option->name, has_value ? "=" : "");
    add_text(out, slice_of(help_option_phrase(arena, option)), "[]\\");
    buffer_add_byte(out, ']');
    if (has_value)
        add_value(out, option);
    buffer_add_string(out, "'\n");
}

static void add_branch(Arena *arena, Buffer *out, const Usage *usage)
{
    buffer_format(out, "    %s) specs=(\n", usage->name);
    parameters_each (option, usage->options) {
        add_option(arena, out, option, false);
        if (option->letter)
            add_option(arena, out, option, true);
    }
    parameters_each (operand, usage->operands) {
        buffer_format(out, "        '%s", operand->repeats ? "*" : "");
        add_value(out, operand);
        buffer_add_string(out, "'\n");
    }
    buffer_add_string(out, "    ) ;;\n");
}

void manual_zsh(Arena *arena, Buffer *out, const Commands *commands)
{
    buffer_add_string(out, "    :commands) specs=(\n        'help:how to use a command'\n");
    vector_each (command, commands) {
        buffer_format(out, "        '%s:", command->usage.name);
        add_text(out, slice_of(command->usage.summary), "\\");
        buffer_add_string(out, "'\n");
    }
    buffer_add_string(out, "    ) ;;\n");

    add_branch(arena, out, &(Usage){.name = ":general", .options = general_options});
    vector_each (command, commands)
        add_branch(arena, out, &command->usage);
}
