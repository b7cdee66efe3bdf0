/* /api/v1/COMMAND: what that command prints with --json. */
#ifndef REFSCOPE_FACES_HTTP_API_H
#define REFSCOPE_FACES_HTTP_API_H

#include "faces/http/route.h"

/* Appends a line of JSON, which may tell of an error, and gives the HTTP status. If the index is at
 * fault it gives 500 with nothing appended, and `error` says why. */
unsigned api_answer(const Page *page, const char *command, const RequestUrl *location);
bool api_runs_git(const char *command);

#endif
