/* Finds a file's directives in one pass, links the branches of each conditional, and decides
 * which conditionals are guards. */
#include "index/preproc/source.h"

#include "base/hash.h"

/* A replay recurses into regions, so one that stands deeper is a conditional like any other. */
enum { DEEPEST_GUARD = 32 };

typedef struct {
    uint32_t first, latest; /* branches */
    bool holds_definition;  /* of the word that it tests, in its first branch */
    bool defines_word;      /* so plainly that it is a guard */
} OpenConditional;

typedef struct {
    SourceFile *source;
    Slice text;
    VECTOR(OpenConditional) open;
    Map definitions;      /* how many each name had so far */
    uint32_t once_within; /* the top conditional that holds a #pragma once */
} Finder;

static DirectiveKind directive_kind(Slice name)
{
    static const struct {
        const char *name;
        DirectiveKind kind;
    } kinds[] = {
        {"define", DIRECTIVE_DEFINE},
        {"endif", DIRECTIVE_ENDIF},
        {"include", DIRECTIVE_INCLUDE},
        {"if", DIRECTIVE_IF},
        {"ifdef", DIRECTIVE_IFDEF},
        {"ifndef", DIRECTIVE_IFNDEF},
        {"else", DIRECTIVE_ELSE},
        {"elif", DIRECTIVE_ELIF},
        {"undef", DIRECTIVE_UNDEF},
        {"pragma", DIRECTIVE_PRAGMA},
        {"error", DIRECTIVE_ERROR},
        {"import", DIRECTIVE_INCLUDE},
        {"include_next", DIRECTIVE_INCLUDE_NEXT},
        {"embed", DIRECTIVE_EMBED},
        {"elifdef", DIRECTIVE_ELIFDEF},
        {"elifndef", DIRECTIVE_ELIFNDEF},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (slice_is(name, kinds[i].name))
            return kinds[i].kind;
    return DIRECTIVE_OTHER;
}

Lexer source_operand_lexer(const SourceFile *source, const Directive *directive)
{
    Lexer lexer =
        lexer_start(slice_range(source_text(source), 0, directive->last), directive->hash);
    lexer_next_code(&lexer);
    lexer_next_code(&lexer);
    return lexer;
}

static Token leading_word(const SourceFile *source, const Directive *directive)
{
    Lexer lexer = source_operand_lexer(source, directive);
    if (directive->kind == DIRECTIVE_IF) {
        lexer_accept(&lexer, "(");
        if (!lexer_accept(&lexer, "!") || !lexer_accept(&lexer, "defined"))
            return (Token){0};
        lexer_accept(&lexer, "(");
    }
    Token word = lexer_next_code(&lexer);
    return word.kind == TOKEN_WORD ? word : (Token){0};
}

static void note_definition(Finder *finder, Directive *directive)
{
    Slice name = token_text(finder->text, directive->word);
    uint64_t key = hash_slice(name);
    directive->ordinal = map_intern(&finder->definitions, key, 0);
    map_put(&finder->definitions, key, directive->ordinal + 1);
    for (size_t i = 0; i < MIN(finder->open.count, DEEPEST_GUARD); i++) {
        OpenConditional *open = &finder->open.items[i];
        Token tested = finder->source->directives.items[open->first].word;
        if (open->latest != open->first || !tested.length ||
            !slice_equal(token_text(finder->text, tested), name))
            continue;
        open->holds_definition = true;
        /* The outermost counts too: an include guard may be defined under a condition. */
        open->defines_word |= i == 0 || i == finder->open.count - 1;
    }
}

static void note_branch(Finder *finder, uint32_t index, bool closes)
{
    if (!finder->open.count)
        return;
    Directive *directives = finder->source->directives.items;
    OpenConditional *open = &vector_last(&finder->open);
    directives[open->latest].next = index;
    if (closes) {
        Directive *first = &directives[open->first];
        bool may_guard = open->holds_definition && first->kind != DIRECTIVE_IFDEF;
        first->is_guard = may_guard && open->latest == open->first && open->defines_word;
        first->is_system_guard =
            may_guard && (first->next == index || directives[first->next].kind == DIRECTIVE_ELSE);
        finder->open.count--;
    } else {
        open->latest = index;
    }
}

static void note_directive(Finder *finder, uint32_t index)
{
    Directive *directive = &finder->source->directives.items[index];
    directive->word = leading_word(finder->source, directive);
    directive->is_import =
        directive->kind == DIRECTIVE_INCLUDE && finder->text.data[directive->operand - 1] == 't';
    if (directive->kind >= DIRECTIVE_IF && directive->kind <= DIRECTIVE_IFNDEF) {
        vector_push(&finder->open, (OpenConditional){.first = index, .latest = index});
    } else if (directive->kind >= DIRECTIVE_ELIF && directive->kind <= DIRECTIVE_ENDIF) {
        note_branch(finder, index, directive->kind == DIRECTIVE_ENDIF);
    } else if (directive->kind == DIRECTIVE_DEFINE) {
        note_definition(finder, directive);
    } else if (directive->kind == DIRECTIVE_PRAGMA &&
               slice_is(token_text(finder->text, directive->word), "once")) {
        finder->source->is_once |= finder->open.count == 0;
        if (finder->open.count == 1)
            finder->once_within = finder->open.items[0].first;
    }
}

static uint32_t after_line(Slice text, uint32_t at)
{
    while (at < text.length && text.data[at] != '\n' && text.data[at] != '\r')
        at++;
    if (at + 1 < text.length && text.data[at] == '\r' && text.data[at + 1] == '\n')
        at++;
    return MIN(at + 1, (uint32_t)text.length);
}

/* Reads the directive that starts at the token `hash`, and gives the token after it. */
static Token read_directive(Lexer *lexer, Token hash, Directive *directive)
{
    Slice text = lexer->text;
    uint32_t start = hash.offset;
    while (start && (text.data[start - 1] == ' ' || text.data[start - 1] == '\t'))
        start--;
    *directive = (Directive){.line_start = start, .hash = hash.offset, .next = NONE};
    uint32_t end = directive->last = hash.offset + 1;
    Token token = lexer_next(lexer);
    for (; token.in_directive && !token.starts_line; token = lexer_next(lexer)) {
        end = token.offset + token.length;
        if (token.kind == TOKEN_COMMENT)
            continue;
        if (!directive->operand) {
            directive->kind = directive_kind(token_text(text, token));
            directive->operand = end;
        }
        directive->last = end;
    }
    directive->end = after_line(text, end);
    return token;
}

/* A default that the file takes back afterwards, as lists for X-macros do, guards nothing. */
static void drop_undone_guards(SourceFile *source)
{
    Map undone = {0};
    for (size_t i = source->directives.count; i-- > 0;) {
        Directive *directive = &source->directives.items[i];
        if (directive->kind != DIRECTIVE_UNDEF && !directive->is_system_guard)
            continue;
        uint64_t name = hash_slice(token_text(source_text(source), directive->word));
        uint32_t last = directive->is_system_guard ? map_get(&undone, name)
                                                   : map_intern(&undone, name, (uint32_t)i);
        directive->is_system_guard &= last == NONE || last < directive->next;
        directive->is_guard &= directive->is_system_guard;
    }
    map_release(&undone);
}

/* Guards are left out, as they choose nothing. */
static void hash_conditions(SourceFile *source)
{
    Hashes open = {0};
    vector_each (directive, &source->directives) {
        if (directive->kind < DIRECTIVE_IF || directive->kind > DIRECTIVE_ENDIF)
            continue;
        directive->condition = open.count ? vector_last(&open) : 0;
        Lexer lexer =
            lexer_start(slice_range(source_text(source), 0, directive->last), directive->hash);
        for (Token token;
             !directive->is_guard && (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
            directive->condition =
                hash_add_slice(directive->condition, token_text(lexer.text, token));
        open.count -= directive->kind >= DIRECTIVE_ELIF && open.count;
        if (directive->kind != DIRECTIVE_ENDIF)
            vector_push(&open, directive->condition);
    }
    vector_release(&open);
}

static void mark_guarded_directives(SourceFile *source)
{
    uint32_t guard_end = 0;
    for (uint32_t i = 0; i < source->directives.count; i++) {
        Directive *directive = &source->directives.items[i];
        directive->is_within_guard = i < guard_end;
        if (directive->is_guard)
            guard_end = MAX(guard_end, directive->next);
    }
}

static void find_unguarded_code(SourceFile *source, bool code_at_end)
{
    const Directive *directives = source->directives.items;
    size_t count = source->directives.count;
    source->has_unguarded_code = code_at_end;
    for (size_t i = 0; i < count; i++) {
        source->has_unguarded_code |= directives[i].code_before;
        if (directives[i].is_guard)
            i = directives[i].next;
    }
    if (!count || source->has_unguarded_code || !directives[0].is_guard ||
        directives[0].next != count - 1)
        return;
    /* With more in its condition, the region may be read again although the guard is defined. */
    Lexer rest = lexer_start(slice_range(source_text(source), 0, directives[0].last),
                             directives[0].word.offset + directives[0].word.length);
    lexer_accept(&rest, ")");
    source->is_guarded = lexer_next_code(&rest).kind == TOKEN_END;
}

void source_find_directives(SourceFile *source)
{
    Finder finder = {.source = source, .text = source_text(source), .once_within = NONE};
    Lexer lexer = lexer_start(finder.text, 0);
    bool code = false;
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END;) {
        if (token.in_directive && token.kind != TOKEN_COMMENT) {
            Directive directive;
            token = read_directive(&lexer, token, &directive);
            directive.code_before = code;
            code = false;
            vector_push(&source->directives, directive);
            note_directive(&finder, (uint32_t)source->directives.count - 1);
        } else {
            code |= token.kind != TOKEN_COMMENT;
            token = lexer_next(&lexer);
        }
    }
    drop_undone_guards(source);
    hash_conditions(source);
    mark_guarded_directives(source);
    find_unguarded_code(source, code);
    if (finder.once_within != NONE && source->directives.items[finder.once_within].is_guard)
        source->is_once = true;
    vector_release(&finder.open);
    map_release(&finder.definitions);
}

void source_close(SourceFile *source)
{
    buffer_release(&source->text);
    vector_release(&source->directives);
}
