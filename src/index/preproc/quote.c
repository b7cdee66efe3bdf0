/* Finds the words that only ever go into a string of assembler text. Whether such a word is a
 * constant's macro or none changes no fact but that macro's use, which is then left to the replay.
 *
 * A word that is a whole argument is *watched*: what it expands to carries its number, and the word
 * counts as an ordinary use once such a token is pasted, follows a name that may take arguments, or
 * reaches the compiler. So it does if a string that was made of such tokens reaches the compiler
 * outside `asm(...)`, since a table might show that string, or its length choose an overload. */
#include "index/preproc/state.h"

#include "text/words.h"

bool pp_watch_argument(Preprocessor *pp, const PpToken *word, PpTokens *expanded)
{
    if (!pp->guide || !pp->traces_uses || pp->in_directive || pp->calls.is_paused ||
        word->name == NONE || word->file == NONE || word->is_painted || word->watch ||
        pp->watched.count == MOST_WATCHED || !pp->frames.count || !vector_last(&pp->frames).in_tree)
        return false;
    uint32_t macro = pp->trace->defined.items[word->name];
    if (macro != NONE && !pp->trace->macros.items[macro].is_constant)
        return false;
    vector_push(&pp->watched, (Watched){*word, false});
    PpToken itself = *word;
    const MacroBody body =
        macro == NONE ? (MacroBody){.tokens = &itself, .count = 1} : *pp_body(pp, macro);
    for (uint32_t i = 0; i < body.count; i++) {
        vector_push(expanded, body.tokens[i]);
        vector_last(expanded).watch = pp->watched.count & WATCH_MASK;
    }
    return true;
}

void pp_all_watched_matter(Preprocessor *pp)
{
    vector_each (watched, &pp->watched)
        watched->matters = true;
}

unsigned pp_watch_of_string(Preprocessor *pp, const PpToken *tokens, size_t count)
{
    bool has_word = false;
    bool has_counter = false;
    for (size_t i = 0; i < count; i++) {
        has_counter |= tokens[i].watch == WATCH_COUNTER;
        has_word |=
            tokens[i].watch && tokens[i].watch != WATCH_COUNTER && tokens[i].watch != WATCH_TEXT;
    }
    if (!has_counter)
        return has_word ? WATCH_STRING : 0;
    if (has_word)
        pp_all_watched_matter(pp);
    return WATCH_COUNTER;
}

unsigned pp_watch_of_paste(const PpToken *left, const PpToken *right, const PpToken *made)
{
    if (made->kind == TOKEN_WORD && made->name != NONE && left->kind == TOKEN_WORD &&
        left->watch != WATCH_COUNTER)
        return 0;
    unsigned watch = MAX(left->watch, right->watch);
    return watch > MOST_WATCHED ? watch : 0;
}

static void follow_parentheses(uint32_t *depth, const PpToken *token, const char *keywords)
{
    if (!*depth)
        *depth = token->name != NONE && list_has(keywords, pp_spelling(token));
    else if (pp_is_byte(token, '('))
        ++*depth;
    else if (*depth == 1) /* Qualifiers may come before the parenthesis. */
        *depth = token->name != NONE;
    else if (pp_is_byte(token, ')') && --*depth == 1)
        *depth = 0;
}

void pp_watch_output(Preprocessor *pp, const PpToken *token)
{
    if (token->watch == WATCH_TEXT && pp->measure_depth)
        pp_texts_matter(pp);
    if (pp->variation.allows_text)
        follow_parentheses(&pp->measure_depth, token,
                           "sizeof typeof __typeof __typeof__ _Generic __builtin_choose_expr");
    if (pp->assembler_depth ||
        (token->length <= strlen("__asm__") && (*token->text == 'a' || *token->text == '_')))
        follow_parentheses(&pp->assembler_depth, token, "asm __asm __asm__");
    if (pp->assembler_depth > 1)
        return;
    if (token->watch == WATCH_STRING)
        pp_all_watched_matter(pp);
    else if (token->watch == WATCH_COUNTER)
        pp_counter_matters(pp);
}

void pp_end_watches(Preprocessor *pp)
{
    /* A call that takes more arguments from the file may still do anything with them. */
    if (pp->open_calls)
        pp_all_watched_matter(pp);
    vector_each (watched, &pp->watched) {
        const PpToken *word = &watched->word;
        pp_bind(pp, word->name, watched->matters ? USE_BARE : USE_QUOTED);
        if (!watched->matters) {
            pp_use(pp, word->name, USE_QUOTED);
            pp_add_site(pp, (TraceSite){word->name, word->file, word->offset, word->owner,
                                        .use = USE_QUOTED});
            continue;
        }
        uint32_t macro = pp_use(pp, word->name, USE_BARE);
        if (macro != NONE)
            pp_harvest_use(pp, word, macro);
    }
    pp->watched.count = 0;
}
