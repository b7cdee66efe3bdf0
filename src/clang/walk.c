/* The walk. libclang does the recursion, which survives any depth of expression, and a stack of
 * frames follows it. Each frame learns from its parent what is done to it: read, written, called,
 * or its address taken; and where its value is stored. */
#include "clang/extractor.h"

static bool is_same_node(CXCursor left, CXCursor right)
{
    bool is_statement = clang_isExpression(left.kind) || clang_isStatement(left.kind);
    return left.kind == right.kind && left.data[is_statement] == right.data[is_statement];
}

static void return_to(Extractor *extractor, CXCursor parent)
{
    size_t count = extractor->frames.count;
    while (count > 1 && !is_same_node(extractor->frames.items[count - 1].cursor, parent))
        count--;
    if (count < extractor->frames.count)
        extractor->levels.count = extractor->frames.items[count].levels;
    extractor->frames.count = count;
}

static void inherit(const Frame *parent, Frame *child)
{
    child->access = parent->access;
    child->target = parent->target;
}

static void enter_unary(const Frame *parent, Frame *child)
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
        child->target = parent->target;
        break;
    case CXUnaryOperator_Deref:
        child->access = parent->access | ACCESS_THROUGH;
        child->target = parent->target;
        break;
    case CXUnaryOperator_Extension:
        inherit(parent, child);
        break;
    default:
        break;
    }
}

static void enter_binary(const Frame *parent, Frame *child, bool is_left)
{
    if (parent->operation == CXBinaryOperator_Assign) {
        child->access = is_left ? ROLE_WRITE : ROLE_READ;
        child->target = is_left ? NULL : parent->assigned;
    } else if (!is_left && (parent->operation == CXBinaryOperator_Comma ||
                            parent->operation == CXBinaryOperator_PtrMemD ||
                            parent->operation == CXBinaryOperator_PtrMemI)) {
        child->access = parent->operation == CXBinaryOperator_Comma || (parent->access & ROLE_CALL)
                            ? parent->access
                            : ROLE_READ;
        child->target = parent->target;
    }
}

static bool changes_operand(Slice sign)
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

/* In a template, `a < b` is a call if any operator< has been declared, and else a plain operator.
 * That depends on the other headers, so the call is made to act as the operator. */
static void resolve_dependent_operator(Frame *frame)
{
    Operands operands = {.second = clang_getNullCursor()};
    clang_visitChildren(frame->cursor, count_operand, &operands);
    if (operands.second.kind != CXCursor_DeclRefExpr)
        return;
    CXCursor callee = clang_getCursorReferenced(operands.second);
    CXString spelling = clang_getCursorSpelling(callee);
    Slice name =
        slice_of(callee.kind == CXCursor_OverloadedDeclRef ? clang_getCString(spelling) : "");
    Slice sign = slice_range(name, strlen("operator"), name.length);
    if (slice_starts_with(name, "operator") && sign.length && !is_word_byte(*sign.data)) {
        bool is_unary = operands.count == 2;
        frame->kind = changes_operand(sign) ? CXCursor_CompoundAssignOperator
                      : is_unary            ? CXCursor_UnaryOperator
                                            : CXCursor_BinaryOperator;
        if (is_unary)
            frame->operation = slice_is(sign, "&")   ? CXUnaryOperator_AddrOf
                               : slice_is(sign, "*") ? CXUnaryOperator_Deref
                                                     : CXUnaryOperator_Plus;
        else
            frame->operation = slice_is(sign, ",")     ? CXBinaryOperator_Comma
                               : slice_is(sign, "->*") ? CXBinaryOperator_PtrMemI
                                                       : CXBinaryOperator_Add;
    }
    clang_disposeString(spelling);
}

/* What a call does to its first child: the callee, or an operator's left operand. */
static uint32_t access_of_first_in_call(Extractor *extractor, const Frame *call)
{
    if (call->called.kind == CXCursor_Constructor)
        return ROLE_READ;
    const Entity *callee = entity_of(extractor, call->called);
    if (!callee || !kind_is_function(callee->symbol.kind) ||
        !string_starts_with(callee->symbol.name, "operator") ||
        is_word_byte(callee->symbol.name[strlen("operator")]))
        return ROLE_CALL;
    Slice sign = slice_of(callee->symbol.name + strlen("operator"));
    if (slice_is(sign, "="))
        return ROLE_WRITE;
    return changes_operand(sign) ? ROLE_READ | ROLE_WRITE : ROLE_READ;
}

/* GNU's `a ?: b` shows `a` three times, which nesting would make exponential. */
static bool repeats_first_child(const Frame *parent, CXCursor child)
{
    return (parent->children == 1 || parent->children == 2) && clang_isExpression(child.kind) &&
           clang_equalRanges(clang_getCursorExtent(child),
                             clang_getCursorExtent(parent->first_child));
}

/* False if the child is to be skipped. */
static bool enter(Extractor *extractor, const Frame *parent, Frame *child)
{
    bool is_first = parent->children == 0;
    switch (parent->kind) {
    case CXCursor_UnexposedExpr:
        inherit(parent, child);
        if (parent->is_designated && parent->assigned)
            child->target = parent->assigned;
        return parent->is_designated || !repeats_first_child(parent, child->cursor);
    case CXCursor_ParenExpr:
    case CXCursor_GenericSelectionExpr:
        inherit(parent, child);
        break;
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CompoundLiteralExpr:
        child->access = parent->access & ROLE_CALL ? ROLE_CALL : ROLE_READ;
        child->target = parent->target;
        break;
    case CXCursor_ConditionalOperator:
        if (!is_first)
            inherit(parent, child);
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
        if (is_first) {
            inherit(parent, child);
            child->access |= ACCESS_THROUGH;
        }
        break;
    case CXCursor_MemberRefExpr:
        if (parent->access & (ROLE_WRITE | ROLE_ADDRESS))
            child->access = parent->access | ACCESS_THROUGH;
        break;
    case CXCursor_CallExpr:
        if (is_first)
            child->access = access_of_first_in_call(extractor, parent);
        break;
    case CXCursor_UnaryExpr:
        child->is_inert = child->is_unevaluated = true;
        break;
    case CXCursor_InitListExpr:
        initializer_element(extractor, parent, child);
        break;
    default:
        child->target = parent->assigned;
    }
    return true;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent_cursor, CXClientData data)
{
    Extractor *extractor = data;
    return_to(extractor, parent_cursor);
    vector_reserve(&extractor->frames, 1);
    Frame *parent = &vector_last(&extractor->frames);
    Frame *frame = parent + 1;
    *frame = (Frame){.cursor = cursor,
                     .kind = cursor.kind,
                     .access = ROLE_READ,
                     .container = parent->container,
                     .is_inert = parent->is_inert,
                     .is_unevaluated = parent->is_unevaluated};
    bool descends = enter(extractor, parent, frame);
    if (parent->children++ == 0)
        parent->first_child = cursor;
    if (!descends || cursor.kind == CXCursor_IntegerLiteral)
        return CXChildVisit_Continue;
    frame->levels = extractor->levels.count;
    extractor->frames.count++;

    if (clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_LabelStmt)
        descends = declare(extractor, frame);
    else if (cursor.kind == CXCursor_UnaryOperator)
        frame->operation = clang_getCursorUnaryOperatorKind(cursor);
    else if (cursor.kind == CXCursor_BinaryOperator)
        frame->operation = clang_getCursorBinaryOperatorKind(cursor);
    else if (cursor.kind == CXCursor_InitListExpr)
        initializer_begin(extractor, frame);
    else if (cursor.kind == CXCursor_CXXBaseSpecifier)
        declare_base(extractor, cursor);
    else if (cursor.kind == CXCursor_UnexposedAttr)
        refer_in_attribute(extractor, cursor);
    else if (cursor.kind == CXCursor_CompoundStmt && clang_CXXMethod_isDefaulted(parent->cursor))
        descends = false; /* It has a body only in the units that use it. */
    else
        refer(extractor, frame);
    if (cursor.kind == CXCursor_CallExpr && clang_Cursor_isNull(frame->called))
        resolve_dependent_operator(frame);
    return descends ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static enum CXChildVisitResult visit_top(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Extractor *extractor = data;
    if (clang_isPreprocessing(cursor.kind))
        return CXChildVisit_Continue;
    return_to(extractor, parent);
    extractor->part = NONE;
    extractor->forwarder = 0;
    begin_instance(extractor, cursor);
    if (visit(cursor, parent, data) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, visit, data);
    return CXChildVisit_Continue;
}

static bool defines(Trace *trace, const char *name)
{
    uint32_t known = trace_name(trace, slice_of(name));
    return trace->defined.items[known] != NONE;
}

void extractor_run(Extractor *extractor)
{
    Trace *trace = &extractor->record->trace;
    extractor->file_count = trace->files.count;
    extractor->has_constraints = defines(trace, "__cpp_concepts");
    extractor->last_part = (uint32_t)trace->parts.count - 1;
    vector_each (lookup, &trace->lookups)
        chains_add(&extractor->lookups, lookup->includer);
    vector_each (branch, &trace->branches)
        chains_add(&extractor->branches, branch->file);
    Numbers macro_facts = {0};
    vector_each (facts, &extractor->harvest->files)
        vector_push(&macro_facts, (uint32_t)facts->occurrences.count);

    CXCursor top = clang_getTranslationUnitCursor(extractor->locator->unit);
    vector_push(&extractor->frames, (Frame){.cursor = top});
    clang_visitChildren(top, visit_top, extractor);
    return_to(extractor, top);
    extractor->part = NONE;
    extractor->forwarder = 0;

    refer_in_blind_places(extractor);
    emit_forwarded_calls(extractor);
    contain_macro_uses(extractor, &macro_facts);
    drop_unwritten_locals(extractor);
    vector_release(&macro_facts);
}

void extractor_release(Extractor *extractor)
{
    Map *maps[] = {&extractor->entities,  &extractor->callees, &extractor->members,
                   &extractor->variadics, &extractor->seen,    &extractor->emitted};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_release(maps[i]);
    arena_release(&extractor->arena);
    vector_release(&extractor->objects);
    vector_release(&extractor->sights);
    chains_release(&extractor->lookups);
    chains_release(&extractor->branches);
    vector_release(&extractor->frames);
    vector_release(&extractor->levels);
    vector_release(&extractor->instance_calls);
    vector_release(&extractor->containers);
    vector_release(&extractor->blind);
}
