#include "index/front/clang/walk/cursors.h"

static enum CXChildVisitResult take_first(CXCursor cursor, CXCursor parent, CXClientData first)
{
    (void)parent;
    *(CXCursor *)first = cursor;
    return CXChildVisit_Break;
}

CXCursor first_child_of(CXCursor cursor)
{
    CXCursor first = clang_getNullCursor();
    clang_visitChildren(cursor, take_first, &first);
    return first;
}

static enum CXChildVisitResult take_last(CXCursor cursor, CXCursor parent, CXClientData last)
{
    (void)parent;
    *(CXCursor *)last = cursor;
    return CXChildVisit_Continue;
}

CXCursor last_child_of(CXCursor cursor)
{
    CXCursor last = clang_getNullCursor();
    clang_visitChildren(cursor, take_last, &last);
    return last;
}

/* An argument that was left out has no extent. */
int count_written_arguments(CXCursor call)
{
    int count = clang_Cursor_getNumArguments(call);
    while (
        count > 0 &&
        !clang_getCursorExtent(clang_Cursor_getArgument(call, (unsigned)count - 1)).begin_int_data)
        count--;
    return count;
}

/* clang_getNonReferenceType crashes on an invalid type. */
CXType referred_type(CXType type)
{
    type = clang_getCanonicalType(type);
    return is_reference_type(type) ? clang_getPointeeType(type) : type;
}

CXCursor class_of(CXType type)
{
    return clang_getTypeDeclaration(referred_type(type));
}

CXType innermost_type(CXType type)
{
    for (type = clang_getCanonicalType(type);; type = clang_getCanonicalType(type)) {
        if (type.kind == CXType_Pointer || is_reference_type(type) ||
            type.kind == CXType_MemberPointer)
            type = clang_getPointeeType(type);
        else if (is_array_type(type))
            type = clang_getArrayElementType(type);
        else
            return type;
    }
}

CXCursor class_of_object(CXType type)
{
    while (is_array_type(type) || type.kind == CXType_VariableArray)
        type = clang_getCanonicalType(clang_getArrayElementType(type));
    return type.kind == CXType_Record ? clang_getTypeDeclaration(type) : clang_getNullCursor();
}

CXType element_type(CXType type)
{
    while (is_array_type(type))
        type = clang_getCanonicalType(clang_getArrayElementType(type));
    return type;
}
