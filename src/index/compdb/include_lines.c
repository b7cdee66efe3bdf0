#include "index/compdb/include_lines.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "text/lexer.h"

bool include_lines_read(const char *path, Arena *arena, IncludeLines *lines)
{
    Buffer content = {0};
    Error ignored;
    Slice text = file_read(path, FILE_SIZE_LIMIT, &content, &ignored) ? buffer_slice(&content)
                                                                      : slice_of("");
    Lexer lexer = lexer_start(text, 0);
    bool follows_include = false;
    bool has_all = true;
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        Slice word = token_text(text, token);
        if (follows_include && token.kind == TOKEN_STRING && word.length > strlen("<>"))
            vector_push(lines,
                        (IncludeLine){arena_slice(arena, slice_range(word, 1, word.length - 1)),
                                      word.data[0] == '"'});
        has_all &= !follows_include || token.kind == TOKEN_STRING || !token.in_directive;
        follows_include =
            token.in_directive && (slice_is(word, "include") || slice_is(word, "include_next") ||
                                   slice_is(word, "import"));
    }
    buffer_release(&content);
    return has_all;
}
