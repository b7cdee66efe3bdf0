/* Types and values. Of a value only its type is worked out, as far as `.field` needs it. */
#include "index/front/tablegen/parse.h"

static ValueType list_of(ValueType element)
{
    return (ValueType){element.record, element.lists + 1};
}

/* Of two types that should be alike, the one that tells more. */
static ValueType better_type(ValueType first, ValueType second)
{
    return first.record || (first.lists && !second.record) ? first : second;
}

ValueType parse_type(Parser *parser)
{
    static const char *const plain[] = {"bit", "int", "string", "code", "dag"};
    uint32_t lists = 0;
    while (parser_accept(parser, "list") && parser_expect(parser, "<"))
        lists++;
    ValueType type = {0};
    if (parser_sees(parser, LEXEME_NAME)) {
        EntityId named = names_refer(parser, SPACE_TYPE, parser_take(parser));
        type = entity_at(parser, named)->type;
    } else if (parser_accept(parser, "bits")) {
        parser_expect(parser, "<");
        parse_ranges(parser, ">");
    } else if (parser_sees(parser, LEXEME_KEYWORD) &&
               slice_is_one_of(parser->cursor.token.text, plain, COUNT_OF(plain))) {
        parser_take(parser);
    } else {
        parser_fail(parser, "a type");
    }
    type.lists += lists;
    while (lists && parser_expect(parser, ">"))
        lists--;
    return type;
}

/* Whether another item follows in a list that may end with a comma. Takes the closer if not. */
static bool has_item(Parser *parser, const char *closer, bool is_first)
{
    if ((is_first || parser_accept(parser, ",")) && !parser->is_lost &&
        !parser_is_at(parser, closer))
        return true;
    parser_expect(parser, closer);
    return false;
}

bool parse_ranges(Parser *parser, const char *closer)
{
    bool is_single = true;
    for (bool is_first = true; has_item(parser, closer, is_first); is_first = false) {
        is_single &= !parse_value(parser).lists;
        if (parser_accept(parser, "-") || parser_accept(parser, "...")) {
            parse_value(parser);
            is_single = false;
        }
        is_single &= !parser_is_at(parser, ",");
    }
    return is_single;
}

/* An argument's name may stand in quotes. */
static bool is_at_named_argument(const Parser *parser)
{
    Scanner ahead = parser->cursor.scanner;
    return (parser_sees(parser, LEXEME_NAME) || parser_sees(parser, LEXEME_STRING)) &&
           slice_is(scanner_next(&ahead).text, "=");
}

void parse_arguments(Parser *parser, EntityId callee)
{
    if (!parser_accept(parser, "<"))
        return;
    for (bool is_first = true; has_item(parser, ">", is_first); is_first = false) {
        if (is_at_named_argument(parser)) {
            Lexeme name = parser_take(parser);
            if (name.kind == LEXEME_STRING)
                name = lexeme_unquoted(name);
            names_use(parser, names_get(parser, SPACE_ARGUMENT, callee, name.text), name,
                      ROLE_WRITE);
            parser_take(parser);
        }
        parse_value(parser);
    }
}

static ValueType parse_list(Parser *parser)
{
    ValueType element = {0};
    for (bool is_first = true; has_item(parser, "]", is_first); is_first = false)
        element = better_type(element, parse_value(parser));
    if (parser_accept(parser, "<")) {
        element = parse_type(parser);
        parser_expect(parser, ">");
    }
    return list_of(element);
}

static void parse_dag_item(Parser *parser)
{
    if (!parser_sees(parser, LEXEME_LABEL)) {
        parse_value(parser);
        if (!parser_accept(parser, ":"))
            return;
    }
    if (parser_sees(parser, LEXEME_LABEL))
        parser_take(parser);
    else
        parser_fail(parser, "a name that begins with '$'");
}

static void parse_dag(Parser *parser)
{
    parse_dag_item(parser);
    for (bool is_first = true; has_item(parser, ")", is_first); is_first = false)
        parse_dag_item(parser);
}

/* (variable, list, expression) */
static ValueType parse_mapping(Parser *parser, bool gives_expressions)
{
    Lexeme name;
    if (!parser_expect_name(parser, &name) || !parser_expect(parser, ","))
        return (ValueType){0};
    ValueType list = parse_value(parser);
    parser_expect(parser, ",");
    size_t locals = parser->locals.count;
    names_define_local(parser, name, type_of_element(list));
    ValueType expression = parse_value(parser);
    names_pop_locals(parser, locals);
    parser_expect(parser, ")");
    return gives_expressions ? list_of(expression) : list;
}

/* (start, list, accumulator, variable, expression) */
static ValueType parse_fold(Parser *parser)
{
    ValueType start = parse_value(parser);
    parser_expect(parser, ",");
    ValueType list = parse_value(parser);
    Lexeme accumulator;
    Lexeme variable;
    if (!parser_expect(parser, ",") || !parser_expect_name(parser, &accumulator) ||
        !parser_expect(parser, ",") || !parser_expect_name(parser, &variable) ||
        !parser_expect(parser, ","))
        return start;
    size_t locals = parser->locals.count;
    names_define_local(parser, accumulator, start);
    names_define_local(parser, variable, type_of_element(list));
    ValueType expression = parse_value(parser);
    names_pop_locals(parser, locals);
    parser_expect(parser, ")");
    return better_type(start, expression);
}

/* `written` is the type in angle brackets, `any` the best of the operands, and `later` the best of
 * all but the first. */
static ValueType result_type(Slice name, ValueType written, ValueType any, ValueType later)
{
    static const char *const as_written[] = {"!cast", "!getdagop", "!getop", "!getdagarg"};
    static const char *const as_operands[] = {"!listconcat", "!listremove", "!tail"};
    if (slice_is_one_of(name, as_written, COUNT_OF(as_written)))
        return written;
    if (slice_is_one_of(name, as_operands, COUNT_OF(as_operands)))
        return any;
    if (slice_is(name, "!if") || slice_is(name, "!cond"))
        return later;
    if (slice_is(name, "!head") || (slice_is(name, "!listflatten") && any.lists > 1))
        return type_of_element(any);
    if (slice_is(name, "!listsplat"))
        return list_of(any);
    if (slice_is(name, "!instances") || slice_is(name, "!range"))
        return list_of(written);
    return (ValueType){0};
}

/* An operator that is not known here is read like the others, so new ones need no change. */
static ValueType parse_operation(Parser *parser)
{
    Slice name = parser_take(parser).text;
    ValueType written = {0};
    if (parser_accept(parser, "<")) {
        written = parse_type(parser);
        parser_expect(parser, ">");
    }
    parser_expect(parser, "(");
    if (slice_is(name, "!foreach") || slice_is(name, "!filter"))
        return parse_mapping(parser, slice_is(name, "!foreach"));
    if (slice_is(name, "!foldl"))
        return parse_fold(parser);
    ValueType any = {0};
    ValueType later = {0};
    for (bool is_first = true; has_item(parser, ")", is_first); is_first = false) {
        ValueType operand = parse_value(parser);
        bool is_guarded = parser_accept(parser, ":");
        if (is_guarded)
            operand = parse_value(parser);
        any = better_type(any, operand);
        if (is_guarded || !is_first)
            later = better_type(later, operand);
    }
    return result_type(name, written, any, later);
}

static ValueType parse_name(Parser *parser, bool is_pasted, NamePiece *piece)
{
    Lexeme name = parser_take(parser);
    if (parser_is_at(parser, "<")) {
        EntityId callee = names_refer(parser, SPACE_TYPE, name);
        parse_arguments(parser, callee);
        return entity_at(parser, callee)->type;
    }
    if (!is_pasted)
        return names_use_value(parser, name);
    EntityId id = names_use_near(parser, name);
    const TablegenEntity *entity = entity_at(parser, id);
    if (entity->pieces.count)
        *piece = (NamePiece){.kind = PIECE_LOOP, .loop = id};
    else if (!id && parser->multiclass && slice_is(name.text, "NAME"))
        *piece = (NamePiece){.kind = PIECE_OUTER_NAME};
    else if (!id)
        *piece = (NamePiece){.kind = PIECE_TEXT, .text = name.text};
    return entity->type;
}

static void parse_literal(Parser *parser, NamePiece *piece)
{
    if (parser_sees(parser, LEXEME_STRING)) {
        *piece = (NamePiece){.kind = PIECE_TEXT, .text = lexeme_unquoted(parser_take(parser)).text};
        for (; parser_sees(parser, LEXEME_STRING); parser_take(parser))
            piece->kind = PIECE_UNKNOWN;
        return;
    }
    bool has_sign = parser_accept(parser, "-") || parser_accept(parser, "+");
    Slice text = parser->cursor.token.text;
    if (parser_sees(parser, LEXEME_NUMBER) && !has_sign && (*text.data != '0' || text.length == 1))
        *piece = (NamePiece){.kind = PIECE_TEXT, .text = text};
    if (parser_sees(parser, LEXEME_NUMBER) || parser_sees(parser, LEXEME_CODE) ||
        parser_is_at(parser, "?") || parser_is_at(parser, "true") || parser_is_at(parser, "false"))
        parser_take(parser);
    else
        parser_fail(parser, "a value");
}

static ValueType parse_simple(Parser *parser, bool is_pasted, NamePiece *piece)
{
    if (parser_sees(parser, LEXEME_NAME))
        return parse_name(parser, is_pasted, piece);
    if (parser_sees(parser, LEXEME_OPERATOR))
        return parse_operation(parser);
    if (parser_accept(parser, "["))
        return parse_list(parser);
    if (parser_accept(parser, "("))
        parse_dag(parser);
    else if (parser_accept(parser, "{"))
        parse_ranges(parser, "}");
    else
        parse_literal(parser, piece);
    return (ValueType){0};
}

/* After a pasted name, a brace opens the record's body. */
static bool parse_suffix(Parser *parser, bool is_pasted, ValueType *type)
{
    Lexeme name;
    if (!is_pasted && parser_accept(parser, "{")) {
        parse_ranges(parser, "}");
        *type = (ValueType){0};
    } else if (parser_accept(parser, "[")) {
        if (parse_ranges(parser, "]"))
            *type = type_of_element(*type);
    } else if (parser_accept(parser, ".") && parser_expect_name(parser, &name)) {
        EntityId field =
            names_refer_to_field(parser, type->lists ? 0 : type->record, name, ROLE_READ);
        *type = entity_at(parser, field)->type;
    } else {
        return false;
    }
    return true;
}

static ValueType parse_operand(Parser *parser, bool is_pasted, NamePiece *piece)
{
    *piece = (NamePiece){.kind = PIECE_UNKNOWN};
    if (!parser_descend(parser))
        return (ValueType){0};
    ValueType type = parse_simple(parser, is_pasted, piece);
    while (parse_suffix(parser, is_pasted, &type))
        *piece = (NamePiece){.kind = PIECE_UNKNOWN};
    parser->depth--;
    return type;
}

NamePiece parse_piece(Parser *parser)
{
    NamePiece piece;
    parse_operand(parser, true, &piece);
    return piece;
}

/* `#` joins lists as well as strings, and only after a list is the next operand a plain value. */
ValueType parse_value(Parser *parser)
{
    NamePiece ignored;
    ValueType type = parse_operand(parser, false, &ignored);
    while (parser_accept(parser, "#")) {
        if (parser_is_at(parser, ":") || parser_is_at(parser, ";") || parser_is_at(parser, "{"))
            break;
        ValueType next = parse_operand(parser, !type.lists, &ignored);
        type = type.lists ? better_type(type, next) : (ValueType){0};
    }
    return type;
}
