/* The list of commands: one for each row of the table of questions, and the others around them.
 * Dispatch, the checks on a command line, help, the man page and the completions come from it. */
#include "faces/cli/command.h"

#include "text/nearest.h"

#include <assert.h>
#include <strings.h>

const Parameter context_option = {
    .name = "context",
    .type = PARAMETER_NUMBER,
    .placeholder = "N",
    .help = "show N lines around each result",
    .letter = 'C',
};

const Parameter csv_option = {
    .name = "csv",
    .type = PARAMETER_FLAG,
    .help = "print comma-separated values",
};

const Parameter json_option = {
    .name = "json",
    .type = PARAMETER_FLAG,
    .help = "print one JSON object",
};

const Parameter index_option = {
    .name = "index",
    .type = PARAMETER_FOLDER,
    .placeholder = "DIR",
    .help = "the folder of index.db (default: $REFSCOPE_INDEX)",
};

const Parameter help_option = {
    .name = "help",
    .type = PARAMETER_FLAG,
    .help = "show this help",
    .letter = 'h',
};

const Parameter version_option = {
    .name = "version",
    .type = PARAMETER_FLAG,
    .help = "print the version",
};

const Parameter *const common_options[] = {&index_option, &help_option, NULL};
const Parameter *const general_options[] = {&json_option, &index_option, &help_option,
                                            &version_option, NULL};

static const ParameterList printing_options[] = {
    [ANSWER_PLACES] = PARAMETERS(&context_option, &json_option),
    [ANSWER_SEARCH] = PARAMETERS(&context_option, &json_option),
    [ANSWER_TABLE] = PARAMETERS(&csv_option, &json_option),
    [ANSWER_STATUS] = PARAMETERS(&json_option),
    [ANSWER_REPORT] = PARAMETERS(&json_option),
};

static const Command *const before_questions[] = {&index_command, &link_command, &serve_command,
                                                  &export_command};
static const Command *const after_questions[] = {&lsp_command, &mcp_command, &check_command,
                                                 &dump_command};

static size_t length_of(ParameterList list)
{
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

/* The first list, and then those of the second that have a new name. A command line is split before
 * its command is known, so two options of one name must have one type. */
static ParameterList join(Arena *arena, ParameterList first, ParameterList second)
{
    const Parameter **joined = (const Parameter **)arena_allocate(
        arena, length_of(first) + length_of(second) + 1, sizeof *joined);
    size_t count = 0;
    parameters_each (option, first)
        joined[count++] = option;
    parameters_each (option, second) {
        const Parameter *namesake = parameters_find(first, option->name);
        assert(!namesake || namesake->type == option->type);
        if (!namesake)
            joined[count++] = option;
    }
    return joined;
}

static Command command_of_question(Arena *arena, const QuestionRow *row)
{
    Command command = {.usage = row->usage, .run = run_question, .asks = true, .question = row};
    command.usage.options = join(arena, join(arena, row->usage.options, row->owner_options),
                                 printing_options[row->gives]);
    return command;
}

Commands commands_list(Arena *arena)
{
    Command *items = arena_allocate(
        arena, COUNT_OF(before_questions) + question_count + COUNT_OF(after_questions),
        sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(before_questions); i++)
        items[count++] = *before_questions[i];
    for (size_t i = 0; i < question_count; i++)
        items[count++] = command_of_question(arena, &questions[i]);
    for (size_t i = 0; i < COUNT_OF(after_questions); i++)
        items[count++] = *after_questions[i];

    ParameterList all = NULL;
    for (Command *command = items; command < items + count; command++) {
        all = join(arena, all, command->usage.options);
        command->usage.options = join(arena, command->usage.options, common_options);
    }
    return (Commands){items, count, join(arena, all, general_options)};
}

const Command *commands_find(const Commands *commands, const char *name, Error *error)
{
    Nearest nearest = {.typed = slice_of(name)};
    vector_each (command, commands) {
        if (string_equal(command->usage.name, name))
            return command;
        nearest_offer(&nearest, command->usage.name);
    }
    if (nearest.best)
        error_format(error, "unknown command '%s'; did you mean %s?", name, nearest.best);
    else
        error_format(error, "unknown command '%s'; see refscope --help", name);
    return NULL;
}

/* Whether `word` is a part of what help calls the option's value, as "port" is of HOST:PORT. */
static bool names_value_of(const Parameter *option, Slice word)
{
    for (const char *part = option->placeholder; part && *(part += strspn(part, ":=/"));) {
        size_t length = strcspn(part, ":=/");
        if (length == word.length && strncasecmp(part, word.data, length) == 0)
            return true;
        part += length;
    }
    return false;
}

const Parameter *option_meant(ParameterList options, const char *name)
{
    Nearest nearest = {.typed = {name, strcspn(name, "=")}};
    const Parameter *by_value = NULL;
    size_t fitting = 0;
    parameters_each (option, options) {
        nearest_offer(&nearest, option->name);
        if (names_value_of(option, nearest.typed)) {
            by_value = option;
            fitting++;
        }
    }
    if (nearest.best)
        return parameters_find(options, nearest.best);
    return fitting == 1 ? by_value : NULL;
}
