/* Lines are broken by brackets and semicolons alone, without any more of the grammar. */
#include "text/macros/layout.h"

enum { WIDTH = 84, INDENT = 4, DEEPEST_INDENT = 12 };

/* Whether two tokens would read as others if nothing stood between them. */
static bool would_merge(const PpToken *left, const PpToken *right)
{
    char first = *right->text;
    if (left->text + left->length == right->text) /* As `"ten"_s`, which is one token in C++. */
        return false;
    if (left->kind == TOKEN_NUMBER && (first == '.' || first == '+' || first == '-'))
        return first == '.' || strchr("eEpP", left->text[left->length - 1]);
    if (left->kind != TOKEN_PUNCTUATION)
        return right->kind != TOKEN_PUNCTUATION;
    char both[8];
    size_t length = MIN(left->length, sizeof both - 1);
    memcpy(both, left->text, length);
    both[length] = first;
    Lexer lexer = lexer_start((Slice){both, length + 1}, 0);
    return lexer_next(&lexer).length > length || (first == '.' && pp_is_byte(left, '.'));
}

static bool needs_space(const PpToken *token)
{
    return token->follows_space || would_merge(token - 1, token);
}

size_t layout_line(const PpToken *tokens, size_t count, size_t most_bytes, Buffer *out)
{
    size_t end = out->length + most_bytes;
    for (size_t i = 0; i < count; i++) {
        if (out->length + tokens[i].length > end)
            return i;
        if (i && needs_space(&tokens[i]))
            buffer_add_byte(out, ' ');
        buffer_add_slice(out, pp_spelling(&tokens[i]));
    }
    return count;
}

/* What is known of the group that a bracket opens. */
typedef struct {
    size_t bytes; /* on one line */
    bool has_statements;
} Group;

typedef struct {
    bool is_block; /* its content has lines of its own */
    size_t indent; /* of its closing bracket, if it is a block */
    size_t outer_block_indent, outer_nesting;
} OpenBracket;

typedef struct {
    Buffer *out;
    size_t line_start, indent; /* of the present line */
    size_t block_indent;       /* of the statements in the present block */
    size_t nesting;            /* of brackets within the present statement */
    VECTOR(OpenBracket) open;
} Layout;

static bool is_one_of(const PpToken *token, const char *signs)
{
    return token->kind == TOKEN_PUNCTUATION && token->length == 1 && *token->text &&
           strchr(signs, *token->text);
}

/* For each token that opens a bracket. The caller frees them. */
static Group *measure_groups(const PpToken *tokens, size_t count)
{
    Group *groups = memory_allocate(count + 1, sizeof *groups);
    VECTOR(size_t) open = {0};
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += tokens[i].length + tokens[i].follows_space;
        if (is_one_of(&tokens[i], "([{")) {
            groups[i].bytes = bytes;
            vector_push(&open, i);
        } else if (open.count && is_one_of(&tokens[i], ")]}")) {
            Group *group = &groups[open.items[--open.count]];
            group->bytes = bytes - group->bytes;
            if (open.count)
                groups[vector_last(&open)].has_statements |= group->has_statements;
        } else if (open.count && pp_is_byte(&tokens[i], ';')) {
            groups[vector_last(&open)].has_statements = true;
        }
    }
    vector_release(&open);
    return groups;
}

static size_t column(const Layout *layout)
{
    return layout->out->length - layout->line_start;
}

static void start_line(Layout *layout, size_t indent)
{
    buffer_add_byte(layout->out, '\n');
    layout->line_start = layout->out->length;
    layout->indent = indent;
    buffer_format(layout->out, "%*s", (int)(MIN(indent, DEEPEST_INDENT) * INDENT), "");
}

static bool is_in_block(const Layout *layout)
{
    return !layout->open.count || vector_last(&layout->open).is_block;
}

/* Whether a statement, or an item of a list in a block, has ended before `token`. */
static bool starts_statement(const Layout *layout, const PpToken *token, bool block_has_closed)
{
    const PpToken *last = token - 1;
    if (!is_in_block(layout))
        return false;
    if (block_has_closed)
        return !is_one_of(token, ",;()") && !pp_is(token, "else") && !pp_is(token, "while");
    return pp_is_byte(last, ';') ||
           (layout->open.count &&
            (pp_is_byte(last, '{') || (pp_is_byte(last, ',') && is_one_of(token, ".{["))));
}

/* The bytes from `token` up to the next place where a line may break. A short group is not broken.
 */
static size_t run_length(const PpToken *token, const PpToken *end, const Group *group)
{
    size_t bytes = 0;
    for (const PpToken *at = token;
         at < end && bytes < WIDTH && (at == token || !at->follows_space); at++, group++) {
        bytes += at->length;
        if (is_one_of(at, "([") && !group->has_statements && group->bytes < WIDTH / 2)
            return bytes + group->bytes;
    }
    return bytes;
}

static void put_gap(Layout *layout, const PpToken *token, const PpToken *end, const Group *group)
{
    size_t wrapped = layout->block_indent + 1 + (MIN(layout->nesting, 4) / 2);
    bool may_break = token->follows_space || is_one_of(token - 1, ",") ||
                     (is_one_of(token - 1, "(") && column(layout) > WIDTH);
    if (may_break && !is_one_of(token, ",;)") &&
        column(layout) > (MIN(wrapped, DEEPEST_INDENT) + 2) * INDENT &&
        column(layout) + 1 + run_length(token, end, group) > WIDTH)
        start_line(layout, wrapped);
    else if (needs_space(token))
        buffer_add_byte(layout->out, ' ');
}

static void open_bracket(Layout *layout, const PpToken *token, const Group *group)
{
    bool is_block = pp_is_byte(token, '{') && (group->has_statements || group->bytes > WIDTH / 2);
    /* A block among brackets goes by the line that it starts on, and any other by its statement. */
    size_t indent = layout->nesting ? layout->indent : layout->block_indent;
    vector_push(&layout->open,
                (OpenBracket){is_block, indent, layout->block_indent, layout->nesting});
    layout->nesting = is_block ? 0 : layout->nesting + 1;
    if (is_block)
        layout->block_indent = indent + 1;
}

/* Gives whether it closes a block, and then starts its line. */
static bool close_bracket(Layout *layout)
{
    OpenBracket bracket = layout->open.items[--layout->open.count];
    layout->block_indent = bracket.outer_block_indent;
    layout->nesting = bracket.outer_nesting;
    if (bracket.is_block)
        start_line(layout, bracket.indent);
    return bracket.is_block;
}

void layout_code(const PpToken *tokens, size_t count, Buffer *out)
{
    Layout layout = {.out = out, .line_start = out->length};
    Group *groups = measure_groups(tokens, count);
    bool block_has_closed = false;
    for (size_t i = 0; i < count; i++) {
        const PpToken *token = &tokens[i];
        bool closes = layout.open.count && is_one_of(token, ")]}");
        bool is_statement = i && !closes && starts_statement(&layout, token, block_has_closed);
        block_has_closed = closes && close_bracket(&layout);
        if (is_statement)
            start_line(&layout, layout.block_indent);
        else if (i && !block_has_closed)
            put_gap(&layout, token, tokens + count, &groups[i]);
        buffer_add_slice(out, pp_spelling(token));
        if (is_one_of(token, "([{"))
            open_bracket(&layout, token, &groups[i]);
    }
    vector_release(&layout.open);
    free(groups);
}
