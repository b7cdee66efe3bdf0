/* refscope serve. */
#include "faces/cli/command.h"

#include "faces/http/server.h"

static const Parameter listen_option = {
    .name = "listen",
    .type = PARAMETER_TEXT,
    .placeholder = "HOST:PORT",
    .help = "default 127.0.0.1:8080; port 0 picks a free one",
};

static const Parameter base_path_option = {
    .name = "base-path",
    .type = PARAMETER_TEXT,
    .placeholder = "/PREFIX",
    .help = "start every URL with it, behind a proxy",
};

static const Parameter access_log_option = {
    .name = "access-log",
    .type = PARAMETER_PATH,
    .placeholder = "FILE",
    .help = "append a line for each request; - for stdout",
};

static const Parameter timeout_option = {
    .name = "timeout",
    .type = PARAMETER_NUMBER,
    .placeholder = "SECONDS",
    .help = "give up on a request after this long",
    .least = 1,
};

static const Parameter history_option = {
    .name = "history",
    .type = PARAMETER_FLAG,
    .help = "also serve blame, logs and commits, from git",
};

static ExitCode run_serve(Invocation *invocation, Error *error)
{
    WebOptions request = {
        .index_folder = find_index_folder(invocation, error),
        .listen = parameter_text(&invocation->values, &listen_option),
        .base_path = parameter_text(&invocation->values, &base_path_option),
        .access_log = parameter_text(&invocation->values, &access_log_option),
        .seconds = parameter_number(&invocation->values, &timeout_option, 0),
        .has_history = parameter_is_set(&invocation->values, &history_option),
    };
    return request.index_folder && web_serve(&request, error) ? EXIT_DONE : EXIT_ERROR;
}

const Command serve_command = {
    .usage.name = "serve",
    .usage.summary = "browse the code in a web browser",
    .usage.details = "Prints the URL, then serves until it is interrupted.\n",
    .usage.options = PARAMETERS(&listen_option, &base_path_option, &access_log_option,
                                &timeout_option, &history_option),
    .run = run_serve,
};
