/* Makes the expander's tokens: from text, from a macro's definition, and by ## and #. */
#include "text/macros/expander.h"

#include "base/hash.h"

/* A backslash at the end of a line is no space. */
static bool has_space(Slice gap)
{
    for (size_t at = 0; at < gap.length; at++) {
        if (gap.data[at] != '\\')
            return true;
        at += at + 2 < gap.length && gap.data[at + 1] == '\r' && gap.data[at + 2] == '\n' ? 2 : 1;
    }
    return false;
}

PpToken expander_lex(Expander *expander, Lexer *lexer)
{
    uint32_t previous_end = lexer->at;
    Token token = lexer_next_code(lexer);
    Slice spelling = token_text(lexer->text, token);
    if (token.kind == TOKEN_WORD && lexer->at < lexer->text.length &&
        lexer->text.data[lexer->at] == '\\' && lexer_join_word(lexer, &token, &expander->scratch))
        spelling = buffer_slice(&expander->scratch);
    return (PpToken){
        .text = lexer->text.data + token.offset,
        .length = token.length,
        .name = token.kind == TOKEN_WORD ? expander->host->name_of(expander, spelling) : NONE,
        .file = NONE,
        .offset = token.offset,
        .owner = NONE,
        .kind = token.kind & 7U,
        .follows_space = has_space(slice_range(lexer->text, previous_end, token.offset))};
}

PpToken expander_made_token(Expander *expander, Slice text)
{
    uint32_t name = expander->host->name_of(expander, text);
    vector_fill(&expander->made_text, (size_t)name + 1, NULL);
    if (!expander->made_text.items[name])
        expander->made_text.items[name] = arena_slice(&expander->arena, text);
    Lexer lexer = lexer_start(text, 0);
    Token first = lexer_next(&lexer);
    bool is_word = first.kind == TOKEN_WORD && first.length == text.length;
    return (PpToken){.text = expander->made_text.items[name],
                     .length = (uint32_t)text.length,
                     .name = is_word ? name : NONE,
                     .file = NONE,
                     .owner = NONE,
                     .kind = (first.kind == TOKEN_END ? TOKEN_PUNCTUATION : first.kind) & 7U,
                     .is_pasted = true};
}

PpToken expander_join(Expander *expander, const PpToken *left, const PpToken *right)
{
    Buffer *text = &expander->scratch;
    buffer_set_length(text, 0);
    buffer_add_slice(text, pp_spelling(left));
    buffer_add_slice(text, pp_spelling(right));
    return expander_made_token(expander, buffer_slice(text));
}

static void add_escaped(Buffer *out, Slice literal)
{
    for (size_t at = 0; at < literal.length; at++) {
        char byte = literal.data[at];
        if (byte == '"' || byte == '\\' || byte == '\n')
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, (char)(byte == '\n' ? 'n' : byte));
    }
}

PpToken expander_stringify(Expander *expander, const PpToken *tokens, size_t count)
{
    Buffer *text = &expander->scratch;
    buffer_set_length(text, 0);
    buffer_add_byte(text, '"');
    for (size_t i = 0;
         i < count && expander_may_go_on(expander, 1 + (tokens[i].length / BYTES_PER_STEP)); i++) {
        if (i && tokens[i].follows_space)
            buffer_add_byte(text, ' ');
        if (tokens[i].kind == TOKEN_STRING || tokens[i].kind == TOKEN_CHARACTER)
            add_escaped(text, pp_spelling(&tokens[i]));
        else
            buffer_add_slice(text, pp_spelling(&tokens[i]));
    }
    buffer_add_byte(text, '"');
    return expander_made_token(expander, buffer_slice(text));
}

static void add_parameter(Expander *expander, MacroBody *body, Map *numbers, Slice name)
{
    if (body->parameters < UINT16_MAX) /* the compiler's own limit */
        map_put(numbers, expander->host->name_of(expander, name), ++body->parameters);
}

/* `numbers` leads from a parameter's name to its number, from 1. */
static void parse_parameters(Expander *expander, Lexer *lexer, MacroBody *body, Map *numbers)
{
    bool after_word = false;
    for (Token token; (token = lexer_next_code(lexer)).kind != TOKEN_END;) {
        Slice text = token_text(lexer->text, token);
        if (slice_is(text, ")"))
            break;
        body->is_variadic = slice_is(text, "...");
        if (token.kind == TOKEN_WORD)
            add_parameter(expander, body, numbers, text);
        else if (body->is_variadic && !after_word)
            add_parameter(expander, body, numbers, slice_of("__VA_ARGS__"));
        after_word = token.kind == TOKEN_WORD;
    }
    body->is_variadic &= body->parameters > 0;
    body->takes_arguments = true;
}

uint64_t definition_hash(Slice definition)
{
    uint64_t hash = 0;
    Lexer lexer = lexer_start(definition, 0);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        hash = hash_add_slice(hash, token_text(definition, token));
    return hash;
}

MacroBody expander_parse_body(Expander *expander, Slice definition)
{
    Lexer lexer = lexer_start(definition, 0);
    lexer_next_code(&lexer);
    MacroBody body = {0};
    Map parameters = {0};
    if (lexer.at < definition.length && definition.data[lexer.at] == '(')
        parse_parameters(expander, &lexer, &body, &parameters);

    PpTokens tokens = expander_take_tokens(expander);
    for (PpToken made; (made = expander_lex(expander, &lexer)).kind != TOKEN_END;) {
        uint32_t parameter = map_get(&parameters, made.name);
        made.parameter = parameter == NONE ? 0 : (uint16_t)parameter;
        made.follows_space &= tokens.count > 0;
        vector_push(&tokens, made);
    }
    body.tokens = arena_copy(&expander->arena, tokens.items, tokens.count, sizeof *tokens.items);
    body.count = (uint32_t)tokens.count;
    expander_return_tokens(expander, &tokens);
    map_release(&parameters);
    return body;
}
