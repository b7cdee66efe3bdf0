#include "text/module_lines.h"

#include "base/buffer.h"
#include "text/lexer.h"

typedef struct {
    Lexer lexer;
    Token token;
} LineReader;

static bool is_at(const LineReader *reader, const char *text)
{
    return slice_is(token_text(reader->lexer.text, reader->token), text);
}

static void advance(LineReader *reader)
{
    reader->token = lexer_next_code(&reader->lexer);
}

static void take_into_name(LineReader *reader, ModuleLine *line)
{
    line->name_end = reader->token.offset + reader->token.length;
    advance(reader);
}

static bool is_on_line(const LineReader *reader)
{
    return reader->token.kind != TOKEN_END && !reader->token.starts_line;
}

static bool read_header_name(LineReader *reader, ModuleLine *line)
{
    bool is_quoted = !is_at(reader, "<");
    while (!is_quoted && is_on_line(reader) && !is_at(reader, ">"))
        advance(reader);
    bool is_closed = is_on_line(reader);
    take_into_name(reader, line);
    return is_closed;
}

static bool read_module_name(LineReader *reader, ModuleLine *line)
{
    if (is_at(reader, ":"))
        advance(reader);
    while (reader->token.kind == TOKEN_WORD && is_on_line(reader)) {
        take_into_name(reader, line);
        if (!is_at(reader, ".") && !is_at(reader, ":"))
            return true;
        advance(reader);
    }
    return false;
}

static bool read_line(LineReader reader, ModuleLine *line)
{
    *line = (ModuleLine){.start = reader.token.offset, .is_exported = is_at(&reader, "export")};
    if (line->is_exported)
        advance(&reader);
    bool imports = is_at(&reader, "import");
    if (!imports && !is_at(&reader, "module"))
        return false;
    line->keyword = reader.token.offset;
    advance(&reader);
    line->name = line->name_end = reader.token.offset;
    if (imports && (is_at(&reader, "<") || reader.token.kind == TOKEN_STRING))
        line->kind = MODULE_LINE_HEADER;
    else if (imports)
        line->kind = MODULE_LINE_IMPORT;
    else if (!is_at(&reader, ";") && !is_at(&reader, ":"))
        line->kind = MODULE_LINE_DECLARATION;
    bool has_name = imports || !is_at(&reader, ";");
    if (has_name && !(line->kind == MODULE_LINE_HEADER ? read_header_name(&reader, line)
                                                       : read_module_name(&reader, line)))
        return false;
    bool has_attributes = is_at(&reader, "[");
    while (has_attributes && is_on_line(&reader) && !is_at(&reader, ";"))
        advance(&reader);
    line->end = reader.token.offset + 1;
    return is_at(&reader, ";");
}

static bool has_word(Slice text, const char *word)
{
    return text.length && memmem(text.data, text.length, word, strlen(word));
}

/* Before C++20, `module m;` may declare an object. As a module's line it comes before all code and
 * includes, or after `module;`. */
static bool is_in_place(const ModuleLine *line, bool follows_code, bool follows_line)
{
    return line->kind != MODULE_LINE_DECLARATION || line->is_exported || !follows_code ||
           follows_line;
}

void module_lines_find(Slice text, ModuleLines *lines)
{
    if (!has_word(text, "module") && !has_word(text, "import"))
        return;
    LineReader reader = {.lexer = lexer_start(text, 0)};
    size_t depth = 0;
    uint32_t end = 0;
    bool follows_code = false;
    for (advance(&reader); reader.token.kind != TOKEN_END; advance(&reader)) {
        Token token = reader.token;
        ModuleLine line;
        follows_code |= token.in_directive && is_at(&reader, "include");
        if (token.in_directive || token.offset < end)
            continue;
        if (token.kind == TOKEN_PUNCTUATION) {
            depth += is_at(&reader, "{");
            depth -= depth && is_at(&reader, "}");
        } else if (token.starts_line && !depth && read_line(reader, &line) &&
                   is_in_place(&line, follows_code, end > 0)) {
            vector_push(lines, line);
            end = line.end;
        }
        follows_code = true;
    }
}

const char *module_line_name(Arena *arena, Slice text, const ModuleLine *line)
{
    Buffer name = {0};
    Lexer lexer = lexer_start(slice_range(text, 0, line->name_end), line->name);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        buffer_add_slice(&name, token_text(text, token));
    const char *kept = arena_slice(arena, buffer_slice(&name));
    buffer_release(&name);
    return kept;
}
