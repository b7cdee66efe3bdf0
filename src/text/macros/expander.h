/* Macro expansion as the standard describes it, with the GNU comma: collecting a call's arguments,
 * putting them into the body, and keeping the result to be read again.
 *
 * It serves two *hosts*. The indexer's preprocessor runs it over whole units, to learn which macros
 * each call reaches. A reader runs it over one call, to show what that becomes. A host supplies the
 * text, decides which words are macros, and drives the expansion in a loop like this one:
 *
 *     for (;;) {
 *         PpToken token = expander_next(expander);
 *         if (the token is painted, or no macro, or lacks its parenthesis)
 *             return token;
 *         OpenMacroCall call = expander_read_call(expander, &token, body);
 *         expander_replace(expander, &call, macro, NULL);
 *     }
 */
#ifndef REFSCOPE_TEXT_MACROS_EXPANDER_H
#define REFSCOPE_TEXT_MACROS_EXPANDER_H

#include "base/arena.h"
#include "base/map.h"
#include "base/memory.h"
#include "text/lexer.h"

enum { BYTES_PER_STEP = 16, DEEPEST_ARGUMENT = 1000 };

/* Names and macros are numbers that the host gives out. */
typedef struct {
    const char *text;
    uint32_t length;
    uint32_t name; /* NONE unless it is a word */
    /* The expander only carries these, and `watch`. */
    uint32_t file, offset; /* where it is spelled */
    union {
        uint32_t owner;  /* for the indexer: the macro whose body spells it, or NONE */
        uint32_t anchor; /* for a reader: the offset whose line __LINE__ would give here */
    };
    uint16_t parameter; /* in a body: 1 for the first parameter, 0 for none */
    uint8_t kind : 7;   /* a TokenKind */
    bool follows_space : 1;
    bool is_pasted : 1;
    bool is_painted : 1; /* met inside its own expansion, so never expanded again */
    unsigned watch : 6;
} PpToken;

typedef VECTOR(PpToken) PpTokens;

/* Borrowed tokens. */
typedef struct {
    const PpToken *items;
    size_t count;
} TokenRun;

#define PP_END_TOKEN ((PpToken){.text = "", .name = NONE, .file = NONE, .owner = NONE})

static inline Slice pp_spelling(const PpToken *token)
{
    return (Slice){token->text, token->length};
}

static inline bool pp_is(const PpToken *token, const char *text)
{
    return slice_is(pp_spelling(token), text);
}

static inline bool pp_is_byte(const PpToken *token, char byte)
{
    return token->length == 1 && token->text[0] == byte;
}

/* A macro's definition as tokens. */
typedef struct {
    PpToken *tokens;
    uint32_t count, parameters;
    bool takes_arguments, is_variadic;
} MacroBody;

typedef struct Expander Expander;

/* A host puts the Expander first in its own state, and so finds that from the pointer. */
typedef struct {
    /* The number of a word. */
    uint32_t (*name_of)(Expander *expander, Slice word);
    /* The next token of the text, once no expansion has any left. */
    PpToken (*next_from_file)(Expander *expander);
    /* Appends an argument with its macros expanded, usually by reading it between
     * expander_begin_tokens and expander_end_tokens. */
    void (*expand_argument)(Expander *expander, const PpToken *tokens, size_t count, PpTokens *out);
    /* What ## and # make. See expander_made_token. */
    PpToken (*paste)(Expander *expander, const PpToken *left, const PpToken *right);
    PpToken (*quote)(Expander *expander, const PpToken *tokens, size_t count);
    /* Called whenever expander_may_go_on says no. */
    void (*exhausted)(Expander *expander);
} ExpanderHost;

/* Tokens that are read before the rest of the file. */
typedef struct {
    PpTokens tokens;
    size_t at;
    uint32_t macro;     /* NONE for an argument or a directive, whose end reads as TOKEN_END */
    bool ends_in_space; /* something empty stood after a space at its end */
} PendingTokens;

/* Set the first three, and zero the rest. */
struct Expander {
    const ExpanderHost *host;
    const Numbers *defined; /* by name: its macro, or NONE */
    size_t most_expanded;   /* the limit on `expanded` */

    size_t expanded; /* steps, of about one token each, since the host last set it to 0 */
    size_t steps;    /* in all */
    VECTOR(PendingTokens) pending;
    VECTOR(bool) is_disabled; /* by macro: it is being expanded */
    VECTOR(PpTokens) spare;   /* emptied vectors, kept for their memory */
    bool owes_space;          /* to the next token */
    Arena arena;              /* for bodies and made tokens */
    Strings made_text;        /* by name: a copy that never moves, or NULL */
    Buffer scratch;
};

void expander_release(Expander *expander);

/* Counts steps. False past the limit, and then calls give what they have so far. */
static inline bool expander_may_go_on(Expander *expander, size_t steps)
{
    expander->steps += steps;
    expander->expanded += steps;
    if (expander->expanded > expander->most_expanded)
        expander->host->exhausted(expander);
    return expander->expanded <= expander->most_expanded;
}

/* ---- tokens.c: making tokens ---- */

/* The lexer's next token that is no comment. Its file and its owner are NONE. A word that a
 * backslash cuts has the whole name, but the text as it stands. */
PpToken expander_lex(Expander *expander, Lexer *lexer);
/* A token that no file spells. Its text is interned, which bounds the memory for repeats. */
PpToken expander_made_token(Expander *expander, Slice text);
/* The two ways to make one. */
PpToken expander_join(Expander *expander, const PpToken *left, const PpToken *right);
PpToken expander_stringify(Expander *expander, const PpToken *tokens, size_t count);

/* `definition` is what follows #define. The tokens borrow it, and count from its start. */
MacroBody expander_parse_body(Expander *expander, Slice definition);
/* Of its tokens, whatever stands between them. */
uint64_t definition_hash(Slice definition);

/* ---- expander.c: reading ---- */

/* An empty vector, and the way to give one back. */
PpTokens expander_take_tokens(Expander *expander);
void expander_return_tokens(Expander *expander, PpTokens *tokens);

/* Reads `tokens`, which it takes over, until expander_end_tokens. */
void expander_begin_tokens(Expander *expander, PpTokens tokens);
/* The same for a copy. */
void expander_begin_copy(Expander *expander, const PpToken *tokens, size_t count);
void expander_end_tokens(Expander *expander);

/* The next token, not expanded. */
PpToken expander_next(Expander *expander);
/* The same without taking it, or NULL if it is to come from the file. It ends the expansions that
 * have run out, so their macros are enabled again. */
const PpToken *expander_peek(Expander *expander);

typedef struct {
    size_t start, end; /* in the call's `tokens` */
    PpTokens expanded;
    bool is_expanded;
} MacroArgument;

typedef struct {
    MacroBody body;
    PpTokens tokens; /* between the parentheses */
    VECTOR(MacroArgument) arguments;
    PpToken last; /* the closing parenthesis, TOKEN_END if that is missing, or else the name */
    bool follows_space;
    bool omits_last; /* argument, which is not the same as an empty one */
} OpenMacroCall;

/* For a name that was just read. If its macro takes arguments, a parenthesis must come next. */
OpenMacroCall expander_read_call(Expander *expander, const PpToken *name, MacroBody body);
/* Releases the call. Its replacement becomes the last of `pending`. Unless `written` is NULL, that
 * gets the same with the arguments as they were written, in a vector to be given back. */
void expander_replace(Expander *expander, OpenMacroCall *call, uint32_t macro, PpTokens *written);

#endif
