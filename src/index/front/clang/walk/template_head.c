/* The template parameters of a variable or a lambda, and those of the classes around a member class
 * that is defined outside them. libclang has no cursors for them, so they are
 * read from the text. The uses that it does not show are left to uncovered.c. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/scopes.h"

static void declare_parameter(Extractor *extractor, NameSighting sighting, Slice word, Range reach)
{
    const char *name = arena_slice(&extractor->harvest->arena, word);
    FileOffset place = sighting.location.spelling;
    Entity *entity = arena_allocate(&extractor->arena, 1, sizeof *entity);
    entity->open = key_of_place(extractor, place, name);
    entity->symbol = (Symbol){entity->open, KIND_TEMPLATE_PARAMETER, SYMBOL_LOCAL, name, name};
    entity->home = entity->first_home = place.file;
    entity->in_tree = true;
    emit(extractor, &sighting, entity);
    scopes_add_local(extractor, (ScopeEntry){.entity = entity, .place = place, .reach = reach});
}

/* A parameter's name is its last word before any default, unless that word begins it, as in
 * `size_t = 0`, or is qualified. */
static void declare_parameters(Extractor *extractor, NameSighting sighting, Lexer lexer,
                               Range reach)
{
    Lexer rest = lexer;
    if (!lexer_pass_arguments(&rest))
        return;
    Slice before = lexer_take(&lexer);
    bool in_default = false;
    bool follows_pointer = false; /* as in `int (*compare)(int)` */
    for (size_t depth = 0; lexer.at < rest.at;) {
        Token token = lexer_next_code(&lexer);
        Slice word = token_text(lexer.text, token);
        Lexer ahead = lexer;
        Slice next = lexer_take(&ahead);
        bool ends_parameter = next.length && strchr(",=>", *next.data);
        bool follows_type = !strchr("<,:", *before.data);
        bool is_name = depth ? depth == 1 && follows_pointer && slice_is(next, ")")
                             : ends_parameter && follows_type;
        follows_pointer = slice_is(before, "(") && strchr("*&", *word.data);
        if (is_name && !in_default && token.kind == TOKEN_WORD && !word_is_keyword(word)) {
            sighting.location.site.offset = sighting.location.spelling.offset = token.offset;
            declare_parameter(extractor, sighting, word, reach);
        }
        if (!depth && (slice_is(word, "=") || slice_is(word, ",")))
            in_default = *word.data == '=';
        depth += slice_is(word, "(") || slice_is(word, "<");
        if (slice_is(word, ")") || slice_is(word, ">") || slice_is(word, ">>"))
            depth -= MIN(depth, word.length);
        before = word;
    }
}

/* Where the `template <...>` begins that ends just before a place; or else that place. */
static FileOffset head_before(Extractor *extractor, FileOffset place)
{
    FileOffset at = place;
    size_t depth = 0;
    do {
        Slice word = step_back(extractor, &at);
        if (!word.length || strchr(";{}", *word.data) || (!depth && *word.data != '>'))
            return place;
        depth = depth + (*word.data == '>') - (*word.data == '<');
    } while (depth);
    return slice_is(step_back(extractor, &at), "template") ? at : place;
}

/* A member that is defined outside its class template has a head for each level. */
static void declare_heads(Extractor *extractor, NameSighting sighting, Range reach)
{
    FileOffset start = sighting.location.site;
    for (FileOffset outer; (outer = head_before(extractor, start)).offset != start.offset;)
        start = outer;
    reach.start = start.offset;
    Lexer lexer = lexer_at(extractor, start);
    while (slice_is(lexer_take(&lexer), "template")) {
        declare_parameters(extractor, sighting, lexer, reach);
        if (!lexer_pass_arguments(&lexer))
            break;
    }
}

void declare_template_head(Extractor *extractor, CXCursor cursor, Entity *container)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    NameSighting sighting = sighting_here(extractor, clang_getRangeStart(extent), ROLE_DEFINITION);
    if (sighting.location.how != SPELLED_HERE || !lies_in_tree(extractor, &sighting) ||
        is_instantiating(extractor))
        return;
    sighting.container = container;
    Lexer lexer = lexer_at(extractor, sighting.location.site);
    Range reach = {lexer.at, locator_site(extractor->locator, clang_getRangeEnd(extent)).offset};
    Slice word = lexer_take(&lexer);
    for (size_t depth = slice_is(word, "["); depth && (word = lexer_take(&lexer)).length;) {
        depth += slice_is(word, "[");
        depth -= slice_is(word, "]");
    }
    if (slice_is(word, "]"))
        declare_parameters(extractor, sighting, lexer, reach);
    else if (cursor.kind == CXCursor_UnexposedDecl ||
             (clang_isDeclaration(cursor.kind) &&
              clang_getCursorLexicalParent(cursor).data[0] !=
                  clang_getCursorSemanticParent(cursor).data[0]))
        declare_heads(extractor, sighting, reach);
}
