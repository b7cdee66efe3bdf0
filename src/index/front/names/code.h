/* C and C++ as ctags is shown them: only the declarations, with one token on each line.
 *
 * Ctags knows no macros, so it takes `int count __read_mostly;` to define __read_mostly, and
 * `EXPORT_SYMBOL(f);` for a prototype. It passes over some branches of conditionals, and tells only
 * a tag's line. Leaving out what misleads it mends the first two. A line for each token makes that
 * line an exact place. And without bodies and initializers it has a fraction of the text to read.
 */
#ifndef REFSCOPE_FRONT_NAMES_CODE_H
#define REFSCOPE_FRONT_NAMES_CODE_H

#include "base/memory.h"
#include "text/lexer.h"

typedef VECTOR(Token) CodeTokens;

/* Appends the tokens outside comments and directives. */
void branches_join(Slice text, CodeTokens *tokens);

typedef struct {
    uint32_t start, end;
    bool is_static, has_value;
    bool is_member;               /* it stands in a class's braces */
    bool is_in_unnamed_namespace; /* at any depth */
    bool is_in_scoped_enum;
} Declaration;

typedef struct {
    uint32_t offset, length;
    uint32_t declaration;
} CodeLine;

/* All zeroes is empty. */
typedef struct {
    VECTOR(CodeLine) lines;
    VECTOR(Declaration) declarations;
    bool is_cxx;
} Code;

/* A file that is not `surely_c` counts as C++ if its tokens say so. */
void code_read(Slice text, bool surely_c, Code *code);
void code_release(Code *code);

#endif
