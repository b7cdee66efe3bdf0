/* Doc comments. They are not stored, but read from the text around a declaration when someone
 * asks. */
#include "query/core/internal.h"

#include "text/lexer.h"

enum {
    COMMENT_REACH = 4 * 1024, /* bytes before a declaration that its comment may start, at least */
    LONGEST_COMMENT = 4 * 1024, /* bytes of one that follows a declaration */
};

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

static Slice without_prefix(Slice text, const char *prefix)
{
    return slice_starts_with(text, prefix) ? slice_range(text, strlen(prefix), text.length) : text;
}

static void add_comment_line(Buffer *out, Slice line)
{
    line = slice_trim_end(without_prefix(line, " "), " \t\r");
    enum { SHORTEST_RULE = 8 };
    if (line.length >= SHORTEST_RULE && !slice_trim_start(line, "=-*/_~").length)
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
        rest = slice_trim_end(slice_range(rest, 0, rest.length - 1), "*");
    rest = without_prefix(slice_trim_start(rest, is_block ? "*!" : "/!"), "<");
    /* Text that starts beside the opening mark goes on in the same column. */
    size_t mark = rest.length ? (size_t)(rest.data - comment.data) : 0;
    bool hangs = mark > 2 && slice_trim_start(rest, " \t\r").length &&
                 *slice_trim_start(rest, " \t\r").data != '\n';
    for (const char *end; (end = memchr(rest.data, '\n', rest.length));) {
        size_t length = (size_t)(end - rest.data);
        add_comment_line(out, slice_range(rest, 0, length));
        rest = slice_trim_start(slice_trim_start(slice_range(rest, length + 1, rest.length), " \t"),
                                "*");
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
        buffer_set_length(&comment, slice_trim_end(buffer_slice(&comment), "\n").length);
    return answer_take_text(query, &comment).data;
}
