/* refscope lsp and refscope mcp. */
#include "cli/command.h"

#include "lsp/lsp.h"
#include "mcp/mcp.h"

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
    Query *query = open_index(invocation, error);
    if (!query)
        return EXIT_ERROR;
    mcp_serve(stdin, stdout, query, invocation->working_folder);
    query_close(query);
    return EXIT_DONE;
}
