/* What a macro becomes at one place, and what a macro's definition says. */
#ifndef REFSCOPE_QUERY_MACROS_EXPANSION_H
#define REFSCOPE_QUERY_MACROS_EXPANSION_H

#include "query/symbols/symbol.h"

/* Limits for one expansion. */
enum {
    EXPANSION_MOST_BYTES = 100000, /* of its tokens */
    EXPANSION_MOST_STEPS = 1000,   /* that are listed */
    STEP_MOST_BYTES = 1000,        /* of each text of a step */
};

/* A definition that an expansion used. */
typedef struct {
    const char *name;
    Position place;
    const char *source; /* if it has no place: "the compiler", "the command line" or the like */
    Slice text;         /* what follows #define, on one line and cut like a step's */
} UsedMacro;

/* One macro's call, and the body with the arguments put in as they were written. The steps that
 * follow at a greater depth expand first those arguments, and then the macros of the body. */
typedef struct {
    const UsedMacro *macro;
    unsigned depth;
    Slice call, replacement;
} ExpansionStep;

typedef struct {
    Position place; /* of the macro's name */
    Position end;   /* just after the call */
    const char *macro;
    Slice text; /* laid out in lines; empty if nothing is left of the call */
    bool is_cut;
    bool is_stored_body; /* of a macro without parameters, just as a file has it */
    struct {
        const ExpansionStep *items;
        size_t count;
        size_t total; /* also those that are not listed */
    } steps;
    /* If the place has other expansions too: the definitions that not all of them used. */
    struct {
        const UsedMacro *const *items;
        size_t count;
    } own_macros;
    /* What keeps the text from being just what the compiler saw, each worded like an Error. */
    struct {
        const char *const *items;
        size_t count;
    } caveats;
} Expansion;

typedef struct {
    const Expansion *items; /* by place, and for one place in a fixed order; no two alike */
    size_t count;
    bool has_more;
    const char *why_none; /* worded like an Error; NULL if there are any */
} Expansions;

typedef struct {
    /* In a macro's name, also among another's arguments. With column 0, it asks for each call that
     * starts on the line and stands in no other. */
    Position place;
    size_t most; /* 0 for as many as the limits allow */
    bool wants_steps;
} ExpansionQuestion;

/* Whether a token with these symbols is worth asking about. */
bool symbols_have_macro(SymbolList symbols);
bool query_expand(Query *query, ExpansionQuestion question, Expansions *expansions, Error *error);

/* A macro's first definition from its `#`, with one space before each line's backslash, and at most
 * EXPANSION_MOST_BYTES of it. A NUL follows. It is empty for any other symbol, and if no stored
 * text has it. */
bool query_macro_definition(Query *query, const Symbol *symbol, Slice *text, Error *error);

/* Whether the only expansion is just the body of a macro without parameters, so that whoever shows
 * the definition has shown it too. */
bool expansions_repeat_definition(const Expansions *expansions);

/* The start of a text: whole lines if it can, at most so many, and at most so many bytes. */
Slice expansion_start(Slice text, size_t most_lines, size_t most_bytes);

#endif
