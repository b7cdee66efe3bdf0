/* refscope lsp and refscope mcp. */
#include "faces/cli/command.h"

#include "faces/lsp/lsp.h"
#include "faces/mcp/mcp.h"

static ExitCode run_lsp(Invocation *invocation, Error *error)
{
    (void)error;
    /* The protocol asks for status 1 if the client did not say shutdown first. */
    return lsp_serve(stdin, stdout, named_index_folder(invocation), invocation->working_folder)
               ? EXIT_DONE
               : EXIT_NOTHING_FOUND;
}

static ExitCode run_mcp(Invocation *invocation, Error *error)
{
    (void)error;
    mcp_serve(stdin, stdout, named_index_folder(invocation), invocation->working_folder);
    return EXIT_DONE;
}

/* The protocol advises servers to take these two, and clients append them unasked. */
static const Parameter stdio_option = {
    .name = "stdio",
    .type = PARAMETER_FLAG,
    .help = "use standard input and output, as it always does",
};

static const Parameter client_option = {
    .name = "clientProcessId",
    .type = PARAMETER_NUMBER,
    .placeholder = "PID",
    .help = "ignored: the server ends when its input does",
};

const Command lsp_command = {
    .usage.name = "lsp",
    .usage.summary = "answer an editor, as a language server",
    .usage.details = "Speaks the Language Server Protocol on standard input and output.\n",
    .usage.options = PARAMETERS(&stdio_option, &client_option),
    .run = run_lsp,
};

const Command mcp_command = {
    .usage.name = "mcp",
    .usage.summary = "answer a coding agent",
    .usage.details = "Speaks the Model Context Protocol on standard input and output.\n",
    .run = run_mcp,
};
