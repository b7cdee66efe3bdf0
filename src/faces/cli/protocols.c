/* refscope lsp and refscope mcp. */
#include "faces/cli/command.h"

#include "faces/lsp/lsp.h"
#include "faces/mcp/mcp.h"

ExitCode run_lsp(Invocation *invocation, Error *error)
{
    (void)error;
    /* The protocol asks for status 1 if the client did not say shutdown first. */
    return lsp_serve(stdin, stdout, named_index_folder(invocation), invocation->working_folder)
               ? EXIT_DONE
               : EXIT_NOTHING_FOUND;
}

ExitCode run_mcp(Invocation *invocation, Error *error)
{
    (void)error;
    mcp_serve(stdin, stdout, named_index_folder(invocation), invocation->working_folder);
    return EXIT_DONE;
}
