/* The template parameters of a variable or a lambda. libclang has no cursors for them, so they are
 * read from the text. The uses that it does not show are left to uncovered.c. */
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
    scopes_add_local(extractor, (OwnName){.entity = entity, .place = place, .reach = reach});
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
    for (size_t depth = 0; lexer.at < rest.at;) {
        Token token = lexer_next_code(&lexer);
        Slice word = token_text(lexer.text, token);
        Lexer ahead = lexer;
        Slice next = lexer_take(&ahead);
        bool ends_parameter = next.length && strchr(",=>", *next.data);
        bool follows_type = !strchr("<,:", *before.data);
        if (!depth && !in_default && token.kind == TOKEN_WORD && !word_is_keyword(word) &&
            ends_parameter && follows_type) {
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
    if (slice_is(word, "template") || slice_is(word, "]"))
        declare_parameters(extractor, sighting, lexer, reach);
}
