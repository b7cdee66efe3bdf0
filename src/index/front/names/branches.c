/* Puts all the branches of a file's conditionals one after the other. That fails only where two of
 * them open the same bracket, as two heads for one body do. Then the first stands for both. */
#include "index/front/names/code.h"

typedef struct {
    size_t first;       /* the first token of the branch that is being read */
    int depth;          /* of brackets, at its start */
    bool is_off;        /* `#if 0`, which may hold anything */
    bool is_unbalanced; /* a kept branch has left brackets open, or closed others' */
} Conditional;

typedef struct {
    Slice text;
    CodeTokens *tokens;
    int depth;
    VECTOR(Conditional) open;
} Reader;

static void end_branch(Reader *reader)
{
    Conditional *conditional = &vector_last(&reader->open);
    if (reader->depth != conditional->depth &&
        (conditional->is_off || conditional->is_unbalanced)) {
        reader->tokens->count = MIN(reader->tokens->count, conditional->first);
        reader->depth = conditional->depth;
    }
    conditional->is_unbalanced |= reader->depth != conditional->depth;
    conditional->first = reader->tokens->count;
    conditional->depth = reader->depth;
    conditional->is_off = false;
}

/* Reads what follows a directive's #, and returns the first token after the directive. */
static Token read_directive(Reader *reader, Lexer *lexer)
{
    Slice words[2] = {0};
    Token token = lexer_next_code(lexer);
    for (size_t count = 0; !token.starts_line; token = lexer_next_code(lexer))
        if (count < COUNT_OF(words))
            words[count++] = token_text(reader->text, token);
    if (slice_starts_with(words[0], "if")) {
        vector_push(&reader->open, (Conditional){.first = reader->tokens->count,
                                                 .depth = reader->depth,
                                                 .is_off = slice_is(words[1], "0")});
    } else if (reader->open.count &&
               (slice_starts_with(words[0], "el") || slice_is(words[0], "endif"))) {
        end_branch(reader);
        reader->open.count -= slice_is(words[0], "endif");
    }
    return token;
}

/* Where text that is not C starts or ends: a macro of the assembler in a header, and all of a
 * grammar for yacc or lex but its `%{ code %}` and what follows its second `%%`. */
static bool is_foreign_after(Slice line, bool is_foreign, unsigned *sections)
{
    if (slice_starts_with(line, "%%"))
        return ++*sections < 2;
    if (slice_starts_with(line, ".macro ") || slice_starts_with(line, ".macro\t"))
        return true;
    if (*line.data == '%' && line.length > 1 && line.data[1] > '@')
        return line.data[1] != '{';
    return is_foreign && !slice_starts_with(line, ".endm");
}

void branches_join(Slice text, CodeTokens *tokens)
{
    Reader reader = {.text = text, .tokens = tokens};
    Lexer lexer = lexer_start(text, 0);
    bool is_foreign = false;
    bool skips_line = false;
    unsigned sections = 0;
    for (Token token = lexer_next_code(&lexer); token.kind != TOKEN_END;) {
        if (token.in_directive) {
            token = read_directive(&reader, &lexer);
            continue;
        }
        char byte = text.data[token.offset];
        if (token.starts_line) {
            /* An expression may go on with a % on a new line, but hardly in the first column. */
            bool may_switch =
                byte == '.' ||
                (byte == '%' && (!token.offset || text.data[token.offset - 1] == '\n'));
            skips_line = is_foreign || (may_switch && byte == '%');
            if (may_switch)
                is_foreign = is_foreign_after(slice_range(text, token.offset, text.length),
                                              is_foreign, &sections);
        }
        if (!is_foreign && !skips_line) {
            reader.depth += (byte == '{' || byte == '(') - (byte == '}' || byte == ')');
            vector_push(tokens, token);
        }
        token = lexer_next_code(&lexer);
    }
    vector_release(&reader.open);
}
