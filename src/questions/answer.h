/* What a question gives, before a face turns it into text, JSON or CSV. */
#ifndef REFSCOPE_QUESTIONS_ANSWER_H
#define REFSCOPE_QUESTIONS_ANSWER_H

#include "query/search/search.h"
#include "questions/table_answer.h"

/* A face has one printer for each kind, and knows no question by its name. */
typedef enum { ANSWER_PLACES, ANSWER_SEARCH, ANSWER_TABLE, ANSWER_STATUS } AnswerKind;

enum { ANSWER_MOST_NOTES = 8 };

/* It borrows from the query, and from the arena that the question was given. */
typedef struct {
    AnswerKind kind;
    bool has_targets;           /* the question is about symbols, though it may have found none */
    SymbolList targets;         /* those symbols */
    const char *unknown_target; /* the target as it was typed, if it names no symbol */
    union {
        Results results; /* ANSWER_PLACES */
        SearchAnswer search;
        TableAnswer table;
        IndexStatus status;
    };
    const char *notes[ANSWER_MOST_NOTES];
    size_t note_count;
} Answer;

/* Adds what the reader should know beside the results, worded like an Error. The command line
 * prints it on standard error, JSON has it in "notes", and MCP puts it after the results. The
 * answer borrows the note. */
void answer_add_note(Answer *answer, const char *note);

/* Whether this page has any result or row. */
bool answer_has_results(const Answer *answer);

#endif
