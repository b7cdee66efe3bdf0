/* What a change touches. git only names the files and gives their old text. The comparison is with
 * the indexed text, so every line number is the index's own. */
#ifndef REFSCOPE_QUESTIONS_IMPACT_H
#define REFSCOPE_QUESTIONS_IMPACT_H

#include "base/arena.h"
#include "questions/request.h"

/* "target" is the revision, by default HEAD. The answer's targets are the touched symbols, and its
 * results their definitions, uses, callers, overriders and derived classes. It cites each
 * file that git lists, since the index may lack its changes. All of it borrows from `arena` too. */
bool impact_answer(Query *query, const Parameters *parameters, Arena *arena, Answer *answer,
                   Error *error);

#endif
