/* refscope index and refscope link. */
#include "faces/cli/command.h"

#include "index/driver/indexer.h"

enum { DEFAULT_CACHE_MEGABYTES = 8000 };

static bool read_share_mode(const char *name, ShareMode *mode, Error *error)
{
    static const char *const names[] = {
        [SHARE_AUTO] = "auto", [SHARE_ALWAYS] = "always", [SHARE_NEVER] = "never"};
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

static const char *find_setting(const void *settings, const char *name, size_t nth)
{
    return settings_value(settings, name, nth);
}

static bool read_settings(const Settings *settings, IndexOptions *request, Error *error)
{
    Parameters parameters = {find_setting, settings, "--", NULL};
    unsigned cache_megabytes = DEFAULT_CACHE_MEGABYTES;
    unsigned memory_megabytes = 0;
    bool ok = parameter_number(&parameters, "timeout", 1, &request->timeout_seconds, error) &&
              parameter_number(&parameters, "memory", 1, &memory_megabytes, error) &&
              parameter_number(&parameters, "cache-size", 0, &cache_megabytes, error) &&
              read_share_mode(settings_value(settings, "share", 0), &request->share, error);
    request->tablegen = settings_value(settings, "tablegen", 0);
    request->compiled_only = settings_value(settings, "compiled-only", 0) != NULL;
    request->memory_bytes = (uint64_t)memory_megabytes * 1000000;
    request->sources.git_seconds = request->timeout_seconds;
    request->cache_bytes = (uint64_t)cache_megabytes * 1000000;
    return ok;
}

static Settings given_settings(const Invocation *invocation)
{
    Settings given = {0};
    vector_each (path, &invocation->operands)
        settings_add(&given, (Setting){setting_kind(SETTING_PATHS), *path});
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const SettingKind *kind = setting_kind(options[id].name);
        vector_each (value, &invocation->arguments.values[id])
            if (kind)
                settings_add(&given, (Setting){kind, *value ? *value : ""});
    }
    return given;
}

ExitCode run_link(Invocation *invocation, Error *error)
{
    bool forget = arguments_have(&invocation->arguments, OPTION_FORGET);
    return indexer_link(&invocation->operands, named_index_folder(invocation), forget, error)
               ? EXIT_DONE
               : EXIT_ERROR;
}

ExitCode run_index(Invocation *invocation, Error *error)
{
    const Arguments *arguments = &invocation->arguments;
    Settings given = given_settings(invocation);
    IndexOptions request = {
        .index_folder = named_index_folder(invocation),
        .profile = arguments_have(arguments, OPTION_PROFILE),
        .forget = arguments_have(arguments, OPTION_FORGET),
        .given = &given,
        .read_settings = read_settings,
        .share = SHARE_AUTO,
    };
    Parameters parameters = parameters_of(invocation);
    bool ok = parameter_number(&parameters, "jobs", 1, &request.jobs, error) &&
              read_shard(arguments, &request, error) && indexer_run(&request, error);
    settings_release(&given);
    return ok ? EXIT_DONE : EXIT_ERROR;
}
