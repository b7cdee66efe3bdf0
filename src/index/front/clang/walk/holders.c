/* Which types hold functions, and which holder an expression names. See handover.h. */
#include "index/front/clang/walk/handover.h"

#include "base/hash.h"
#include "facts/shape.h"

static bool is_function_type(CXType type)
{
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

static bool is_container(Extractor *extractor, CXType class)
{
    int count = clang_Type_getNumTemplateArguments(class);
    if (count <= 0)
        return false;
    uint64_t key = (uintptr_t)class.data[0];
    uint32_t known = map_get(&extractor->holding_classes, key);
    if (known != NONE)
        return known;
    bool holds = false;
    for (unsigned i = 0; !holds && i < (unsigned)count; i++)
        holds = holding_of_type(extractor, clang_Type_getTemplateArgumentAsType(class, i)) ==
                HOLDS_FUNCTIONS;
    map_put(&extractor->holding_classes, key, holds);
    return holds;
}

Holding holding_of_type(Extractor *extractor, CXType type)
{
    CXType inner = innermost_type(type);
    if (inner.kind == CXType_Atomic)
        inner = innermost_type(clang_Type_getValueType(inner));
    if (is_function_type(inner) || (inner.kind == CXType_Record && is_container(extractor, inner)))
        return HOLDS_FUNCTIONS;
    bool is_wide = inner.kind == CXType_ULong || inner.kind == CXType_Long ||
                   inner.kind == CXType_ULongLong || inner.kind == CXType_LongLong;
    if (is_wide)
        return HOLDS_NUMBER;
    return inner.kind == CXType_Void && clang_getCanonicalType(type).kind != CXType_Void
               ? HOLDS_ADDRESS
               : HOLDS_NOTHING;
}

Holding holding_of_use(Extractor *extractor, CXCursor expression, Entity *entity)
{
    /* A parameter or a field of a template has another type in each instantiation. */
    if (extractor->language != LANGUAGE_C)
        return holding_of_type(extractor, clang_getCursorType(expression));
    if (entity->holding == HOLDS_UNKNOWN)
        entity->holding = holding_of_type(extractor, clang_getCursorType(expression));
    return entity->holding;
}

/* It must be the same in C and in C++, with any qualifiers, and under any typedef. */
static uint8_t shape_of_parameter(CXType type)
{
    enum { INTEGER = 1, FLOATING = 2, OTHER = 3, HASHES = SHAPE_POINTER - 1 };
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Enum || (type.kind >= CXType_Bool && type.kind <= CXType_Int128))
        return INTEGER;
    if (type.kind != CXType_Pointer && !is_reference_type(type))
        return type.kind <= CXType_LastBuiltin ? FLOATING : OTHER;
    CXType pointee = clang_getCanonicalType(clang_getPointeeType(type));
    if (pointee.kind == CXType_Void)
        return SHAPE_POINTER;
    CXString name = clang_getCursorSpelling(clang_getTypeDeclaration(pointee));
    uint64_t hash = hash_string(pointee.kind == CXType_Record ? clang_getCString(name) : "");
    clang_disposeString(name);
    return (uint8_t)(SHAPE_POINTER | (1 + (hash % HASHES)));
}

uint64_t shape_of_type(CXType type)
{
    type = innermost_type(type);
    if (type.kind != CXType_FunctionProto || clang_isFunctionTypeVariadic(type))
        return 0;
    unsigned count = (unsigned)clang_getNumArgTypes(type);
    uint64_t shape = MIN(count + 1, SHAPE_HAS_RESULT - 1U);
    if (clang_getCanonicalType(clang_getResultType(type)).kind != CXType_Void)
        shape |= SHAPE_HAS_RESULT;
    for (unsigned i = 0; i < MIN(count, (unsigned)SHAPE_PARAMETERS); i++)
        shape |= (uint64_t)shape_of_parameter(clang_getArgType(type, i)) << (8 * (i + 1));
    return shape;
}

bool is_catch_all_function(CXType type)
{
    type = innermost_type(type);
    return is_function_type(type) && clang_getNumArgTypes(type) == 0;
}

bool is_writable_holder(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind != CXType_Pointer && type.kind != CXType_LValueReference && !is_array_type(type))
        return false;
    CXType inner =
        is_array_type(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    return !clang_isConstQualifiedType(inner) && !is_function_type(clang_getCanonicalType(inner));
}

bool belongs_to_container(Extractor *extractor, CXCursor function)
{
    bool is_member = function.kind == CXCursor_CXXMethod || function.kind == CXCursor_Constructor ||
                     function.kind == CXCursor_ConversionFunction;
    return is_member && !clang_CXXMethod_isStatic(function) &&
           is_container(extractor, canonical_type(clang_getCursorSemanticParent(function)));
}

bool passes_through(Extractor *extractor, CXCursor function)
{
    if (extractor->language == LANGUAGE_C)
        return false;
    const Entity *entity = entity_of(extractor, function);
    return belongs_to_container(extractor, function) ||
           (entity && entity->symbol.kind == KIND_FUNCTION && entity->is_templated &&
            !entity->in_tree);
}

bool is_exchange(CXCursor function)
{
    CXType type = canonical_type(function);
    bool is_method = function.kind == CXCursor_CXXMethod;
    if (function.kind == CXCursor_Constructor ||
        clang_getNumArgTypes(type) != (is_method ? 1 : 2) ||
        clang_getResultType(type).kind != CXType_Void)
        return false;
    CXType first = clang_getArgType(type, 0);
    CXType other = is_method ? canonical_type(clang_getCursorSemanticParent(function))
                             : clang_getPointeeType(clang_getArgType(type, 1));
    return first.kind == CXType_LValueReference && is_writable_holder(first) &&
           clang_equalTypes(clang_getPointeeType(first), other);
}

CXCursor object_of_call(CXCursor call)
{
    CXCursor method = clang_getCursorReferenced(call);
    if (method.kind != CXCursor_CXXMethod && method.kind != CXCursor_ConversionFunction)
        return clang_getNullCursor();
    CXCursor first = first_child_of(call);
    bool names_method = first.kind == CXCursor_MemberRefExpr &&
                        clang_getCursorReferenced(first).data[0] == method.data[0];
    return names_method ? first_child_of(first) : first;
}

/* Whether it is `entry.second`, which stands for the container that `entry` came from. */
static bool is_inside_container(Extractor *extractor, CXCursor name)
{
    const Entity *field = entity_of(extractor, clang_getCursorReferenced(name));
    return name.kind == CXCursor_MemberRefExpr && field && field->symbol.kind == KIND_FIELD &&
           field->is_templated && !field->in_tree;
}

static CXCursor operand_of_call(Extractor *extractor, CXCursor call)
{
    if (!passes_through(extractor, clang_getCursorReferenced(call)))
        return clang_getNullCursor();
    CXCursor object = object_of_call(call);
    return clang_Cursor_isNull(object) ? clang_Cursor_getArgument(call, 0) : object;
}

static bool is_pointer_arithmetic(CXCursor expression)
{
    enum CXBinaryOperatorKind sign = clang_getCursorBinaryOperatorKind(expression);
    return (sign == CXBinaryOperator_Add || sign == CXBinaryOperator_Sub) &&
           canonical_type(first_child_of(expression)).kind == CXType_Pointer;
}

CXCursor find_named(Extractor *extractor, CXCursor expression)
{
    for (;;) {
        enum CXCursorKind kind = expression.kind;
        if (kind == CXCursor_UnexposedExpr || kind == CXCursor_ParenExpr ||
            kind == CXCursor_UnaryOperator || is_pointer_arithmetic(expression) ||
            kind == CXCursor_ArraySubscriptExpr ||
            (kind == CXCursor_MemberRefExpr && is_inside_container(extractor, expression)))
            expression = first_child_of(expression);
        else if (is_cast(kind))
            expression = last_child_of(expression);
        else if (kind == CXCursor_CallExpr)
            expression = operand_of_call(extractor, expression);
        else if (kind == CXCursor_DeclRefExpr || kind == CXCursor_MemberRefExpr)
            return expression;
        else
            return clang_getNullCursor();
    }
}
