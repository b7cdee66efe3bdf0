/* refscope index and refscope link. */
#include "cli/command.h"

#include "indexer/indexer.h"

enum { DEFAULT_CACHE_MEGABYTES = 8000 };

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

static bool read_shard(const Arguments *arguments, IndexOptions *request, Error *error)
{
    enum { MOST_SHARDS = 100000 };
    const char *text = arguments_text(arguments, OPTION_SHARD);
    request->output = arguments_text(arguments, OPTION_OUTPUT);
    if (!text != !request->output)
        return error_set(error, "--shard K/N and --output FILE go together");
    if (!text)
        return true;
    char *slash = NULL;
    char *end = NULL;
    unsigned long number = strtoul(text, &slash, 10);
    unsigned long count = *slash == '/' ? strtoul(slash + 1, &end, 10) : 0;
    if (count > MOST_SHARDS)
        return error_set(error, "--shard takes at most %d shards, not '%s'", MOST_SHARDS, text);
    if (slash == text || number >= count || *end)
        return error_set(error, "--shard takes K/N with K from 0 to N-1, such as 0/4, not '%s'",
                         text);
    request->shard_number = (unsigned)number;
    request->shard_count = (unsigned)count;
    return true;
}

ExitCode run_link(Invocation *invocation, Error *error)
{
    return indexer_link(&invocation->operands, named_index_folder(invocation), error) ? EXIT_DONE
                                                                                      : EXIT_ERROR;
}

ExitCode run_index(Invocation *invocation, Error *error)
{
    const Arguments *arguments = &invocation->arguments;
    IndexOptions request = {
        .sources = {.paths = invocation->operands,
                    .root = arguments_text(arguments, OPTION_ROOT),
                    .excludes = arguments->values[OPTION_EXCLUDE]},
        .index_folder = named_index_folder(invocation),
        .tablegen = arguments_text(arguments, OPTION_TABLEGEN),
        .share = SHARE_AUTO,
        .compiled_only = arguments_have(arguments, OPTION_COMPILED_ONLY),
        .profile = arguments_have(arguments, OPTION_PROFILE),
    };
    Parameters parameters = parameters_of(invocation);
    unsigned cache_megabytes = DEFAULT_CACHE_MEGABYTES;
    unsigned memory_megabytes = 0;
    bool ok = parameter_number(&parameters, "jobs", 1, &request.jobs, error) &&
              parameter_number(&parameters, "timeout", 1, &request.timeout_seconds, error) &&
              parameter_number(&parameters, "memory", 1, &memory_megabytes, error) &&
              parameter_number(&parameters, "cache-size", 0, &cache_megabytes, error) &&
              read_share_mode(arguments, &request.share, error) &&
              read_shard(arguments, &request, error);
    request.memory_bytes = (uint64_t)memory_megabytes * 1000000;
    request.sources.git_seconds = request.timeout_seconds;
    request.cache_bytes = (uint64_t)cache_megabytes * 1000000;
    return ok && indexer_run(&request, error) ? EXIT_DONE : EXIT_ERROR;
}
