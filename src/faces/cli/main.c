/* The refscope program: checks the command line against the list of commands, runs one, and
 * reports its error. */
#include "faces/cli/command.h"
#include "faces/cli/listing.h"
#include "questions/answer_json.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

static const char *find_value(const void *context, const Parameter *parameter, size_t nth)
{
    const Invocation *invocation = context;
    const Strings *words = &invocation->operands;
    size_t position = 0;
    parameters_each (operand, invocation->command->usage.operands) {
        if (operand == parameter)
            return (nth == 0 || operand->repeats) && position + nth < words->count
                       ? words->items[position + nth]
                       : NULL;
        position++;
    }
    return arguments_value(&invocation->arguments, parameter, nth);
}

static bool check_operands(Invocation *invocation, Error *error)
{
    const Usage *usage = &invocation->command->usage;
    size_t taken = 0;
    parameters_each (operand, usage->operands) {
        if (taken >= invocation->operands.count && !operand->is_optional)
            return error_set(error, "%s needs a %s; see refscope %s --help", usage->name,
                             help_operands(&invocation->arena, usage), usage->name);
        taken = operand->repeats ? invocation->operands.count : taken + 1;
    }
    return taken >= invocation->operands.count ||
           error_set(error, "unexpected argument '%s'; see refscope %s --help",
                     invocation->operands.items[taken], usage->name);
}

/* Adds advice to the error about an option that the command lacks. `command` may be NULL. */
static bool advise_on_option(const Command *command, const char *name, Error *error)
{
    const Parameter *meant = option_meant(command ? command->usage.options : general_options, name);
    if (meant)
        return error_set(error, "%s; did you mean --%s?", error->message, meant->name);
    return command
               ? error_set(error, "%s; see refscope %s --help", error->message, command->usage.name)
               : error_set(error, "%s; see refscope --help", error->message);
}

/* An unknown option's value is taken for a word, so any word may be the command's name. */
static bool check_options_are_known(const Arguments *arguments, const Commands *commands,
                                    Error *error)
{
    const char *typed = arguments->unknown;
    if (!typed)
        return true;
    const Command *command = NULL;
    for (size_t i = 0; !command && i < arguments->words.count; i++)
        command = commands_find(commands, arguments->words.items[i], error);
    error_format(error, "unknown option %s", typed);
    return advise_on_option(command, typed + strspn(typed, "-"), error);
}

static bool check_usage(Invocation *invocation, Error *error)
{
    const Command *command = invocation->command;
    const Usage *usage = &command->usage;
    vector_each (given, &invocation->arguments.options)
        if (!parameters_find(usage->options, given->name)) {
            error_format(error, "%s has no option --%s", usage->name, given->name);
            return advise_on_option(command, given->name, error);
        }
    /* A question checks its own values, as it does for every face. */
    return check_operands(invocation, error) &&
           (command->question || parameters_check(usage->options, &invocation->values, error));
}

static bool find_working_folder(Invocation *invocation, Error *error)
{
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        return error_set_system(error, "cannot find the working folder");
    invocation->working_folder = arena_string(&invocation->arena, folder);
    return true;
}

static ExitCode run_on_index(Invocation *invocation, Error *error)
{
    /* So that `refscope refs x | head` ends quietly, and with its usual exit code. */
    (void)signal(SIGPIPE, SIG_IGN);
    invocation->query = open_index(invocation, error);
    ExitCode code = EXIT_ERROR;
    if (invocation->query && query_begin(invocation->query, error)) {
        code = invocation->command->run(invocation, error);
        warn_of_changed_files(invocation);
        query_end(invocation->query);
    }
    query_close(invocation->query);
    return code;
}

static ExitCode dispatch(Invocation *invocation, const Commands *commands, Error *error)
{
    const Arguments *arguments = &invocation->arguments;
    const Strings *words = &arguments->words;
    if (arguments_have(arguments, &version_option)) {
        buffer_add_string(&invocation->output.text, "refscope " REFSCOPE_VERSION "\n");
        buffer_add_string(&invocation->output.text, "built with libclang " LIBCLANG_RELEASE "\n");
        return EXIT_DONE;
    }
    bool says_help = words->count && string_equal(words->items[0], "help");
    bool wants_help = says_help || arguments_have(arguments, &help_option);
    size_t name_at = says_help ? 1 : 0;
    if (words->count == name_at) {
        if (!wants_help) {
            error_format(error, "no command given; see refscope --help");
            return EXIT_ERROR;
        }
        help_overview(&invocation->arena, &invocation->output.text, commands);
        return EXIT_DONE;
    }

    const Command *command = commands_find(commands, words->items[name_at], error);
    if (!command)
        return EXIT_ERROR;
    if (wants_help) {
        help_command(&invocation->arena, &invocation->output.text, &command->usage);
        return EXIT_DONE;
    }
    invocation->command = command;
    invocation->operands = (Strings){.items = words->items + 1, .count = words->count - 1};
    invocation->values = (ParameterValues){find_value, invocation, "--"};
    if (!check_usage(invocation, error) || !find_working_folder(invocation, error))
        return EXIT_ERROR;
    return command->asks ? run_on_index(invocation, error) : command->run(invocation, error);
}

static void report(Invocation *invocation, const Error *error)
{
    if (arguments_have(&invocation->arguments, &json_option)) {
        error_json(&invocation->output.text, error->message);
        output_end_line(&invocation->output);
    } else {
        output_flush(&invocation->output);
        print_note("%s", error->message);
    }
}

int main(int argc, char **argv)
{
    Invocation invocation = {.output = output_open(STDOUT_FILENO)};
    Error error = {0};
    ExitCode code = EXIT_ERROR;
    (void)signal(SIGXFSZ, SIG_IGN); /* A write past `ulimit -f` then fails with a message. */
    Commands commands = commands_list(&invocation.arena);
    if (arguments_parse(&invocation.arguments, commands.options, argv + (argc > 0), &error) &&
        check_options_are_known(&invocation.arguments, &commands, &error))
        code = dispatch(&invocation, &commands, &error);
    if (code == EXIT_ERROR)
        report(&invocation, &error);
    if (!output_close(&invocation.output, &error)) {
        print_note("%s", error.message);
        code = EXIT_ERROR;
    }
    arguments_release(&invocation.arguments);
    arena_release(&invocation.arena);
    return (int)code;
}
