#include "pages/parts/highlight.h"

#include "base/memory.h"
#include "pages/parts/escape.h"
#include "pages/parts/html.h"
#include "pages/parts/other_languages.h"
#include "text/utf8.h"

enum { STRETCH_BYTES = 1 << 16 };

/* `override` and `final` are keywords only after a function's head or a class's name. */
static bool is_specifier(const Highlighter *highlighter, Slice word, Slice before)
{
    static const char *const specifiers[] = {"override", "final"};
    static const char *const head_ends[] = {")", "const", "noexcept", "override", "final"};
    static const char *const followers[] = {"{", ";", "=", "override", "final"};
    if (!slice_is_one_of(word, specifiers, COUNT_OF(specifiers)) || !before.length)
        return false;
    Lexer ahead = highlighter->lexer;
    Slice next = token_text(ahead.text, lexer_next_code(&ahead));
    if (slice_is_one_of(before, head_ends, COUNT_OF(head_ends)))
        return slice_is_one_of(next, followers, COUNT_OF(followers));
    bool follows_type =
        slice_is(before, ">") || (is_word_byte(*before.data) && !word_is_keyword(before));
    return follows_type && (slice_is(next, "{") || slice_is(next, ":"));
}

/* Tokens must pass through here in order, since a directive's name is known by the # before it. */
static const char *classify(Highlighter *highlighter, Token token)
{
    if (token.kind == TOKEN_COMMENT)
        return "c";
    Slice before = highlighter->last_code;
    Slice text = highlighter->last_code = token_text(highlighter->lexer.text, token);
    if (highlighter->language && token.kind == TOKEN_WORD && !token.in_directive)
        return highlighter->language->is_keyword(text) ? "k" : NULL;
    bool names_directive = highlighter->after_directive_mark && token.in_directive;
    highlighter->after_directive_mark = token.in_directive && token.starts_line;
    if (highlighter->after_directive_mark || names_directive)
        return "k";
    switch (token.kind) {
    case TOKEN_WORD:
        if (slice_is(before, "@")) /* Objective-C's, such as @interface */
            return "k";
        return word_is_keyword(text) || is_specifier(highlighter, text, before) ? "k" : NULL;
    case TOKEN_NUMBER:
        return "n";
    case TOKEN_STRING:
    case TOKEN_CHARACTER:
        return "s";
    default:
        return NULL;
    }
}

static void take_token(Highlighter *highlighter)
{
    static const char *const colours[] = {
        [TOKEN_WORD] = "k", [TOKEN_NUMBER] = "n", [TOKEN_STRING] = "s", [TOKEN_COMMENT] = "c"};
    if (highlighter->syntax == SYNTAX_C) {
        highlighter->token = lexer_next(&highlighter->lexer);
        highlighter->class_name = classify(highlighter, highlighter->token);
    } else {
        highlighter->token = other_language_next(highlighter->syntax, &highlighter->lexer);
        highlighter->class_name = colours[highlighter->token.kind];
    }
}

/* Moves on to the first coloured token that ends after `offset`. */
static void advance_past(Highlighter *highlighter, size_t offset)
{
    const Token *token = &highlighter->token;
    while (token->kind != TOKEN_END &&
           (!highlighter->class_name || token->offset + token->length <= offset))
        take_token(highlighter);
}

Highlighter highlighter_of_file(const char *path, Basis basis, Slice text)
{
    Highlighter highlighter = {
        .lexer = lexer_start(text, 0), .language = file_language(path), .syntax = SYNTAX_C};
    if (basis == BASIS_NAME && !highlighter.language)
        highlighter.syntax = syntax_of(path, text);
    if (highlighter.syntax == SYNTAX_NONE)
        return highlighter_plain(text);
    take_token(&highlighter);
    return highlighter;
}

Highlighter highlighter_start(Slice text)
{
    return highlighter_of_file("", BASIS_BUILT, text);
}

Highlighter highlighter_plain(Slice text)
{
    return (Highlighter){.lexer = lexer_start(text, 0),
                         .token = {.kind = TOKEN_END, .offset = (uint32_t)text.length}};
}

void highlight(Highlighter *highlighter, const Page *page, size_t start, size_t end)
{
    Buffer *out = page->out;
    Slice text = highlighter->lexer.text;
    end = MIN(end, text.length);
    while (start < end) {
        if (start >= highlighter->stretch_end) {
            if (page->query && !query_goes_on(page->query))
                return;
            highlighter->stretch_end = utf8_character_start(text, start + STRETCH_BYTES);
        }
        advance_past(highlighter, start);
        Token token = highlighter->token;
        bool coloured = token.offset <= start;
        size_t stop = MIN(end, coloured ? token.offset + token.length : token.offset);
        stop = MIN(stop, highlighter->stretch_end);
        if (coloured)
            html(out, "<i class=%s>", highlighter->class_name);
        escape_html_text(out, slice_range(text, start, stop));
        if (coloured)
            html(out, "</i>");
        start = stop;
    }
}

void highlight_signature(const Page *page, const SymbolSummary *summary)
{
    Slice text = slice_of(summary->signature);
    Highlighter highlighter =
        highlighter_of_file(summary->place.path ? summary->place.path : "", summary->basis, text);
    html(page->out, "<pre class=\"signature\" translate=\"no\">");
    highlight(&highlighter, page, 0, text.length);
    html(page->out, "</pre>\n");
}
