/* The commands, and what each one is given to work with. */
#ifndef REFSCOPE_FACES_CLI_COMMAND_H
#define REFSCOPE_FACES_CLI_COMMAND_H

#include "faces/cli/arguments.h"
#include "faces/cli/output.h"
#include "questions/catalog.h"

typedef enum { EXIT_DONE, EXIT_NOTHING_FOUND, EXIT_ERROR } ExitCode;

typedef struct Command Command;

typedef struct {
    Arena arena;
    Arguments arguments;
    const Command *command;
    Strings operands;       /* the words after the command's name */
    ParameterValues values; /* of the operands and the options */
    const char *working_folder;
    Output output;
    Query *query; /* begun, if the command `asks` */
} Invocation;

/* Fills `error` if, and only if, it gives EXIT_ERROR. */
typedef ExitCode CommandFunction(Invocation *invocation, Error *error);

struct Command {
    Usage usage;
    CommandFunction *run;
    bool asks;                   /* it reads the index, and prints to `output` */
    const QuestionRow *question; /* the row that it was made from, or NULL */
};

/* The commands that are no questions. Each is defined beside the function that runs it. */
extern const Command index_command, link_command, serve_command, export_command, lsp_command,
    mcp_command, check_command, dump_command;

/* The options that only the command line has, and that several commands share. */
extern const Parameter context_option, csv_option, json_option, index_option, help_option,
    version_option;
/* Those that every command takes, and those that are offered before a command is named. */
extern const Parameter *const common_options[], *const general_options[];

/* Every command, in the order that help lists them. Here a command's options are complete: they
 * include the common ones, and those that choose how an answer is printed. */
typedef struct {
    const Command *items;
    size_t count;
    ParameterList options; /* of all commands, each name once */
} Commands;

Commands commands_list(Arena *arena);
/* Fails, naming the cause, if there is no such command. */
const Command *commands_find(const Commands *commands, const char *name, Error *error);
/* The one of `options` that a user who typed `name` may have meant, or NULL. `name` has no dashes,
 * and may go on with "=VALUE". */
const Parameter *option_meant(ParameterList options, const char *name);

/* The operands as help shows them, such as "FORMAT OUTPUT" or "[PATH...]". */
const char *help_operands(Arena *arena, const Usage *usage);
/* What help says of an option, as a phrase. */
const char *help_option_phrase(Arena *arena, const Parameter *option);
/* The details, and then what the operands mean, as whole lines. */
const char *help_details(Arena *arena, const Usage *usage);
void help_overview(Arena *arena, Buffer *out, const Commands *commands);
void help_command(Arena *arena, Buffer *out, const Usage *usage);

/* The folder that --index or REFSCOPE_INDEX names, or NULL. */
const char *named_index_folder(const Invocation *invocation);
/* That folder, else the nearest .refscope at or above the working folder. */
const char *find_index_folder(Invocation *invocation, Error *error);
/* The index in that folder, or the version that --rev names. The caller closes it. */
Query *open_index(Invocation *invocation, Error *error);

/* Answers `invocation->command->question`. */
CommandFunction run_question;

#endif
