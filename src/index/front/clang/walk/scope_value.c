/* Which scope stands behind a type: see ScopeValue. */
#include "index/front/clang/walk/scopes.h"

typedef struct {
    const char *name;
    CXCursor found;
} ParameterSearch;

static enum CXChildVisitResult find_parameter(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    ParameterSearch *search = data;
    if (cursor.kind != CXCursor_TypeRef)
        return clang_isStatement(cursor.kind) ? CXChildVisit_Break : CXChildVisit_Continue;
    CXCursor named = clang_getCursorReferenced(cursor);
    CXString name = clang_getCursorSpelling(named);
    if (named.kind == CXCursor_TemplateTypeParameter &&
        string_equal(clang_getCString(name), search->name))
        search->found = named;
    clang_disposeString(name);
    return CXChildVisit_Continue;
}

/* No function leads from a type to a template's parameter, but the text that has the type names it.
 */
static Entity *parameter_named_in(Extractor *extractor, WrittenType written)
{
    if (clang_Cursor_isNull(written.holder))
        return NULL;
    CXString name = clang_getTypeSpelling(clang_getUnqualifiedType(written.type));
    ParameterSearch search = {clang_getCString(name), clang_getNullCursor()};
    clang_visitChildren(written.holder, find_parameter, &search);
    clang_disposeString(name);
    return entity_of(extractor, search.found);
}

/* The class or parameter under all typedefs, pointers and arrays. It takes one step at a time,
 * since a canonical type has forgotten which parameter it is. */
static Entity *class_under(Extractor *extractor, WrittenType *written, uint32_t *pointers)
{
    for (CXType *type = &written->type;;) {
        bool is_array = is_array_type(*type) || type->kind == CXType_DependentSizedArray;
        *pointers += is_array || type->kind == CXType_Pointer;
        CXType canonical = clang_getCanonicalType(*type);
        if (is_array) {
            *type = clang_getArrayElementType(*type);
        } else if (type->kind == CXType_Pointer || is_reference_type(*type)) {
            *type = clang_getPointeeType(*type);
        } else if (type->kind == CXType_Elaborated) {
            *type = clang_Type_getNamedType(*type);
        } else if (type->kind == CXType_Typedef) {
            CXCursor alias = clang_getTypeDeclaration(*type);
            written->holder = clang_Cursor_isNull(written->holder) ? written->holder : alias;
            *type = clang_getTypedefDeclUnderlyingType(alias);
        } else if (canonical.kind == type->kind || canonical.kind == CXType_Unexposed) {
            Entity *class = entity_of_type(extractor, canonical);
            return class || canonical.kind != CXType_Unexposed
                       ? class
                       : parameter_named_in(extractor, *written);
        } else {
            *type = canonical;
        }
    }
}

Entity *scope_of_type(Extractor *extractor, WrittenType written)
{
    uint32_t pointers = 0;
    Entity *class = class_under(extractor, &written, &pointers);
    return pointers ? NULL : class;
}

ScopeValue scope_value_of(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    if (cursor.kind == CXCursor_NamespaceAlias)
        entity = entity_of(extractor, clang_getCursorDefinition(cursor));
    if (!entity)
        return (ScopeValue){0};
    SymbolKind kind = entity->symbol.kind;
    /* A link, and a local that was read from the text, have no cursor. */
    if (!clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_TemplateTypeParameter ||
        kind == KIND_NAMESPACE || kind_is_tag(kind))
        return (ScopeValue){.scope = scope_key(entity)};
    WrittenType written = {kind_is_function(kind) ? clang_getCursorResultType(cursor)
                                                  : clang_getCursorType(cursor),
                           entity->in_tree ? cursor : clang_getNullCursor()};
    ScopeValue value = {0};
    const Entity *class = class_under(extractor, &written, &value.pointers);
    value.scope = class ? scope_key(class) : 0;
    if (class && extractor->language == LANGUAGE_CXX) {
        written.type = clang_Type_getTemplateArgumentAsType(written.type, 0);
        class = scope_of_type(extractor, written);
        value.argument = class ? scope_key(class) : 0;
    }
    return value;
}
