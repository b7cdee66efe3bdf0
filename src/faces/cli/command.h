/* The commands, and what each one is given to work with. */
#ifndef REFSCOPE_FACES_CLI_COMMAND_H
#define REFSCOPE_FACES_CLI_COMMAND_H

#include "faces/cli/arguments.h"
#include "faces/cli/output.h"
#include "questions/request.h"

typedef enum { EXIT_DONE, EXIT_NOTHING_FOUND, EXIT_ERROR } ExitCode;

/* What follows a result's line, in brackets. */
typedef enum {
    REMARK_NONE,
    REMARK_CALLER, /* the function that makes the call */
    REMARK_CALLEE, /* the function that it calls */
    REMARK_SYMBOL, /* kind and qualified name, and any doubt */
    REMARK_FILE,   /* that the file's name is the result */
} Remark;

typedef struct Command Command;

typedef struct {
    Arena arena;
    Arguments arguments;
    const Command *command;
    Strings operands; /* the words after the command's name */
    const char *working_folder;
    Output output;
    Query *query; /* begun, if the command `asks` */
} Invocation;

/* Fills `error` if, and only if, it gives EXIT_ERROR. */
typedef ExitCode CommandFunction(Invocation *invocation, Error *error);

struct Command {
    const char *name;
    const char *operands; /* as help shows them */
    size_t least_operands, most_operands;
    const char *summary; /* for the list of commands */
    const char *details; /* whole lines, for its own help */
    OptionSet options;
    CommandFunction *run;
    bool asks;     /* it reads the index, and prints to `output` */
    Remark remark; /* for run_question */
};

extern const Command commands[];
extern const size_t command_count;

/* Fails, naming the cause, if there is no such command. */
const Command *command_find(const char *name, Error *error);

/* Its options, with its first operand as "target" and "q". They borrow the invocation. */
Parameters parameters_of(const Invocation *invocation);

void help_overview(Buffer *out);
void help_command(Buffer *out, const Command *command);

/* The folder that --index or REFSCOPE_INDEX names, or NULL. */
const char *named_index_folder(const Invocation *invocation);
/* That folder, else the nearest .refscope at or above the working folder. */
const char *find_index_folder(Invocation *invocation, Error *error);
/* The index in that folder. The caller closes it. */
Query *open_index(Invocation *invocation, Error *error);

CommandFunction run_index, run_link, run_serve, run_export, run_question, run_search, run_table,
    run_impact, run_status, run_check, run_dump, run_lsp, run_mcp;

#endif
