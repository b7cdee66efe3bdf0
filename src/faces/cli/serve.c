/* refscope serve. */
#include "faces/cli/command.h"

#include "faces/http/server.h"

ExitCode run_serve(Invocation *invocation, Error *error)
{
    WebOptions request = {
        .index_folder = find_index_folder(invocation, error),
        .listen = arguments_text(&invocation->arguments, OPTION_LISTEN),
        .base_path = arguments_text(&invocation->arguments, OPTION_BASE_PATH),
        .access_log = arguments_text(&invocation->arguments, OPTION_ACCESS_LOG),
    };
    Parameters parameters = parameters_of(invocation);
    bool served = request.index_folder &&
                  parameter_number(&parameters, "timeout", 1, &request.seconds, error) &&
                  web_serve(&request, error);
    return served ? EXIT_DONE : EXIT_ERROR;
}
