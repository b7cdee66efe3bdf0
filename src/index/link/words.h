/* Accounts for the words of a source file that the compiler tied to no symbol. Where a macro could
 * be meant, one becomes a use of it (index/link/unbound_macros.h). In the tree's own files each is
 * also a mention, which keeps every symbol of that name from being marked as unreferenced. */
#ifndef REFSCOPE_INDEX_LINK_WORDS_H
#define REFSCOPE_INDEX_LINK_WORDS_H

#include "index/link/source.h"
#include "text/lexer.h"

typedef struct WordReader WordReader;

/* `source` has its lines and inactive spans, and is borrowed until words_finish. */
WordReader *words_start(LinkSource *source);
/* Takes every token in order. */
void words_take(WordReader *words, const Token *token);
/* Adds the uses to the source's facts, and frees `words`. */
void words_finish(WordReader *words);

/* Whether it is asm, alias or the like, whose strings name symbols. */
bool word_precedes_names_in_strings(Slice word);

#endif
