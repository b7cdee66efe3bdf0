/* The refscope program: checks the command line against the table of commands, runs one, and
 * reports its error. */
#include "faces/cli/command.h"
#include "faces/cli/listing.h"
#include "questions/json.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

static bool check_usage(const Invocation *invocation, Error *error)
{
    const Command *command = invocation->command;
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (arguments_have(&invocation->arguments, id) && !(command->options & OPTION_BIT(id)))
            return error_set(error, "%s has no option --%s; see refscope %s --help", command->name,
                             options[id].name, command->name);
    if (invocation->operands.count < command->least_operands)
        return error_set(error, "%s needs a %s; see refscope %s --help", command->name,
                         command->operands, command->name);
    if (invocation->operands.count > command->most_operands)
        return error_set(error, "unexpected argument '%s'; see refscope %s --help",
                         invocation->operands.items[command->most_operands], command->name);
    return true;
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

static ExitCode dispatch(Invocation *invocation, Error *error)
{
    const Arguments *arguments = &invocation->arguments;
    const Strings *words = &arguments->words;
    if (arguments_have(arguments, OPTION_VERSION)) {
        buffer_add_string(&invocation->output.text, "refscope " REFSCOPE_VERSION "\n");
        buffer_add_string(&invocation->output.text, "built with libclang " LIBCLANG_RELEASE "\n");
        return EXIT_DONE;
    }
    bool says_help = words->count && string_equal(words->items[0], "help");
    bool wants_help = says_help || arguments_have(arguments, OPTION_HELP);
    size_t name_at = says_help ? 1 : 0;
    if (words->count == name_at) {
        if (!wants_help) {
            error_format(error, "no command given; see refscope --help");
            return EXIT_ERROR;
        }
        help_overview(&invocation->output.text);
        return EXIT_DONE;
    }

    const Command *command = command_find(words->items[name_at], error);
    if (!command)
        return EXIT_ERROR;
    if (wants_help) {
        help_command(&invocation->output.text, command);
        return EXIT_DONE;
    }
    invocation->command = command;
    invocation->operands = (Strings){.items = words->items + 1, .count = words->count - 1};
    if (!check_usage(invocation, error) || !find_working_folder(invocation, error))
        return EXIT_ERROR;
    return command->asks ? run_on_index(invocation, error) : command->run(invocation, error);
}

static void report(Invocation *invocation, const Error *error)
{
    if (arguments_have(&invocation->arguments, OPTION_JSON)) {
        shape_error(&invocation->output.text, error->message);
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
    if (arguments_parse(&invocation.arguments, argv + (argc > 0), &error))
        code = dispatch(&invocation, &error);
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
