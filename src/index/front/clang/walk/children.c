/* Picks single children of a cursor, which libclang only lets one visit. */
#include "index/front/clang/walk/extractor.h"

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
