/* refscope index and refscope link. */
#include "faces/cli/command.h"

#include "index/driver/indexer.h"

enum { DEFAULT_CACHE_MEGABYTES = 8000 };

static const Parameter path_operand = {
    .name = "path",
    .type = PARAMETER_PATH,
    .placeholder = "PATH",
    .repeats = true,
    .is_optional = true,
};

static const Parameter shard_operand = {
    .name = "shard",
    .type = PARAMETER_PATH,
    .placeholder = "SHARD",
    .repeats = true,
};

static const Parameter root_option = {
    .name = "root",
    .type = PARAMETER_FOLDER,
    .placeholder = "DIR",
    .help = "the top of the tree (default: the sources' git top level)",
};

static const Parameter map_option = {
    .name = "map",
    .type = PARAMETER_TEXT,
    .placeholder = "FROM=TO",
    .help = "read the database's folder FROM as the folder TO",
    .repeats = true,
};

static const Parameter jobs_option = {
    .name = "jobs",
    .type = PARAMETER_NUMBER,
    .placeholder = "N",
    .help = "parse N units at once (default: one per processor)",
    .letter = 'j',
    .least = 1,
};

static const Parameter share_option = {
    .name = "share",
    .type = PARAMETER_WORD,
    .placeholder = "WHEN",
    .help = "parse common headers once: auto, always or never",
    .words = WORDS([SHARE_AUTO] = "auto", [SHARE_ALWAYS] = "always", [SHARE_NEVER] = "never"),
};

static const Parameter guess_option = {
    .name = "guess",
    .type = PARAMETER_WORD,
    .placeholder = "WHICH",
    .help = "parse files that no command reads: auto, all or none",
    .words = WORDS([GUESS_AUTO] = "auto", [GUESS_ALL] = "all", [GUESS_NONE] = "none"),
};

static const Parameter compiled_only_option = {
    .name = "compiled-only",
    .type = PARAMETER_FLAG,
    .help = "keep only what the compiler read",
};

static const Parameter exclude_option = {
    .name = "exclude",
    .type = PARAMETER_TEXT,
    .placeholder = "GLOB",
    .help = "leave out matching paths",
    .repeats = true,
};

static const Parameter timeout_option = {
    .name = "timeout",
    .type = PARAMETER_NUMBER,
    .placeholder = "SECONDS",
    .help = "give up on a unit or on git after this long",
    .least = 1,
};

static const Parameter memory_option = {
    .name = "memory",
    .type = PARAMETER_NUMBER,
    .placeholder = "MB",
    .help = "give up on a unit past this (default: 3/4 of all)",
    .least = 1,
};

static const Parameter tablegen_option = {
    .name = "tablegen",
    .type = PARAMETER_PROGRAM,
    .placeholder = "PROGRAM",
    .help = "get TableGen's records from this llvm-tblgen",
};

static const Parameter trust_compiler_option = {
    .name = "trust-compiler",
    .type = PARAMETER_TEXT,
    .placeholder = "GLOB",
    .help = "also ask these compilers for their macros and folders",
    .repeats = true,
};

static const Parameter cache_size_option = {
    .name = "cache-size",
    .type = PARAMETER_NUMBER,
    .placeholder = "MB",
    .help = "the most that the cache keeps (default: 8000)",
};

static const Parameter forget_option = {
    .name = "forget",
    .type = PARAMETER_FLAG,
    .help = "drop the paths and options that the index remembers",
};

static const Parameter save_as_option = {
    .name = "save-as",
    .type = PARAMETER_TEXT,
    .placeholder = "VERSION",
    .help = "also keep the finished index under this name",
};

static const Parameter shard_option = {
    .name = "shard",
    .type = PARAMETER_TEXT,
    .placeholder = "K/N",
    .help = "index part K of N, from 0, for `refscope link`",
};

static const Parameter output_option = {
    .name = "output",
    .type = PARAMETER_PATH,
    .placeholder = "FILE",
    .help = "where the shard goes",
};

static const Parameter profile_option = {
    .name = "profile",
    .type = PARAMETER_FLAG,
    .help = "say where the time went",
};

static bool read_shard(const ParameterValues *values, IndexOptions *request, Error *error)
{
    enum { MOST_SHARDS = 100000 };
    const char *text = parameter_text(values, &shard_option);
    request->output = parameter_text(values, &output_option);
    if (!text != !request->output)
        return error_set(error, "--shard K/N and --output FILE go together");
    if (!text)
        return true;
    if (request->save_as)
        return error_set(error, "a shard is no index, so give --save-as to `refscope link`");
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

static const char *find_setting(const void *settings, const Parameter *option, size_t nth)
{
    return settings_value(settings, option->name, nth);
}

/* The settings may come from the index's folder, so they are checked like a command line. */
static bool read_settings(const Settings *settings, IndexOptions *request, Error *error)
{
    ParameterValues values = {find_setting, settings, "--"};
    if (!parameters_check(index_command.usage.options, &values, error))
        return false;
    request->timeout_seconds = parameter_number(&values, &timeout_option, 0);
    request->share = (ShareMode)parameter_number(&values, &share_option, SHARE_AUTO);
    request->compiled_only = parameter_text(&values, &compiled_only_option) != NULL;
    request->guess = request->compiled_only
                         ? GUESS_NONE
                         : (GuessMode)parameter_number(&values, &guess_option, GUESS_AUTO);
    request->memory_bytes = (uint64_t)parameter_number(&values, &memory_option, 0) * 1000000;
    request->sources.git_seconds = request->timeout_seconds;
    request->cache_bytes =
        (uint64_t)parameter_number(&values, &cache_size_option, DEFAULT_CACHE_MEGABYTES) * 1000000;
    return true;
}

static Settings given_settings(const Invocation *invocation)
{
    Settings given = {0};
    vector_each (path, &invocation->operands)
        settings_add(&given, (Setting){setting_kind(SETTING_PATHS), *path});
    parameters_each (option, index_command.usage.options) {
        const SettingKind *kind = setting_kind(option->name);
        const char *value = NULL;
        for (size_t nth = 0; kind && (value = parameter_nth(&invocation->values, option, nth));
             nth++)
            settings_add(&given, (Setting){kind, value});
    }
    return given;
}

static ExitCode run_link(Invocation *invocation, Error *error)
{
    IndexOptions request = {
        .index_folder = named_index_folder(invocation),
        .save_as = parameter_text(&invocation->values, &save_as_option),
        .forget = arguments_have(&invocation->arguments, &forget_option),
    };
    return indexer_link(&invocation->operands, &request, error) ? EXIT_DONE : EXIT_ERROR;
}

static ExitCode run_index(Invocation *invocation, Error *error)
{
    const Arguments *arguments = &invocation->arguments;
    Settings given = given_settings(invocation);
    IndexOptions request = {
        .index_folder = named_index_folder(invocation),
        .save_as = parameter_text(&invocation->values, &save_as_option),
        .profile = arguments_have(arguments, &profile_option),
        .forget = arguments_have(arguments, &forget_option),
        .jobs = parameter_number(&invocation->values, &jobs_option, 0),
        .given = &given,
        .read_settings = read_settings,
    };
    bool ok = read_shard(&invocation->values, &request, error) && indexer_run(&request, error);
    settings_release(&given);
    return ok ? EXIT_DONE : EXIT_ERROR;
}

const Command index_command = {
    .usage.name = "index",
    .usage.summary = "build the index, or bring it up to date",
    .usage.details =
        "PATH is a compile_commands.json, a folder that has one (also in build/), or a\n"
        "source tree without one. Several databases are several configurations of one\n"
        "tree. The index goes to ROOT/.refscope. Without PATH, the last run is repeated,\n"
        "and the first takes the working folder. --exclude, --tablegen and\n"
        "--trust-compiler hold until --forget.\n",
    .usage.operands = PARAMETERS(&path_operand),
    .usage.options =
        PARAMETERS(&root_option, &map_option, &jobs_option, &share_option, &guess_option,
                   &compiled_only_option, &exclude_option, &timeout_option, &memory_option,
                   &tablegen_option, &trust_compiler_option, &cache_size_option, &forget_option,
                   &save_as_option, &shard_option, &output_option, &profile_option),
    .run = run_index,
};

const Command link_command = {
    .usage.name = "link",
    .usage.summary = "build the index from the shards of a cluster run",
    .usage.details =
        "Each SHARD is the --output of one `refscope index --shard K/N`, and all N are\n"
        "needed. The index goes to ROOT/.refscope, or without the tree to ./.refscope.\n",
    .usage.operands = PARAMETERS(&shard_operand),
    .usage.options = PARAMETERS(&forget_option, &save_as_option),
    .run = run_link,
};
