/* Signatures. They are not stored, but read from the text of a declaration when someone asks. */
#include "query/core/internal.h"

#include "text/lexer.h"

enum {
    SIGNATURE_LIMIT = 400,  /* bytes of a signature */
    HEAD_LIMIT = 16 * 1024, /* bytes read to find one, on each side of the name */
};

typedef struct {
    Slice text;        /* from the declaration's start */
    uint32_t name_end; /* within `text` */
    SymbolKind kind;
    unsigned nesting; /* of brackets opened after the name */
    Span others;      /* what is declared before the name: the `*a,` of `int *a, b` */
} Head;

/* Whether a token after the name is the first of the body or the initialiser. */
static bool ends_head(Head *head, Token token)
{
    Slice word = token_text(head->text, token);
    bool is_outside = head->nesting == 0;
    if (slice_is(word, "(") || slice_is(word, "["))
        head->nesting++;
    else if (head->nesting && (slice_is(word, ")") || slice_is(word, "]")))
        head->nesting--;
    if (!is_outside)
        return false;
    if (head->kind == KIND_MACRO)
        return token.offset != head->name_end || !slice_is(word, "(");
    return slice_is(word, "{") || slice_is(word, ";") ||
           (slice_is(word, "=") && head->kind != KIND_TYPEDEF) ||
           (slice_is(word, ":") && head->kind == KIND_CONSTRUCTOR);
}

/* Skips to the end of a body that stands before the name, as in `typedef struct {...} Name`. */
static Token skip_braces(Lexer *lexer)
{
    Token token = {0};
    for (unsigned depth = 1; depth;) {
        token = lexer_next_code(lexer);
        Slice word = token_text(lexer->text, token);
        if (token.kind == TOKEN_END)
            break;
        depth += slice_is(word, "{");
        depth -= slice_is(word, "}");
    }
    return token;
}

static void fold_head(Head *head, Buffer *out)
{
    Lexer lexer = lexer_start(head->text, 0);
    uint32_t previous_end = 0;
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        if (token.offset >= head->others.start && token.offset < head->others.end)
            continue;
        bool is_after_name = token.offset >= head->name_end;
        if (is_after_name && ends_head(head, token))
            break;
        Slice word = token_text(head->text, token);
        if (out->length && token.offset > previous_end && out->data[out->length - 1] != '(')
            buffer_add_byte(out, ' ');
        if (out->length + word.length > SIGNATURE_LIMIT) {
            buffer_add_string(out, "...");
            break;
        }
        if (!is_after_name && slice_is(word, "{")) {
            word = slice_of("{...}");
            token = skip_braces(&lexer);
        }
        buffer_add_slice(out, word);
        previous_end = token.offset + token.length;
    }
}

/* ---- Declarations of several names ----
 *
 * In `static int *a = 0, b[2];` both names share the specifiers `static int`, and each has its own
 * declarator: `*a = 0` and `b[2]`. The signature of b leaves out that of a. */

/* The offset of the first name that the declaration declares, which may be that of `detail`. */
static uint32_t first_declared_name(Query *query, const StoredFile *file, const Detail *detail)
{
    uint32_t first = detail->offset;
    ChunkFacts facts = {0};
    for (uint32_t chunk = stored_chunk_of_offset(file, detail->start);
         chunk <= stored_chunk_of_offset(file, first); chunk++) {
        chunk_read_facts(query, file, chunk, &facts);
        vector_each (other, &facts.details) {
            if (other->start != detail->start || other->offset >= first ||
                other->offset == other->start)
                continue;
            const SymbolEntry *entry = entry_find(query, other->symbol);
            if (entry && !kind_is_tag(entry->symbol.kind))
                first = other->offset;
        }
    }
    chunk_facts_release(&facts);
    return first;
}

static bool is_sign(Slice word, const char *signs)
{
    return word.length && word.data[0] && strchr(signs, word.data[0]) && !slice_is(word, "::");
}

/* Where the specifiers end: at the first `*` or `&`, at a parenthesis around the first name, at the
 * colon of an unnamed bit-field, or else at that name. */
static uint32_t start_of_first_declarator(Slice text, uint32_t first_name)
{
    Lexer lexer = lexer_start(text, 0);
    uint32_t found = NONE;
    uint32_t last = 0; /* the last token outside brackets, with the scopes before it: `A::B::*` */
    size_t depth = 0;
    size_t angles = 0;
    Slice previous = {0};
    for (Token token;
         (token = lexer_next_code(&lexer)).kind != TOKEN_END && token.offset <= first_name;) {
        Slice word = token_text(text, token);
        bool is_outside = !depth && !angles;
        if (is_outside && !slice_is(word, "::") && !slice_is(previous, "::"))
            last = token.offset;
        if (is_outside && slice_is(word, "{"))
            found = NONE; /* That was the colon of `struct A : B {`. */
        else if (is_outside && found == NONE && is_sign(word, "*&^:"))
            found = last;
        angles += !depth && slice_is(word, "<");
        angles -= !depth && is_sign(word, ">") ? MIN(angles, word.length) : 0;
        depth += is_sign(word, "([{");
        depth -= depth && is_sign(word, ")]}");
        previous = word;
    }
    return found == NONE ? last : found;
}

Span declarators_before(Query *query, const StoredFile *file, const Detail *detail, Slice text)
{
    uint32_t name = detail->offset - MIN(detail->start, detail->offset);
    if (!name || name >= text.length || !memchr(text.data, ',', name))
        return (Span){0};
    uint32_t first_name = first_declared_name(query, file, detail) - detail->start;
    Span others = {.start = start_of_first_declarator(text, first_name)};
    if (first_name == name && !slice_starts_with(slice_range(text, others.start, name), ":"))
        return (Span){0};
    Lexer lexer = lexer_start(text, others.start);
    size_t depth = 0;
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END && token.offset < name;) {
        Slice word = token_text(text, token);
        depth += is_sign(word, "([{");
        depth -= depth && is_sign(word, ")]}");
        if (!depth && slice_is(word, ","))
            others.end = token.offset + token.length;
    }
    return others.end ? others : (Span){0};
}

const char *declaration_signature(Query *query, const StoredFile *file, const Detail *detail,
                                  uint32_t name_length, SymbolKind kind)
{
    if (file->withheld)
        return "";
    if (*detail->signature)
        return arena_string(&query->answers, detail->signature);
    uint32_t start = MIN(detail->start, detail->offset);
    uint32_t name_end = detail->offset + name_length;
    uint32_t end = MIN(MAX(detail->end, name_end), MIN(name_end, start + HEAD_LIMIT) + HEAD_LIMIT);
    Buffer text = {0};
    add_file_text(query, file, start, end, &text);
    Head head = {.text = buffer_slice(&text), .name_end = name_end - start, .kind = kind};
    head.others = declarators_before(query, file, detail, head.text);
    Buffer signature = {0};
    fold_head(&head, &signature);
    buffer_release(&text);
    return answer_take_text(query, &signature).data;
}
