#include "index/compdb/header_signs.h"

#include "base/file.h"
#include "text/lexer.h"

static bool is_sign_of_cxx(Slice last, Slice word, const Token *token)
{
    if (token->kind == TOKEN_WORD)
        return slice_is(last, "class") || slice_is(last, "namespace");
    return (slice_is(last, "template") && slice_is(word, "<")) ||
           (slice_is(last, "std") && slice_is(word, "::"));
}

/* A portable header may name CUDA's keywords in a macro, so directives do not count. */
static Superset superset_of_sign(Slice last, Slice word, const Token *token)
{
    static const char *const after_at[] = {"interface", "protocol", "class"};
    static const char *const of_cuda[] = {"__global__", "__device__"};
    if (slice_is(last, "@") && slice_is_one_of(word, after_at, COUNT_OF(after_at)))
        return SUPERSET_OBJECTIVE_C;
    bool is_cuda = !token->in_directive && slice_is_one_of(word, of_cuda, COUNT_OF(of_cuda));
    return is_cuda ? SUPERSET_CUDA : SUPERSET_NONE;
}

HeaderSigns header_signs_read(const char *path, bool seeks_cxx, bool seeks_superset)
{
    HeaderSigns signs = {0};
    Buffer text = {0};
    Error ignored;
    bool is_read =
        (seeks_cxx || seeks_superset) && file_read(path, FILE_SIZE_LIMIT, &text, &ignored);
    Lexer lexer = lexer_start(is_read ? buffer_slice(&text) : slice_of(""), 0);
    Slice last = slice_of("");
    for (Token token;
         (seeks_cxx || seeks_superset) && (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        Slice word = token_text(lexer.text, token);
        if (seeks_cxx && !slice_is(word, "__cplusplus")) {
            signs.needs_cxx = is_sign_of_cxx(last, word, &token);
            seeks_cxx = !signs.needs_cxx;
        } else {
            seeks_cxx = false;
        }
        if (seeks_superset)
            signs.superset = superset_of_sign(last, word, &token);
        seeks_superset &= !signs.superset;
        last = word;
    }
    buffer_release(&text);
    return signs;
}
