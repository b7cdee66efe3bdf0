/* Which scope stands behind a type: see ScopeValue.
 *
 * A class comes with its template's arguments, so that `list.front()` has the members of `Item` if
 * the list is a `List<Item>`. A parameter of the tree is known by its scope's key. One of a library
 * is known by its class and its position, which is quicker to find. */
#include "index/front/clang/walk/scopes.h"

#include "base/hash.h"

#include <stdlib.h>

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

/* ---- Arguments ---- */

static uint64_t position_key(uint64_t class, unsigned position)
{
    return hash_add_number(class, position);
}

static uint32_t add_argument(Extractor *extractor, uint64_t parameter, ScopeValue value,
                             uint32_t rest)
{
    vector_push(&extractor->record->arguments, (ScopeArgument){parameter, value, rest});
    return (uint32_t)extractor->record->arguments.count;
}

static bool find_argument(const Extractor *extractor, uint64_t list, uint64_t parameter,
                          ScopeValue *value)
{
    const ScopeArgument *arguments = extractor->record->arguments.items;
    while (list && arguments[list - 1].parameter != parameter)
        list = arguments[list - 1].rest;
    if (list)
        *value = arguments[list - 1].value;
    return list != 0;
}

/* A list is made of the types in one declaration, so it is short. */
static uint32_t arguments_in(Extractor *extractor, uint64_t list, ScopeValue owner)
{
    if (!list)
        return owner.arguments;
    ScopeArgument first = extractor->record->arguments.items[list - 1];
    uint32_t rest = arguments_in(extractor, first.rest, owner);
    return add_argument(extractor, first.parameter, scope_value_in(extractor, first.value, owner),
                        rest);
}

/* The owner's arguments stay on the list, since they hold in its nested classes too. */
ScopeValue scope_value_in(Extractor *extractor, ScopeValue member, ScopeValue owner)
{
    if (!owner.arguments || !member.scope)
        return member;
    ScopeValue value = member;
    if (find_argument(extractor, owner.arguments, member.scope, &value))
        value.pointers += member.pointers;
    else
        value.arguments = arguments_in(extractor, member.arguments, owner);
    return value;
}

ScopeValue first_argument_of(Extractor *extractor, ScopeValue class)
{
    ScopeValue value = {0};
    find_argument(extractor, class.arguments, position_key(class.scope, 0), &value);
    return value;
}

enum { MOST_ARGUMENTS = 8, DEEPEST_ARGUMENT = 3 };

typedef struct {
    Extractor *extractor;
    uint64_t keys[MOST_ARGUMENTS];
    unsigned count;
} ParameterKeys;

static enum CXChildVisitResult add_parameter_key(CXCursor cursor, CXCursor parent,
                                                 CXClientData data)
{
    (void)parent;
    ParameterKeys *parameters = data;
    if (!is_template_parameter(cursor.kind))
        return CXChildVisit_Break;
    parameters->keys[parameters->count++] = scope_key(entity_of(parameters->extractor, cursor));
    return parameters->count < MOST_ARGUMENTS ? CXChildVisit_Continue : CXChildVisit_Break;
}

static ScopeValue value_of_type(Extractor *extractor, WrittenType written, unsigned depth)
{
    ScopeValue value = {0};
    const Entity *class = class_under(extractor, &written, &value.pointers);
    value.scope = class ? scope_key(class) : 0;
    if (!class || !class->is_templated || depth == DEEPEST_ARGUMENT)
        return value;
    /* An alias template has other arguments than the class that it stands for. */
    CXCursor template = clang_getTypeDeclaration(written.type);
    if (template.kind == CXCursor_TypeAliasTemplateDecl)
        written.type = clang_getCanonicalType(written.type);
    template = clang_getCursorDefinition(pattern_of(extractor, class_of(written.type)));
    ParameterKeys parameters = {.extractor = extractor};
    if (class->in_tree && template.kind == CXCursor_ClassTemplate)
        clang_visitChildren(template, add_parameter_key, &parameters);
    int count =
        MIN(clang_Type_getNumTemplateArguments(written.type), class->in_tree ? MOST_ARGUMENTS : 2);
    for (unsigned i = 0; (int)i < count; i++) {
        WrittenType type = {clang_Type_getTemplateArgumentAsType(written.type, i), written.holder};
        ScopeValue argument = value_of_type(extractor, type, depth + 1);
        if (!class->in_tree || i == 0)
            value.arguments =
                add_argument(extractor, position_key(value.scope, i), argument, value.arguments);
        if (i < parameters.count)
            value.arguments =
                add_argument(extractor, parameters.keys[i], argument, value.arguments);
    }
    return value;
}

/* The member of a library's template whose type is a parameter, or one of the types that the
 * standard's containers declare for them. Those are defined through traits that lead nowhere. */
static ScopeValue value_in_library(CXType type, const Entity *class, ScopeValue value)
{
    static const char *const elements[] = {"reference", "const_reference"};
    static const char *const pointers[] = {"iterator", "const_iterator", "pointer",
                                           "const_pointer"};
    static const char parameter[] = "type-parameter-0-";
    CXString written = clang_getTypeSpelling(type);
    CXString canonical = clang_getTypeSpelling(clang_getUnqualifiedType(innermost_type(type)));
    Slice name = slice_of(clang_getCString(written));
    const char *text = clang_getCString(canonical);
    uint64_t key = scope_key(class);
    bool holds_pairs = strstr(class->symbol.name, "map");
    if (!holds_pairs && slice_is_one_of(name, elements, COUNT_OF(elements)))
        value = (ScopeValue){.scope = position_key(key, 0)};
    else if (!holds_pairs && slice_is_one_of(name, pointers, COUNT_OF(pointers)))
        value = (ScopeValue){.scope = position_key(key, 0), .pointers = 1};
    else if (string_starts_with(text, parameter) && !strpbrk(text, ":<"))
        value.scope = position_key(key, (unsigned)strtoul(text + strlen(parameter), NULL, 10));
    clang_disposeString(canonical);
    clang_disposeString(written);
    return value;
}

ScopeValue scope_value_of(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    if (cursor.kind == CXCursor_NamespaceAlias)
        entity = entity_of(extractor, clang_getCursorDefinition(cursor));
    if (!entity)
        return (ScopeValue){0};
    if (cursor.kind == CXCursor_CXXBaseSpecifier)
        return value_of_type(extractor, (WrittenType){clang_getCursorType(cursor), cursor}, 0);
    SymbolKind kind = entity->symbol.kind;
    /* A link, and a local that was read from the text, have no cursor. */
    if (!clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_TemplateTypeParameter ||
        kind == KIND_NAMESPACE || kind_is_tag(kind))
        return (ScopeValue){.scope = scope_key(entity)};
    WrittenType written = {kind_is_function(kind) ? clang_getCursorResultType(cursor)
                                                  : clang_getCursorType(cursor),
                           entity->in_tree ? cursor : clang_getNullCursor()};
    /* A prelude asks this of each name in a library, so there it looks less deep. */
    ScopeValue value =
        value_of_type(extractor, written, entity->in_tree ? 0 : DEEPEST_ARGUMENT - 1);
    /* A smart pointer may have its operators from a base, so chain.c has a rule for those. */
    if (entity->in_tree || !is_class_member(entity) || !entity->scope->is_templated ||
        innermost_type(written.type).kind != CXType_Unexposed ||
        string_equal(entity->symbol.name, "operator->") ||
        string_equal(entity->symbol.name, "operator*"))
        return value;
    return value_in_library(written.type, entity->scope, value);
}
