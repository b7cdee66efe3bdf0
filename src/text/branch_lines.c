#include "text/branch_lines.h"

#include "text/lexer.h"
#include "text/utf8.h"

enum { LONGEST_CONDITION = 100 }; /* bytes that are quoted of one */

static void describe_condition(Arena *arena, Slice directive, Slice condition, BranchLine *line)
{
    size_t length = utf8_character_start(condition, MIN(condition.length, LONGEST_CONDITION));
    const char *shown = arena_format(arena, "%.*s%s", (int)length, condition.data,
                                     length < condition.length ? "…" : "");
    bool tests_name = slice_ends_with(directive, "def");
    const char *yes = arena_format(arena, "%s is %s", shown, tests_name ? "defined" : "true");
    const char *no = arena_format(arena, "%s is %s", shown, tests_name ? "not defined" : "false");
    bool is_negated = slice_ends_with(directive, "ndef");
    line->holds = is_negated ? no : yes;
    line->fails = is_negated ? yes : no;
}

static bool kind_of_directive(Slice name, BranchKind *kind)
{
    static const char *const first[] = {"if", "ifdef", "ifndef"};
    static const char *const later[] = {"elif", "elifdef", "elifndef"};
    if (slice_is_one_of(name, first, COUNT_OF(first)))
        *kind = BRANCH_FIRST;
    else if (slice_is_one_of(name, later, COUNT_OF(later)))
        *kind = BRANCH_LATER;
    else if (slice_is(name, "else") || slice_is(name, "endif"))
        *kind = slice_is(name, "else") ? BRANCH_ELSE : BRANCH_END;
    else
        return false;
    return true;
}

/* Reads the directive that starts at `hash`, and gives the token after it. */
static Token read_directive(Arena *arena, Lexer *lexer, Token hash, uint32_t base,
                            BranchLines *lines)
{
    Buffer condition = {0};
    Slice name = {0};
    uint32_t end = hash.offset + hash.length;
    Token token = lexer_next_code(lexer);
    for (; token.in_directive && !token.starts_line; token = lexer_next_code(lexer)) {
        if (condition.length && token.offset > end)
            buffer_add_byte(&condition, ' ');
        if (!name.length)
            name = token_text(lexer->text, token);
        else if (condition.length <= LONGEST_CONDITION)
            buffer_add_slice(&condition, token_text(lexer->text, token));
        end = token.offset + token.length;
    }
    BranchLine line = {.hash = base + hash.offset, .end = base + end};
    if (kind_of_directive(name, &line.kind)) {
        describe_condition(arena, name, buffer_slice(&condition), &line);
        vector_push(lines, line);
    }
    buffer_release(&condition);
    return token;
}

void branch_lines_find(Slice text, uint32_t base, Arena *arena, BranchLines *lines)
{
    Lexer lexer = lexer_start(text, 0);
    for (Token token = lexer_next_code(&lexer); token.kind != TOKEN_END;)
        token = token.in_directive ? read_directive(arena, &lexer, token, base, lines)
                                   : lexer_next_code(&lexer);
}
