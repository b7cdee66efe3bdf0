/* Uses that the walk does not show, each found by a way of its own. */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"

enum { LONGEST_SPECIFIERS = 1024 }; /* bytes */

static void add_blind(Extractor *extractor, const Location *start, uint32_t end, Entity *container)
{
    uint32_t file = start->site.file;
    if (file == NONE || is_instantiating(extractor) ||
        !extractor->record->trace.files.items[file].in_tree)
        return;
    Extent extent = {file, start->site.offset, MAX(end, start->site.offset + 1),
                     .entity = container};
    vector_push(&extractor->blind, extent);
}

void note_blind(Extractor *extractor, CXCursor cursor, Entity *container)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Location start = locator_locate(extractor->locator, clang_getRangeStart(extent));
    add_blind(extractor, &start, locator_site(extractor->locator, clang_getRangeEnd(extent)).offset,
              container);
}

/* Finds `noexcept(...)` between a function's name and its body. */
void note_blind_specifiers(Extractor *extractor, CXCursor function, Entity *container)
{
    int specification = clang_getCursorExceptionSpecificationType(function);
    if (specification != CXCursor_ExceptionSpecificationKind_ComputedNoexcept)
        return;
    Location place = locator_locate(extractor->locator, clang_getCursorLocation(function));
    Lexer lexer = lexer_at(extractor, place.site);
    Slice word = lexer_take(&lexer);
    while (word.length && !slice_is(word, "noexcept") && !slice_is(word, ";"))
        word = lexer_take(&lexer);
    if (!slice_is(word, "noexcept") || clang_CXXMethod_isDefaulted(function))
        return;
    place.site.offset = lexer.at;
    size_t depth = 0;
    do {
        word = lexer_take(&lexer);
        depth += slice_is(word, "(");
        depth -= depth && slice_is(word, ")");
    } while (depth && word.length);
    add_blind(extractor, &place, lexer.at, container);
}

/* The walk leaves out the first statement in `switch (first; value)` and `for (first; x : all)`. */
void note_blind_statement(Extractor *extractor, const WalkFrame *statement)
{
    NameSighting start = sighting_here(extractor, clang_getCursorLocation(statement->cursor), 0);
    if (extractor->language != LANGUAGE_CXX || start.location.is_expanded ||
        !lies_in_tree(extractor, &start))
        return;
    FileOffset place = start.location.site;
    Lexer lexer = lexer_at(extractor, place);
    size_t depth = 0;
    for (Slice word; !slice_is(word = lexer_take(&lexer), ";") || depth != 1;) {
        depth += slice_is(word, "(") || slice_is(word, "{");
        if (!word.length || ((slice_is(word, ")") || slice_is(word, "}")) && --depth == 0))
            return;
    }
    add_blind(extractor, &start.location, lexer.at, statement->container);
    Range raw = {start.location.raw, start.location.raw + lexer.at - place.offset};
    vector_push(&extractor->hidden_statements, raw);
}

bool is_first_sight_of_hidden(Extractor *extractor, CXCursor declaration)
{
    uint32_t raw = clang_getCursorLocation(declaration).int_data;
    vector_each (range, &extractor->hidden_statements)
        if (raw >= range->start && raw < range->end)
            return map_add(&extractor->seen, (uintptr_t)declaration.data[0]);
    return false;
}

static void refer_if_blind(CXClientData data, const CXIdxEntityRefInfo *reference)
{
    Extractor *extractor = data;
    CXSourceLocation location = clang_indexLoc_getCXSourceLocation(reference->loc);
    const Extent *blind =
        extents_find(&extractor->blind, locator_site(extractor->locator, location));
    if (!blind || !reference->referencedEntity)
        return;
    CXCursor declaration = reference->referencedEntity->cursor;
    bool is_call =
        (reference->role & CXSymbolRole_Call) || declaration.kind == CXCursor_Constructor;
    NameSighting sighting =
        sighting_here(extractor, location, ROLE_USE | (is_call ? ROLE_CALL : 0));
    sighting.container = blind->entity;
    extractor_frame(extractor, 0)->is_inert = blind->entity && blind->entity->is_templated;
    refer_to(extractor, sighting, declaration);
}

/* libclang's indexer sees what its walk does not, but takes as long again, so it runs only if
 * needed. */
void refer_in_blind_places(Extractor *extractor)
{
    if (!extractor->blind.count)
        return;
    extents_sort(&extractor->blind);
    IndexerCallbacks callbacks = {.indexEntityReference = refer_if_blind};
    CXIndexAction action = clang_IndexAction_create(extractor->index);
    clang_indexTranslationUnit(action, extractor, &callbacks, sizeof callbacks,
                               CXIndexOpt_IndexFunctionLocalSymbols, extractor->locator->unit);
    clang_IndexAction_dispose(action);
    extractor_frame(extractor, 0)->is_inert = false;
}

SymbolId harvest_concept_twin(Extractor *extractor, const char *name)
{
    SymbolId id = hash_add_string(KIND_CONCEPT, name);
    harvest_symbol(extractor->harvest, (Symbol){id, KIND_CONCEPT, SYMBOL_OPEN, name, name});
    return id;
}

/* Once `Small auto x` is deduced, no cursor names the concept. It is then known by its name alone.
 */
void refer_to_placeholder_concept(Extractor *extractor, CXCursor declaration,
                                  const NameSighting *name)
{
    if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_FunctionDecl &&
        declaration.kind != CXCursor_CXXMethod)
        return;
    NameSighting sighting =
        sighting_here(extractor, clang_getRangeStart(clang_getCursorExtent(declaration)), ROLE_USE);
    if (sighting.location.is_expanded || sighting.location.site.file != name->location.site.file)
        return;
    Lexer lexer = lexer_at(extractor, sighting.location.site);
    Token last = {0};
    size_t depth = 0;
    /* In `int a, b, c` each variable starts at `int`, however long the list is. */
    uint32_t end = MIN(name->location.site.offset, lexer.at + LONGEST_SPECIFIERS);
    for (Token token; (token = lexer_next_code(&lexer)).length && token.offset < end;) {
        Slice text = token_text(lexer.text, token);
        Slice word = token_text(lexer.text, last);
        if (slice_is(text, "auto") && last.kind == TOKEN_WORD && !word_is_keyword(word)) {
            Symbol concept = {.kind = KIND_CONCEPT,
                              .name = arena_slice(&extractor->harvest->arena, word)};
            if (!strstr(printed_declaration(extractor, declaration), concept.name))
                return;
            concept.id = harvest_concept_twin(extractor, concept.name);
            sighting.location.site.offset = sighting.location.spelling.offset = last.offset;
            emit_symbol(extractor, &sighting, &concept);
            return;
        }
        if (slice_is(text, "<"))
            depth++;
        else if (*text.data == '>')
            depth -= MIN(depth, text.length);
        else if (!depth)
            last = token;
    }
}

static bool goes_on_with(Lexer lexer, const char *tokens)
{
    Lexer wanted = lexer_start(slice_of(tokens), 0);
    for (Slice word; (word = lexer_take(&wanted)).length;)
        if (!slice_equal(word, lexer_take(&lexer)))
            return false;
    return true;
}

/* Finds a type's name in the head of a declaration, where `followers` come after it. */
static void refer_to_written_type(Extractor *extractor, CXCursor declaration, CXCursor type,
                                  const char *followers)
{
    const Entity *entity = entity_of(extractor, type);
    if (!entity)
        return;
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(declaration));
    NameSighting sighting = sighting_here(extractor, start, ROLE_USE);
    if (sighting.location.is_expanded)
        return;
    Lexer lexer = lexer_at(extractor, sighting.location.site);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        Slice word = token_text(lexer.text, token);
        if (slice_is(word, "{") || slice_is(word, ";"))
            return;
        if (slice_is(word, entity->symbol.name) && goes_on_with(lexer, followers)) {
            sighting.location.site.offset = sighting.location.spelling.offset = token.offset;
            refer_to(extractor, sighting, type);
            return;
        }
    }
}

/* libclang 22 crashes when asked for a dependent class. Such a one can only be found if it is the
 * class that the declaration stands in. */
static CXCursor class_pointed_into(CXCursor declaration, CXType pointer)
{
    if (clang_Type_getSizeOf(pointer) > 0)
        return clang_getTypeDeclaration(clang_Type_getClassType(pointer));
    while (clang_isDeclaration(declaration.kind) && declaration.kind != CXCursor_ClassTemplate)
        declaration = clang_getCursorSemanticParent(declaration);
    return declaration;
}

void refer_to_hidden_types(Extractor *extractor, CXCursor declaration)
{
    if (declaration.kind == CXCursor_EnumDecl) {
        refer_to_written_type(extractor, declaration, clang_getCursorSemanticParent(declaration),
                              "::");
        refer_to_written_type(extractor, declaration,
                              clang_getTypeDeclaration(clang_getEnumDeclIntegerType(declaration)),
                              "");
        return;
    }
    bool is_alias =
        declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_TypeAliasDecl;
    CXType type = is_alias ? clang_getTypedefDeclUnderlyingType(declaration)
                           : clang_getCursorType(declaration);
    while (clang_getArrayElementType(type).kind != CXType_Invalid)
        type = clang_getArrayElementType(type);
    if (type.kind == CXType_MemberPointer)
        refer_to_written_type(extractor, declaration, class_pointed_into(declaration, type), "::*");
}
