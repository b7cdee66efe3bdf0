#include "faces/cli/arguments.h"

#include "text/nearest.h"

const Option options[OPTION_COUNT] = {
    [OPTION_ROOT] = {"root", "DIR", "the top of the tree (default: the sources' git top level)", 0},
    [OPTION_JOBS] = {"jobs", "N", "parse N units at once (default: one per processor)", 'j'},
    [OPTION_SHARE] = {"share", "WHEN", "parse common headers once: auto, always or never", 0},
    [OPTION_COMPILED_ONLY] = {"compiled-only", NULL, "keep only what the compiler read", 0},
    [OPTION_EXCLUDE] = {"exclude", "GLOB", "leave out matching paths; may be repeated", 0},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", "give up on a unit, git or a request after this long",
                        0},
    [OPTION_MEMORY] = {"memory", "MB", "give up on a unit past this (default: 3/4 of all)", 0},
    [OPTION_TABLEGEN] = {"tablegen", "PROGRAM", "get TableGen's records from this llvm-tblgen", 0},
    [OPTION_CACHE_SIZE] = {"cache-size", "MB", "the most that the cache keeps (default: 8000)", 0},
    [OPTION_FORGET] = {"forget", NULL, "drop the paths and options that the index remembers", 0},
    [OPTION_SHARD] = {"shard", "K/N", "index part K of N, from 0, for `refscope link`", 0},
    [OPTION_OUTPUT] = {"output", "FILE", "where the shard goes", 0},
    [OPTION_PROFILE] = {"profile", NULL, "say where the time went", 0},
    [OPTION_LISTEN] = {"listen", "HOST:PORT", "default 127.0.0.1:8080; port 0 picks a free one", 0},
    [OPTION_BASE_PATH] = {"base-path", "/PREFIX", "start every URL with it, behind a proxy", 0},
    [OPTION_ACCESS_LOG] = {"access-log", "FILE", "append a line for each request; - for stdout", 0},
    [OPTION_ROLE] = {"role", "ROLE", "only read, write, call or address; may be repeated", 0},
    [OPTION_PATH] = {"path", "PART", "only in paths that have PART; also ^START, END$ and -NOT", 0},
    [OPTION_ORIGIN] = {"origin", "ORIGIN", "only in written or in generated files", 0},
    [OPTION_DEPTH] = {"depth", "N", "follow calls for N steps (default: 1)", 0},
    [OPTION_DOUBTFUL] = {"doubtful", NULL, "list what may be needed though unused, and why", 0},
    [OPTION_ONLY_GENERATED] = {"only-generated", NULL, "list what only generated code uses", 0},
    [OPTION_WHERE] = {"where", "CONDITION", "COLUMN=VALUE or COLUMN~NAME; may be repeated", 0},
    [OPTION_SORT] = {"sort", "COLUMN", "order the rows by it; -COLUMN for descending", 0},
    [OPTION_CSV] = {"csv", NULL, "print comma-separated values", 0},
    [OPTION_ALL] = {"all", NULL, "also files outside the tree, such as system headers", 0},
    [OPTION_REGEX] = {"regex", NULL, "take QUERY as a regular expression", 0},
    [OPTION_CONTEXT] = {"context", "N", "show N lines around each result", 'C'},
    [OPTION_LIMIT] = {"limit", "N", "print at most N results; 0 for all", 0},
    [OPTION_OFFSET] = {"offset", "N", "skip the first N results", 0},
    [OPTION_JSON] = {"json", NULL, "print one JSON object", 0},
    [OPTION_INDEX] = {"index", "DIR", "the folder of index.db (default: $REFSCOPE_INDEX)", 0},
    [OPTION_HELP] = {"help", NULL, "show this help", 'h'},
    [OPTION_VERSION] = {"version", NULL, "print the version", 0},
};

/* The option that `word` names, or OPTION_COUNT. `*attached` is a value within the word. */
static OptionId find_option(const char *word, const char **attached)
{
    bool is_long = word[1] == '-';
    Slice name = {word + 2, is_long ? strcspn(word + 2, "=") : 0};
    const char *rest = name.data + name.length;
    *attached = *rest ? rest + is_long : NULL;
    OptionId id = 0;
    while (id < OPTION_COUNT &&
           !(is_long ? slice_is(name, options[id].name) : word[1] == options[id].letter))
        id++;
    return id;
}

static bool refuse_option(const char *word, Error *error)
{
    const char *name = word + strspn(word, "-");
    Nearest nearest = {.typed = {name, strcspn(name, "=")}};
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        nearest_offer(&nearest, options[id].name);
    return nearest.best
               ? error_set(error, "unknown option %s; did you mean --%s?", word, nearest.best)
               : error_set(error, "unknown option %s; see refscope --help", word);
}

/* Takes the option at `*cursor`, and leaves the cursor on the last word that it used. */
static bool take_option(Arguments *arguments, char *const **cursor, Error *error)
{
    const char *word = **cursor;
    const char *value = NULL;
    OptionId id = find_option(word, &value);
    if (id == OPTION_COUNT)
        return refuse_option(word, error);
    const Option *option = &options[id];
    if (value && !option->value)
        return error_set(error, "--%s takes no value", option->name);
    if (!value && option->value && (*cursor)[1])
        value = *++*cursor;
    if (option->value && !(value && *value))
        return error_set(error, "--%s needs a value: %s", option->name, option->value);
    vector_push(&arguments->values[id], value);
    return true;
}

bool arguments_parse(Arguments *arguments, char *const *argv, Error *error)
{
    bool ok = true;
    bool only_words = false;
    Error later;
    for (; *argv; argv++) {
        const char *word = *argv;
        if (only_words || word[0] != '-' || !word[1])
            vector_push(&arguments->words, word);
        else if (string_equal(word, "--"))
            only_words = true;
        else if (!take_option(arguments, &argv, ok ? error : &later))
            ok = false;
    }
    return ok;
}

void arguments_release(Arguments *arguments)
{
    vector_release(&arguments->words);
    for (size_t id = 0; id < OPTION_COUNT; id++)
        vector_release(&arguments->values[id]);
}

bool arguments_have(const Arguments *arguments, OptionId id)
{
    return arguments->values[id].count > 0;
}

const char *arguments_text(const Arguments *arguments, OptionId id)
{
    return arguments_have(arguments, id) ? vector_last(&arguments->values[id]) : NULL;
}
