/* The names in a file that no compiler explains: unbuilt C, assembler, Kconfig, makefiles, device
 * trees, scripts. A scan knows only enough of each language to pass over comments and strings, and
 * to tell what a word's neighbours say of it.
 *
 * The writer scans a file to learn which words it has, and a reader scans it again to find where
 * they stand. So the result must follow from the path and the text alone. */
#ifndef REFSCOPE_TEXT_WORDS_H
#define REFSCOPE_TEXT_WORDS_H

#include "base/arena.h"
#include "base/memory.h"

typedef enum {
    SYNTAX_NONE, /* prose and data, such as .md and .json, which have no names */
    SYNTAX_C,    /* also C++, CUDA, Objective-C and pieces of them, such as .inc and .h.in */
    SYNTAX_ASSEMBLER,
    SYNTAX_LINKER_SCRIPT,
    SYNTAX_KCONFIG,
    SYNTAX_CONFIGURATION, /* .config, defconfig */
    SYNTAX_MAKE,
    SYNTAX_DEVICE_TREE,
    SYNTAX_BINDING,  /* the description of a device, as YAML or text */
    SYNTAX_TABLEGEN, /* only the C++ in it */
    SYNTAX_SCRIPT,   /* another language whose comments start with #, such as Python */
    SYNTAX_OTHER,    /* another whose comments are like C's, such as Rust, or are not known */
} Syntax;

/* `start` is the beginning of the text, for a "#!" line. It may be empty. */
Syntax syntax_of(const char *path, Slice start);

/* Whether such a file is compiled on its own, and others do not include it. */
bool is_named_like_a_source(const char *path);

/* Whether its names are C's names, so that a word there may lead to a C definition and back. */
static inline bool syntax_is_around_c(Syntax syntax)
{
    return syntax != SYNTAX_NONE && syntax < SYNTAX_SCRIPT;
}

typedef enum {
    WORD_PLAIN,
    WORD_MEMBER,     /* after . or -> */
    WORD_TYPE_NAME,  /* after struct, union, enum or class */
    WORD_LABEL,      /* of assembler code or of a device tree's node; also &label */
    WORD_OPTION,     /* of Kconfig. Its name always starts with CONFIG_ */
    WORD_COMPATIBLE, /* a device's compatible string, without its quotes */
    WORD_PATH, /* what an include or a source line names, and a makefile's foo.o; no symbol's name
                */
} WordKind;

typedef struct {
    uint32_t offset, length; /* in the text */
    Slice name;              /* the same bytes, but for an option in Kconfig */
    WordKind kind;
    bool is_called;   /* an opening parenthesis follows, or in assembler it follows a call */
    bool is_argument; /* all of an argument, as in `RUN(trace)`, so a macro may paste it */
    /* It defines a label, an option, a compatible string or, if it is plain, a macro. The
     * definition then ends at `end`. A private label is one that no other file can name. */
    bool defines, is_private;
    uint32_t end;
} Word;
typedef VECTOR(Word) WordList;

/* Appends the words in order, without keywords. Names point into `text` or `arena`. With SYNTAX_C,
 * `text` may start at any line that is outside comments, strings and directives. */
void words_scan(Syntax syntax, Slice text, Arena *arena, WordList *words);

/* Appends, in order, the words of C that look declared, and the labels after goto. */
void words_scan_declared(Slice text, WordList *words);

/* Whether a string that is passed to `callee` names a symbol, as in dlsym(library, "name"),
 * WEAK_ALIAS("name") and `#pragma comment(linker, "/include:name")`. `string` has its quotes. */
bool string_names_a_symbol(Slice callee, Slice string);

/* Whether `word` is in a list such as "if else endif". */
bool list_has(const char *list, Slice word);

#endif
