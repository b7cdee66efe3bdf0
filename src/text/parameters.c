#include "text/parameters.h"

#include "base/memory.h"
#include "text/lexer.h"

/* One parameter while it is read. */
typedef struct {
    Buffer *out;
    size_t start; /* in `out`, of its type's last name */
    bool has_type, is_in_default;
} ShortParameter;

/* Of `const llvm::Block<T> &block = {}` this leaves `Block&`. */
static void shorten_token(ShortParameter *parameter, Slice word, TokenKind kind)
{
    static const char *const dropped[] = {"const", "volatile", "struct",   "class",     "enum",
                                          "union", "typename", "restrict", "__restrict"};
    parameter->is_in_default = parameter->is_in_default || slice_is(word, "=");
    if (parameter->is_in_default || slice_is_one_of(word, dropped, COUNT_OF(dropped)))
        return;
    if (slice_is(word, "::")) {
        buffer_set_length(parameter->out, parameter->start);
        parameter->has_type = false;
    } else if (kind != TOKEN_WORD) {
        buffer_add_slice(parameter->out, word);
    } else if (!parameter->has_type || word_is_keyword(word)) {
        buffer_add_string(parameter->out, parameter->has_type ? " " : "");
        buffer_add_slice(parameter->out, word);
        parameter->has_type = true;
    }
}

static int change_of_depth(Slice word)
{
    if (slice_is(word, ">>"))
        return -2;
    if (word.length != 1 || !*word.data)
        return 0;
    return (strchr("(<[{", *word.data) != NULL) - (strchr(")>]}", *word.data) != NULL);
}

void parameters_shorten(Slice text, Buffer *out)
{
    buffer_add_byte(out, '(');
    ShortParameter parameter = {.out = out, .start = out->length};
    Lexer lexer = lexer_start(text, 0);
    int depth = 0;
    for (Token token; depth >= 0 && (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        Slice word = token_text(text, token);
        int change = change_of_depth(word);
        depth += change;
        if (depth || change)
            continue;
        if (slice_is(word, ",")) {
            buffer_add_string(out, ", ");
            parameter = (ShortParameter){.out = out, .start = out->length};
        } else {
            shorten_token(&parameter, word, token.kind);
        }
    }
    bool is_const = slice_is(token_text(text, lexer_next_code(&lexer)), "const");
    buffer_add_string(out, is_const ? ") const" : ")");
}
