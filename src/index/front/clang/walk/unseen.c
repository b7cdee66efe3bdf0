/* The *blind* places, in which libclang's walk shows no cursors: the condition of a
 * `noexcept(...)`, and the declaration of a variable template. The walk notes them, and
 * afterwards libclang's indexer supplies their uses, with the overloads that the compiler chose. */
#include "index/front/clang/walk/hidden.h"

static void add_blind(Extractor *extractor, const Location *start, uint32_t end, Entity *container)
{
    uint32_t file = start->site.file;
    if (is_instantiating(extractor) || !file_is_in_tree(extractor, file))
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
    const Entity *overload =
        clang_getCursorReferenced(reference->cursor).kind == CXCursor_OverloadedDeclRef
            ? entity_of(extractor, declaration)
            : NULL;
    if (overload && !part_sees_overload(extractor, sighting.part, overload))
        return;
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
