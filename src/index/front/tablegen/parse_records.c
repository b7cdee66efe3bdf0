/* Classes, multiclasses, defs and defms: their names, template arguments, parents and bodies. */
#include "index/front/tablegen/parse.h"

/* What a record's statement changes in the parser, and puts back at its end. */
typedef struct {
    EntityId id;
    uint32_t start, name_offset;
    EntityId container, multiclass;
    size_t locals;
} Frame;

static Frame enter(Parser *parser, EntityId id, uint32_t start, uint32_t name_offset)
{
    Frame frame = {
        id, start, name_offset, parser->container, parser->multiclass, parser->locals.count};
    SymbolKind kind = entity_at(parser, id)->symbol.kind;
    parser->container = id;
    parser->blocks++;
    if (kind == KIND_MULTICLASS)
        parser->multiclass = id;
    if (kind == KIND_CLASS || kind == KIND_RECORD) {
        parser->record = entity_at(parser, id)->type.record = id;
        parser->record_floor = (uint32_t)parser->locals.count;
    }
    return frame;
}

static void leave(Parser *parser, const Frame *frame)
{
    names_extent(parser, frame->id, frame->name_offset, frame->start);
    names_pop_locals(parser, frame->locals);
    parser->container = frame->container;
    parser->multiclass = frame->multiclass;
    parser->record = parser->record_floor = 0;
    parser->blocks--;
}

static void parse_template_arguments(Parser *parser, EntityId owner)
{
    if (!parser_accept(parser, "<"))
        return;
    do {
        uint32_t start = parser->cursor.token.offset;
        parser_accept(parser, "field");
        ValueType type = parse_type(parser);
        Lexeme name;
        if (!parser_expect_name(parser, &name))
            return;
        EntityId id = names_define(parser, KIND_PARAMETER, SYMBOL_LOCAL, name);
        entity_at(parser, id)->type = type;
        names_put(parser, SPACE_ARGUMENT, owner, name.text, id);
        names_push_local(parser, name.text, id);
        parser->record_floor = (uint32_t)parser->locals.count;
        if (parser_accept(parser, "="))
            parse_value(parser);
        names_extent(parser, id, name.offset, start);
    } while (parser_accept(parser, ","));
    parser_expect(parser, ">");
}

/* A defm's multiclasses may be followed by classes. */
static void parse_parents(Parser *parser, EntityId child, NameSpace space)
{
    if (!parser_accept(parser, ":"))
        return;
    bool may_turn = false;
    do {
        Lexeme name;
        if (!parser_expect_name(parser, &name))
            return;
        if (may_turn && names_get(parser, SPACE_TYPE, 0, name.text))
            space = SPACE_TYPE;
        may_turn = entity_at(parser, child)->symbol.kind == KIND_DEFM;
        EntityId parent = names_refer(parser, space, name);
        parse_arguments(parser, parent);
        if (parent && parent != child && entity_at(parser, parent)->symbol.kind != KIND_TYPEDEF) {
            names_connect(parser, child, parent);
            vector_push(&parser_file(parser)->facts.relations,
                        (Relation){.kind = RELATION_DERIVES, .from = child, .to = parent});
        }
    } while (parser_accept(parser, ","));
}

/* To declare a field that the record has already is to set it. */
static void parse_field(Parser *parser)
{
    uint32_t start = parser->cursor.token.offset;
    parser_accept(parser, "field");
    ValueType type = parse_type(parser);
    Lexeme name;
    if (!parser_expect_name(parser, &name))
        return;
    EntityId id = 0;
    if (!names_use_field(parser, parser->record, name, ROLE_WRITE)) {
        id = names_define(parser, KIND_FIELD, SYMBOL_READ_BY_GENERATOR, name);
        entity_at(parser, id)->type = type;
        names_put(parser, SPACE_FIELD, parser->record, name.text, id);
    }
    if (parser_accept(parser, "="))
        parse_value(parser);
    parser_expect(parser, ";");
    if (id)
        names_extent(parser, id, name.offset, start);
}

/* The two words are no keywords, so `let append = 1` sets a field of that name. */
bool parse_let_field(Parser *parser, Lexeme *name, uint32_t *roles)
{
    *roles = ROLE_WRITE;
    if (!parser_expect_name(parser, name))
        return false;
    if ((slice_is(name->text, "append") || slice_is(name->text, "prepend")) &&
        parser_sees(parser, LEXEME_NAME)) {
        *name = parser_take(parser);
        *roles |= ROLE_READ;
    }
    return true;
}

static void parse_body_let(Parser *parser)
{
    Lexeme name;
    uint32_t roles = 0;
    if (!parse_let_field(parser, &name, &roles))
        return;
    names_refer_to_field(parser, parser->record, name, roles);
    if (parser_accept(parser, "{"))
        parse_ranges(parser, "}");
    parser_expect(parser, "=");
    parse_value(parser);
    parser_expect(parser, ";");
}

static void parse_included_items(Parser *parser);

/* A statement such as `def` ends them too, so that a missing brace costs little. */
static void parse_items(Parser *parser)
{
    while (!parser_sees(parser, LEXEME_END) && !parser_is_at(parser, "}") &&
           !parser_is_at_outer_statement(parser)) {
        uint32_t start = parser->cursor.token.offset;
        if (parser_is_at(parser, "include"))
            parse_include(parser, parse_included_items);
        else if (parser_accept(parser, "let"))
            parse_body_let(parser);
        else if (!parse_common_statement(parser))
            parse_field(parser);
        parser_recover(parser, start);
    }
}

static void parse_included_items(Parser *parser)
{
    parse_items(parser);
    if (!parser_sees(parser, LEXEME_END))
        parser_fail(parser, "a field");
}

/* After an error in a record's head, its body can still be read. */
static void find_body(Parser *parser)
{
    if (!parser->is_lost)
        return;
    parser->is_lost = false;
    while (!parser_is_at(parser, "{") && !parser_is_at(parser, ";") && !parser_is_at(parser, "}") &&
           !parser_sees(parser, LEXEME_END) && !parser_is_at_outer_statement(parser))
        parser_take(parser);
}

static void parse_record(Parser *parser, EntityId id)
{
    parse_parents(parser, id, SPACE_TYPE);
    names_apply_lets(parser, id);
    find_body(parser);
    if (parser_accept(parser, ";") || !parser_expect(parser, "{"))
        return;
    parse_items(parser);
    parser_expect(parser, "}");
}

/* Turns an earlier `class X;` into a declaration, or else makes a new class. */
static EntityId class_to_define(Parser *parser, Lexeme name)
{
    EntityId id = names_get(parser, SPACE_TYPE, 0, name.text);
    const TablegenEntity *earlier = entity_at(parser, id);
    if (!earlier->is_forward)
        return names_create(parser, KIND_CLASS, 0, name.text);
    Facts *facts = &parser->files.items[earlier->forward_file].facts;
    facts->occurrences.items[earlier->forward_occurrence].roles = ROLE_DECLARATION;
    return id;
}

void parse_class(Parser *parser)
{
    uint32_t start = parser_take(parser).offset;
    Lexeme name;
    if (!parser_expect_name(parser, &name))
        return;
    EntityId id = class_to_define(parser, name);
    TablegenEntity *entity = entity_at(parser, id);
    entity->is_forward = parser_is_at(parser, ";");
    entity->forward_file = parser->cursor.file;
    entity->forward_occurrence = (uint32_t)parser_file(parser)->facts.occurrences.count;
    names_define_at(parser, id, name, 0);
    names_put(parser, SPACE_TYPE, 0, name.text, id);
    Frame frame = enter(parser, id, start, name.offset);
    parse_template_arguments(parser, id);
    parse_record(parser, id);
    leave(parser, &frame);
}

void parse_multiclass(Parser *parser)
{
    uint32_t start = parser_take(parser).offset;
    Lexeme name;
    if (!parser_expect_name(parser, &name))
        return;
    EntityId id = names_define(parser, KIND_MULTICLASS, 0, name);
    names_put(parser, SPACE_MULTICLASS, 0, name.text, id);
    Frame frame = enter(parser, id, start, name.offset);
    parse_template_arguments(parser, id);
    parse_parents(parser, id, SPACE_MULTICLASS);
    names_apply_lets(parser, id);
    find_body(parser);
    if (!parser_accept(parser, ";"))
        parse_braced_statements(parser);
    leave(parser, &frame);
}

static bool is_at_name_end(const Parser *parser)
{
    return parser->is_lost || parser_is_at(parser, ":") || parser_is_at(parser, ";") ||
           parser_is_at(parser, "{");
}

/* Reads the pieces of a name. `place` moves to the first that is plain text. In a multiclass, a
 * name without NAME begins with it. */
static PieceRange parse_record_name(Parser *parser, Lexeme *place)
{
    PieceRange pieces = {(uint32_t)parser->pieces.count, 0};
    vector_push(&parser->pieces,
                (NamePiece){.kind = is_at_name_end(parser) ? PIECE_UNKNOWN : PIECE_OUTER_NAME});
    bool needs_prefix = parser->multiclass || is_at_name_end(parser);
    for (bool goes_on = true; goes_on && !is_at_name_end(parser);) {
        Lexeme token = parser->cursor.token;
        NamePiece piece = parse_piece(parser);
        vector_push(&parser->pieces, piece);
        needs_prefix &= piece.kind != PIECE_OUTER_NAME;
        if (piece.kind == PIECE_TEXT && piece.text.length && place->kind == LEXEME_KEYWORD)
            *place = token.kind == LEXEME_STRING ? lexeme_unquoted(token) : token;
        goes_on = parser_accept(parser, "#");
    }
    pieces.first += !needs_prefix;
    pieces.count = (uint32_t)parser->pieces.count - pieces.first;
    return pieces;
}

/* A pasted name is shown as it is written, without blanks and quotes. */
static void spell_name(Slice written, Buffer *name)
{
    for (size_t i = 0; i < written.length; i++)
        if ((unsigned char)written.data[i] > ' ' && written.data[i] != '"')
            buffer_add_byte(name, written.data[i]);
}

static Frame enter_named_record(Parser *parser, SymbolKind kind)
{
    Lexeme keyword = parser_take(parser);
    Lexeme place = keyword;
    uint32_t name_start = parser->cursor.token.offset;
    PieceRange pieces = parse_record_name(parser, &place);
    Buffer name = {0};
    spell_name(slice_range(parser->cursor.scanner.text, name_start, parser->cursor.previous_end),
               &name);
    EntityId id = name.length
                      ? names_create(parser, kind, SYMBOL_READ_BY_GENERATOR, buffer_slice(&name))
                      : names_create(parser, kind, SYMBOL_READ_BY_GENERATOR | SYMBOL_LOCAL,
                                     slice_of("(anonymous)"));
    buffer_release(&name);
    entity_at(parser, id)->pieces = pieces;
    entity_at(parser, id)->is_conditional = parser->conditions > 0;
    names_define_at(parser, id, place, place.kind == LEXEME_KEYWORD ? ROLE_IMPLICIT : 0);
    if (parser->multiclass)
        names_connect(parser, parser->multiclass, id);
    return enter(parser, id, keyword.offset, place.offset);
}

/* A def may name itself, so it is known before its parents are read. */
void parse_def(Parser *parser)
{
    Frame frame = enter_named_record(parser, KIND_RECORD);
    if (!parser->multiclass)
        pasting_announce(parser, frame.id);
    parse_record(parser, frame.id);
    leave(parser, &frame);
}

void parse_defm(Parser *parser)
{
    Frame frame = enter_named_record(parser, KIND_DEFM);
    parse_parents(parser, frame.id, SPACE_MULTICLASS);
    names_apply_lets(parser, frame.id);
    if (!parser->multiclass)
        pasting_announce(parser, frame.id);
    parser_expect(parser, ";");
    leave(parser, &frame);
}
