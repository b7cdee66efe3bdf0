/* refscope serve. */
#include "cli/command.h"

#include "web/web.h"

ExitCode run_serve(Invocation *invocation, Error *error)
{
    WebOptions request = {
        .index_folder = find_index_folder(invocation, error),
        .listen = arguments_text(&invocation->arguments, OPTION_LISTEN),
        .base_path = arguments_text(&invocation->arguments, OPTION_BASE_PATH),
        .access_log = arguments_text(&invocation->arguments, OPTION_ACCESS_LOG),
    };
    return request.index_folder && web_serve(&request, error) ? EXIT_DONE : EXIT_ERROR;
}
