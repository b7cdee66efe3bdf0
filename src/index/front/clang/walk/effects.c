/* Whether an object acts when it is made or destroyed, as a lock's guard or a plug-in's
 * registration does. Such a one is needed though nothing names it.
 *
 * Only a body that stands at a function's first declaration is looked into. Any other may or may
 * not be in sight, depending on the prelude, so it is taken to do something. */
#include "index/front/clang/walk/needed.h"

enum { DEEPEST_CALL = 32 };

typedef struct {
    Extractor *extractor;
    unsigned depth;
    bool acts;
} Inquiry;

bool is_printed_with(Extractor *extractor, CXCursor declaration, const char *text)
{
    return strstr(printed_declaration(extractor, declaration), text) != NULL;
}

/* The standard classes that only hold what they are given. */
static bool is_standard_container(const Entity *class)
{
    static const char names[] =
        "allocator array atomic basic_string basic_string_view bitset condition_variable deque "
        "forward_list function list map multimap multiset mutex optional pair queue set "
        "shared_ptr stack tuple unique_ptr unordered_map unordered_set variant vector weak_ptr";
    return class && string_starts_with(class->symbol.qualified, "std::") &&
           list_has(names, slice_of(class->symbol.name));
}

static bool type_acts(Inquiry outer, CXType type);
static bool declaration_acts(Inquiry outer, CXCursor declaration);

/* Whether an assignment goes anywhere but to a field of the object itself. */
static bool writes_outside(CXCursor assignment)
{
    CXCursor target = first_child_of(assignment);
    CXCursor owner = first_child_of(target);
    return clang_getCursorReferenced(target).kind != CXCursor_FieldDecl ||
           target.kind != CXCursor_MemberRefExpr ||
           (!clang_Cursor_isNull(owner) && owner.kind != CXCursor_CXXThisExpr);
}

static bool call_acts(Inquiry inquiry, CXCursor call)
{
    CXCursor callee = clang_getCursorReferenced(call);
    const Entity *entity = entity_of(inquiry.extractor, callee);
    if (!entity || !kind_is_function(entity->symbol.kind) || clang_CXXMethod_isVirtual(callee))
        return true;
    if (callee.kind == CXCursor_Constructor) {
        if (type_acts(inquiry, canonical_type(call)))
            return true;
        if (is_standard_container(entity->scope) || entity->is_nameless)
            return false;
    }
    return declaration_acts(inquiry, pattern_of(inquiry.extractor, callee));
}

static bool code_acts(Inquiry inquiry, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_CallExpr:
        return call_acts(inquiry, cursor);
    case CXCursor_BinaryOperator:
        return clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign &&
               writes_outside(cursor);
    case CXCursor_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(cursor) <= CXUnaryOperator_PreDec &&
               writes_outside(cursor);
    case CXCursor_CompoundAssignOperator:
        return writes_outside(cursor);
    case CXCursor_CXXDeleteExpr:
    case CXCursor_CXXThrowExpr:
    case CXCursor_GCCAsmStmt:
        return true;
    default:
        return false;
    }
}

static enum CXChildVisitResult consider_code(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Inquiry *inquiry = data;
    inquiry->acts = code_acts(*inquiry, cursor);
    if (inquiry->acts)
        return CXChildVisit_Break;
    bool is_not_run = cursor.kind == CXCursor_LambdaExpr || cursor.kind == CXCursor_UnaryExpr ||
                      is_tag_cursor(cursor.kind);
    return is_not_run ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

/* Whether the initializer or the body does something. */
static bool content_acts(Inquiry inquiry, CXCursor declaration)
{
    inquiry.acts = false;
    clang_visitChildren(declaration, consider_code, &inquiry);
    return inquiry.acts;
}

static enum CXChildVisitResult consider_member(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Inquiry *inquiry = data;
    if (cursor.kind == CXCursor_CXXBaseSpecifier)
        inquiry->acts = type_acts(*inquiry, canonical_type(cursor));
    else if (cursor.kind == CXCursor_FieldDecl)
        inquiry->acts =
            type_acts(*inquiry, canonical_type(cursor)) || content_acts(*inquiry, cursor);
    else if (cursor.kind == CXCursor_Destructor ||
             clang_CXXConstructor_isDefaultConstructor(cursor))
        inquiry->acts = declaration_acts(*inquiry, cursor);
    return inquiry->acts ? CXChildVisit_Break : CXChildVisit_Continue;
}

/* Whether a function acts, or making or destroying an object of a class does. A recursive call
 * counts as acting. */
static bool declaration_acts(Inquiry outer, CXCursor declaration)
{
    Extractor *extractor = outer.extractor;
    uint32_t known = map_get(&extractor->effects, (uintptr_t)declaration.data[0]);
    if (known != NONE || outer.depth == DEEPEST_CALL)
        return known;
    map_put(&extractor->effects, (uintptr_t)declaration.data[0], true);
    Inquiry inquiry = {extractor, outer.depth + 1, false};
    CXCursor first = clang_getCanonicalCursor(declaration);
    const Entity *entity = entity_of(extractor, declaration);
    if (!kind_is_function(entity->symbol.kind))
        clang_visitChildren(declaration, consider_member, &inquiry);
    else if (!clang_CXXMethod_isDefaulted(first))
        inquiry.acts = (!clang_isCursorDefinition(first) || content_acts(inquiry, first)) &&
                       ((entity->scope && entity->scope->is_lambda) ||
                        !is_printed_with(extractor, first, "constexpr "));
    map_put(&extractor->effects, (uintptr_t)declaration.data[0], inquiry.acts);
    return inquiry.acts;
}

/* Whether making one without arguments, or destroying one, does something. A type that depends on
 * a template's arguments may. */
static bool type_acts(Inquiry outer, CXType type)
{
    type = element_type(type);
    if (type.kind != CXType_Record)
        return type.kind == CXType_Unexposed || type.kind == CXType_Dependent ||
               type.kind == CXType_Auto;
    CXCursor class = clang_getTypeDeclaration(type);
    const Entity *entity = entity_of(outer.extractor, class);
    if (is_standard_container(entity)) {
        bool acts = false;
        for (int i = 0; !acts && i < clang_Type_getNumTemplateArguments(type); i++) {
            CXType held = clang_Type_getTemplateArgumentAsType(type, (unsigned)i);
            const Entity *element = entity_of_type(outer.extractor, held);
            acts = element && element->in_tree;
        }
        return acts;
    }
    CXCursor definition = clang_getCursorDefinition(pattern_of(outer.extractor, class));
    return !entity || clang_Cursor_isNull(definition) || declaration_acts(outer, definition);
}

bool object_has_effects(Extractor *extractor, CXCursor object, const Entity *entity)
{
    if (extractor->language != LANGUAGE_CXX || object.kind == CXCursor_UnexposedDecl)
        return false;
    Inquiry inquiry = {extractor, 0, false};
    CXType type = canonical_type(object);
    /* `int unused = f();` in a function is what compilers warn of, and so it stays marked. */
    if ((entity->symbol.flags & SYMBOL_LOCAL) && referred_type(type).kind != CXType_Record &&
        clang_Cursor_hasVarDeclGlobalStorage(object) != 1)
        return type_acts(inquiry, type);
    bool acts = type_acts(inquiry, type) || content_acts(inquiry, object);
    return acts && ((entity->symbol.flags & SYMBOL_LOCAL) || object.kind == CXCursor_FieldDecl ||
                    !is_printed_with(extractor, object, "constexpr "));
}
