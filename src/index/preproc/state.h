/* What the files of the preprocessor share among themselves. Start at pp_read_to_end in read.c.
 *
 *     preprocessor.c   the entry points, and the texts of files
 *     read.c           goes through a file, from one directive to the next
 *     condition.c      chooses the branches of conditionals, with evaluate.c
 *     include.c        #include and __has_include
 *     embed.c          #embed and __has_embed
 *     pragma.c         the pragmas that change later text
 *     clauses.c        the names in the pragmas of OpenMP and OpenACC
 *     macro.c          makes macros
 *     expand.c         expands them
 *
 * These write down what happened:
 *
 *     region.c         cuts the text into the trace's pieces and parts
 *     uses.c           traces which macros the text depends on
 *     facts.c          adds the macros' definitions and uses to the harvest
 *     calls.c          notes which definitions each call reaches
 *     words.c          lists the words that reach the parser
 *     script.c         keeps what a header did, for later scans
 *
 * And these find the uses that give the same facts with another macro, so that more text can be
 * shared:
 *
 *     quote.c          words that only go into assembler text
 *     vary.c           names such as KBUILD_MODNAME, which each unit defines anew
 *     counter.c        __COUNTER__
 */
#ifndef REFSCOPE_INDEX_PREPROC_STATE_H
#define REFSCOPE_INDEX_PREPROC_STATE_H

#include "base/chains.h"
#include "facts/bindings.h"
#include "index/preproc/preprocessor.h"
#include "index/preproc/script.h"
#include "text/macros/expander.h"

#define PACKING_NAME "$pack"

/* A token's `watch` says that it may need special care if it reaches the compiler. It is the
 * number, from 1, of the watched word that it came from (see quote.c), or one of the three kinds
 * here. */
enum {
    MOST_WATCHED = 60,
    WATCH_TEXT,    /* the string of a name that varies: see vary.c */
    WATCH_STRING,  /* # made it of watched words */
    WATCH_COUNTER, /* a value of __COUNTER__ */
};
enum { WATCH_MASK = 63 };

/* What is worked out about a macro when it is first needed. */
typedef struct {
    const char *definition; /* a copy that never moves */
    MacroBody body;
    uint32_t yield;     /* for a scan: about how many tokens it expands to; 0 until known */
    uint32_t last_call; /* the serial of the last call that reached it */
    bool is_harvested;  /* its symbol is in the harvest */
} KnownMacro;

typedef struct {
    uint32_t name, count;
    UseKind use;
} ScannedWord;

/* For scanning: the text between two directives. */
typedef struct {
    const ScannedWord *words;
    const char *braces; /* those it leaves unmatched: '}', or a CONTEXT_ plus '0' for '{' */
    uint32_t word_count, tokens;
    uint32_t macro_after; /* the macro that the following #define makes, plus one; else 0 */
} Stretch;

typedef struct {
    SourceFile source;
    Stretch *stretches;    /* one before each directive, and one at the end */
    uint64_t trimmed_text; /* the hash of the text that they describe, once that was dropped */
    bool has_text, has_directives;
} OpenFile;

/* A file being read. */
typedef struct {
    uint32_t file, visit, lookup;
    uint32_t folder, found_in; /* names: where it lies, and the search folder that led to it */
    const SourceFile *source;
    Lexer lexer;        /* over the text up to the next directive */
    uint32_t directive; /* the next one */
    uint32_t position;  /* all before it is accounted for, as active or not */
    size_t regions;     /* how many were open when it began */
    size_t branches;    /* how many had been noted then */
    bool in_tree;
} FileFrame;

typedef struct {
    uint32_t piece;
    uint32_t endif;      /* the directive that ends it; NONE if its file's end does */
    uint32_t outer_part; /* the part to go on with afterwards, if that has no tokens yet */
    uint32_t home;
    size_t braces; /* how many were open when it began */
} OpenRegion;

typedef struct {
    uint32_t macro;
    uint32_t outer_marker; /* the macro that told of an earlier push of the name, or NONE */
    uint32_t outer;        /* that push, from 1; or 0 */
} PushedMacro;

typedef struct {
    PpToken word;
    bool matters; /* it did more than go into a string */
} Watched;

/* The chain of names that was just read: see words.h. */
typedef struct {
    uint32_t owner;
    uint8_t steps;
    bool is_present; /* else an operator came last */
} Operand;

typedef enum {
    BRACKET_PLAIN,
    BRACKET_AROUND_ATTRIBUTES, /* the outer one of __attribute__((...)) */
    BRACKET_ATTRIBUTES,
    BRACKET_OWN_WORDS, /* the arguments of an attribute that takes no names */
    BRACKET_OFFSETOF,
} BracketKind;

typedef struct {
    Operand before;
    BracketKind kind;
    char sign;
    bool is_mixed;     /* it holds more than one chain of names */
    bool dereferences; /* it begins with `*` */
} Bracket;
typedef VECTOR(Bracket) Brackets;

typedef struct {
    ParsedWords words;
    VECTOR(uint8_t) classes; /* by name */
    Brackets brackets;
    Map expanded; /* by place: the words that came out of a macro in part `part` */
    uint32_t part;
    Operand operand;
    BracketKind next_bracket;
    uint8_t lead;
    char last; /* the first byte of the token before */
    bool follows_keyword;
} WordLister;

/* How a name has been used in one stretch of text. */
typedef struct {
    uint32_t epoch;
    uint32_t kinds; /* a bit for each UseKind */
} NotedUses;

/* See script.c. */
typedef struct {
    Scripts all;
    Map by_content;  /* scripts, lookups and regions alike */
    Map first_macro; /* by name: the first that a use which allows others has met */
    Map list_by_region;
    VECTOR(Numbers) lists; /* of those that may be played, the latest first */
    VECTOR(Event) events;  /* of the script being written */
    Numbers set_by;        /* by name: the number of the last writing that set it */
    uint32_t writings;
    bool is_kept;
} ScriptStore;

/* A call in a file, while it is expanded. */
typedef struct {
    uint32_t file, offset, end, part;
    uint32_t serial; /* from 1 */
    uint32_t counts; /* how often it has expanded __COUNTER__ */
    Bindings bindings;
    VECTOR(OpenName) names;
    bool is_open;
    bool is_lost; /* its arguments do not end, or not in its own file */
} CallNotes;

/* See calls.c. */
typedef struct {
    CallNotes notes[2]; /* in the code, and in a directive */
    uint32_t serial;
    Map groups;
    bool is_paused; /* what is being expanded goes into no call's result */
} CallRecorder;

struct Preprocessor {
    Expander expander; /* first: see ExpanderHost */
    Trace *trace;
    const Tree *tree;
    Guide *guide;
    Harvest *harvest;
    HeaderSearch search;
    Strings embed_folders;
    Embeds embeds;
    TextFilter *filter;
    void *filter_data;
    WordLister lister;
    ScriptStore scripts;
    Variation variation;
    CallRecorder calls;
    Arena arena;

    VECTOR(OpenFile *) files; /* by file */
    size_t text_held;         /* by those, in bytes */
    VECTOR(KnownMacro) known; /* by macro */
    Map macro_by_text;        /* those of the command line and the compiler */
    Chains macros_by_file;
    Map sorted_by_file; /* an index in `sorted`, whose ranges are those of `places` */
    VECTOR(Range) sorted;
    Hashes places; /* pairs of an offset and a macro */
    Map harvested_uses;
    Map file_by_opened, folder_by_opened; /* by name */
    Buffer scratch;

    VECTOR(FileFrame) frames;
    VECTOR(OpenRegion) regions;
    VECTOR(uint8_t) braces; /* a CONTEXT_ for each open brace of the tree's text */
    SpanRows branches;      /* those that were taken in the open files: see TracedVisit */
    VECTOR(PushedMacro) pushed;
    Map push_by_name;        /* the latest that is not popped, from 1; or 0 */
    VECTOR(Watched) watched; /* since the last token of the file */

    uint32_t main_file, part;
    bool part_has_tokens;
    VECTOR(NotedUses) noted; /* by name */
    uint32_t epoch;          /* advances whenever a region may have changed any macro */
    uint32_t counter_name, packing_name;
    /* Each is 1 after a keyword such as `asm` or `sizeof`, and more within its parentheses. */
    uint32_t assembler_depth, measure_depth;
    uint32_t main_tokens;
    bool traces_uses, is_broken, in_directive, lacks_header_anyway;
    bool reads_strings;  /* what # makes may become the name of a header */
    uint64_t last_place; /* a pair of the file and the offset of the last token that a file gave */
    PpToken outermost;   /* the first name of the present expansion, where the compiler places it */
    PpToken call;        /* the name in the file whose expansion is going on */
    uint32_t depth;      /* of arguments within arguments */
    uint32_t open_calls; /* whose arguments are being collected */

    size_t most_steps; /* of the expander, in one run */
    const char *refusal;
};

/* As opposed to a token of a macro's body, or a made one. */
static inline bool pp_is_in_file(const PpToken *token)
{
    return token->owner == NONE && token->file != NONE;
}

/* preprocessor.c */
void pp_add_event(Preprocessor *pp, EventKind kind, uint32_t subject, uint32_t macro);
PpToken pp_token(Preprocessor *pp, Slice text, Token token, uint32_t file);

static inline PpToken pp_take_token(Preprocessor *pp, Lexer *lexer, uint32_t file)
{
    PpToken token = expander_lex(&pp->expander, lexer);
    token.file = file;
    return token;
}

OpenFile *pp_open(Preprocessor *pp, uint32_t file);

void pp_refuse(Preprocessor *pp, const char *cause);

/* macro.c */

/* The pointer lasts until the next macro is made. */
static inline KnownMacro *pp_known_macro(Preprocessor *pp, uint32_t macro)
{
    while (pp->known.count <= macro)
        vector_push(&pp->known, (KnownMacro){0});
    return &pp->known.items[macro];
}

/* The macro for a definition that no file has. Equal texts give the same macro. */
uint32_t pp_text_macro(Preprocessor *pp, Slice definition, MacroOrigin origin);
void pp_define(Preprocessor *pp, const FileFrame *frame, uint32_t directive);
/* The pointer lasts until the next macro is made. */
const MacroBody *pp_body(Preprocessor *pp, uint32_t macro);
/* What follows #define. It lasts as long as the preprocessor. */
const char *pp_definition(Preprocessor *pp, uint32_t macro);
/* True the first time that it is asked with this serial. */
bool pp_is_new_in_call(Preprocessor *pp, uint32_t macro, uint32_t serial);

/* uses.c */
/* Traces that text depends on a name, and gives its macro or NONE. */
uint32_t pp_use(Preprocessor *pp, uint32_t name, UseKind use);
/* The same for all that the macro's body mentions, too. Gives about how many tokens it expands
 * to. */
uint32_t pp_use_deeply(Preprocessor *pp, uint32_t name, UseKind use);
/* Adds a site to the trace, so that each replay decides which macro is used there. */
void pp_add_site(Preprocessor *pp, TraceSite site);
/* How a word is used that may be a macro, unless no parenthesis follows. */
UseKind pp_use_kind(const Preprocessor *pp, const PpToken *word);
void pp_set_macro(Preprocessor *pp, uint32_t name, uint32_t macro);

/* facts.c */
void pp_harvest_definition(Preprocessor *pp, const FileFrame *frame, const Directive *directive,
                           uint32_t macro);
void pp_harvest_use(Preprocessor *pp, const PpToken *token, uint32_t macro);

/* expand.c */
extern const ExpanderHost pp_expander_host;
/* Reads the tokens after a directive's name, until pp_end_operand. */
void pp_begin_operand(Preprocessor *pp, const FileFrame *frame, const Directive *directive);
void pp_end_operand(Preprocessor *pp);
PpToken pp_next_expanded(Preprocessor *pp);

/* calls.c, in the order of the calls */
/* For a macro's name in a file. It does nothing among the arguments of another. */
void pp_begin_call(Preprocessor *pp, const PpToken *name);
/* The call has expanded a name's present macro, or met the name where it could be one. */
void pp_bind(Preprocessor *pp, uint32_t name, UseKind use);
/* Directives stood among the arguments, from offset `start` up to the token `next`. */
void pp_skip_in_call(Preprocessor *pp, uint32_t start, const PpToken *next);
/* For the last token of each call that it makes. */
void pp_extend_call(Preprocessor *pp, const PpToken *last);
void pp_count_in_call(Preprocessor *pp);
/* Call it before any more of the file is read, unless that is read as arguments. */
void pp_end_call(Preprocessor *pp);
void pp_release_calls(Preprocessor *pp);

/* quote.c */
/* Expands an argument of one word and watches it, or gives false if it is not worth watching. */
bool pp_watch_argument(Preprocessor *pp, const PpToken *word, PpTokens *expanded);
void pp_all_watched_matter(Preprocessor *pp);
/* Traces the watched words. Call it before any more of the file is read. */
void pp_end_watches(Preprocessor *pp);
/* The `watch` of the string that # makes of these tokens. */
unsigned pp_watch_of_string(Preprocessor *pp, const PpToken *tokens, size_t count);
/* The `watch` of the token that ## has made of two. */
unsigned pp_watch_of_paste(const PpToken *left, const PpToken *right, const PpToken *made);
/* For each token that comes out of the preprocessor. */
void pp_watch_output(Preprocessor *pp, const PpToken *token);

static inline void pp_token_matters(Preprocessor *pp, const PpToken *token)
{
    if (token->watch && token->watch <= pp->watched.count)
        pp->watched.items[token->watch - 1].matters = true;
}

/* counter.c */
/* Expands __COUNTER__. The token keeps its text. */
PpToken pp_expand_counter(Preprocessor *pp, PpToken token, uint32_t macro);
void pp_counter_matters(Preprocessor *pp);
/* For a word that ## has made. */
void pp_paste_counter(Preprocessor *pp, const PpToken *made);

/* vary.c */

/* Traces and harvests a test of whether a word is a macro, and gives the answer. */
bool pp_test_defined(Preprocessor *pp, const PpToken *word);
/* Whether a use of the name's present macro, here, is a USE_TEXT. */
bool pp_is_text_use(Preprocessor *pp, uint32_t name);
/* Traces a word as one, if it is. */
bool pp_use_as_text(Preprocessor *pp, const PpToken *word);
/* For the uses as text since the last token of the file. */
void pp_texts_matter(Preprocessor *pp);
/* The lexer stands after the macro's name. */
bool pp_may_be_text(Lexer lexer, bool takes_arguments);

/* script.c */
/* For a piece that has just ended. */
void pp_write_script(Preprocessor *pp, uint32_t piece);
/* Reads a guarded header by playing scripts. False if none fits, and then nothing has changed. */
bool pp_play_header(Preprocessor *pp, uint32_t file);
void pp_release_scripts(Preprocessor *pp);

/* read.c */
PpToken pp_next_from_file(Preprocessor *pp);
bool pp_file_continues_with_parenthesis(const Preprocessor *pp);
void pp_begin_file(Preprocessor *pp, FileFrame frame);
void pp_read_to_end(Preprocessor *pp);
/* Counts the innermost file's text up to `end` as read. */
void pp_mark_active(Preprocessor *pp, uint32_t end);
/* Goes on after a directive of the innermost file. */
void pp_resume_after(Preprocessor *pp, uint32_t directive);

/* words.c */
/* For each token that comes out of the preprocessor. */
void pp_list_token(Preprocessor *pp, const PpToken *token);
void pp_release_words(Preprocessor *pp);

/* clauses.c */
/* Whether a pragma that begins with this word is a directive of OpenMP or OpenACC to be read. */
bool pp_begins_clauses(const Preprocessor *pp, Slice word);
/* Reads such a pragma's tokens, which the caller has begun, and ends them. */
void pp_read_clauses(Preprocessor *pp);
/* The same for tokens that stand in a string. */
void pp_read_quoted_clauses(Preprocessor *pp);

/* region.c */
/* Tells the guide that the current part goes on from here in the innermost file. */
void pp_note_part_start(Preprocessor *pp);
/* `reusable` is a part without tokens to go on with, or NONE for a new one. */
void pp_begin_part(Preprocessor *pp, uint32_t reusable);
void pp_begin_region(Preprocessor *pp, uint32_t guard_offset, uint32_t guard, uint32_t endif);
void pp_end_region(Preprocessor *pp);
void pp_skip_region(Preprocessor *pp, uint32_t piece);
void pp_add_entry(Preprocessor *pp, uint32_t piece, bool read_here);
/* Goes on with the text around a region that began no part. */
void pp_pass_region(Preprocessor *pp);
void pp_count_tokens(Preprocessor *pp, uint32_t count);
void pp_track_brace(Preprocessor *pp, char brace);
/* What an opening brace means after these two tokens, in the form that Stretch has. */
char pp_opening_brace(Slice second_last, Slice last);

/* condition.c */
void pp_conditional(Preprocessor *pp, uint32_t directive);
void pp_later_branch(Preprocessor *pp, uint32_t directive);
/* Traces which branches the innermost file has taken, as it ends. */
void pp_trace_visit(Preprocessor *pp);

/* evaluate.c: the value of a #if or #elif, whose word `ignored` (an offset) is not traced. */
bool pp_evaluate(Preprocessor *pp, const Directive *directive, uint32_t ignored);

/* include.c */
/* Reads a header's name, with its quotes or brackets. */
void pp_read_header_name(Preprocessor *pp, Buffer *name);
void pp_include_directive(Preprocessor *pp, const Directive *directive);
void pp_include(Preprocessor *pp, Slice spelling, bool is_quoted, bool is_next,
                const GuideInclude *guided);
/* Reads the parenthesized operand of a __has_include. */
bool pp_has_include(Preprocessor *pp, bool is_next);

/* embed.c */
void pp_embed_directive(Preprocessor *pp, const Directive *directive);
/* Reads the parenthesized operand of a __has_embed. Only the compiler knows its value. */
void pp_has_embed(Preprocessor *pp);

/* pragma.c */
void pp_pragma(Preprocessor *pp, const Directive *directive);
/* `string` is the operand of a _Pragma. */
void pp_pragma_operator(Preprocessor *pp, const PpToken *string);
/* Whether a pragma that begins with this word is one that is followed. */
bool pp_names_pragma(const PpToken *word);

#endif
