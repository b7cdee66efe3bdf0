/* The pragmas that change what later text means. The state of #pragma pack is traced as a macro
 * that all text uses, so that a header read under another packing fails the check. */
#include "preproc/state.h"

#define PACKING_NAME "$pack"

uint32_t preprocessor_packing_name(Preprocessor *pp)
{
    return trace_name(pp->trace, slice_of(PACKING_NAME));
}

static void pack(Preprocessor *pp, Lexer *lexer)
{
    uint32_t name = preprocessor_packing_name(pp);
    uint32_t macro = pp_use(pp, name, USE_FULL);
    bool is_empty = true;
    for (Token token; (token = lexer_next_code(lexer)).kind != TOKEN_END;) {
        Slice text = token_text(lexer->text, token);
        if (token.kind == TOKEN_PUNCTUATION)
            continue;
        is_empty = false;
        if (slice_is(text, "push")) {
            vector_push(&pp->packing, macro);
        } else if (slice_is(text, "pop")) {
            macro = pp->packing.count ? pp->packing.items[--pp->packing.count] : NONE;
        } else {
            buffer_set_length(&pp->scratch, 0);
            buffer_format(&pp->scratch, PACKING_NAME " %.*s", SLICE_ARGUMENTS(text));
            macro = pp_text_macro(pp, buffer_slice(&pp->scratch), ORIGIN_COMMAND);
        }
    }
    pp_set_macro(pp, name, is_empty ? NONE : macro);
}

static void push_or_pop_macro(Preprocessor *pp, Lexer *lexer, bool pushes)
{
    lexer_next_code(lexer);
    Slice quoted = token_text(lexer->text, lexer_next_code(lexer));
    uint32_t name = trace_name(pp->trace, slice_range(quoted, 1, quoted.length - 1));
    if (pushes) {
        PushedMacro pushed = {name, pp_use(pp, name, USE_FULL)};
        vector_push(&pp->pushed, pushed);
        return;
    }
    for (size_t i = pp->pushed.count; i-- > 0;) {
        if (pp->pushed.items[i].name == name) {
            pp_set_macro(pp, name, pp->pushed.items[i].macro);
            pp->pushed.items[i].name = NONE;
            return;
        }
    }
}

void pp_pragma(Preprocessor *pp, const Directive *directive)
{
    Lexer lexer = source_operand_lexer(vector_last(&pp->frames).source, directive);
    Slice word = token_text(lexer.text, lexer_next_code(&lexer));
    if (slice_is(word, "pack"))
        pack(pp, &lexer);
    else if (slice_is(word, "push_macro") || slice_is(word, "pop_macro"))
        push_or_pop_macro(pp, &lexer, slice_is(word, "push_macro"));
}
