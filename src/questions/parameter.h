/* Typed parameters. A definition says once what a parameter is called and which values it takes.
 * The checks and their messages, help, the shells' completions and MCP's schemas follow from it.
 *
 * A face hands over what it was given as text, in a ParameterValues. Check it with
 * parameters_check, and from then on reading cannot fail. */
#ifndef REFSCOPE_QUESTIONS_PARAMETER_H
#define REFSCOPE_QUESTIONS_PARAMETER_H

#include "base/error.h"

#include <stddef.h>

typedef enum {
    PARAMETER_FLAG,   /* it takes no value on the command line */
    PARAMETER_NUMBER, /* a whole one, from `least` to `most` */
    PARAMETER_WORD,   /* one of `words` */
    /* The rest take any text, and differ in what a shell completes them to. */
    PARAMETER_TEXT,
    PARAMETER_TARGET, /* it names symbols, and may begin with a file */
    PARAMETER_PATH,   /* of a file or a folder */
    PARAMETER_FOLDER,
    PARAMETER_PROGRAM,
} ParameterType;

/* An option, or an operand: an argument that the command line takes by its position. */
typedef struct {
    const char *name; /* without dashes; HTTP and MCP call an operand by it too */
    ParameterType type;
    const char *placeholder;  /* what help calls its value, such as N; NULL for a flag */
    const char *help;         /* for an option a phrase; for an operand whole lines, or NULL */
    char letter;              /* of its short form, or 0 */
    bool repeats;             /* all its values count, and not just the last */
    unsigned least, most;     /* `most` is 0 for no bound */
    const char *const *words; /* they end with NULL */
    const char *mcp_name;     /* NULL, unless MCP calls it otherwise */

    /* For operands. */
    bool is_optional;
    const char *if_missing; /* the error of HTTP and MCP, which a question's operand needs */
} Parameter;

/* It ends with NULL, and may be NULL itself. */
typedef const Parameter *const *ParameterList;

/* These are for definitions outside functions, where a compound literal lasts for ever. */
#define PARAMETERS(...) ((const Parameter *const[]){__VA_ARGS__, NULL})
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs the next statement with `item` pointing at each parameter. */
#define parameters_each(item, list)                                                                \
    for (const Parameter *item, *const *item##_at = (list); item##_at && (item = *item##_at);      \
         item##_at++)

/* NULL if the list has none of that name. */
const Parameter *parameters_find(ParameterList list, const char *name);

/* How a question or a command is called, and what its help says. */
typedef struct {
    const char *name;
    const char *summary; /* a phrase, for the list of commands */
    const char *details; /* whole lines */
    ParameterList operands, options;
} Usage;

typedef struct {
    /* The value that was given for the `nth` time, from 0; NULL if there is none. */
    const char *(*find)(const void *context, const Parameter *parameter, size_t nth);
    const void *context;
    const char *dashes; /* what stands before an option's name in a message */
} ParameterValues;

/* Fails at the first value that does not fit its parameter's type. */
bool parameters_check(ParameterList list, const ParameterValues *values, Error *error);
bool parameter_check(const Parameter *parameter, const ParameterValues *values, Error *error);
/* The same for the options. It also fails if an operand is missing. */
bool usage_check(const Usage *usage, const ParameterValues *values, Error *error);

/* The `nth` value, from 0, or NULL. */
const char *parameter_nth(const ParameterValues *values, const Parameter *parameter, size_t nth);
/* The last value, or NULL. */
const char *parameter_text(const ParameterValues *values, const Parameter *parameter);
/* Given, and neither "0" nor "false". */
bool parameter_is_set(const ParameterValues *values, const Parameter *parameter);
/* A number, or a word's position in `words`. It is `otherwise` if none was given. */
unsigned parameter_number(const ParameterValues *values, const Parameter *parameter,
                          unsigned otherwise);

#endif
