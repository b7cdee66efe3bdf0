/* Commands that list places, asked by name and with parameters as text. The command line, the HTTP
 * API and other faces all ask through here, so they take the same things and mean the same. */
#ifndef REFSCOPE_QUESTIONS_REQUEST_H
#define REFSCOPE_QUESTIONS_REQUEST_H

#include "query/search/search.h"

/* A parameter is "target", "q", or the name of an option without its dashes. */
typedef struct {
    /* The value that was given for the `nth` time, from 0; NULL if there is none. */
    const char *(*find)(const void *context, const char *name, size_t nth);
    const void *context;
    const char *dashes;         /* what stands before an option's name in a message */
    const char *working_folder; /* that paths may start from, or NULL */
} Parameters;

/* The last value, or NULL. */
const char *parameter_text(const Parameters *parameters, const char *name);
/* Given, and neither "0" nor "false". */
bool parameter_is_set(const Parameters *parameters, const char *name);
/* Leaves `number` alone if there is no such parameter. */
bool parameter_number(const Parameters *parameters, const char *name, unsigned least,
                      unsigned *number, Error *error);
/* From "limit" and "offset". */
bool parameter_paging(const Parameters *parameters, unsigned default_limit, Paging *paging,
                      Error *error);

typedef struct {
    bool has_targets;
    SymbolList targets;
    Results results;
} Answer;

bool request_is_known(const char *command);
bool request_answer(Query *query, const char *command, const Parameters *parameters, Answer *answer,
                    Error *error);

/* `summarizes` is as in SearchQuestion. */
bool request_search(Query *query, const Parameters *parameters, bool summarizes,
                    SearchAnswer *answer, Error *error);

#endif
