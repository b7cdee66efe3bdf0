/* Signatures and doc comments. Neither is stored: both are read from the text around a
 * declaration when someone asks. */
#include "query/core/internal.h"

#include "text/lexer.h"

enum {
    SIGNATURE_LIMIT = 400,    /* bytes of a signature */
    HEAD_LIMIT = 16 * 1024,   /* bytes read to find one, on each side of the name */
    COMMENT_REACH = 4 * 1024, /* bytes before a declaration that its comment may start, at least */
    LONGEST_COMMENT = 4 * 1024, /* bytes of one that follows a declaration */
};

static const char *finish(Query *query, Buffer *text)
{
    const char *copy = arena_slice(&query->answers, buffer_slice(text));
    buffer_release(text);
    return copy;
}

/* ---- Signatures ---- */

typedef struct {
    Slice text;        /* from the declaration's start */
    uint32_t name_end; /* within `text` */
    SymbolKind kind;
    unsigned nesting; /* of brackets opened after the name */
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
    Buffer signature = {0};
    fold_head(&head, &signature);
    buffer_release(&text);
    return finish(query, &signature);
}

/* ---- Doc comments ---- */

static size_t count_line_ends(Slice text, uint32_t start, uint32_t end)
{
    size_t count = 0;
    for (size_t at = start; at < end && at < text.length; at++)
        count += text.data[at] == '\n' ||
                 (text.data[at] == '\r' && (at + 1 == text.length || text.data[at + 1] != '\n'));
    return count;
}

/* The comments on lines of their own that end just above the declaration at `start`. Only words,
 * such as `extern` or `#define`, may stand before it on its line. */
static Span comments_above(Slice text, uint32_t start)
{
    Lexer lexer = lexer_start(text, 0);
    Span block = {0};
    uint32_t previous_end = 0;
    bool after_code = false;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        size_t gap = count_line_ends(text, previous_end, token.offset);
        if (gap > 1 || (gap && after_code))
            block = (Span){0};
        if (token.offset >= start)
            return block;
        previous_end = token.offset + token.length;
        after_code = token.kind != TOKEN_COMMENT || (after_code && !gap);
        if (!after_code)
            block = (Span){.start = block.end ? block.start : token.offset, .end = previous_end};
        else if (token.kind == TOKEN_PUNCTUATION && !slice_is(token_text(text, token), "#"))
            block = (Span){0};
    }
    return (Span){0};
}

static Slice trim_start(Slice text, const char *bytes)
{
    while (text.length && text.data[0] && strchr(bytes, text.data[0]))
        text = slice_range(text, 1, text.length);
    return text;
}

static Slice trim_end(Slice text, const char *bytes)
{
    while (text.length && text.data[text.length - 1] && strchr(bytes, text.data[text.length - 1]))
        text.length--;
    return text;
}

static Slice without_prefix(Slice text, const char *prefix)
{
    return slice_starts_with(text, prefix) ? slice_range(text, strlen(prefix), text.length) : text;
}

static void add_comment_line(Buffer *out, Slice line)
{
    line = trim_end(without_prefix(line, " "), " \t\r");
    enum { SHORTEST_RULE = 8 };
    if (line.length >= SHORTEST_RULE && !trim_start(line, "=-*/_~").length)
        return;
    if (out->length)
        buffer_add_byte(out, '\n');
    buffer_add_slice(out, line);
}

static void add_comment(Buffer *out, Slice comment)
{
    bool is_block = slice_starts_with(comment, "/*");
    Slice rest = slice_range(comment, 2, comment.length);
    if (is_block && slice_ends_with(rest, "*/"))
        rest = trim_end(slice_range(rest, 0, rest.length - 1), "*");
    rest = without_prefix(trim_start(rest, is_block ? "*!" : "/!"), "<");
    /* Text that starts beside the opening mark goes on in the same column. */
    size_t mark = rest.length ? (size_t)(rest.data - comment.data) : 0;
    bool hangs =
        mark > 2 && trim_start(rest, " \t\r").length && *trim_start(rest, " \t\r").data != '\n';
    for (const char *end; (end = memchr(rest.data, '\n', rest.length));) {
        size_t length = (size_t)(end - rest.data);
        add_comment_line(out, slice_range(rest, 0, length));
        rest = trim_start(trim_start(slice_range(rest, length + 1, rest.length), " \t"), "*");
        if (hangs)
            rest = without_prefix(rest, " ");
    }
    add_comment_line(out, rest);
}

/* Takes the comments from `span.start` on. */
static void add_comments(Buffer *out, Slice text, Span span)
{
    Lexer lexer = lexer_start(slice_range(text, 0, span.end), span.start);
    for (Token token; (token = lexer_next(&lexer)).kind == TOKEN_COMMENT;)
        add_comment(out, token_text(text, token));
}

/* The comment that follows the declaration on the line of its name. False if there is none. */
static bool add_comment_behind(Query *query, const StoredFile *file, const Detail *detail,
                               Buffer *out)
{
    Line line = line_at_offset(query, file, detail->offset);
    uint32_t start = MAX(detail->end, detail->offset);
    uint32_t line_end = line.start + (uint32_t)line.text.length;
    if (start > line_end)
        return false;
    Buffer rest = {0};
    add_file_text(query, file, start, start + LONGEST_COMMENT, &rest);
    Slice text = buffer_slice(&rest);
    Lexer lexer = lexer_start(text, 0);
    Token token = lexer_next(&lexer);
    if (slice_is(token_text(text, token), ";") || slice_is(token_text(text, token), ","))
        token = lexer_next(&lexer);
    bool is_there = token.kind == TOKEN_COMMENT && start + token.offset < line_end;
    if (is_there)
        add_comment(out, token_text(text, token));
    buffer_release(&rest);
    return is_there;
}

static void add_comments_above(Query *query, const StoredFile *file, const Detail *detail,
                               Buffer *out)
{
    /* A lexer can start only at a chunk, which may be far back on a very long line. */
    uint32_t start = MIN(detail->start, detail->offset);
    uint32_t earliest = start - MIN(start, COMMENT_REACH);
    if (line_at_offset(query, file, start).start < earliest)
        return;
    uint32_t base = file->chunks[stored_chunk_of_offset(file, earliest)].offset;
    Buffer before = {0};
    add_file_text(query, file, base, start + 1, &before);
    add_comments(out, buffer_slice(&before), comments_above(buffer_slice(&before), start - base));
    buffer_release(&before);
}

const char *declaration_doc_comment(Query *query, const StoredFile *file, const Detail *detail)
{
    Buffer comment = {0};
    if (!add_comment_behind(query, file, detail, &comment))
        add_comments_above(query, file, detail, &comment);
    if (comment.length)
        buffer_set_length(&comment, trim_end(buffer_slice(&comment), "\n").length);
    return finish(query, &comment);
}
