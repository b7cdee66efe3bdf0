/* The branches of the case statement that bash's completion looks things up in. */
#include "faces/cli/manual/manual.h"

/* Ends a branch with what a value may be completed to. */
static void add_offer(Buffer *out, const Parameter *parameter)
{
    buffer_add_string(out, ") offer='");
    switch (parameter->type) {
    case PARAMETER_WORD:
        for (size_t i = 0; parameter->words[i]; i++)
            buffer_format(out, "%s%s", i ? " " : "", parameter->words[i]);
        break;
    case PARAMETER_TARGET:
    case PARAMETER_PATH:
        buffer_add_string(out, ":files");
        break;
    case PARAMETER_FOLDER:
        buffer_add_string(out, ":folders");
        break;
    case PARAMETER_PROGRAM:
        buffer_add_string(out, ":programs");
        break;
    default:
        buffer_add_string(out, ":nothing");
    }
    buffer_add_string(out, "' ;;\n");
}

static void add_options(Buffer *out, const char *command, ParameterList options)
{
    buffer_format(out, "    'options %s') offer='", command);
    parameters_each (option, options)
        buffer_format(out, " --%s", option->name);
    buffer_add_string(out, "' ;;\n");
}

static void add_operands(Buffer *out, const Usage *usage)
{
    unsigned nth = 1;
    parameters_each (operand, usage->operands) {
        if (operand->repeats)
            buffer_format(out, "    'operand %s '*", usage->name);
        else
            buffer_format(out, "    'operand %s %u'", usage->name, nth++);
        add_offer(out, operand);
    }
}

void manual_bash(Arena *arena, Buffer *out, const Commands *commands)
{
    (void)arena;
    buffer_add_string(out, "    commands | 'operand help 1') offer='help");
    vector_each (command, commands)
        buffer_format(out, " %s", command->usage.name);
    buffer_add_string(out, "' ;;\n");

    add_options(out, "", general_options);
    vector_each (command, commands) {
        add_options(out, command->usage.name, command->usage.options);
        add_operands(out, &command->usage);
    }

    parameters_each (option, commands->options) {
        if (option->type == PARAMETER_FLAG)
            continue;
        buffer_format(out, "    'value --%s'", option->name);
        if (option->letter)
            buffer_format(out, " | 'value -%c'", option->letter);
        add_offer(out, option);
    }
}
