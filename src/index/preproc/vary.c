/* Names that *vary*: each unit has a macro of its own for them, and yet a header reads alike with
 * any. In Linux every unit has its own KBUILD_MODNAME, and many have their own pr_fmt:
 *
 *     #define pr_fmt(text) KBUILD_MODNAME ": " text
 *
 * The parser only gets strings from those, so a prelude can be parsed with any such macro. The
 * trace has a USE_TEXT then, or a USE_DEFINED for a mere test, and a site by which each unit's
 * replay says which macro was used.
 *
 * Sites cost every unit time and facts. So a scan lets all the names vary that units define
 * themselves, to learn which really do, and a prelude lets only those. */
#include "index/preproc/state.h"

enum { MOST_TEXT_MACROS = 32 /* in one expansion, which also ends a circle of them */ };

Variation *preprocessor_variation(Preprocessor *pp)
{
    return &pp->variation;
}

static bool may_vary(const Preprocessor *pp, uint32_t name)
{
    return map_has(&pp->variation.names, name);
}

bool pp_may_be_text(Lexer lexer, bool takes_arguments)
{
    Slice parameter = {0};
    if (takes_arguments) {
        lexer_next_code(&lexer);
        Token word = lexer_next_code(&lexer);
        parameter = token_text(lexer.text, word);
        if (word.kind != TOKEN_WORD || !slice_is(lexer_take(&lexer), ")"))
            return false;
    }
    size_t tokens = 0;
    size_t parameters = 0;
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END; tokens++) {
        if (token.kind != TOKEN_WORD && lexer.text.data[token.offset] != '"')
            return false;
        parameters += slice_equal(token_text(lexer.text, token), parameter);
    }
    return tokens && parameters == takes_arguments;
}

typedef struct {
    Preprocessor *pp;
    const Numbers *defined;
    NamedMacros *uses;
    unsigned macros;
} TextSearch;

static bool gives_text(TextSearch *search, uint32_t macro)
{
    const Macro *macros = search->pp->trace->macros.items;
    if (!macros[macro].may_be_text || ++search->macros > MOST_TEXT_MACROS)
        return false;
    MacroBody body = *pp_body(search->pp, macro);
    for (const PpToken *word = body.tokens; word < body.tokens + body.count; word++) {
        if (word->name == NONE || word->parameter)
            continue;
        uint32_t inner =
            word->name < search->defined->count ? search->defined->items[word->name] : NONE;
        /* A name in a flag has no place for a site. */
        if (inner == NONE || word->file == NONE || macros[inner].takes_arguments ||
            !gives_text(search, inner))
            return false;
        if (search->uses)
            vector_push(search->uses,
                        (NamedMacro){{word->name, word->file, word->offset, macro, .use = USE_TEXT},
                                     inner});
    }
    return true;
}

bool preprocessor_gives_text(Preprocessor *pp, const Numbers *defined, uint32_t macro,
                             NamedMacros *uses)
{
    return macro != NONE && gives_text(&(TextSearch){pp, defined, uses, 0}, macro);
}

bool pp_is_text_use(Preprocessor *pp, uint32_t name)
{
    const Numbers *defined = &pp->trace->defined;
    return pp->variation.allows_text && !pp->in_directive && pp->frames.count &&
           vector_last(&pp->frames).in_tree && may_vary(pp, name) &&
           preprocessor_gives_text(pp, defined, defined->items[name], NULL);
}

static bool can_be_site(const PpToken *word)
{
    return !word->is_pasted && word->file != NONE;
}

static uint32_t use_at_site(Preprocessor *pp, const PpToken *word, UseKind use)
{
    if (!pp->scripts.is_kept)
        pp_add_site(pp, (TraceSite){word->name, word->file, word->offset, word->owner, .use = use});
    return pp_use(pp, word->name, use);
}

bool pp_use_as_text(Preprocessor *pp, const PpToken *word)
{
    if (!pp->variation.allows_text || !can_be_site(word) || !pp_is_text_use(pp, word->name))
        return false;
    use_at_site(pp, word, USE_TEXT);
    const PpToken *place = word->owner == NONE ? word : &pp->call;
    vector_push(&pp->variation.text_uses,
                (TextUse){word->name, place->file, place->offset, !pp->braces.count});
    return true;
}

void pp_texts_matter(Preprocessor *pp)
{
    for (size_t i = pp->variation.settled; i < pp->variation.text_uses.count; i++)
        pp->variation.text_uses.items[i].may_matter = true;
}

bool pp_test_defined(Preprocessor *pp, const PpToken *word)
{
    if (can_be_site(word) && may_vary(pp, word->name))
        return use_at_site(pp, word, USE_DEFINED) != NONE;
    uint32_t macro = pp_use(pp, word->name, USE_FULL);
    if (macro != NONE)
        pp_harvest_use(pp, word, macro);
    return macro != NONE;
}
