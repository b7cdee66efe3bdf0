/* Answers as JSON, in the shapes that docs/json.md describes and every face shares. An answer is
 * one object, on one line and with no newline. The text is always valid UTF-8. */
#ifndef REFSCOPE_QUESTIONS_ANSWER_JSON_H
#define REFSCOPE_QUESTIONS_ANSWER_JSON_H

#include "base/buffer.h"
#include "questions/answer.h"

/* Appends the answer, whose inquiry must have had `is_for_json`. Its targets become "symbols", and
 * the other symbols that results are about become "related". For a question without a target,
 * "symbols" are those of the results. On failure `out` is as it was. */
bool answer_json(Buffer *out, Query *query, const Answer *answer, Error *error);

/* An ANSWER_STATUS as a value, for a face that adds to it. The caller frees it. */
struct json_object *status_value(Query *query, const Answer *answer);
/* The notes as an array, which the caller owns. */
struct json_object *notes_value(const Answer *answer);

void error_json(Buffer *out, const char *message);

#endif
