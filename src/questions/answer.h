/* What a question gives, before a face turns it into text, JSON or CSV. */
#ifndef REFSCOPE_QUESTIONS_ANSWER_H
#define REFSCOPE_QUESTIONS_ANSWER_H

#include "query/search/search.h"
#include "questions/table_answer.h"

/* A face has one printer for each kind, and knows no question by its name. */
typedef enum {
    ANSWER_PLACES,
    ANSWER_SEARCH,
    ANSWER_TABLE,
    ANSWER_STATUS,
    ANSWER_REPORT, /* the question has worded all of it: see report.h */
} AnswerKind;

typedef struct {
    size_t count, total; /* of its items: on this page, and on all */
    bool truncated;
    bool is_uncounted; /* more follow, but `total` does not count them all */
} ReportPage;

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
        ReportPage page; /* ANSWER_REPORT */
    };
    /* What the question has worded itself: whole lines, or for JSON members with a comma after
     * each. It stands before any places. */
    Slice report;
    const char *const *headings; /* of the groups of results, where they have any */
    bool is_found;               /* though there is no result, as after a removal */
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
