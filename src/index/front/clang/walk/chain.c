/* Follows a chain such as `list.front()->` in a template, where the compiler knows no types. The
 * words say what is done to each owner: see preproc/words.h. */
#include "index/front/clang/walk/scopes.h"

#include <limits.h>

/* What a class's method gives. False if it has none of that name. */
static bool call_method(NameLookup lookup, ScopeValue object, const char *name, ScopeValue *result)
{
    ScopedNames methods = {0};
    lookup.name = slice_of(name);
    scopes_find_in(&lookup, object, &methods);
    *result = (ScopeValue){0};
    vector_each (row, &methods)
        if (row->value.scope > result->scope)
            *result = row->value;
    bool is_found = methods.count;
    vector_release(&methods);
    return is_found;
}

/* A smart pointer whose operators give what is not known is taken to point to its first argument.
 */
static ScopeValue follow(const NameLookup *lookup, ScopeValue value, const char *operator)
{
    if (value.pointers) {
        value.pointers--;
        return value;
    }
    bool is_arrow = string_equal(operator, "operator->");
    ScopeValue result;
    if (call_method(*lookup, value, operator, & result) && !result.scope &&
        (is_arrow || string_equal(operator, "operator*")))
        return first_argument_of(lookup->extractor, value);
    result.pointers -= is_arrow && result.pointers;
    return result;
}

static ScopeValue take_steps(const NameLookup *lookup, unsigned steps, ScopeValue value,
                             SymbolKind kind)
{
    static const char *const operators[] = {
        [STEP_CALL] = "operator()", [STEP_INDEX] = "operator[]", [STEP_DEREFERENCE] = "operator*"};
    if ((steps & STEP_MASK) == STEP_CALL && (kind_is_function(kind) || kind_is_type(kind)))
        steps >>= STEP_BITS;
    for (; steps; steps >>= STEP_BITS)
        value = follow(lookup, value, operators[steps & STEP_MASK]);
    return value;
}

/* ---- Variables whose type is deduced ---- */

/* A value such as `&list.front()`. */
typedef struct {
    uint32_t last_word; /* its offset */
    unsigned steps;     /* after that */
    char sign;          /* `*` or `&` at its start, or 0 */
} Chain;

static bool is_declared_auto(Extractor *extractor, FileOffset name)
{
    Slice word = step_back(extractor, &name);
    while (word.length && (strchr("*&", *word.data) || slice_is(word, "const")))
        word = step_back(extractor, &name);
    return slice_is(word, "auto");
}

static void pass_brackets(Lexer *lexer)
{
    Slice word;
    for (size_t depth = 1; depth && (word = lexer_take(lexer)).length;)
        depth = depth + (strchr("([", *word.data) != NULL) - (strchr(")]", *word.data) != NULL);
}

/* False if the value is anything but one chain. */
static bool read_chain(Lexer lexer, Chain *chain)
{
    Token token = lexer_next_code(&lexer);
    Slice word = token_text(lexer.text, token);
    if (slice_is(word, "*") || slice_is(word, "&")) {
        chain->sign = *word.data;
        token = lexer_next_code(&lexer);
    }
    for (; token.kind == TOKEN_WORD; token = lexer_next_code(&lexer)) {
        if (slice_is(token_text(lexer.text, token), "template"))
            continue;
        *chain = (Chain){token.offset, 0, chain->sign};
        lexer_pass_arguments(&lexer);
        for (unsigned shift = 0;
             (slice_is(word = lexer_take(&lexer), "(") || slice_is(word, "[")) && shift < CHAR_BIT;
             shift += STEP_BITS) {
            chain->steps |= (unsigned)(*word.data == '(' ? STEP_CALL : STEP_INDEX) << shift;
            pass_brackets(&lexer);
        }
        if (!slice_is(word, ".") && !slice_is(word, "->") && !slice_is(word, "::"))
            return word.length == 1 && strchr(";,)", *word.data);
    }
    return false;
}

/* The listed word at a place, or NULL. It is looked for backward from `user`, since a local is
 * declared shortly before its uses. */
static const ParsedWord *earlier_word(const Extractor *extractor, const ParsedWord *user,
                                      FileOffset place)
{
    enum { FARTHEST = 4096 }; /* words */
    const ParsedWords *words = preprocessor_words(extractor->pp);
    if (user->owner >= words->count)
        return NULL;
    for (uint32_t back = 1; back <= MIN(user->owner, FARTHEST); back++) {
        const ParsedWord *word = &words->items[user->owner - back];
        if (word->file == place.file && word->offset == place.offset)
            return word;
    }
    return NULL;
}

static ScopeValue value_of_owner(const NameLookup *lookup, const ParsedWord *user,
                                 const ScopedName *owner, unsigned depth);

static ScopeValue value_of_chain(const NameLookup *lookup, const ParsedWord *user,
                                 const ParsedWord *last, Chain chain, unsigned depth)
{
    ScopedNames meanings = {0};
    find_meanings(lookup->extractor, last, WANTS_ANY, depth, &meanings);
    ScopeValue value = {0};
    bool is_ambiguous = false;
    vector_each (row, &meanings) {
        ScopeValue other = take_steps(lookup, chain.steps, value_of_owner(lookup, user, row, depth),
                                      (SymbolKind)row->kind);
        is_ambiguous |= row != meanings.items && other.scope != value.scope;
        value = other;
    }
    vector_release(&meanings);
    if (is_ambiguous)
        return (ScopeValue){0};
    value.pointers += chain.sign == '&';
    return chain.sign == '*' ? follow(lookup, value, "operator*") : value;
}

/* In `auto &item = list.front();` and `for (auto &item : list)` the text after the name says it. */
static ScopeValue value_of_owner(const NameLookup *lookup, const ParsedWord *user,
                                 const ScopedName *owner, unsigned depth)
{
    Extractor *extractor = lookup->extractor;
    FileOffset name = {owner->file, owner->offset};
    if (owner->value.scope || owner->kind != KIND_VARIABLE || !(owner->flags & SYMBOL_LOCAL) ||
        depth >= LONGEST_CHAIN || !is_declared_auto(extractor, name))
        return owner->value;
    Lexer lexer = lexer_after(extractor, name);
    Slice sign = lexer_take(&lexer);
    Chain chain = {0};
    const ParsedWord *last =
        (slice_is(sign, "=") || slice_is(sign, ":")) && read_chain(lexer, &chain)
            ? earlier_word(extractor, user, (FileOffset){name.file, chain.last_word})
            : NULL;
    if (!last)
        return owner->value;
    /* Each such variable may look up several others, so it counts for more than one word. */
    ScopeValue value = value_of_chain(lookup, user, last, chain, depth + 3);
    if (slice_is(sign, "="))
        return value;
    if (!value.pointers)
        call_method(*lookup, value, "begin", &value);
    return follow(lookup, value, "operator*");
}

ScopeValue value_behind_owner(const NameLookup *lookup, const ParsedWord *word,
                              const ScopedName *owner, unsigned depth)
{
    ScopeValue value = take_steps(lookup, word->steps, value_of_owner(lookup, word, owner, depth),
                                  (SymbolKind)owner->kind);
    return word->lead == LEAD_ARROW ? follow(lookup, value, "operator->") : value;
}
