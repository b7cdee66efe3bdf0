/* Reads what a template's condition needs: see Condition in overloads.h. In
 *
 *     template <class E, class = std::enable_if_t<is_flag<E>::value && !is_old<E>::value>>
 *
 * the terms are joined by `&&`, so each must hold, and the first has a form that the check can
 * follow. A term of any other form is passed over, which only makes the check more careful. */
#include "index/prelude/check/links.h"

#include "text/lexer.h"
#include "text/words.h"

enum { MOST_TOKENS = 1024 };

typedef struct {
    Trace *trace;
    VECTOR(Slice) tokens;
    Condition condition;
} ConditionReader;

static Slice token_at(const ConditionReader *reader, size_t at)
{
    return at < reader->tokens.count ? reader->tokens.items[at] : slice_of("");
}

static bool is_at(const ConditionReader *reader, size_t at, const char *words)
{
    return list_has(words, token_at(reader, at));
}

/* Whether the word is a type parameter without a default. */
static bool is_parameter(const ConditionReader *reader, size_t word)
{
    for (size_t at = 1; at < word; at++)
        if (slice_equal(token_at(reader, at), token_at(reader, word)) &&
            is_at(reader, at - 1, "typename class") && is_at(reader, at + 1, ", >"))
            return true;
    return false;
}

/* From the first word of `a::b::c` to the last. */
static size_t pass_scopes(const ConditionReader *reader, size_t at)
{
    at += is_at(reader, at, "::");
    while (is_at(reader, at + 1, "::") && !is_parameter(reader, at))
        at += 2;
    return at;
}

/* Whether `>` or `>::value` ends the term. */
static bool ends_at(const ConditionReader *reader, size_t at, size_t end)
{
    return is_at(reader, at, ">") &&
           (at + 1 == end ||
            (at + 3 == end && is_at(reader, at + 1, "::") && is_at(reader, at + 2, "value")));
}

static void read_term(ConditionReader *reader, size_t start, size_t end)
{
    size_t name = pass_scopes(reader, start);
    if (name + 3 >= end || !is_at(reader, name + 1, "<") || is_parameter(reader, name))
        return;
    size_t argument = pass_scopes(reader, name + 2);
    if (is_parameter(reader, argument) && ends_at(reader, argument + 1, end))
        reader->condition.trait = trace_name(reader->trace, token_at(reader, name));
    else if (is_at(reader, name, "is_base_of is_base_of_v") && is_at(reader, argument + 1, ",") &&
             is_parameter(reader, argument + 2) && ends_at(reader, argument + 3, end) &&
             !is_parameter(reader, argument))
        reader->condition.base = trace_name(reader->trace, token_at(reader, argument));
}

/* The first of `words` that stands in no bracket, or the bracket that closes an earlier one. The
 * signs of comparisons have been told from brackets by their blanks. */
static size_t find_outside(const ConditionReader *reader, size_t at, const char *words)
{
    for (size_t depth = 0; at < reader->tokens.count; at++) {
        if (!depth && (is_at(reader, at, words) || is_at(reader, at, ") ] } >")))
            break;
        depth += is_at(reader, at, "( [ { <");
        depth -= is_at(reader, at, ") ] } >");
    }
    return at;
}

static void read_terms(ConditionReader *reader, size_t start, size_t end)
{
    if (find_outside(reader, start, "|| ? ,") < end)
        return;
    for (size_t stop; start < end; start = stop + 1) {
        stop = MIN(find_outside(reader, start, "&&"), end);
        read_term(reader, start, stop);
    }
}

/* Each member must exist, wherever it is named, unless a requirement or a lambda asks for it. */
static void read_members(ConditionReader *reader, size_t start, size_t end)
{
    uint32_t member = reader->condition.member;
    for (size_t at = start; at + 2 < end; at++) {
        if (is_at(reader, at, "requires ["))
            return;
        Slice word = token_at(reader, at + 2);
        if (member == NONE && is_at(reader, at + 1, "::") && !is_at(reader, at - 1, "::") &&
            is_word_byte(*word.data) && !word_is_keyword(word) && is_parameter(reader, at))
            member = trace_name(reader->trace, word);
    }
    reader->condition.member = member;
}

static void split(ConditionReader *reader, Slice text)
{
    Lexer lexer = lexer_start(text, 0);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        Slice word = token_text(text, token);
        size_t end = token.offset + token.length;
        bool is_spaced = token.offset && word.data[-1] == ' ' && end < text.length &&
                         text.data[end] == ' ' && !is_at(reader, reader->tokens.count - 1, ">");
        if (list_has("< > >>", word) &&
            (is_spaced || is_at(reader, reader->tokens.count - 1, "operator")))
            word = slice_of("==");
        if (slice_is(word, ">>")) {
            word.length = 1;
            vector_push(&reader->tokens, word);
        }
        vector_push(&reader->tokens, word);
    }
}

/* An enable_if rules nothing out unless it is asked for its type. */
static bool is_asked(const ConditionReader *reader, size_t name, size_t close)
{
    return !is_at(reader, name, "enable_if") ||
           (is_at(reader, close + 1, "::") && is_at(reader, close + 2, "type"));
}

Condition condition_read(Trace *trace, Slice text)
{
    ConditionReader reader = {.trace = trace, .condition = NO_CONDITION};
    split(&reader, text);
    size_t count = reader.tokens.count <= MOST_TOKENS ? reader.tokens.count : 0;
    size_t end = MIN(count, find_outside(&reader, 0, ": noexcept requires"));
    for (size_t at = 0; at < end && !is_at(&reader, at, "requires"); at++) {
        if (!is_at(&reader, at, "enable_if enable_if_t void_t") || !is_at(&reader, at + 1, "<"))
            continue;
        size_t close = find_outside(&reader, at + 2, "");
        read_members(&reader, at + 2, close);
        if (!is_at(&reader, at, "void_t") && is_asked(&reader, at, close))
            read_terms(&reader, at + 2, find_outside(&reader, at + 2, ","));
    }
    if (end < count && is_at(&reader, end, "requires") && !is_at(&reader, end + 1, "requires"))
        read_terms(&reader, end + 1, count);
    vector_release(&reader.tokens);
    return reader.condition;
}
