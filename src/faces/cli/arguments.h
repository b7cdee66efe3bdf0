/* The command line, split into options and words. Options may stand anywhere before `--`, as
 * `--name VALUE`, `--name=VALUE`, `-n VALUE` or `-nVALUE`. */
#ifndef REFSCOPE_FACES_CLI_ARGUMENTS_H
#define REFSCOPE_FACES_CLI_ARGUMENTS_H

#include "base/memory.h"
#include "questions/parameter.h"

typedef struct {
    const char *name;  /* the long one */
    const char *value; /* "" for a flag */
} GivenOption;

/* All zeroes is an empty command line. The strings are those of argv. */
typedef struct {
    Strings words;
    VECTOR(GivenOption) options;
    const char *unknown; /* the first option that no command has, as it was typed; or NULL */
} Arguments;

/* `known` has the options of all commands, since an option may stand before the command's name. It
 * reads on after a fault, so that the caller still learns whether to report that as JSON. An
 * unknown option is no fault yet, since the message for it depends on the command. */
bool arguments_parse(Arguments *arguments, ParameterList known, char *const *argv, Error *error);
void arguments_release(Arguments *arguments);

/* The value that an option was given for the `nth` time, from 0, or NULL. */
const char *arguments_value(const Arguments *arguments, const Parameter *option, size_t nth);
bool arguments_have(const Arguments *arguments, const Parameter *option);

#endif
