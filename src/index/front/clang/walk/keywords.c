/* Keywords that stand for a symbol: `auto`, `decltype` and `typeof` lead to their type, and
 * `override` to the method that is overridden. They are no uses of it. */
#include "index/front/clang/walk/hidden.h"

enum { LONGEST_HEAD = 4096 }; /* bytes */

CXType written_type(CXCursor cursor)
{
    bool is_alias = cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
    CXType type =
        is_alias ? clang_getTypedefDeclUnderlyingType(cursor) : clang_getCursorType(cursor);
    if (type.kind == CXType_FunctionProto)
        type = clang_getResultType(type);
    while (type.kind == CXType_Pointer || is_reference_type(type) || is_array_type(type))
        type = is_array_type(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    return type;
}

static bool is_keyword_for(Slice word, CXType type)
{
    static const char *const deduced[] = {"auto", "__auto_type", "decltype"};
    static const char *const computed[] = {"decltype", "typeof", "__typeof", "__typeof__",
                                           "typeof_unqual"};
    return type.kind == CXType_Auto ? slice_is_one_of(word, deduced, COUNT_OF(deduced))
                                    : slice_is_one_of(word, computed, COUNT_OF(computed));
}

/* A class or an enum if it is one, and otherwise a typedef such as `size_t`. */
static Entity *entity_behind(Extractor *extractor, CXType type)
{
    Entity *entity = entity_of_type(extractor, innermost_type(type));
    if (entity || is_instantiating(extractor))
        return entity;
    entity = entity_of(extractor, clang_getTypeDeclaration(type));
    return entity && entity->symbol.kind == KIND_TYPEDEF ? entity : NULL;
}

/* The keyword stands before the name, after the `=` of an alias, or after a function's arrow. */
void link_deduced_type(Extractor *extractor, CXCursor declaration, const NameSighting *name)
{
    if (name->location.how != SPELLED_HERE || !lies_in_tree(extractor, name))
        return;
    CXType type = written_type(declaration);
    Entity *entity = type.kind == CXType_Auto || type.kind == CXType_Unexposed
                         ? entity_behind(extractor, type)
                         : NULL;
    if (!entity || (is_instantiating(extractor) && !entity->in_tree))
        return;
    CXSourceRange extent = clang_getCursorExtent(declaration);
    NameSighting sighting = sighting_here(extractor, clang_getRangeStart(extent), ROLE_STANDS_FOR);
    FileOffset place = sighting.location.site;
    if (sighting.location.how != SPELLED_HERE || place.file != name->location.site.file)
        return;
    sighting.container = NULL;
    bool may_follow = declaration.kind == CXCursor_TypeAliasDecl ||
                      clang_getCursorType(declaration).kind == CXType_FunctionProto;
    uint32_t end = may_follow ? UINT32_MAX : name->location.site.offset;
    Lexer lexer = lexer_at(extractor, place);
    size_t depth = 0;
    for (Token token; (token = lexer_next_code(&lexer)).length &&
                      token.offset < MIN(end, place.offset + LONGEST_HEAD);) {
        Slice word = token_text(lexer.text, token);
        if (!depth && is_keyword_for(word, type)) {
            sighting.location.site.offset = sighting.location.spelling.offset = token.offset;
            emit(extractor, &sighting, entity);
            return;
        }
        if (*word.data == '{' || *word.data == ';' || (!depth && slice_is(word, "requires")))
            return;
        depth += slice_is(word, "(") || slice_is(word, "<");
        if (slice_is(word, ")") || slice_is(word, ">") || slice_is(word, ">>"))
            depth -= MIN(depth, word.length);
    }
}

/* In a template the compiler knows no base such as `Shape<T>`. Its primary template is taken. */
static void link_to_dependent_bases(Extractor *extractor, const NameSighting *sighting,
                                    CXCursor method)
{
    const Entity *entity = entity_of(extractor, method);
    if (!entity || !kind_is_function(entity->symbol.kind) || is_instantiating(extractor))
        return;
    Cursors bases = {0};
    Cursors members = {0};
    list_bases(extractor, clang_getCursorSemanticParent(method), &bases);
    vector_each (base, &bases)
        if (part_sees(extractor, sighting->part, entity_of(extractor, *base)->home))
            find_members(extractor, *base, slice_of(entity->symbol.name), &members);
    vector_keep_if(member, &members,
                   clang_CXXMethod_isVirtual(*member) &&
                       clang_CXXMethod_isConst(*member) == clang_CXXMethod_isConst(method) &&
                       clang_Cursor_getNumArguments(*member) ==
                           clang_Cursor_getNumArguments(method));
    if (members.count == 1)
        emit(extractor, sighting, entity_of(extractor, members.items[0]));
    vector_release(&members);
    vector_release(&bases);
}

void link_override(Extractor *extractor, CXCursor keyword)
{
    NameSighting sighting =
        sighting_here(extractor, clang_getCursorLocation(keyword), ROLE_STANDS_FOR);
    if (sighting.location.how != SPELLED_HERE || !lies_in_tree(extractor, &sighting))
        return;
    sighting.container = NULL;
    CXCursor *bases = NULL;
    unsigned count = 0;
    clang_getOverriddenCursors(extractor_frame(extractor, 1)->cursor, &bases, &count);
    if (!count)
        link_to_dependent_bases(extractor, &sighting, extractor_frame(extractor, 1)->cursor);
    for (unsigned i = 0; i < count; i++) {
        Entity *base = entity_of(extractor, bases[i]);
        if (base)
            emit(extractor, &sighting, base);
    }
    clang_disposeOverriddenCursors(bases);
}
