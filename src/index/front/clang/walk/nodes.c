/* Reads from the compiler's own nodes what no function of libclang gives: the operators that `new`
 * and `delete` chose, the steps of a range-for, the first statement of that or of a switch, the
 * branch that a _Generic chose, and the values of a list in braces after their conversions. To work
 * those out again would take overload resolution.
 *
 * The structs here mirror the first members of classes in clang's Expr.h, ExprCXX.h, Stmt.h and
 * StmtCXX.h. No other file knows them, and the cases allocation-*, range-for-*, conversions-in-*
 * and statements-unshown pin them for each supported libclang. A newer one may have moved them, so
 * there nothing is read until those cases have passed. */
#include "index/front/clang/walk/hidden.h"

#define KNOWS_NODES (LIBCLANG_MAJOR <= 22)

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

typedef struct {
    uint32_t bits[2];
    const void *first_case;
    uint32_t parentheses[2];
    const void *parts[4]; /* those that it has of: first statement, variable, value and body */
} SwitchNode;

typedef struct {
    ExprNode expression;
    unsigned branches : 15, chosen : 15;
    unsigned tests_expression : 1; /* and not a type */
} SelectionNode;

/* The kind is made up, but libclang goes by the node, and gives a definition its true kind. */
static CXCursor function_cursor(CXCursor expression, const void *node)
{
    if (!KNOWS_NODES || !node)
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

/* NULL if they are not found. */
static const LoopSteps *steps_of(CXCursor loop)
{
    if (!KNOWS_NODES)
        return NULL;
    CXCursor body = last_child_of(loop);
    /* In older versions a location stands before the steps, so the body shows where they are. */
    const char *start = (const char *)loop.data[1] + sizeof(uint32_t[2]);
    const LoopSteps *node = (const LoopSteps *)start;
    if (node->body != body.data[1])
        node = (const LoopSteps *)(start + sizeof(void *));
    return node->body == body.data[1] ? node : NULL;
}

bool find_loop_steps(CXCursor loop, CXCursor steps[LOOP_STEP_COUNT])
{
    const LoopSteps *node = steps_of(loop);
    if (!node || !node->condition || !node->increment)
        return false;
    steps[0] = (CXCursor){CXCursor_CallExpr, 0, {loop.data[0], node->condition, loop.data[2]}};
    steps[1] = (CXCursor){CXCursor_CallExpr, 0, {loop.data[0], node->increment, loop.data[2]}};
    return true;
}

/* Only libclang can make a statement's cursor, so it is shown a copy that has that as its body. */
static CXCursor first_of_loop(CXCursor loop)
{
    const LoopSteps *node = steps_of(loop);
    if (!node || !node->first)
        return clang_getNullCursor();
    const void *copy[2 + (sizeof(LoopSteps) / sizeof(void *))];
    size_t size = (size_t)((const char *)(node + 1) - (const char *)loop.data[1]);
    memcpy((void *)copy, loop.data[1], size);
    copy[(size / sizeof(void *)) - 1] = node->first;
    loop.data[1] = (const void *)copy;
    return last_child_of(loop);
}

static enum CXChildVisitResult count_shown(CXCursor cursor, CXCursor parent, CXClientData count)
{
    (void)cursor, (void)parent;
    ++*(size_t *)count;
    return CXChildVisit_Continue;
}

static CXCursor first_of_switch(CXCursor statement)
{
    size_t shown = 0;
    clang_visitChildren(statement, count_shown, &shown);
    const SwitchNode *node = statement.data[1];
    if (!KNOWS_NODES || shown < 2 || shown > 3)
        return clang_getNullCursor();
    const void *body = last_child_of(statement).data[1];
    if (node->parts[shown - 1] == body || node->parts[shown] != body)
        return clang_getNullCursor();
    SwitchNode copy = {0};
    memcpy(&copy, node, offsetof(SwitchNode, parts) + ((shown + 1) * sizeof(void *)));
    copy.parts[shown] = copy.parts[0];
    statement.data[1] = &copy;
    return last_child_of(statement);
}

CXCursor first_statement_of(CXCursor statement)
{
    return statement.kind == CXCursor_SwitchStmt ? first_of_switch(statement)
                                                 : first_of_loop(statement);
}

bool may_be_selected(CXCursor selection, uint32_t child)
{
    if (!KNOWS_NODES)
        return child > 0;
    const SelectionNode *node = selection.data[1];
    bool is_dependent = node->chosen >= node->branches;
    return is_dependent ? child >= node->tests_expression
                        : child == (uint32_t)node->chosen + node->tests_expression;
}

/* libclang turns to the written form if there is one, so it is shown a copy that has none. */
void visit_converted_values(CXCursor list, CXCursorVisitor visitor, CXClientData data)
{
    if (!KNOWS_NODES)
        return;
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
