/* Reads from the compiler's own nodes what no function of libclang gives: the operators that `new`
 * and `delete` chose, the steps of a range-for, and the values of a list in braces after their
 * conversions. To work those out again would take overload resolution.
 *
 * The structs here mirror the first members of classes in clang's Expr.h, ExprCXX.h and StmtCXX.h.
 * No other file knows them, and the cases allocation-*, range-for-* and conversions-in-* pin
 * them for each supported libclang. */
#include "index/front/clang/walk/extractor.h"

typedef struct {
    uint32_t bits[2];
    const void *type;
} ExprNode;

typedef struct {
    ExprNode expression;
    const void *allocator, *deallocator;
} NewNode;

typedef struct {
    ExprNode expression;
    const void *deallocator;
} DeleteNode;

/* A list has two forms: as it was written, and as the compiler understood it. */
typedef struct {
    ExprNode expression;
    const void *const *begin, *const *end, *const *capacity;
    uint32_t braces[2];
    const void *other_form;
    const void *filler; /* of an array: the value of each element that was left out */
} ListNode;

typedef struct {
    const void *first, *range, *begin, *end, *condition, *increment, *variable, *body;
} LoopSteps;

/* The kind is made up, but libclang goes by the node, and gives a definition its true kind. */
static CXCursor function_cursor(CXCursor expression, const void *node)
{
    if (!node)
        return clang_getNullCursor();
    CXCursor function = {CXCursor_FunctionDecl, 0, {node, NULL, expression.data[2]}};
    function.kind = clang_getCanonicalCursor(function).kind;
    return function;
}

CXCursor allocator_of(CXCursor expression)
{
    const NewNode *node = expression.data[1];
    return function_cursor(expression, node->allocator);
}

CXCursor deallocator_of(CXCursor expression)
{
    const NewNode *new_node = expression.data[1];
    const DeleteNode *delete_node = expression.data[1];
    return function_cursor(expression, expression.kind == CXCursor_CXXNewExpr
                                           ? new_node->deallocator
                                           : delete_node->deallocator);
}

static enum CXChildVisitResult take_last(CXCursor cursor, CXCursor parent, CXClientData last)
{
    (void)parent;
    *(CXCursor *)last = cursor;
    return CXChildVisit_Continue;
}

bool find_loop_steps(CXCursor loop, CXCursor steps[LOOP_STEP_COUNT])
{
    CXCursor body = clang_getNullCursor();
    clang_visitChildren(loop, take_last, &body);
    /* In older versions a location stands before the steps, so the body shows where they are. */
    const char *start = (const char *)loop.data[1] + sizeof(uint32_t[2]);
    const LoopSteps *node = (const LoopSteps *)start;
    if (node->body != body.data[1])
        node = (const LoopSteps *)(start + sizeof(void *));
    if (node->body != body.data[1] || !node->condition || !node->increment)
        return false;
    steps[0] = (CXCursor){CXCursor_CallExpr, 0, {loop.data[0], node->condition, loop.data[2]}};
    steps[1] = (CXCursor){CXCursor_CallExpr, 0, {loop.data[0], node->increment, loop.data[2]}};
    return true;
}

/* libclang turns to the written form if there is one, so it is shown a copy that has none. */
void visit_converted_values(CXCursor list, CXCursorVisitor visitor, CXClientData data)
{
    ListNode copy = *(const ListNode *)list.data[1];
    copy.other_form = NULL;
    list.data[1] = &copy;
    clang_visitChildren(list, visitor, data);
    if (!copy.filler || !is_array_type(canonical_type(list)))
        return;
    copy.begin = &copy.filler;
    copy.end = copy.capacity = copy.begin + 1;
    clang_visitChildren(list, visitor, data);
}
