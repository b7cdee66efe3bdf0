/* Where a table's values are written. A value that a macro made is shown as the macro's call. If
 * that call made other values too, it is shown as the argument that it came from, if there is one.
 */
#include "index/front/clang/tables/table.h"

#include <inttypes.h>

enum { MOST_SYMBOLS = 64, LONG_CALL = 256 };

/* The end of the macro's name at a place, or of its arguments. */
static uint32_t end_of_call(Decoder *decoder, FileOffset place)
{
    uint32_t known = map_get(&decoder->call_ends, map_pair(place.file, place.offset));
    if (known != NONE)
        return known;
    Lexer lexer = lexer_at(decoder->extractor, place);
    Token token = lexer_next(&lexer);
    uint32_t end = token.offset + token.length;
    if (!slice_is(lexer_take(&lexer), "("))
        return end;
    for (size_t depth = 1; depth;) {
        token = lexer_next_code(&lexer);
        if (token.kind == TOKEN_END)
            return end;
        depth += slice_is(token_text(lexer.text, token), "(");
        depth -= slice_is(token_text(lexer.text, token), ")");
    }
    end = token.offset + token.length;
    if (end - place.offset > LONG_CALL)
        map_put(&decoder->call_ends, map_pair(place.file, place.offset), end);
    return end;
}

/* Where the outermost macro was called. Most locations lie in the same file as the one before. */
static FileOffset outer_place(Decoder *decoder, CXSourceLocation location)
{
    CellText *known = &decoder->known;
    if (known->end && location.int_data >= known->start && location.int_data <= known->end)
        return (FileOffset){known->file, location.int_data - known->start};
    CXFile handle = NULL;
    unsigned offset = 0;
    clang_getExpansionLocation(location, &handle, NULL, NULL, &offset);
    FileOffset place = {locator_file(decoder->extractor->locator, handle), offset};
    if (place.file != NONE && !location_is_expanded(location)) {
        size_t size = preprocessor_text(decoder->extractor->pp, place.file).length;
        uint32_t base = location.int_data - offset;
        *known = (CellText){place.file, base, base + (uint32_t)size};
    }
    return place;
}

CellText stretch_of(Decoder *decoder, CXCursor cursor, bool *is_expanded)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXSourceLocation first = clang_getRangeStart(extent);
    CXSourceLocation last = clang_getRangeEnd(extent);
    FileOffset start = outer_place(decoder, first);
    FileOffset end = outer_place(decoder, last);
    *is_expanded = location_is_expanded(first) || location_is_expanded(last);
    if (location_is_expanded(last))
        end.offset = end_of_call(decoder, end);
    if (end.file != start.file || end.offset <= start.offset)
        end.offset = end_of_call(decoder, start);
    return (CellText){start.file, start.offset, MAX(start.offset, end.offset)};
}

/* Whether the text could be one argument of a macro. */
static bool is_one_argument(Decoder *decoder, CellText stretch)
{
    Lexer lexer = lexer_at(decoder->extractor, (FileOffset){stretch.file, stretch.start});
    long depth = 0;
    for (Token token; (token = lexer_next_code(&lexer)).length && token.offset < stretch.end;) {
        Slice text = token_text(lexer.text, token);
        depth += slice_is(text, "(") || slice_is(text, "{");
        depth -= slice_is(text, ")") || slice_is(text, "}");
        if (depth < 0 || (depth == 0 && slice_is(text, ",")))
            return false;
    }
    return depth == 0;
}

/* Narrows a macro's call to the argument that gives the expression. */
static bool find_argument(Decoder *decoder, CXCursor cursor, CellText *call)
{
    Locator *locator = decoder->extractor->locator;
    for (; !clang_Cursor_isNull(cursor); cursor = wrapped_by(cursor)) {
        CXSourceRange extent = clang_getCursorExtent(cursor);
        FileOffset start = locator_site(locator, clang_getRangeStart(extent));
        Location end = locator_locate(locator, clang_getRangeEnd(extent));
        if (start.file != call->file || end.site.file != call->file || start.offset <= call->start)
            continue;
        CellText found = {start.file, start.offset,
                          end.how == SPELLED_HERE ? end.site.offset
                                                  : end_of_call(decoder, end.site)};
        if (found.start < found.end && found.end < call->end && is_one_argument(decoder, found)) {
            *call = found;
            return true;
        }
    }
    return false;
}

typedef struct {
    Extractor *extractor;
    SymbolId ids[MOST_SYMBOLS];
    uint32_t count;
} Named;

static enum CXChildVisitResult add_named(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Named *named = data;
    if (cursor.kind != CXCursor_DeclRefExpr)
        /* An unexposed `a ?: b` shows `a` three times, which nesting makes exponential. */
        return cursor.kind == CXCursor_UnexposedExpr && clang_Cursor_isNull(wrapped_by(cursor))
                   ? CXChildVisit_Continue
                   : CXChildVisit_Recurse;
    const Entity *entity = entity_of(named->extractor, clang_getCursorReferenced(cursor));
    if (entity && !entity->is_nameless && !string_starts_with(entity->symbol.name, "__builtin_"))
        named->ids[named->count++] = entity->symbol.id;
    return named->count < MOST_SYMBOLS ? CXChildVisit_Continue : CXChildVisit_Break;
}

/* A name or a string that a macro made; else NULL. */
static const char *made_text(Decoder *decoder, CXCursor cursor)
{
    cursor = unwrapped(cursor);
    if (cursor.kind != CXCursor_StringLiteral && cursor.kind != CXCursor_DeclRefExpr)
        return NULL;
    return take_string(&decoder->arena, clang_getCursorSpelling(cursor));
}

/* The macro without parameters whose whole body is the literal or the parentheses at a place. */
static Slice macro_of_body(Decoder *decoder, FileOffset body)
{
    Extractor *extractor = decoder->extractor;
    Lexer lexer = lexer_at(extractor, body);
    Slice name = step_back(extractor, &body);
    if (!name.length || !is_word_byte(*name.data) ||
        !slice_is(text_before(extractor, body), "define"))
        return (Slice){0};
    long depth = 0;
    Token token;
    do {
        token = lexer_next_code(&lexer);
        depth += slice_is(token_text(lexer.text, token), "(");
        depth -= slice_is(token_text(lexer.text, token), ")");
    } while (depth > 0 && token.kind != TOKEN_END);
    token = lexer_next_code(&lexer);
    return token.kind == TOKEN_END || token.starts_line ? name : (Slice){0};
}

/* Shows a constant that a macro's body supplies by its name, such as NULL, or as a literal. */
static void show_constant(Decoder *decoder, Value *value, CXCursor cursor, Named *named)
{
    Extractor *extractor = decoder->extractor;
    for (; !clang_Cursor_isNull(cursor); cursor = wrapped_by(cursor)) {
        bool is_literal = cursor.kind == CXCursor_IntegerLiteral;
        Location start = locator_locate(extractor->locator, clang_getCursorLocation(cursor));
        if ((!is_literal && cursor.kind != CXCursor_ParenExpr) || start.how != SPELLED_IN_BODY)
            continue;
        Slice text = macro_of_body(decoder, start.spelling);
        if (text.length && named->count < MOST_SYMBOLS)
            named->ids[named->count++] =
                preprocessor_macro_at(extractor->pp, start.spelling.file, start.spelling.offset);
        if (!text.length && is_literal)
            text = token_at(extractor, start.spelling);
        if (text.length) {
            value->shown = arena_slice(&decoder->arena, text);
            return;
        }
    }
}

void describe_expanded(Decoder *decoder, Value *value, CXCursor cursor, bool is_shared)
{
    Named named = {.extractor = decoder->extractor};
    if (cursor.kind != CXCursor_InitListExpr &&
        add_named(cursor, cursor, &named) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, add_named, &named);
    if (is_shared && !find_argument(decoder, cursor, &value->text)) {
        Lexer lexer =
            lexer_at(decoder->extractor, (FileOffset){value->text.file, value->text.start});
        value->text.end = value->text.start + lexer_next(&lexer).length;
        value->shown = made_text(decoder, cursor);
        if (!value->shown)
            show_constant(decoder, value, cursor, &named);
    }
    value->symbol_count = named.count;
    if (named.count)
        value->symbols = arena_copy(&decoder->arena, named.ids, named.count, sizeof(SymbolId));
}

const char *designator_text(Decoder *decoder, CXCursor index, uint64_t number)
{
    const char *made = made_text(decoder, index);
    if (made)
        return made;
    bool is_expanded = false;
    CellText stretch = stretch_of(decoder, index, &is_expanded);
    FileOffset start = {stretch.file, stretch.start};
    Slice before = text_before(decoder->extractor, start);
    bool is_written = !is_expanded || slice_is(before, "[") || slice_is(before, ".") ||
                      find_argument(decoder, index, &stretch);
    Slice text = slice_range(lexer_at(decoder->extractor, start).text, stretch.start, stretch.end);
    if (!is_written || memchr(text.data, '\n', text.length))
        return arena_format(&decoder->arena, "%" PRIu64, number);
    return arena_slice(&decoder->arena, text);
}

static Slice last_identifier(Slice text)
{
    for (size_t end = text.length; end; end--) {
        size_t start = end;
        while (start && is_word_byte(text.data[start - 1]))
            start--;
        if (start < end && (text.data[start] < '0' || text.data[start] > '9'))
            return slice_range(text, start, end);
        end = MAX(MIN(start + 1, end), 1);
    }
    return (Slice){0};
}

static size_t skip_blanks(Slice text, size_t at)
{
    while (at < text.length && (text.data[at] == ' ' || text.data[at] == '\t'))
        at++;
    return at;
}

static bool has_one_of(Slice text, size_t at, const char *bytes)
{
    return at >= text.length || strchr(bytes, text.data[at]);
}

void label_row(Decoder *decoder, const Value *value, CodedRow *row)
{
    row->label = value->designator ? value->designator : "";
    Slice text = preprocessor_text(decoder->extractor->pp, value->whole.file);
    size_t at = skip_blanks(text, row->end);
    if (at < text.length && has_one_of(text, at, ",;"))
        at = skip_blanks(text, at + 1);
    if (at >= text.length || text.data[at] != '/')
        return;
    Lexer lexer = lexer_at(decoder->extractor, (FileOffset){value->whole.file, (uint32_t)at});
    Token comment = lexer_next(&lexer);
    uint32_t end = comment.offset + comment.length;
    /* One that stands before the next row on its line belongs to that row. */
    if (comment.kind != TOKEN_COMMENT || !has_one_of(text, skip_blanks(text, end), "\r\n,}/\\"))
        return;
    row->end = end;
    Slice word = last_identifier(token_text(text, comment));
    if (word.length)
        row->label = arena_slice(&decoder->arena, word);
}
