/* A state machine over tokens. It follows just enough of the preprocessor's grammar to know what a
 * word could mean, while cursors run through the occurrences and inactive spans beside it. */
#include "index/link/words.h"

#include "base/hash.h"
#include "index/link/unbound_macros.h"
#include "text/file_language.h"
#include "text/lines.h"
#include "text/words.h"

typedef enum {
    IN_CODE,           /* also any directive that is not named below */
    AT_DIRECTIVE_NAME, /* after # */
    IN_CONDITION,      /* after #if, #ifdef, #undef and their like */
    IN_PROBE,          /* after __has_include, __has_builtin and their like */
    IN_MESSAGE,        /* after #error and #warning */
    AT_MACRO_NAME,
    AFTER_MACRO_NAME,
    IN_PARAMETERS,
    IN_BODY,
} Context;

struct WordReader {
    LinkSource *source;
    Slice text;
    bool in_tree;
    UnboundNames unbound;
    Map mentioned;

    Context context;
    Token previous;
    Slice macro_name; /* these three are of the #define at hand */
    SymbolId macro;
    Map parameters;

    Slice word, callee; /* the last token if it is a word, and what stood before the last `(` */

    /* After asm or alias, the strings up to the closing parenthesis hold names. */
    bool strings_hold_names;
    uint32_t depth; /* of the parentheses opened since */

    size_t next_occurrence, next_inactive;
    uint32_t covered_end; /* how far the occurrences that were passed reach */
    uint32_t spelled_end; /* the same, without implicit and incomplete ones */
};

WordReader *words_start(LinkSource *source)
{
    WordReader *words = memory_allocate(1, sizeof *words);
    *words = (WordReader){.source = source,
                          .text = buffer_slice(&source->text),
                          .in_tree = tree_holds(source->path),
                          .unbound = unbound_start(&source->facts)};
    return words;
}

void words_finish(WordReader *words)
{
    unbound_finish(&words->unbound);
    map_release(&words->mentioned);
    map_release(&words->parameters);
    free(words);
}

static void pass_occurrences(WordReader *words, uint32_t end)
{
    const Facts *facts = &words->source->facts;
    for (; words->next_occurrence < facts->occurrences.count; words->next_occurrence++) {
        const Occurrence *occurrence = &facts->occurrences.items[words->next_occurrence];
        if (occurrence->offset >= end)
            break;
        uint32_t reach = occurrence->offset + MAX(occurrence->length, 1);
        words->covered_end = MAX(words->covered_end, reach);
        if (!(occurrence->roles & (ROLE_IMPLICIT | ROLE_INCOMPLETE)))
            words->spelled_end = MAX(words->spelled_end, reach);
    }
}

static bool is_active(WordReader *words, uint32_t offset)
{
    const Spans *inactive = &words->source->inactive;
    while (words->next_inactive < inactive->count &&
           inactive->items[words->next_inactive].end <= offset)
        words->next_inactive++;
    return role_has_facts(words->source->role) &&
           (words->next_inactive == inactive->count ||
            offset < inactive->items[words->next_inactive].start);
}

/* ---- Mentions ---- */

static MentionReason reason_at(WordReader *words, uint32_t offset)
{
    if (words->source->role == FILE_UNPARSED)
        return MENTION_FAILED_UNIT;
    if (!is_active(words, offset))
        return MENTION_INACTIVE;
    return words->context == IN_BODY ? MENTION_MACRO_BODY : MENTION_UNRESOLVED;
}

static void mention(WordReader *words, Slice word, uint32_t offset)
{
    LinkSource *source = words->source;
    uint32_t known = map_get(&words->mentioned, hash_slice(word));
    /* A word in a macro's body casts no doubt on a macro, so it must not hide one that does. */
    if (known != NONE && source->mentions.items[known].reason != MENTION_MACRO_BODY)
        return;
    MentionReason reason = reason_at(words, offset);
    if (known != NONE ? reason == MENTION_MACRO_BODY : word_is_keyword(word))
        return;
    if (known == NONE) {
        known = (uint32_t)source->mentions.count;
        map_put(&words->mentioned, hash_slice(word), known);
        vector_push(&source->mentions,
                    (SourceMention){.name = unbound_open_symbol(&source->facts.arena, word)});
    }
    source->mentions.items[known].line = lines_index_of(&source->line_starts, offset) + 1;
    source->mentions.items[known].reason = reason;
}

/* In assembly "$f" is the address of f, so a dollar sign starts no word here. */
static void mention_string(WordReader *words, const Token *token)
{
    const char *text = words->text.data;
    uint32_t end = token->offset + token->length;
    for (uint32_t at = token->offset; at < end;) {
        uint32_t start = at;
        while (at < end && is_word_byte(text[at]) && text[start] != '$')
            at++;
        if (at == start)
            at += text[at] == '\\' ? 2 : 1;
        else if (start > token->offset && (text[start] < '0' || text[start] > '9'))
            mention(words, slice_range(words->text, start, at), start);
    }
}

static bool is_name_in_string(const WordReader *words, const Token *token)
{
    if (token->kind != TOKEN_STRING)
        return false;
    if (words->in_tree && string_names_a_symbol(words->callee, token_text(words->text, *token)))
        return true;
    const FileLanguage *language = file_language(words->source->path);
    if (!language || !language->has_names_in_strings)
        return false;
    uint32_t end = token->offset + 1;
    while (end < token->offset + token->length && is_word_byte(words->text.data[end]))
        end++;
    return end + 1 == token->offset + token->length;
}

bool word_precedes_names_in_strings(Slice word)
{
    static const char *const leaders[] = {"asm", "alias", "ifunc", "weakref"};
    if (slice_starts_with(word, "__"))
        word = slice_range(word, 2, word.length - (slice_ends_with(word, "__") ? 2 : 0));
    /* Every word comes here, and its first letter turns most away. */
    return word.length && (word.data[0] == 'a' || word.data[0] == 'i' || word.data[0] == 'w') &&
           slice_is_one_of(word, leaders, COUNT_OF(leaders));
}

/* Only qualifiers, which are words, may stand before the opening parenthesis. */
static void follow_named_strings(WordReader *words, const Token *token)
{
    char first = words->text.data[token->offset];
    if (first == '(')
        words->depth++;
    else if (words->depth == 0)
        words->strings_hold_names = token->kind == TOKEN_WORD;
    else if (first == ')')
        words->strings_hold_names = --words->depth > 0;
    else if (token->kind == TOKEN_STRING)
        mention_string(words, token);
}

/* ---- Words ---- */

/* A word beside ## is only a piece of a name. */
static bool is_pasted(const WordReader *words, const Token *token)
{
    Lexer ahead = lexer_start(words->text, token->offset + token->length);
    ahead.at_line_start = false;
    Token next = lexer_next_code(&ahead);
    return slice_is(token_text(words->text, words->previous), "##") ||
           (!next.starts_line && slice_is(token_text(words->text, next), "##"));
}

static bool could_be_macro(const WordReader *words, const Token *token)
{
    Slice word = token_text(words->text, *token);
    return words->context == IN_CONDITION ||
           (words->context == IN_BODY && !word_is_keyword(word) &&
            !slice_equal(word, words->macro_name) && !is_pasted(words, token));
}

/* Whether the preprocessor itself gives the word its meaning here. */
static bool is_reserved(const WordReader *words, Slice word)
{
    static const char *const operators[] = {"defined", "__VA_ARGS__", "__VA_OPT__"};
    return (words->context == IN_CONDITION || words->context == IN_BODY) &&
           (slice_is_one_of(word, operators, COUNT_OF(operators)) ||
            slice_starts_with(word, "__has_") ||
            (words->context == IN_BODY && map_has(&words->parameters, hash_slice(word))));
}

static void take_word(WordReader *words, const Token *token)
{
    Slice word = token_text(words->text, *token);
    if (words->in_tree && word_precedes_names_in_strings(word))
        words->strings_hold_names = true;
    pass_occurrences(words, token->offset + token->length);
    if (words->spelled_end > token->offset || is_reserved(words, word))
        return;
    if (words->covered_end <= token->offset && could_be_macro(words, token) &&
        is_active(words, token->offset))
        unbound_add(&words->unbound, word, token->offset,
                    words->context == IN_BODY ? words->macro : 0);
    /* Outside the tree only `T::name` counts: that is how a library asks a class for a member. */
    if (words->in_tree || (slice_ends_with(slice_range(words->text, 0, token->offset), "::") &&
                           word.data[0] != '_' && is_active(words, token->offset)))
        mention(words, word, token->offset);
}

/* ---- Directives ---- */

static Context context_of_directive(Slice name)
{
    static const char *const testing[] = {"if",      "ifdef",    "ifndef", "elif",
                                          "elifdef", "elifndef", "undef"};
    if (slice_is(name, "define"))
        return AT_MACRO_NAME;
    if (slice_is(name, "error") || slice_is(name, "warning"))
        return IN_MESSAGE;
    return slice_is_one_of(name, testing, COUNT_OF(testing)) ? IN_CONDITION : IN_CODE;
}

static void start_macro(WordReader *words, const Token *name)
{
    words->macro_name = token_text(words->text, *name);
    words->macro = unbound_own_macro(&words->unbound, words->macro_name, name->offset);
    map_release(&words->parameters);
}

/* Steps the context, and says whether the token is left to be read as code. */
static bool follow_directive(WordReader *words, const Token *token)
{
    Slice text = token_text(words->text, *token);
    switch (words->context) {
    case AT_DIRECTIVE_NAME:
        words->context = context_of_directive(text);
        return false;
    case IN_CONDITION:
        if (slice_is(text, "(") &&
            slice_starts_with(token_text(words->text, words->previous), "__has_"))
            words->context = IN_PROBE;
        return true;
    case IN_PROBE:
        if (slice_is(text, ")"))
            words->context = IN_CONDITION;
        return false;
    case IN_MESSAGE:
        return false;
    case AT_MACRO_NAME:
        start_macro(words, token);
        words->context = AFTER_MACRO_NAME;
        return true;
    case AFTER_MACRO_NAME: {
        bool touches_name = token->offset == words->previous.offset + words->previous.length;
        words->context = touches_name && slice_is(text, "(") ? IN_PARAMETERS : IN_BODY;
        return words->context == IN_BODY;
    }
    case IN_PARAMETERS:
        if (token->kind == TOKEN_WORD)
            map_add(&words->parameters, hash_slice(text));
        else if (slice_is(text, ")"))
            words->context = IN_BODY;
        return false;
    default:
        return true;
    }
}

void words_take(WordReader *words, const Token *token)
{
    if (token->kind == TOKEN_COMMENT)
        return;
    if (token->starts_line) {
        /* Parentheses that a macro's body left open end with it. */
        if (words->context == IN_BODY) {
            words->strings_hold_names = false;
            words->depth = 0;
        }
        words->context = token->in_directive ? AT_DIRECTIVE_NAME : IN_CODE;
    }
    bool is_code = !token->in_directive || (!token->starts_line && follow_directive(words, token));
    if (is_code && words->strings_hold_names)
        follow_named_strings(words, token);
    if (is_code && token->kind == TOKEN_WORD)
        take_word(words, token);
    else if (is_name_in_string(words, token))
        mention_string(words, token);
    if (words->text.data[token->offset] == '(')
        words->callee = words->word;
    else if (words->text.data[token->offset] == ';')
        words->callee = (Slice){0};
    words->word = token->kind == TOKEN_WORD ? token_text(words->text, *token) : (Slice){0};
    if (token->in_directive)
        words->previous = *token;
}
