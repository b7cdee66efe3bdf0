/* Works out the names of records where plain concatenation tells them: from text, from the NAME
 * that a defm gives a multiclass, and from loops over strings, numbers and records that are written
 * out. A name with any other piece stays unknown, so its uses lead nowhere. */
#include "index/front/tablegen/parse.h"

#include "base/hash.h"

enum {
    LONGEST_NAME = 256,
    MOST_PASTING_DEPTH = 200,
    MOST_LOOP_VALUES = 2048,
    MOST_MAKERS = 16, /* of one name */
};

typedef struct {
    EntityId defm;
    Slice outer_name;
    bool is_conditional;
    uint32_t depth;
} Setting;

/* A record that surely exists rules out those that an `if` may or may not make. */
static void add_maker(Parser *parser, Slice name, Maker maker)
{
    uint64_t key = hash_slice(name);
    maker.next = maker.is_conditional ? map_get(&parser->maker_by_name, key) : NONE;
    size_t count = 0;
    for (uint32_t at = maker.next; at != NONE; at = parser->makers.items[at].next) {
        const Maker *known = &parser->makers.items[at];
        if (!known->is_conditional || (known->def == maker.def && known->defm == maker.defm))
            return;
        if (++count == MOST_MAKERS) {
            parser_warn(parser, "too many conditional defs make one name, so some are not linked");
            return;
        }
    }
    map_put(&parser->maker_by_name, key, (uint32_t)parser->makers.count);
    vector_push(&parser->makers, maker);
}

static void expand(Parser *parser, EntityId id, Setting setting);

static bool may_go_on(Parser *parser, size_t steps)
{
    return parser_may_work(parser, WORK_PASTING, steps);
}

static void expand_edges(Parser *parser, EntityId id, Setting setting)
{
    for (uint32_t edge = entity_at(parser, id)->first_edge; edge && may_go_on(parser, 1);
         edge = parser->edges.items[edge].next)
        expand(parser, parser->edges.items[edge].to, setting);
}

static void expand_loop(Parser *parser, EntityId id, TablegenEntity *loop, Setting setting)
{
    for (loop->turn = 1; loop->turn <= loop->pieces.count && may_go_on(parser, 1); loop->turn++)
        expand(parser, id, setting);
    loop->turn = 0;
}

static void expand_named(Parser *parser, EntityId id, Setting setting)
{
    const TablegenEntity *entity = entity_at(parser, id);
    char name[LONGEST_NAME];
    size_t length = 0;
    /* A plain name is known however much was pasted before it. */
    if (entity->pieces.count > 1 && !may_go_on(parser, entity->pieces.count))
        return;
    for (uint32_t i = 0; i < entity->pieces.count; i++) {
        NamePiece piece = parser->pieces.items[entity->pieces.first + i];
        if (piece.kind == PIECE_LOOP) {
            TablegenEntity *loop = entity_at(parser, piece.loop);
            if (!loop->turn) {
                expand_loop(parser, id, loop, setting);
                return;
            }
            piece = parser->pieces.items[loop->pieces.first + loop->turn - 1];
        }
        Slice text = piece.kind == PIECE_OUTER_NAME ? setting.outer_name : piece.text;
        if (piece.kind == PIECE_UNKNOWN)
            return;
        if (text.length > sizeof name - length) {
            parser_warn(parser, "a record's name is too long, so its uses are not linked");
            return;
        }
        if (text.length)
            memcpy(name + length, text.data, text.length);
        length += text.length;
    }
    setting.is_conditional |= entity->is_conditional;
    setting.outer_name = (Slice){name, length};
    if (entity->symbol.kind == KIND_DEFM)
        expand_edges(parser, id, setting);
    else
        add_maker(
            parser, setting.outer_name,
            (Maker){.def = id, .defm = setting.defm, .is_conditional = setting.is_conditional});
}

static void expand(Parser *parser, EntityId id, Setting setting)
{
    SymbolKind kind = entity_at(parser, id)->symbol.kind;
    if (++setting.depth == MOST_PASTING_DEPTH) {
        parser_warn(parser, "multiclasses are nested too deeply, so some names are not linked");
        return;
    }
    if (kind == KIND_MULTICLASS)
        expand_edges(parser, id, setting);
    else if (kind != KIND_CLASS)
        expand_named(parser, id, setting);
}

void pasting_announce(Parser *parser, EntityId id)
{
    bool is_defm = entity_at(parser, id)->symbol.kind == KIND_DEFM;
    expand(parser, id, (Setting){.defm = is_defm ? id : 0});
}

static bool read_decimal(Lexeme token, int *number)
{
    *number = 0;
    if (token.kind != LEXEME_NUMBER || token.text.length > strlen("999999999"))
        return false;
    for (size_t i = 0; i < token.text.length; i++) {
        if (token.text.data[i] > '9')
            return false;
        *number = (*number * 10) + (token.text.data[i] - '0');
    }
    return true;
}

static bool loop_may_have(Parser *parser, int64_t values)
{
    if (values > MOST_LOOP_VALUES)
        parser_warn(parser,
                    "this loop has too many values, so names pasted from it are not linked");
    return values <= MOST_LOOP_VALUES;
}

/* Adds the numbers from `from` up to `end`. */
static bool add_numbers(Parser *parser, int from, int end, int step)
{
    if (step <= 0 || !loop_may_have(parser, (end - from) / step))
        return false;
    for (int value = from; value < end; value += step) {
        if (!may_go_on(parser, 1))
            return false;
        vector_push(&parser->pieces,
                    (NamePiece){.text = slice_of(arena_format(&parser->arena, "%d", value))});
    }
    return true;
}

/* Adds a string, a record, a number or a range, and leaves the token after it in `token`. */
static bool add_loop_values(Parser *parser, Scanner *scanner, Lexeme *token)
{
    Lexeme first = *token;
    *token = scanner_next(scanner);
    if (first.kind == LEXEME_STRING) {
        vector_push(&parser->pieces, (NamePiece){.text = lexeme_unquoted(first).text});
        return true;
    }
    if (first.kind == LEXEME_NAME && names_is_record(parser, first.text)) {
        vector_push(&parser->pieces, (NamePiece){.text = first.text});
        return true;
    }
    int from = 0;
    if (!read_decimal(first, &from))
        return false;
    int to = from;
    if (slice_is(token->text, "-") || slice_is(token->text, "...")) {
        if (!read_decimal(scanner_next(scanner), &to))
            return false;
        *token = scanner_next(scanner);
    }
    return add_numbers(parser, MIN(from, to), MAX(from, to) + 1, 1);
}

/* What follows `!range`: (end), (start, end) or (start, end, step). */
static bool add_range(Parser *parser, Scanner *scanner, Lexeme *token)
{
    int numbers[] = {0, 0, 1};
    size_t count = 0;
    *token = scanner_next(scanner);
    while (count < COUNT_OF(numbers) && slice_is(token->text, count ? "," : "(")) {
        if (!read_decimal(scanner_next(scanner), &numbers[count++]))
            return false;
        *token = scanner_next(scanner);
    }
    bool is_closed = slice_is(token->text, ")");
    *token = scanner_next(scanner);
    return is_closed && (count == 1 ? add_numbers(parser, 0, numbers[0], 1)
                                    : add_numbers(parser, numbers[0], numbers[1], numbers[2]));
}

/* What follows the bracket or the brace. */
static bool add_list(Parser *parser, Scanner *scanner, Lexeme *token)
{
    size_t first = parser->pieces.count;
    do {
        *token = scanner_next(scanner);
        if (!add_loop_values(parser, scanner, token) ||
            !loop_may_have(parser, (int64_t)(parser->pieces.count - first)))
            return false;
    } while (slice_is(token->text, ","));
    bool is_closed = slice_is(token->text, "]") || slice_is(token->text, "}");
    *token = scanner_next(scanner);
    return is_closed;
}

PieceRange pasting_loop_values(Parser *parser)
{
    size_t first = parser->pieces.count;
    Scanner scanner = parser->cursor.scanner;
    Lexeme token = parser->cursor.token;
    bool is_plain = false;
    if (slice_is(token.text, "[") || slice_is(token.text, "{"))
        is_plain = add_list(parser, &scanner, &token);
    else if (slice_is(token.text, "!range"))
        is_plain = add_range(parser, &scanner, &token);
    else
        is_plain = add_loop_values(parser, &scanner, &token);
    if (!is_plain || !slice_is(token.text, "in"))
        parser->pieces.count = first;
    return (PieceRange){(uint32_t)first, (uint32_t)(parser->pieces.count - first)};
}
