#include "index/front/clang/walk/extractor.h"

#include <stdio.h>
#include <strings.h>

Lexer lexer_at(Extractor *extractor, FileOffset place)
{
    Slice text = place.file == NONE ? slice_of("") : preprocessor_text(extractor->pp, place.file);
    Lexer lexer = lexer_start(text, place.offset);
    lexer.at_line_start = false;
    return lexer;
}

Lexer lexer_after(Extractor *extractor, FileOffset place)
{
    Lexer lexer = lexer_at(extractor, place);
    lexer_next_code(&lexer);
    return lexer;
}

FileOffset spelling_of(Extractor *extractor, CXSourceLocation location)
{
    return locator_locate(extractor->locator, location).spelling;
}

Slice token_at(Extractor *extractor, FileOffset place)
{
    Lexer lexer = lexer_at(extractor, place);
    return lexer_take(&lexer);
}

Slice token_after(Extractor *extractor, FileOffset place)
{
    Lexer lexer = lexer_after(extractor, place);
    return lexer_take(&lexer);
}

bool lexer_pass_arguments(Lexer *lexer)
{
    Lexer ahead = *lexer;
    if (!slice_is(lexer_take(&ahead), "<"))
        return false;
    for (size_t angles = 1, others = 0; angles;) {
        Slice word = lexer_take(&ahead);
        if (!word.length || (!others && strchr(";)]}", *word.data)))
            return false;
        others += strchr("([{", *word.data) != NULL;
        others -= strchr(")]}", *word.data) != NULL;
        if (!others && (slice_is(word, ">") || slice_is(word, ">>")))
            angles -= MIN(angles, word.length);
        angles += !others && slice_is(word, "<");
    }
    *lexer = ahead;
    return true;
}

Slice text_before(Extractor *extractor, FileOffset place)
{
    Slice text = lexer_at(extractor, place).text;
    size_t end = MIN(place.offset, text.length);
    while (end && ((unsigned char)text.data[end - 1] <= ' ' || text.data[end - 1] == '\\'))
        end--;
    size_t start = end;
    while (start && is_word_byte(text.data[start - 1]))
        start--;
    return slice_range(text, start == end && start ? start - 1 : start, end);
}

Slice step_back(Extractor *extractor, FileOffset *place)
{
    Slice before = text_before(extractor, *place);
    if (before.length)
        place->offset = (uint32_t)(before.data - lexer_at(extractor, *place).text.data);
    return before;
}

bool follows_decltype(Extractor *extractor, CXCursor expression)
{
    FileOffset place = spelling_of(extractor, cursor_start(expression));
    return slice_is(step_back(extractor, &place), "(") &&
           slice_is(text_before(extractor, place), "decltype");
}

/* `operator""_kb` with any blanks, or the bare suffix, where the compiler locates a use. */
static uint32_t literal_operator_length(Lexer *lexer, Token first, const char *suffix)
{
    Token last = first;
    if (slice_is(token_text(lexer->text, first), "operator")) {
        last = lexer_next_code(lexer);
        if (last.length == strlen("\"\""))
            last = lexer_next_code(lexer);
    }
    return slice_ends_with(token_text(lexer->text, last), suffix)
               ? last.offset + last.length - first.offset
               : 0;
}

/* `operator` with its symbol, or the bare symbol as an expression has it. */
static uint32_t operator_length(Lexer *lexer, Token first, const char *rest)
{
    Slice text = token_text(lexer->text, first);
    if (!slice_is(text, "operator")) {
        bool is_bracket = text.length == 1 && (*rest == '(' || *rest == '[') && *text.data == *rest;
        return is_bracket || slice_is(text, rest) ? first.length : 0;
    }
    uint32_t end = first.offset + first.length;
    for (Token next; *rest && (next = lexer_next_code(lexer)).kind == TOKEN_PUNCTUATION &&
                     strncmp(rest, lexer->text.data + next.offset, next.length) == 0;
         rest += next.length)
        end = next.offset + next.length;
    return end - first.offset;
}

/* A constructor is located at the start of `::outer<T>::Name(...)`, and also at the start of
 * whatever expression it converts. */
static uint32_t constructor_length(Lexer *lexer, Token *token, const char *name)
{
    Token word = slice_is(token_text(lexer->text, *token), "::") ? lexer_next_code(lexer) : *token;
    for (; word.kind == TOKEN_WORD; word = lexer_next_code(lexer)) {
        lexer_pass_arguments(lexer);
        if (slice_is(lexer_take(lexer), "::"))
            continue;
        if (!slice_is(token_text(lexer->text, word), name))
            return 0;
        *token = word;
        return word.length;
    }
    return 0;
}

/* Takes a character from the front of UTF-8 text. */
static uint32_t take_character(const char **text)
{
    uint32_t code = (unsigned char)*(*text)++;
    if (code < 0xC0)
        return code;
    for (uint32_t lead = 0x40; (**text & 0xC0) == 0x80; lead <<= 5)
        code = ((code & (lead - 1)) << 6) | (*(*text)++ & 0x3F);
    return code;
}

/* The length of the \u or \U escape at the front of `text` if it means `code`, else 0. */
static size_t escape_length(Slice text, uint32_t code)
{
    char escape[sizeof "\\U00000000"];
    bool is_long = slice_starts_with(text, "\\U");
    size_t length = (size_t)snprintf(escape, sizeof escape, is_long ? "\\U%08x" : "\\u%04x", code);
    return length <= text.length && strncasecmp(text.data, escape, length) == 0 ? length : 0;
}

/* A name may be written with escapes, and go on after a backslash at the end of a line. */
static uint32_t escaped_length(Slice text, uint32_t start, const char *name)
{
    size_t at = start;
    while (*name && at < text.length) {
        Slice rest = slice_range(text, at, text.length);
        size_t step = 0;
        if (slice_starts_with(rest, "\\\n") || slice_starts_with(rest, "\\\r\n"))
            step = rest.data[1] == '\r' ? 3 : 2;
        else if (*rest.data == '\\')
            step = escape_length(rest, take_character(&name));
        else
            step = *rest.data == *name++;
        if (!step)
            return 0;
        at += step;
    }
    return *name || (at < text.length && is_word_byte(text.data[at])) ? 0 : (uint32_t)at - start;
}

uint32_t written_length(Lexer lexer, Token *token, const Symbol *symbol)
{
    Slice text = token_text(lexer.text, *token);
    if (symbol->kind == KIND_CONSTRUCTOR)
        return constructor_length(&lexer, token, symbol->name);
    if (slice_is(text, symbol->name))
        return token->length;
    if (symbol->kind == KIND_DESTRUCTOR && slice_is(text, "~")) {
        Token class = lexer_next_code(&lexer);
        return class.kind == TOKEN_WORD ? class.offset + class.length - token->offset : 1;
    }
    if (kind_is_function(symbol->kind) && string_starts_with(symbol->name, "operator\"\""))
        return literal_operator_length(&lexer, *token, symbol->name + strlen("operator\"\""));
    if (kind_is_function(symbol->kind) && operator_sign(symbol->name))
        return operator_length(&lexer, *token, operator_sign(symbol->name));
    return escaped_length(lexer.text, token->offset, symbol->name);
}
