/* The statements around records, and finding the next one after an error. */
#include "index/front/tablegen/parse.h"

static void parse_statement(Parser *parser);

static void parse_statements(Parser *parser)
{
    while (!parser_sees(parser, LEXEME_END) && !parser_is_at(parser, "}")) {
        uint32_t start = parser->cursor.token.offset;
        parse_statement(parser);
        parser_recover(parser, start);
    }
}

void parse_file_statements(Parser *parser)
{
    for (parse_statements(parser); !parser_sees(parser, LEXEME_END); parse_statements(parser)) {
        parser_fail(parser, "a statement");
        parser_recover(parser, parser->cursor.token.offset);
    }
}

void parse_braced_statements(Parser *parser)
{
    if (!parser_expect(parser, "{"))
        return;
    parse_statements(parser);
    parser_expect(parser, "}");
}

/* One statement or several in braces, in a scope of their own. */
static void parse_block(Parser *parser)
{
    size_t locals = parser->locals.count;
    parser->blocks++;
    if (parser_is_at(parser, "{"))
        parse_braced_statements(parser);
    else
        parse_statement(parser);
    parser->blocks--;
    names_pop_locals(parser, locals);
}

static void parse_defvar(Parser *parser)
{
    uint32_t start = parser_take(parser).offset;
    Lexeme name;
    if (!parser_expect_name(parser, &name))
        return;
    parser_expect(parser, "=");
    ValueType type = parse_value(parser);
    parser_expect(parser, ";");
    EntityId id = 0;
    if (parser->blocks) {
        id = names_define_local(parser, name, type);
    } else {
        id = names_define(parser, KIND_VARIABLE, 0, name);
        entity_at(parser, id)->type = type;
        names_put(parser, SPACE_VARIABLE, 0, name.text, id);
    }
    names_extent(parser, id, name.offset, start);
}

static void parse_defset(Parser *parser)
{
    uint32_t start = parser_take(parser).offset;
    ValueType type = parse_type(parser);
    Lexeme name;
    if (!parser_expect_name(parser, &name))
        return;
    EntityId id = names_define(parser, KIND_VARIABLE, SYMBOL_READ_BY_GENERATOR, name);
    entity_at(parser, id)->type = type;
    parser_expect(parser, "=");
    parse_braced_statements(parser);
    names_put(parser, SPACE_VARIABLE, 0, name.text, id);
    names_extent(parser, id, name.offset, start);
}

static void parse_deftype(Parser *parser)
{
    uint32_t start = parser_take(parser).offset;
    Lexeme name;
    if (!parser_expect_name(parser, &name))
        return;
    EntityId id = names_define(parser, KIND_TYPEDEF, 0, name);
    parser_expect(parser, "=");
    ValueType type = parse_type(parser);
    entity_at(parser, id)->type = type;
    parser_expect(parser, ";");
    names_put(parser, SPACE_TYPE, 0, name.text, id);
    names_extent(parser, id, name.offset, start);
}

static void parse_foreach(Parser *parser)
{
    parser_take(parser);
    Lexeme name;
    if (!parser_expect_name(parser, &name) || !parser_expect(parser, "="))
        return;
    PieceRange values = pasting_loop_values(parser);
    ValueType list = parse_value(parser);
    if (parser_accept(parser, "-") || parser_accept(parser, "..."))
        parse_value(parser);
    parser_expect(parser, "in");
    size_t locals = parser->locals.count;
    EntityId id = names_define_local(parser, name, type_of_element(list));
    entity_at(parser, id)->pieces = values;
    /* A list that is computed may be empty, which is a common way to write a condition. */
    parser->conditions += !values.count;
    parse_block(parser);
    parser->conditions -= !values.count;
    names_pop_locals(parser, locals);
}

static void parse_if(Parser *parser)
{
    parser_take(parser);
    parse_value(parser);
    parser_expect(parser, "then");
    parser->conditions++;
    parse_block(parser);
    if (parser_accept(parser, "else"))
        parse_block(parser);
    parser->conditions--;
}

static void parse_let(Parser *parser)
{
    parser_take(parser);
    size_t outer = parser->lets.count;
    do {
        Lexeme name;
        uint32_t roles = 0;
        if (!parse_let_field(parser, &name, &roles))
            break;
        vector_push(&parser->lets,
                    (PendingLet){name, parser->cursor.file, parser->container, roles, false});
        if (parser_accept(parser, "<"))
            parse_ranges(parser, ">");
        else if (parser_accept(parser, "{"))
            parse_ranges(parser, "}");
        parser_expect(parser, "=");
        parse_value(parser);
    } while (parser_accept(parser, ","));
    parser_expect(parser, "in");
    parse_block(parser);
    for (; parser->lets.count > outer; parser->lets.count--) {
        parser->survey->totals.fields++;
        parser->survey->totals.unresolved_fields += !vector_last(&parser->lets).is_resolved;
    }
}

bool parse_common_statement(Parser *parser)
{
    if (parser_is_at(parser, "defvar")) {
        parse_defvar(parser);
        return true;
    }
    if (parser_accept(parser, "assert")) {
        parse_value(parser);
        parser_expect(parser, ",");
    } else if (!parser_accept(parser, "dump")) {
        return false;
    }
    parse_value(parser);
    parser_expect(parser, ";");
    return true;
}

static const struct {
    const char *keyword;
    void (*parse)(Parser *);
} outer_statements[] = {
    {"def", parse_def},         {"defm", parse_defm},
    {"class", parse_class},     {"multiclass", parse_multiclass},
    {"foreach", parse_foreach}, {"if", parse_if},
    {"defset", parse_defset},   {"deftype", parse_deftype},
};

/* The count of them if none begins here. */
static size_t find_outer_statement(const Parser *parser)
{
    size_t at = 0;
    while (at < COUNT_OF(outer_statements) && !parser_is_at(parser, outer_statements[at].keyword))
        at++;
    return at;
}

bool parser_is_at_outer_statement(const Parser *parser)
{
    return parser_sees(parser, LEXEME_KEYWORD) &&
           find_outer_statement(parser) < COUNT_OF(outer_statements);
}

static void parse_statement(Parser *parser)
{
    if (!parser_descend(parser))
        return;
    size_t outer = find_outer_statement(parser);
    if (outer < COUNT_OF(outer_statements))
        outer_statements[outer].parse(parser);
    else if (parser_is_at(parser, "let"))
        parse_let(parser);
    else if (parser_is_at(parser, "include"))
        parse_include(parser, parse_file_statements);
    else if (!parse_common_statement(parser) && !parser_accept(parser, ";"))
        parser_fail(parser, "a statement");
    parser->depth--;
}

/* It gets past `start`, so that the caller's loop ends. */
void parser_recover(Parser *parser, uint32_t start)
{
    if (!parser->is_lost)
        return;
    parser->is_lost = false;
    if (parser->cursor.token.offset == start)
        parser_take(parser);
    size_t braces = 0;
    while (!parser_sees(parser, LEXEME_END) && !parser_is_at_outer_statement(parser) &&
           !parser_is_at(parser, "include") && (braces || !parser_is_at(parser, "}"))) {
        if (!braces && (parser_is_at(parser, "let") || parser_is_at(parser, "defvar") ||
                        parser_accept(parser, ";")))
            return;
        braces += parser_is_at(parser, "{");
        braces -= parser_is_at(parser, "}");
        parser_take(parser);
    }
}
