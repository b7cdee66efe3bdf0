/* Which flags reach libclang. It is a list of what is allowed, because flags can write files and
 * run programs, and every release of a compiler brings new ones. A flag is on it if clang knows it
 * and it changes what the source means: a predefined macro, a feature test, a search path or the
 * grammar. All else is dropped, which also lets more units share a prelude. */
#ifndef REFSCOPE_INDEX_COMPDB_ALLOWLIST_H
#define REFSCOPE_INDEX_COMPDB_ALLOWLIST_H

#include <stdbool.h>

typedef enum {
    OPTION_IGNORED, /* listed only so that its value is not taken for a flag */
    OPTION_MACRO,
    OPTION_INCLUDE_FOLDER, /* from here to OPTION_PRECOMPILED_HEADER, the value is a path */
    OPTION_SYSTEM_FOLDER,
    OPTION_PREFIX, /* -iprefix */
    OPTION_PREFIXED_INCLUDE_FOLDER,
    OPTION_PREFIXED_SYSTEM_FOLDER,
    OPTION_FORCED_HEADER,
    OPTION_PRECOMPILED_HEADER,
    OPTION_LANGUAGE,
    OPTION_DRIVER_MODE,
    OPTION_STANDARD,
    OPTION_TARGET,
    OPTION_SANITIZERS, /* a list, each of which is judged as a switch */
    OPTION_SPECS,
} OptionKind;

/* A flag with a value. */
typedef struct {
    /* The value is the rest of the word, or else the next word. A name's last "=" is left out
     * before a separate value: "--sysroot=" also matches `--sysroot DIR`. */
    const char *name;
    OptionKind kind;
    const char *spelling; /* what libclang gets, before the value */
} CompilerOption;

static inline bool option_takes_path(const CompilerOption *option)
{
    return option->kind >= OPTION_INCLUDE_FOLDER && option->kind <= OPTION_PRECOMPILED_HEADER;
}

/* For a flag that libclang lacks, one that has the same effect on the code. Else `word` itself. */
const char *allowlist_synonym(const char *word);

/* The option that `word` begins, or NULL. `*value` is NULL if it is the next word. */
const CompilerOption *allowlist_option(const char *word, const char **value);

/* Whether a flag of one word may be passed on as it is. */
bool allowlist_has_switch(const char *word);

/* Whether a flag that libclang does not get may go to the build's own compiler, whose macros it can
 * change. */
bool allowlist_has_compiler_switch(const char *word);

#endif
