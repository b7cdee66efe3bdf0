/* Gives the parser its tokens, through includes and directives. An include is read as a statement,
 * so that an error in one file never spoils the next. */
#include "index/front/tablegen/parse.h"

#include "base/hash.h"
#include "text/lines.h"

enum { MOST_DEPTH = 400, MOST_READINGS = 64, MOST_QUOTED = 40, LONGEST_PATH = 4096 };

static void warn(Parser *parser, uint32_t offset, const char *cause)
{
    ParsedFile *file = parser_file(parser);
    if (!map_add(&parser->survey->warned, hash_add_number(hash_string(file->path), offset)))
        return;
    if (!file->line_starts.count)
        lines_find(buffer_slice(&file->text), &file->line_starts);
    uint32_t last = (uint32_t)MAX(file->text.length, 1) - 1;
    uint32_t line = lines_index_of(&file->line_starts, MIN(offset, last));
    const DescribeRequest *request = parser->survey->request;
    request->warn(request->context,
                  arena_format(&parser->arena, "%s:%u:%u: %s", file->path, line + 1,
                               offset - file->line_starts.items[line] + 1, cause));
}

void parser_warn(Parser *parser, const char *cause)
{
    warn(parser, parser->cursor.token.offset, cause);
}

/* Only a file's first is told, since the others tend to follow from it. */
static void fault(Parser *parser, uint32_t offset, const char *cause)
{
    if (!parser_file(parser)->has_fault)
        warn(parser, offset, cause);
    parser_file(parser)->has_fault = true;
}

void parser_fail(Parser *parser, const char *expected)
{
    Lexeme token = parser->cursor.token;
    parser->is_lost = true;
    if (parser_file(parser)->has_fault)
        return;
    Slice found = slice_range(token.text, 0, token.kind == LEXEME_CODE ? 2 : MOST_QUOTED);
    fault(parser, token.offset,
          token.kind == LEXEME_END
              ? arena_format(&parser->arena, "expected %s before the end of the file", expected)
              : arena_format(&parser->arena, "expected %s, not '%.*s'", expected,
                             SLICE_ARGUMENTS(found)));
}

bool parser_descend(Parser *parser)
{
    if (parser->depth == MOST_DEPTH) {
        fault(parser, parser->cursor.token.offset, "this is nested too deeply");
        parser->is_lost = true;
    }
    parser->depth += !parser->is_lost;
    return !parser->is_lost;
}

bool parser_may_work(Parser *parser, Work work, size_t steps)
{
    static const struct {
        uint64_t at_first, per_byte;
        const char *cause;
    } allowances[WORK_COUNT] = {
        [WORK_PASTING] = {1 << 18, 2, "too many names are pasted, so some are not linked"},
        [WORK_FINDING_FIELDS] = {1 << 20, 8,
                                 "classes are too tangled, so some fields are not linked"},
    };
    parser->steps[work] += steps;
    if (parser->steps[work] <=
        allowances[work].at_first + (allowances[work].per_byte * parser->bytes))
        return true;
    fault(parser, parser->cursor.token.offset, allowances[work].cause);
    return false;
}

static void end_active(Parser *parser, size_t end)
{
    vector_push(&parser_file(parser)->facts.active,
                (Span){.start = parser->cursor.active_start, .end = (uint32_t)end});
}

/* The start of the line after the one that the scanner is in. */
static size_t next_line(const Scanner *scanner)
{
    Slice text = scanner->text;
    size_t at = scanner->at;
    while (at < text.length && text.data[at] != '\n' && text.data[at] != '\r')
        at++;
    at += slice_starts_with(slice_range(text, at, text.length), "\r\n") ? 2 : 1;
    return MIN(at, text.length);
}

/* Goes on after the #else or #endif that ends the branch. */
static void skip_branch(Parser *parser)
{
    Cursor *cursor = &parser->cursor;
    end_active(parser, next_line(&cursor->scanner));
    Lexeme directive;
    for (size_t depth = 1; depth;) {
        directive = scanner_next_directive(&cursor->scanner);
        if (directive.kind != LEXEME_DIRECTIVE || (depth == 1 && slice_is(directive.text, "#else")))
            break;
        depth += slice_starts_with(directive.text, "#if");
        depth -= slice_is(directive.text, "#endif");
    }
    cursor->open_conditions -= slice_is(directive.text, "#endif");
    cursor->active_start = directive.offset;
}

static void follow_named_directive(Parser *parser, Lexeme directive)
{
    Scanner ahead = parser->cursor.scanner;
    Lexeme name = scanner_next(&ahead);
    if (name.kind != LEXEME_NAME) {
        fault(parser, directive.offset, "expected a macro's name after the directive");
        return;
    }
    parser->cursor.scanner = ahead;
    EntityId macro = names_get(parser, SPACE_MACRO, 0, name.text);
    if (!macro) {
        macro = names_create(parser, KIND_MACRO, 0, name.text);
        names_put(parser, SPACE_MACRO, 0, name.text, macro);
    }
    EntityId container = parser->container;
    parser->container = 0;
    bool defines = slice_is(directive.text, "#define");
    if (defines && map_add(&parser->macros, hash_slice(name.text)))
        names_define_at(parser, macro, name, 0);
    else
        names_use(parser, macro, name, 0);
    parser->container = container;
    if (defines)
        return;
    parser->cursor.open_conditions++;
    if (map_has(&parser->macros, hash_slice(name.text)) != slice_is(directive.text, "#ifdef"))
        skip_branch(parser);
}

static void follow_directive(Parser *parser, Lexeme directive)
{
    if (!slice_starts_with(directive.text, "#e"))
        follow_named_directive(parser, directive);
    else if (!parser->cursor.open_conditions)
        fault(parser, directive.offset, "no #ifdef or #ifndef comes before this");
    else if (slice_is(directive.text, "#else"))
        skip_branch(parser);
    else
        parser->cursor.open_conditions--;
}

Lexeme parser_take(Parser *parser)
{
    Cursor *cursor = &parser->cursor;
    Lexeme taken = cursor->token;
    cursor->previous_end = lexeme_end(taken);
    for (;;) {
        cursor->token = scanner_next(&cursor->scanner);
        if (cursor->token.kind == LEXEME_DIRECTIVE)
            follow_directive(parser, cursor->token);
        else if (cursor->token.kind == LEXEME_FAULT)
            fault(parser, cursor->token.offset, cursor->token.fault);
        else
            return taken;
    }
}

bool parser_accept(Parser *parser, const char *text)
{
    if (!parser_is_at(parser, text))
        return false;
    parser_take(parser);
    return true;
}

bool parser_expect(Parser *parser, const char *text)
{
    if (parser_accept(parser, text))
        return true;
    char quoted[16] = "'";
    strncat(quoted, text, sizeof quoted - 3);
    quoted[strlen(quoted)] = '\'';
    parser_fail(parser, quoted);
    return false;
}

bool parser_expect_name(Parser *parser, Lexeme *name)
{
    if (!parser_sees(parser, LEXEME_NAME)) {
        parser_fail(parser, "a name");
        return false;
    }
    *name = parser_take(parser);
    return true;
}

/* NONE if it cannot be read. */
static uint32_t open_file(Parser *parser, const char *path)
{
    uint32_t at = map_get(&parser->file_by_path, hash_string(path));
    if (at != NONE)
        return at;
    const DescribeRequest *request = parser->survey->request;
    ParsedFile file = {.path = path};
    map_add(&parser->survey->reached, hash_string(path));
    if (!request->read(request->context, path, &file.text)) {
        buffer_release(&file.text);
        return NONE;
    }
    parser->bytes += file.text.length;
    at = (uint32_t)parser->files.count;
    map_put(&parser->file_by_path, hash_string(path), at);
    vector_push(&parser->files, file);
    return at;
}

static void read_file(Parser *parser, uint32_t at, void (*parse_items)(Parser *))
{
    Cursor outer = parser->cursor;
    ParsedFile *file = &parser->files.items[at];
    uint32_t was_open_with = file->open_with;
    file->open_with = (uint32_t)parser->macros.count + 1;
    parser->cursor = (Cursor){.file = at, .scanner = scanner_start(buffer_slice(&file->text))};
    parser_take(parser);
    file->readings++;
    file->was_skipped = parser_sees(parser, LEXEME_END);
    parse_items(parser);
    if (parser->cursor.open_conditions)
        parser_fail(parser, "#endif");
    end_active(parser, parser->cursor.scanner.text.length);
    parser_file(parser)->open_with = was_open_with;
    parser->is_lost = false;
    parser->cursor = outer;
}

static const char *find_include(Parser *parser, Slice written)
{
    if (written.length > LONGEST_PATH)
        return NULL;
    const char *name = arena_slice(&parser->arena, written);
    const DescribeRequest *request = parser->survey->request;
    for (size_t i = 0; i < parser->root->folder_count; i++) {
        const char *path = request->locate(request->context, parser->root->folders[i], name);
        if (path)
            return path;
    }
    uint32_t found = finder_find(&parser->survey->finder, parser_file(parser)->path, name);
    return found == NONE ? NULL : request->files.items[found];
}

static bool is_excluded(Parser *parser, Slice written)
{
    const DescribeRequest *request = parser->survey->request;
    return request->is_excluded && written.length <= LONGEST_PATH &&
           request->is_excluded(request->context, parser_file(parser)->path,
                                arena_slice(&parser->arena, written));
}

/* A file may come round to itself if a macro has been defined since, which may be its guard. */
static const char *obstacle(Parser *parser, uint32_t at, Slice written)
{
    if (at == NONE)
        return is_excluded(parser, written) ? "is excluded" : "cannot be found";
    if (parser->files.items[at].open_with == parser->macros.count + 1)
        return "is part of an include cycle";
    return NULL;
}

void parse_include(Parser *parser, void (*parse_items)(Parser *))
{
    parser_take(parser);
    if (!parser_sees(parser, LEXEME_STRING)) {
        parser_fail(parser, "a file's name in quotes");
        return;
    }
    Lexeme name = parser->cursor.token;
    const char *path = find_include(parser, lexeme_unquoted(name).text);
    uint32_t at = path ? open_file(parser, path) : NONE;
    if (at != NONE)
        vector_push(&parser_file(parser)->facts.includes,
                    (Include){name.offset, (uint32_t)name.text.length, 0, path});
    const char *why = obstacle(parser, at, lexeme_unquoted(name).text);
    if (why) {
        warn(parser, name.offset,
             arena_format(&parser->arena, "the included file %.*s %s",
                          SLICE_ARGUMENTS(slice_range(name.text, 0, LONGEST_PATH)), why));
    } else if (parser->files.items[at].readings == MOST_READINGS) {
        if (!parser->files.items[at].was_skipped)
            parser_warn(parser, "this file is included too often, so some names are not linked");
    } else if (parser_descend(parser)) {
        read_file(parser, at, parse_items);
        parser->depth--;
    }
    parser_take(parser);
}

/* Gives the id of an entity, and sees to it that the facts have its symbol. */
static SymbolId publish(Parser *parser, Facts *facts, SymbolId entity_id)
{
    TablegenEntity *entity = entity_at(parser, (EntityId)entity_id);
    if (entity_id && entity->visit != parser->walks)
        vector_push(&facts->symbols, entity->symbol);
    entity->visit = parser->walks;
    return entity->symbol.id;
}

static void hand_over(Parser *parser, ParsedFile *file)
{
    Facts *facts = &file->facts;
    parser->walks++;
    vector_each (occurrence, &facts->occurrences) {
        occurrence->symbol = publish(parser, facts, occurrence->symbol);
        occurrence->container = publish(parser, facts, occurrence->container);
    }
    vector_each (detail, &facts->details)
        detail->symbol = publish(parser, facts, detail->symbol);
    vector_each (relation, &facts->relations) {
        relation->from = publish(parser, facts, relation->from);
        relation->to = publish(parser, facts, relation->to);
    }
    /* A root in which nothing makes sense is in some other language, and stays plain text. */
    bool is_foreign = file == parser->files.items && file->has_fault && !facts->occurrences.count &&
                      !facts->includes.count;
    const DescribeRequest *request = parser->survey->request;
    if (!is_foreign)
        request->accept(request->context, file->path, buffer_slice(&file->text), facts);
    facts_release(facts);
}

static void parser_release(Parser *parser)
{
    vector_each (file, &parser->files) {
        buffer_release(&file->text);
        vector_release(&file->line_starts);
    }
    Map *maps[] = {&parser->file_by_path, &parser->macros,        &parser->named,
                   &parser->field_names,  &parser->ordinals,      &parser->key_counts,
                   &parser->noted_lets,   &parser->local_by_name, &parser->maker_by_name};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_release(maps[i]);
    vector_release(&parser->files);
    vector_release(&parser->entities);
    vector_release(&parser->edges);
    vector_release(&parser->locals);
    vector_release(&parser->lets);
    vector_release(&parser->walk);
    vector_release(&parser->found);
    vector_release(&parser->pieces);
    vector_release(&parser->makers);
    arena_release(&parser->arena);
}

void parse_root(TablegenSurvey *survey, const DescribedRoot *root)
{
    Parser parser = {.survey = survey, .root = root};
    vector_push(&parser.entities, (TablegenEntity){0});
    vector_push(&parser.edges, (TablegenEdge){0});
    for (size_t i = 0; i < root->macro_count; i++)
        map_add(&parser.macros, hash_string(root->macros[i]));
    uint32_t at = open_file(&parser, root->path);
    if (at != NONE) {
        survey->totals.roots++;
        read_file(&parser, at, parse_file_statements);
    }
    vector_each (file, &parser.files)
        hand_over(&parser, file);
    parser_release(&parser);
}
