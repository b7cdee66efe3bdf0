/* What an expression does to its operands: it reads, writes or calls them, or takes their
 * address. The roles are handed down from parent to child. In `list[i].size = 0`, the assignment
 * writes its left side, so `size` and `list` are written, and `i` is read. If `list` is a
 * pointer it is only read: that is what ACCESS_THROUGH is for. */
#include "index/front/clang/walk/hidden.h"

static void enter_unary(const WalkFrame *parent, WalkFrame *child)
{
    switch (parent->operation) {
    case CXUnaryOperator_PostInc:
    case CXUnaryOperator_PostDec:
    case CXUnaryOperator_PreInc:
    case CXUnaryOperator_PreDec:
        child->access = ROLE_READ | ROLE_WRITE;
        break;
    case CXUnaryOperator_AddrOf:
        child->access = parent->access & ROLE_CALL ? ROLE_CALL : ROLE_ADDRESS;
        break;
    case CXUnaryOperator_Deref:
        child->access = parent->access | ACCESS_THROUGH;
        break;
    case CXUnaryOperator_Extension:
        child->access = parent->access;
        break;
    default:
        break;
    }
}

static void enter_binary(const WalkFrame *parent, WalkFrame *child, bool is_left)
{
    if (parent->operation == CXBinaryOperator_Assign) {
        child->access = is_left ? ROLE_WRITE : ROLE_READ;
    } else if (!is_left && (parent->operation == CXBinaryOperator_Comma ||
                            parent->operation == CXBinaryOperator_PtrMemD ||
                            parent->operation == CXBinaryOperator_PtrMemI)) {
        child->access = parent->operation == CXBinaryOperator_Comma || (parent->access & ROLE_CALL)
                            ? parent->access
                            : ROLE_READ;
    }
}

bool changes_operand(Slice sign)
{
    static const char *const changing[] = {
        "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"};
    return slice_is_one_of(sign, changing, COUNT_OF(changing));
}

typedef struct {
    CXCursor second;
    unsigned count;
} Operands;

static enum CXChildVisitResult count_operand(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Operands *operands = data;
    if (++operands->count == 2)
        operands->second = cursor;
    return CXChildVisit_Continue;
}

static void act_as_operator(WalkFrame *frame, Slice sign, bool is_unary)
{
    frame->kind = is_unary ? CXCursor_UnaryOperator : CXCursor_BinaryOperator;
    if (changes_operand(sign))
        frame->kind = CXCursor_CompoundAssignOperator;
    else if (is_unary && slice_is(sign, "&"))
        frame->operation = CXUnaryOperator_AddrOf;
    else if (is_unary)
        frame->operation = slice_is(sign, "*") ? CXUnaryOperator_Deref : CXUnaryOperator_Plus;
    else if (slice_is(sign, ","))
        frame->operation = CXBinaryOperator_Comma;
    else
        frame->operation = slice_is(sign, "->*") ? CXBinaryOperator_PtrMemI : CXBinaryOperator_Add;
}

/* In a template, `a < b` is a call if any operator< has been declared, and else a plain operator.
 * That depends on the other headers, so the call is made to act as the operator. */
void resolve_dependent_operator(WalkFrame *frame)
{
    Operands operands = {.second = clang_getNullCursor()};
    clang_visitChildren(frame->cursor, count_operand, &operands);
    if (operands.second.kind != CXCursor_DeclRefExpr)
        return;
    CXCursor callee = clang_getCursorReferenced(operands.second);
    CXString spelling = clang_getCursorSpelling(callee);
    const char *sign = callee.kind == CXCursor_OverloadedDeclRef
                           ? operator_sign(clang_getCString(spelling))
                           : NULL;
    if (sign)
        act_as_operator(frame, slice_of(sign), operands.count == 2);
    clang_disposeString(spelling);
}

/* What a call does to its first child: the callee, or an operator's left operand. */
static uint32_t access_of_first_in_call(Extractor *extractor, const WalkFrame *call)
{
    if (call->called.kind == CXCursor_Constructor)
        return ROLE_READ;
    const Entity *callee = entity_of(extractor, call->called);
    if (!callee || !kind_is_function(callee->symbol.kind) || !operator_sign(callee->symbol.name))
        return ROLE_CALL;
    Slice sign = slice_of(operator_sign(callee->symbol.name));
    if (slice_is(sign, "="))
        return ROLE_WRITE;
    if (slice_is(sign, "()"))
        return ROLE_READ | ROLE_CALL;
    return changes_operand(sign) ? ROLE_READ | ROLE_WRITE : ROLE_READ;
}

static enum CXChildVisitResult find_await_ready(CXCursor cursor, CXCursor parent,
                                                CXClientData found)
{
    (void)parent;
    CXString name = clang_getCursorSpelling(cursor);
    *(bool *)found = string_equal(clang_getCString(name), "await_ready");
    clang_disposeString(name);
    return CXChildVisit_Break;
}

/* All that a coroutine does at its start and its end has the extent of the coroutine's name. */
static bool calls_await_ready(CXCursor expression)
{
    bool found = false;
    clang_visitChildren(expression, find_await_ready, &found);
    return found;
}

/* GNU's `a ?: b` shows `a` three times, which nesting would make exponential. */
static bool repeats_first_child(const WalkFrame *parent, CXCursor child)
{
    return (parent->children == 1 || parent->children == 2) && clang_isExpression(child.kind) &&
           clang_equalRanges(clang_getCursorExtent(child),
                             clang_getCursorExtent(parent->first_child)) &&
           !calls_await_ready(child);
}

static void enter_selection(const WalkFrame *parent, WalkFrame *child)
{
    if (may_be_selected(parent->cursor, parent->children))
        child->access = parent->access;
    else
        child->is_unevaluated = true;
}

/* The nth operand of `asm("..." : "=r"(a), [name] "+r"(b) : "r"(c))`. */
static uint32_t access_in_assembly(Extractor *extractor, const WalkFrame *statement)
{
    CXSourceLocation start = clang_getCursorLocation(statement->cursor);
    Lexer lexer = lexer_at(extractor, spelling_of(extractor, start));
    uint32_t depth = 0;
    uint32_t operands = 0;
    for (Slice word; (word = lexer_take(&lexer)).length && !slice_is(word, ";");) {
        depth += slice_is(word, "(");
        if (slice_is(word, ")") && --depth == 0)
            break;
        if (depth != 1 || (*word.data != ':' && !(operands && *word.data == ',')))
            continue;
        Lexer ahead = lexer;
        Slice constraint = lexer_take(&ahead);
        if (slice_is(word, "::") || slice_is(constraint, ":") || (operands && *word.data == ':'))
            break;
        if (operands++ != statement->children)
            continue;
        if (slice_is(constraint, "[")) {
            lexer_take(&ahead);
            lexer_take(&ahead);
            constraint = lexer_take(&ahead);
        }
        return slice_starts_with(constraint, "\"+") ? ROLE_READ | ROLE_WRITE : ROLE_WRITE;
    }
    return ROLE_READ;
}

bool enter(Extractor *extractor, const WalkFrame *parent, WalkFrame *child)
{
    bool is_first = parent->children == 0;
    switch (parent->kind) {
    case CXCursor_UnexposedExpr:
        child->access = parent->access;
        return parent->is_designated || !repeats_first_child(parent, child->cursor);
    case CXCursor_ParenExpr:
        child->access = parent->access;
        break;
    case CXCursor_GenericSelectionExpr:
        enter_selection(parent, child);
        break;
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CompoundLiteralExpr:
        child->access = parent->access & ROLE_CALL ? ROLE_CALL : ROLE_READ;
        break;
    case CXCursor_ConditionalOperator:
        if (!is_first)
            child->access = parent->access;
        break;
    case CXCursor_UnaryOperator:
        enter_unary(parent, child);
        break;
    case CXCursor_BinaryOperator:
        enter_binary(parent, child, is_first);
        break;
    case CXCursor_CompoundAssignOperator:
        child->access = is_first ? ROLE_READ | ROLE_WRITE : ROLE_READ;
        break;
    case CXCursor_ArraySubscriptExpr:
        if (is_first)
            child->access = parent->access | ACCESS_THROUGH;
        break;
    case CXCursor_MemberRefExpr:
        if (parent->access & (ROLE_WRITE | ROLE_ADDRESS))
            child->access = parent->access | ACCESS_THROUGH;
        break;
    case CXCursor_CallExpr:
        if (is_first)
            child->access = access_of_first_in_call(extractor, parent);
        break;
    case CXCursor_GCCAsmStmt:
        child->access = access_in_assembly(extractor, parent);
        break;
    case CXCursor_UnaryExpr:
        child->is_inert = child->is_unevaluated = true;
        break;
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        initializer_element(extractor, parent, child);
        break;
    default:
        break;
    }
    return true;
}
