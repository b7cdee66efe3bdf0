/* The command line, split into options and words. Options may stand anywhere before `--`, as
 * `--name VALUE`, `--name=VALUE`, `-n VALUE` or `-nVALUE`. */
#ifndef REFSCOPE_FACES_CLI_ARGUMENTS_H
#define REFSCOPE_FACES_CLI_ARGUMENTS_H

#include "base/error.h"
#include "base/memory.h"

/* In the order that help lists them. */
typedef enum {
    OPTION_ROOT,
    OPTION_JOBS,
    OPTION_SHARE,
    OPTION_COMPILED_ONLY,
    OPTION_EXCLUDE,
    OPTION_TIMEOUT,
    OPTION_MEMORY,
    OPTION_TABLEGEN,
    OPTION_CACHE_SIZE,
    OPTION_FORGET,
    OPTION_SHARD,
    OPTION_OUTPUT,
    OPTION_PROFILE,
    OPTION_LISTEN,
    OPTION_BASE_PATH,
    OPTION_ACCESS_LOG,
    OPTION_ROLE,
    OPTION_PATH,
    OPTION_ORIGIN,
    OPTION_DEPTH,
    OPTION_DOUBTFUL,
    OPTION_ONLY_GENERATED,
    OPTION_WHERE,
    OPTION_SORT,
    OPTION_CSV,
    OPTION_ALL,
    OPTION_REGEX,
    OPTION_CONTEXT,
    OPTION_LIMIT,
    OPTION_OFFSET,
    OPTION_JSON,
    OPTION_INDEX,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} OptionId;

typedef uint64_t OptionSet;
#define OPTION_BIT(id) ((OptionSet)1 << (id))

/* The options that are offered before a command is named. */
#define GENERAL_OPTIONS                                                                            \
    (OPTION_BIT(OPTION_JSON) | OPTION_BIT(OPTION_INDEX) | OPTION_BIT(OPTION_HELP) |                \
     OPTION_BIT(OPTION_VERSION))

typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* what help calls its value; NULL if it takes none */
    const char *help;
    char letter; /* or 0 */
} Option;

extern const Option options[OPTION_COUNT];

/* All zeroes is an empty command line. The strings are those of argv. */
typedef struct {
    Strings words;
    Strings values[OPTION_COUNT]; /* one for each time the option was given */
} Arguments;

/* Reads on after a fault, so that the caller still learns how to report the first one. */
bool arguments_parse(Arguments *arguments, char *const *argv, Error *error);
void arguments_release(Arguments *arguments);

bool arguments_have(const Arguments *arguments, OptionId id);
/* The last value given, or NULL. */
const char *arguments_text(const Arguments *arguments, OptionId id);

#endif
