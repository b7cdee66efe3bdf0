/* Attributes that keep a symbol alive or name a function. libclang shows neither. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/sharing.h"

void refer_to_function_named(Extractor *extractor, NameSighting sighting, Slice name)
{
    ParseRecord *record = extractor->record;
    for (; extractor->functions_read < record->overloads.count; extractor->functions_read++) {
        const Overload *overload = &record->overloads.items[extractor->functions_read];
        if (!overload->is_name_only)
            map_put(&extractor->functions, overload->name, (uint32_t)extractor->functions_read);
    }
    uint32_t latest = map_get(&extractor->functions, trace_name(&record->trace, name));
    if (latest == NONE)
        return;
    const char *text = arena_slice(&extractor->harvest->arena, name);
    Entity entity = {
        .symbol = {record->overloads.items[latest].symbol, KIND_FUNCTION, 0, text, text}};
    entity.open = entity.symbol.id;
    emit(extractor, &sighting, &entity);
    note_need(extractor, &sighting, &entity);
}

/* `cleanup(f)`: the name may come out of a macro, so it is read from the printed declaration. */
static void refer_to_cleanup(Extractor *extractor, NameSighting sighting, CXCursor variable)
{
    const char *printed = strstr(printed_declaration(extractor, variable), "cleanup(");
    if (!printed)
        return;
    Lexer reading = lexer_start(slice_of(printed), (uint32_t)strlen("cleanup("));
    Slice name = lexer_take(&reading);
    FileOffset *places[] = {&sighting.location.spelling, &sighting.location.site};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Lexer lexer = lexer_after(extractor, *places[i]);
        lexer_take(&lexer);
        Token argument = lexer_next_code(&lexer);
        if (slice_equal(token_text(lexer.text, argument), name)) {
            places[i]->offset = argument.offset;
            sighting.location.how = i ? SPELLED_HERE : sighting.location.how;
            sighting.location.spelling = *places[i];
            refer_to_function_named(extractor, sighting, name);
            return;
        }
    }
    sighting.location.how = SPELLED_NOWHERE;
    sighting.location.spelling = sighting.location.site;
    refer_to_function_named(extractor, sighting, name);
}

/* Moves past a scope such as `gnu::`. */
static Slice name_of_attribute(Extractor *extractor, FileOffset *place)
{
    Lexer lexer = lexer_at(extractor, *place);
    Slice name = lexer_take(&lexer);
    for (Lexer ahead = lexer; slice_is(lexer_take(&ahead), "::");) {
        place->offset = ahead.at;
        name = lexer_take(&ahead);
    }
    return attribute_name(name);
}

typedef struct {
    Extractor *extractor;
    const char *names;
    bool is_found;
} AttributeSearch;

/* Attributes come first among a declaration's children. */
static enum CXChildVisitResult consider_attribute(CXCursor cursor, CXCursor parent,
                                                  CXClientData data)
{
    (void)parent;
    AttributeSearch *search = data;
    if (!clang_isAttribute(cursor.kind))
        return CXChildVisit_Break;
    Location start = locator_locate(search->extractor->locator, clang_getCursorLocation(cursor));
    search->is_found =
        list_has(search->names, name_of_attribute(search->extractor, &start.spelling));
    return search->is_found ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool has_attribute(Extractor *extractor, CXCursor declaration, const char *names)
{
    AttributeSearch search = {extractor, names, false};
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, consider_attribute, &search);
    return search.is_found;
}

void refer_in_attribute(Extractor *extractor, CXCursor attribute)
{
    static const char keeping[] = "used constructor destructor section alias ifunc retain "
                                  "dllexport weakref interrupt cleanup";
    CXCursor declaration = extractor_frame(extractor, 1)->cursor;
    Entity *entity = entity_of(extractor, declaration);
    if (!entity || !entity->in_tree || is_instantiating(extractor))
        return;
    /* `void f(void) asm("g")` answers to another name. */
    if (attribute.kind == CXCursor_AsmLabelAttr) {
        flag_entity(extractor, entity, SYMBOL_KEPT_BY_ATTRIBUTE);
        return;
    }
    NameSighting sighting =
        sighting_here(extractor, clang_getCursorLocation(attribute), ROLE_USE | ROLE_CALL);
    Slice name = name_of_attribute(extractor, &sighting.location.spelling);
    if (list_has("alias ifunc weakref", name))
        note_alias_attribute(extractor, sighting, declaration);
    if (list_has(keeping, name))
        flag_entity(extractor, entity, SYMBOL_KEPT_BY_ATTRIBUTE);
    if (slice_is(name, "cleanup"))
        refer_to_cleanup(extractor, sighting, declaration);
}
