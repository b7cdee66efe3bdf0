/* Cuts tokens down to declarations. What goes: the bodies of functions, initializers, calls of
 * macros that stand for whole declarations, and the macros that stand for attributes. A macro is
 * told by its place, and by a name in capitals or with two underscores in front. */
#include "index/front/names/code.h"

#include "base/map.h"
#include "text/words.h"

enum { DEEPEST_NESTING = 200 };

typedef struct {
    Slice text;
    CodeTokens tokens;
    Numbers partners; /* for each opening bracket the closing one, or NONE */
    uint32_t at;
    Code *code;
} Reader;

/* What a pair of braces holds. */
typedef struct {
    uint32_t end; /* the closing brace */
    unsigned depth;
    Slice class_name;
    bool is_enum;
    Declaration traits; /* of all in it */
} Block;

/* The declaration that is being read. Tokens are NONE where there is none. */
typedef struct {
    const Block *block;
    uint32_t number;
    uint32_t last, before_last; /* the tokens that were kept */
    uint32_t head;              /* its `struct` or `namespace`, unless parameters have followed */
    uint32_t name;              /* the last word after the head and before any colon */
    unsigned angles;
    bool has_type, has_parameters, has_bases, is_typedef, is_alias, has_tag;
} Statement;

static Slice spelling(const Reader *reader, uint32_t at)
{
    return at < reader->tokens.count ? token_text(reader->text, reader->tokens.items[at])
                                     : slice_of("");
}

static bool spells(const Reader *reader, uint32_t at, const char *text)
{
    return slice_is(spelling(reader, at), text);
}

static bool is_among(const Reader *reader, uint32_t at, const char *list)
{
    return list_has(list, spelling(reader, at));
}

static bool is_word(const Reader *reader, uint32_t at)
{
    return at < reader->tokens.count && reader->tokens.items[at].kind == TOKEN_WORD;
}

static bool is_name(const Reader *reader, uint32_t at)
{
    return is_word(reader, at) && !word_is_keyword(spelling(reader, at));
}

static bool is_in_capitals(Slice word)
{
    return word.length > 2 && word_lacks_lower_case(word);
}

static bool looks_like_macro(const Reader *reader, uint32_t at)
{
    Slice word = spelling(reader, at);
    return (slice_starts_with(word, "__") || is_in_capitals(word)) && is_name(reader, at);
}

/* The token after this one, or after the brackets that it opens. */
static uint32_t after(const Reader *reader, uint32_t at)
{
    uint32_t partner = at < reader->tokens.count ? reader->partners.items[at] : NONE;
    return (partner == NONE ? at : partner) + 1;
}

/* The token after a word, and after its parentheses if it has any. */
static uint32_t after_call(const Reader *reader, uint32_t at)
{
    return spells(reader, at + 1, "(") ? after(reader, at + 1) : at + 1;
}

static void pair_brackets(Reader *reader)
{
    Numbers open = {0};
    vector_fill(&reader->partners, reader->tokens.count, NONE);
    for (uint32_t at = 0; at < reader->tokens.count; at++) {
        char byte = *spelling(reader, at).data;
        if (byte == '(' || byte == '[' || byte == '{')
            vector_push(&open, at);
        while (byte == '}' && open.count && !spells(reader, vector_last(&open), "{"))
            open.count--;
        char opener = (char)(open.count ? *spelling(reader, vector_last(&open)).data : 0);
        if ((opener == '(' && byte == ')') || (opener == '[' && byte == ']') ||
            (opener == '{' && byte == '}'))
            reader->partners.items[open.items[--open.count]] = at;
    }
    vector_release(&open);
}

/* ---- Macros ---- */

/* Whether parentheses hold `int a` or `T *a`, and not a macro's `8` or `lock`. */
static bool holds_parameters(const Reader *reader, uint32_t at)
{
    if (!is_word(reader, at + 1))
        return is_among(reader, at + 1, ") ...");
    if (!is_name(reader, at + 1))
        return !is_among(reader, at + 1, "sizeof alignof _Alignof __alignof__");
    return is_word(reader, at + 2) || is_among(reader, at + 2, "* & && :: <");
}

/* For where nothing else tells `__packed` from a name such as `__bits`. */
static bool sounds_like_attribute(Slice word)
{
    static const char *const parts[] = {"align", "ALIGN", "pack",   "PACK",      "init",  "used",
                                        "USED",  "attr",  "mostly", "deprecate", "layout"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (memmem(word.data, word.length, parts[i], strlen(parts[i])))
            return true;
    return false;
}

/* Whether a whole type and a name have been read, so that a further word can be neither. */
static bool follows_name(const Reader *reader, const Statement *statement)
{
    uint32_t type = statement->before_last;
    Slice word = spelling(reader, reader->at);
    if (!is_name(reader, statement->last) ||
        (looks_like_macro(reader, statement->last) && !sounds_like_attribute(word)))
        return false;
    if (is_name(reader, type))
        return !is_in_capitals(word) || !is_in_capitals(spelling(reader, type));
    return is_among(reader, type,
                    "* & , } > char short int long signed unsigned float double bool") ||
           (spells(reader, type, "const") && spells(reader, type - 1, "*"));
}

static bool is_attribute(const Reader *reader, const Statement *statement)
{
    uint32_t at = reader->at;
    Slice word = spelling(reader, at);
    if (is_among(reader, at, "__attribute__ __attribute __declspec alignas _Alignas _Pragma"))
        return true;
    if (!looks_like_macro(reader, at) || spells(reader, at + 1, "::"))
        return false;
    bool is_called = spells(reader, at + 1, "(");
    bool word_follows = is_word(reader, after_call(reader, at));
    if (is_called && holds_parameters(reader, at + 1))
        return false;
    if (statement->head != NONE && statement->last == statement->head)
        return is_called || (spells(reader, at + 1, "{") && slice_starts_with(word, "__") &&
                             slice_ends_with(word, "packed"));
    if (spells(reader, statement->last, "}"))
        return is_called || word_follows || sounds_like_attribute(word) ||
               (statement->has_tag && !statement->is_typedef && !is_in_capitals(word));
    return spells(reader, statement->last, "]") || follows_name(reader, statement) ||
           (is_called && word_follows && statement->has_type);
}

/* Whether a declaration starts with `NAME(...)`, which has no type and so declares no function. */
static bool is_macro_call(const Reader *reader, const Statement *statement)
{
    uint32_t at = reader->at;
    if (statement->has_type || !spells(reader, at + 1, "(") || !is_name(reader, at) ||
        slice_equal(spelling(reader, at), statement->block->class_name))
        return false;
    uint32_t next = after_call(reader, at);
    if (is_among(reader, next, "( [") || (spells(reader, at + 2, "*") && is_word(reader, at + 3)))
        return false; /* as in `u32 (*handler)(int)` */
    /* Old C lets `main() {` and `main(count) int count; {` go without a type. */
    return looks_like_macro(reader, at) || statement->block->is_enum || !spells(reader, next, "{");
}

/* ---- Statements ---- */

static Declaration *declaration_of(const Reader *reader, const Statement *statement)
{
    return &reader->code->declarations.items[statement->number];
}

static void keep(Reader *reader, Statement *statement)
{
    Token token = reader->tokens.items[reader->at];
    if (statement->last == NONE)
        declaration_of(reader, statement)->start = token.offset;
    declaration_of(reader, statement)->end = token.offset + token.length;
    vector_push(&reader->code->lines, (CodeLine){token.offset, token.length, statement->number});
    statement->before_last = statement->last;
    statement->last = reader->at++;
}

/* In `STACK_OF(X) *list` the macro is the type, and its name can stand for that. */
static void read_macro_call(Reader *reader, Statement *statement)
{
    uint32_t next = after_call(reader, reader->at);
    bool is_type = is_among(reader, next, "* &") ||
                   (is_name(reader, next) &&
                    (is_among(reader, next + 1, "; , [ =") ||
                     (spells(reader, next + 1, "(") && !looks_like_macro(reader, next) &&
                      holds_parameters(reader, next + 1))));
    if (is_type && !statement->block->is_enum) {
        keep(reader, statement);
        statement->has_type = true;
    }
    reader->at = next;
}

static void read_word(Reader *reader, Statement *statement)
{
    uint32_t at = reader->at;
    if (is_attribute(reader, statement)) {
        reader->at = after_call(reader, at);
        return;
    }
    if (is_macro_call(reader, statement)) {
        read_macro_call(reader, statement);
        return;
    }
    bool is_cxx = reader->code->is_cxx;
    if (statement->angles) {
        /* Template parameters say nothing of the declaration. */
    } else if (is_among(reader, at,
                        is_cxx ? "struct union enum class namespace" : "struct union enum")) {
        if (!spells(reader, statement->last, "enum") && !statement->has_parameters)
            statement->head = at;
    } else if (statement->head != NONE && !statement->has_bases && !spells(reader, at, "final")) {
        statement->name = at;
    }
    declaration_of(reader, statement)->is_static |= spells(reader, at, "static");
    statement->is_typedef |= spells(reader, at, "typedef");
    statement->is_alias |= is_cxx && is_among(reader, at, "using namespace");
    statement->has_type |= !is_among(reader, at, "static extern const inline");
    keep(reader, statement);
    /* The marks of `operator<` and `operator=` are part of a name. */
    if (is_cxx && spells(reader, at, "operator") && reader->at < statement->block->end &&
        !is_word(reader, reader->at) && !is_among(reader, reader->at, "( [ { ;"))
        keep(reader, statement);
}

static void skip_initializer(Reader *reader, const Statement *statement)
{
    bool may_be_template = false; /* whose commas end nothing */
    for (; reader->at < statement->block->end; reader->at = after(reader, reader->at)) {
        if (spells(reader, reader->at, ";") ||
            (spells(reader, reader->at, ",") && !may_be_template))
            break;
        may_be_template = reader->code->is_cxx && !spells(reader, reader->at, ">") &&
                          (may_be_template || spells(reader, reader->at, "<"));
    }
    Token last = reader->tokens.items[reader->at - 1];
    declaration_of(reader, statement)->has_value = true;
    declaration_of(reader, statement)->end = last.offset + last.length;
}

static void read_block(Reader *reader, const Block *block);

/* Returns whether the declaration goes on after the braces. */
static bool read_braces(Reader *reader, Statement *statement)
{
    const Block *outer = statement->block;
    uint32_t end = MIN(reader->partners.items[reader->at], outer->end);
    uint32_t head = statement->head;
    bool is_namespace = spells(reader, head, "namespace");
    bool is_class = head != NONE && !is_namespace;
    bool is_linkage =
        statement->last != NONE && reader->tokens.items[statement->last].kind == TOKEN_STRING;
    /* A constructor's `: count{0}` comes before its body. */
    bool is_initializer =
        !is_class && statement->has_parameters && statement->has_bases &&
        (is_name(reader, statement->last) || spells(reader, statement->last, ">"));
    Block inner = {.end = end,
                   .depth = outer->depth + 1,
                   .class_name = spelling(reader, is_class ? statement->name : NONE),
                   .is_enum = spells(reader, head, "enum")};
    inner.traits.is_member = is_class;
    inner.traits.is_in_scoped_enum = inner.is_enum && is_among(reader, head + 1, "class struct");
    inner.traits.is_in_unnamed_namespace =
        outer->traits.is_in_unnamed_namespace || (is_namespace && statement->name == NONE);
    statement->has_tag = statement->name != NONE;
    statement->head = statement->name = NONE;
    keep(reader, statement);
    if ((head != NONE || is_linkage) && inner.depth < DEEPEST_NESTING)
        read_block(reader, &inner);
    reader->at = end;
    if (end < outer->end)
        keep(reader, statement);
    return is_class || is_initializer;
}

/* Returns whether the declaration goes on after it. */
static bool read_mark(Reader *reader, Statement *statement)
{
    uint32_t at = reader->at;
    Slice mark = spelling(reader, at);
    bool is_cxx = reader->code->is_cxx;
    if (slice_is(mark, "{"))
        return read_braces(reader, statement);
    if (slice_is(mark, "=") && !statement->angles && !statement->is_alias) {
        skip_initializer(reader, statement);
    } else if (slice_is(mark, "[") && spells(reader, at + 1, "[")) {
        reader->at = after(reader, at); /* an attribute */
    } else if (list_has("( [ ) ] }", mark) && reader->partners.items[at] == NONE) {
        reader->at++; /* it has no partner, and would make ctags give up */
    } else if (list_has("( [", mark)) {
        if (slice_is(mark, "(") && !statement->angles &&
            !spells(reader, statement->last, "decltype")) {
            statement->has_parameters = true;
            statement->head = NONE;
        }
        while (reader->at < after(reader, at))
            keep(reader, statement);
    } else {
        bool is_label = slice_is(mark, ":") && is_cxx &&
                        is_among(reader, statement->last, "public private protected");
        if (is_cxx && slice_is(mark, "<") && is_word(reader, statement->last))
            statement->angles++;
        else if (list_has("> >>", mark))
            statement->angles -= MIN(statement->angles, (unsigned)mark.length);
        statement->has_bases |= slice_is(mark, ":");
        statement->has_type |= list_has("~ ::", mark);
        keep(reader, statement);
        return !is_label && !slice_is(mark, ";") &&
               !(statement->block->is_enum && slice_is(mark, ","));
    }
    return true;
}

static void read_block(Reader *reader, const Block *block)
{
    Code *code = reader->code;
    while (reader->at < block->end) {
        Statement statement = {.block = block,
                               .number = (uint32_t)code->declarations.count,
                               .last = NONE,
                               .before_last = NONE,
                               .head = NONE,
                               .name = NONE};
        vector_push(&code->declarations, block->traits);
        for (bool goes_on = true; goes_on && reader->at < block->end;)
            if (is_word(reader, reader->at))
                read_word(reader, &statement);
            else
                goes_on = read_mark(reader, &statement);
    }
}

/* A C header may call things `class` and `new`, which a parser of C++ would stumble over. */
static bool looks_like_cxx(const Reader *reader)
{
    for (uint32_t at = 0; at < reader->tokens.count; at++)
        if ((spells(reader, at, "::") && is_word(reader, at + 1)) ||
            (spells(reader, at, "template") && spells(reader, at + 1, "<")) ||
            (spells(reader, at, "operator") && !is_among(reader, at + 1, "; , ) . -> :")) ||
            (is_among(reader, at, "public private protected") && spells(reader, at + 1, ":") &&
             is_word(reader, at + 2)) ||
            (is_among(reader, at, "class namespace using") &&
             !is_among(reader, at - 1, "struct * .") &&
             (is_word(reader, at + 1) || spells(reader, at + 1, "{"))))
            return true;
    return false;
}

void code_read(Slice text, bool surely_c, Code *code)
{
    Reader reader = {.text = text, .code = code};
    branches_join(text, &reader.tokens);
    pair_brackets(&reader);
    code->is_cxx = !surely_c && looks_like_cxx(&reader);
    read_block(&reader, &(Block){.end = (uint32_t)reader.tokens.count});
    vector_release(&reader.tokens);
    vector_release(&reader.partners);
}

void code_release(Code *code)
{
    vector_release(&code->lines);
    vector_release(&code->declarations);
}
