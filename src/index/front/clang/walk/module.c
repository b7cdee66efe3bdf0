/* What a C++20 module declares belongs to that module, so two modules may each have a `helper()`.
 * The compiler is not told of modules (../modules/modules.h), so this goes by a declaration's
 * place.
 */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"

bool is_export_keyword(Extractor *extractor, CXCursor linkage)
{
    return extractor->purviews.count &&
           locator_locate(extractor->locator, clang_getCursorLocation(linkage)).how ==
               SPELLED_NOWHERE;
}

/* `extern "C"` and `extern "C++"` give a declaration to the whole program. */
static bool has_language_linkage(Extractor *extractor, CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorLexicalParent(cursor))
        if (cursor.kind == CXCursor_LinkageSpec && !is_export_keyword(extractor, cursor))
            return true;
    return false;
}

static const Extent *purview_of(Extractor *extractor, CXCursor cursor)
{
    FileOffset place = locator_site(extractor->locator, clang_getCursorLocation(cursor));
    return extents_find(&extractor->purviews, place);
}

bool lies_in_module(Extractor *extractor, CXCursor cursor)
{
    return extractor->purviews.count && purview_of(extractor, cursor);
}

/* The compiler may have seen blanks there. Attributes may stand between it and the extent. */
static bool follows_export(Extractor *extractor, CXCursor cursor)
{
    FileOffset start = locator_site(extractor->locator, cursor_start(cursor));
    if (start.file == NONE)
        return false;
    const char *text = preprocessor_text(extractor->pp, start.file).data;
    if (slice_is(text_before(extractor, start), "]"))
        while (start.offset && !slice_is(text_before(extractor, start), "export") &&
               text[start.offset - 1] != '\n')
            start.offset--;
    return slice_is(text_before(extractor, start), "export");
}

bool is_exported_from_module(Extractor *extractor, CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorLexicalParent(cursor))
        if (cursor.kind == CXCursor_LinkageSpec ? is_export_keyword(extractor, cursor)
                                                : follows_export(extractor, cursor))
            return true;
    return false;
}

void attach_to_module(Extractor *extractor, CXCursor cursor, Entity *entity)
{
    if ((entity->symbol.flags & SYMBOL_LOCAL) || entity->symbol.kind == KIND_NAMESPACE ||
        is_class_member(entity))
        return;
    CXCursor first = clang_getCanonicalCursor(cursor);
    const Extent *purview = purview_of(extractor, first);
    if (!purview || has_language_linkage(extractor, first))
        return;
    entity->symbol.id = hash_add_number(entity->symbol.id, purview->condition);
    entity->open = hash_add_number(entity->open, purview->condition);
}
