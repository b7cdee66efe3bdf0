/* How each kind of answer is printed as text. Notes on it go to standard error. */
#ifndef REFSCOPE_FACES_CLI_QUESTIONS_H
#define REFSCOPE_FACES_CLI_QUESTIONS_H

#include "faces/cli/listing.h"

typedef bool PrintFunction(Invocation *invocation, const Answer *answer, Error *error);

/* print_table prints CSV too, and print_status JSON, to which it adds the index's settings. */
PrintFunction print_search, print_table, print_status;

#endif
