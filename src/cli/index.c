/* refscope index. */
#include "cli/command.h"

#include "indexer/indexer.h"

static bool read_share_mode(const Arguments *arguments, ShareMode *mode, Error *error)
{
    static const char *const names[] = {
        [SHARE_AUTO] = "auto", [SHARE_ALWAYS] = "always", [SHARE_NEVER] = "never"};
    const char *name = arguments_text(arguments, OPTION_SHARE);
    if (!name)
        return true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (string_equal(name, names[i])) {
            *mode = (ShareMode)i;
            return true;
        }
    }
    return error_set(error, "--share takes auto, always or never, not '%s'", name);
}

ExitCode run_index(Invocation *invocation, Error *error)
{
    const Arguments *arguments = &invocation->arguments;
    IndexOptions request = {
        .sources = {.paths = invocation->operands,
                    .root = arguments_text(arguments, OPTION_ROOT),
                    .excludes = arguments->values[OPTION_EXCLUDE]},
        .index_folder = named_index_folder(invocation),
        .cache_bytes = (uint64_t)4096 << 20,
        .share = SHARE_AUTO,
        .compiled_only = arguments_have(arguments, OPTION_COMPILED_ONLY),
        .profile = arguments_have(arguments, OPTION_PROFILE),
    };
    bool ok = arguments_number(arguments, OPTION_JOBS, 1, &request.jobs, error) &&
              arguments_number(arguments, OPTION_TIMEOUT, 1, &request.timeout_seconds, error) &&
              read_share_mode(arguments, &request.share, error) && indexer_run(&request, error);
    return ok ? EXIT_DONE : EXIT_ERROR;
}
