/* The one table of questions. The command line with its help, man page and completions, the HTTP
 * API and the MCP tools are all made from its rows, so they take the same things and mean the same.
 *
 * A face finds a row, fills an Inquiry with what the user gave, calls question_ask, and prints the
 * Answer by its kind. docs/dev/contributing.md has the steps for adding a question. */
#ifndef REFSCOPE_QUESTIONS_CATALOG_H
#define REFSCOPE_QUESTIONS_CATALOG_H

#include "history/history.h"
#include "questions/answer.h"
#include "questions/parameter.h"

/* What the command line puts after a result's line, in brackets. */
typedef enum {
    REMARK_NONE,
    REMARK_CALLER, /* the function that makes the call */
    REMARK_CALLEE, /* the function that it calls */
    REMARK_CALL,   /* both */
    REMARK_SYMBOL, /* kind and qualified name, and any doubt */
    REMARK_FILE,   /* that the whole file is the result */
} Remark;

/* One asking of a question. */
typedef struct {
    Query *query; /* begun */
    ParameterValues values;
    const char *working_folder; /* that paths may start from, or NULL */
    Arena *arena;               /* for the answer to borrow from */
    bool is_for_json;           /* which needs a summary of each symbol that a search finds */
    bool needs_no_total;        /* where counting the results past the page is slow */
    bool shows_disk_paths; /* in text: from the working folder, and not as the index has them */
    Asker asker;
    Git git; /* how to run it, without a folder. Its time, if it has one, is the most to be had. */
} Inquiry;

typedef struct QuestionRow QuestionRow;

/* The values are checked, and a parameter that the row does not list reads as absent. The answer
 * begins empty, with its kind set. */
typedef bool AskFunction(const QuestionRow *row, const Inquiry *inquiry, Answer *answer,
                         Error *error);

struct QuestionRow {
    Usage usage;
    AskFunction *ask;
    QuestionKind kind; /* for ask_about_target */
    AnswerKind gives;
    Remark remark;
    bool runs_git;               /* so a server offers it only with --history */
    ParameterList owner_options; /* that only the command line has, since they change something */
};

/* In the order that help lists them. */
extern const QuestionRow questions[];
extern const size_t question_count;

/* Every row takes it. The face reads it, and opens that version as the inquiry's query. */
extern const Parameter rev_option;

/* NULL if there is none of that name. */
const QuestionRow *question_find(const char *name);
/* Checks the values and answers. The files of the results are cited (see query_cite). */
bool question_ask(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error);

#endif
