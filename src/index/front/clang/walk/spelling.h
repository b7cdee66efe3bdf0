/* Reads the text around a place. libclang leaves much unsaid, such as whether a use is written
 * or implicit, and then the neighbouring tokens tell. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_SPELLING_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_SPELLING_H

#include "index/front/clang/walk/entity.h"

/* Where the token at a location is written, which may be in a macro's body. */
FileOffset spelling_of(Extractor *extractor, CXSourceLocation location);

/* Lexes the file from a place on. A place without a file has no tokens. */
Lexer lexer_at(Extractor *extractor, FileOffset place);
/* The same, but from just after the token at the place. */
Lexer lexer_after(Extractor *extractor, FileOffset place);
/* The first token of each of those two. */
Slice token_at(Extractor *extractor, FileOffset place);
Slice token_after(Extractor *extractor, FileOffset place);
/* Moves past the `<...>` that comes next. If none does, it stays and gives false. */
bool lexer_pass_arguments(Lexer *lexer);

/* The word that ends just before a place, blanks aside; or the byte that does. */
Slice text_before(Extractor *extractor, FileOffset place);
/* The same, and it moves the place to the start of that text. */
Slice step_back(Extractor *extractor, FileOffset *place);
/* Whether `decltype(` stands just before it. */
bool follows_decltype(Extractor *extractor, CXCursor expression);

/* The length of the symbol's name at a token, or 0 if it is not written there. The lexer stands
 * just after the token. For `outer::Name(...)`, the token moves on to the constructor's name. */
uint32_t written_length(Lexer lexer, Token *token, const Symbol *symbol);

#endif
