/* Small questions about libclang's cursors and types, which need nothing else of the walk. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_CURSORS_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_CURSORS_H

#include "base/memory.h"

#include <clang-c/Index.h>

typedef VECTOR(CXCursor) Cursors;

static inline CXType canonical_type(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

static inline bool is_tag_cursor(enum CXCursorKind kind)
{
    return kind >= CXCursor_StructDecl && kind <= CXCursor_EnumDecl;
}

static inline bool is_array_type(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

static inline bool is_reference_type(CXType type)
{
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

static inline bool is_class_template(CXCursor cursor)
{
    return cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

static inline bool is_template_parameter(enum CXCursorKind kind)
{
    return kind >= CXCursor_TemplateTypeParameter && kind <= CXCursor_TemplateTemplateParameter;
}

/* For a function template, the kind of its instantiations. */
static inline enum CXCursorKind function_kind(CXCursor function)
{
    return function.kind == CXCursor_FunctionTemplate ? clang_getTemplateCursorKind(function)
                                                      : function.kind;
}

static inline bool copies_or_moves(CXCursor constructor)
{
    return clang_CXXConstructor_isCopyConstructor(constructor) ||
           clang_CXXConstructor_isMoveConstructor(constructor);
}

/* Of an element of a list in braces. */
static inline bool has_designator(CXCursor element)
{
    return element.kind == CXCursor_UnexposedExpr &&
           clang_getCursorType(element).kind == CXType_Void;
}

static inline CXSourceLocation cursor_start(CXCursor cursor)
{
    return clang_getRangeStart(clang_getCursorExtent(cursor));
}

static inline CXSourceLocation cursor_end(CXCursor cursor)
{
    return clang_getRangeEnd(clang_getCursorExtent(cursor));
}

static inline bool is_at_same_place(CXCursor left, CXCursor right)
{
    return clang_getCursorLocation(left).int_data == clang_getCursorLocation(right).int_data;
}

/* These two give the null cursor if there is no child. */
CXCursor first_child_of(CXCursor cursor);
CXCursor last_child_of(CXCursor cursor);
/* Without the default arguments; -1 if the cursor is no call. */
int count_written_arguments(CXCursor call);

/* The canonical type, under a reference if it is one. */
CXType referred_type(CXType type);
/* The declaration of that type. */
CXCursor class_of(CXType type);
/* The canonical type under all pointers, references and arrays. */
CXType innermost_type(CXType type);
/* What is left of a canonical type under all its arrays. */
CXType element_type(CXType type);
/* The class of a canonical type, or of an array's elements; else the null cursor. */
CXCursor class_of_object(CXType type);

#endif
