/* Answers as JSON, in the shapes that docs/cli.md describes and every face shares. Each function
 * appends one object, on one line and with no newline. The text is always valid UTF-8. */
#ifndef REFSCOPE_QUESTIONS_JSON_H
#define REFSCOPE_QUESTIONS_JSON_H

#include "base/buffer.h"
#include "query/search/search.h"
#include "questions/table.h"

/* `targets` become "symbols", and the other symbols that results are about become "related". For a
 * question without a target pass NULL: "symbols" are then those of the results. On failure `out`
 * is as it was. */
bool shape_answer(Buffer *out, Query *query, const SymbolList *targets, const Results *results,
                  Error *error);

/* The question must have had `summarizes`. */
void shape_search(Buffer *out, const SearchAnswer *answer);

/* On failure `out` is as it was. */
bool shape_table(Buffer *out, Query *query, const TableAnswer *answer, Error *error);

void shape_status(Buffer *out, const IndexStatus *status, const Tree *tree);
/* The same as a value, for a face that adds to it. The caller frees it. */
struct json_object *status_value(const IndexStatus *status, const Tree *tree);
void shape_error(Buffer *out, const char *message);

#endif
