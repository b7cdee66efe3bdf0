/* The compiler folds an expression in its own type. The conversion to its member's is done here. */
#include "index/front/clang/tables/table.h"

#include <math.h>

IntegerType integer_type(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Enum) {
        /* After `enum port;` the type may lead to that line, which has no integer type in C. */
        CXCursor declaration = clang_getTypeDeclaration(type);
        CXCursor definition = clang_getCursorDefinition(declaration);
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(
            clang_Cursor_isNull(definition) ? declaration : definition));
    }
    if (type.kind == CXType_Float || type.kind == CXType_Double || type.kind == CXType_LongDouble)
        return (IntegerType){.is_real = true};
    if (type.kind < CXType_Bool || type.kind > CXType_Int128)
        return (IntegerType){0};
    long long size = clang_Type_getSizeOf(type);
    if (size <= 0 || size > 8)
        return (IntegerType){0};
    return (IntegerType){.bits = (uint32_t)size * 8,
                         .is_signed = type.kind >= CXType_Char_S,
                         .is_bool = type.kind == CXType_Bool};
}

static Number converted(uint64_t bits, IntegerType type)
{
    if (type.is_bool)
        return (Number){CELL_HAS_VALUE, bits != 0};
    uint64_t mask = UINT64_MAX >> (64 - type.bits);
    if (type.is_signed && (bits >> (type.bits - 1)) & 1)
        return (Number){CELL_HAS_VALUE | CELL_NEGATIVE, bits | ~mask};
    return (Number){CELL_HAS_VALUE, bits & mask};
}

/* A float that does not fit has no defined value. */
static Number truncated(double real, IntegerType type)
{
    if (type.is_bool)
        return (Number){CELL_HAS_VALUE, real != 0};
    if (!(real > -0x1p63 && real < 0x1p63))
        return (Number){0};
    int64_t whole = (int64_t)real;
    Number number = converted((uint64_t)whole, type);
    bool fits = number.bits == (uint64_t)whole && (whole >= 0 || type.is_signed);
    return fits ? number : (Number){0};
}

static Number real_of(CXEvalResult result)
{
    CXEvalResultKind kind = clang_EvalResult_getKind(result);
    double real = 0;
    if (kind == CXEval_Float)
        real = clang_EvalResult_getAsDouble(result);
    else if (kind != CXEval_Int)
        return (Number){0};
    else if (clang_EvalResult_isUnsignedInt(result))
        real = (double)clang_EvalResult_getAsUnsigned(result);
    else
        real = (double)clang_EvalResult_getAsLongLong(result);
    /* What is not a number has no place in an order. */
    Number number = {.flags = isnan(real) ? 0 : CELL_IS_REAL};
    if (number.flags)
        memcpy(&number.bits, &real, sizeof real);
    return number;
}

Number number_of(CXCursor expression, IntegerType type)
{
    CXEvalResult result = type.bits || type.is_real ? clang_Cursor_Evaluate(expression) : NULL;
    if (!result)
        return (Number){0};
    Number number = {0};
    CXEvalResultKind kind = clang_EvalResult_getKind(result);
    CXType own = canonical_type(expression);
    if (type.is_real) {
        number = real_of(result);
    } else if (kind == CXEval_Int && (!type.is_bool || integer_type(own).bits)) {
        /* Whether wchar_t has a sign shows only in its values. */
        if (own.kind == CXType_WChar && clang_EvalResult_isUnsignedInt(result) &&
            integer_type(own).bits == type.bits)
            type.is_signed = false;
        number = converted((uint64_t)clang_EvalResult_getAsLongLong(result), type);
    } else if (kind == CXEval_Float && (own.kind == CXType_Float || own.kind == CXType_Double)) {
        number = truncated(clang_EvalResult_getAsDouble(result), type);
    }
    clang_EvalResult_dispose(result);
    return number;
}

static enum CXChildVisitResult add_operand(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    if (clang_isExpression(cursor.kind) || cursor.kind == CXCursor_MemberRef)
        vector_push((Cursors *)data, cursor);
    return CXChildVisit_Continue;
}

void add_operands(CXCursor cursor, Cursors *operands)
{
    clang_visitChildren(cursor, add_operand, operands);
}

CXCursor wrapped_by(CXCursor cursor)
{
    if (cursor.kind != CXCursor_ParenExpr && cursor.kind != CXCursor_UnexposedExpr)
        return clang_getNullCursor();
    Cursors operands = {0};
    add_operands(cursor, &operands);
    CXCursor inner = operands.count == 1 ? operands.items[0] : clang_getNullCursor();
    vector_release(&operands);
    return inner;
}

CXCursor unwrapped(CXCursor cursor)
{
    for (CXCursor inner; !clang_Cursor_isNull(inner = wrapped_by(cursor));)
        cursor = inner;
    return cursor;
}
