/* The loop over the cursors. libclang does the recursion, since that survives any depth of
 * expression, and calls `visit` for each cursor. A stack of frames holds the cursors above it,
 * so that a name can ask what the expressions around it do to it.
 *
 * For each cursor, `enter` (access.c) hands down its roles, and `take` gives it to `declare` or
 * `refer`. extractor_run, at the end of this file, has the steps that follow the walk. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/needed.h"
#include "index/front/clang/walk/scopes.h"
#include "index/front/clang/walk/sharing.h"

static bool is_same_node(CXCursor left, CXCursor right)
{
    bool is_statement = clang_isExpression(left.kind) || clang_isStatement(left.kind);
    return left.kind == right.kind && left.data[is_statement] == right.data[is_statement];
}

/* False if the parent is not on the stack. */
static bool return_to(Extractor *extractor, CXCursor parent)
{
    size_t count = extractor->frames.count;
    while (count && !is_same_node(extractor->frames.items[count - 1].cursor, parent))
        count--;
    if (!count)
        return false;
    if (count < extractor->frames.count)
        extractor->levels.count = extractor->frames.items[count].levels;
    extractor->frames.count = count;
    return true;
}

/* libclang shows the children of some expressions and not the expression, which then gets a frame
 * here. False for what a lambda's capture is made from, as walk_capture sees to that. */
static bool adopt(Extractor *extractor, CXCursor parent)
{
    vector_each (frame, &extractor->frames)
        if (frame->kind == CXCursor_LambdaExpr && !frame->has_body)
            return false;
    const WalkFrame *last = extractor_frame(extractor, 0);
    WalkFrame frame = {.cursor = parent,
                       .kind = parent.kind,
                       .access = ROLE_READ,
                       .container = last->container,
                       .levels = extractor->levels.count,
                       .is_inert = last->is_inert};
    vector_push(&extractor->frames, frame);
    return true;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent_cursor, CXClientData data);

static void walk(Extractor *extractor, CXCursor cursor, CXCursor parent)
{
    if (visit(cursor, parent, extractor) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, visit, extractor);
}

/* The value in `[name = value]`. */
static void walk_capture(Extractor *extractor, CXCursor capture)
{
    CXCursor variable = clang_getCursorReferenced(capture);
    if (!is_at_same_place(variable, capture))
        return;
    CXCursor value = clang_Cursor_getVarDeclInitializer(variable);
    if (!clang_Cursor_isNull(value))
        walk(extractor, value, capture);
}

/* libclang leaves it out of `switch (first; value)` and `for (first; x : all)`. */
static void walk_first_statement(Extractor *extractor, CXCursor statement)
{
    CXCursor first =
        extractor->language == LANGUAGE_C ? clang_getNullCursor() : first_statement_of(statement);
    if (!clang_Cursor_isNull(first))
        walk(extractor, first, statement);
}

/* False if the children are to be skipped. */
static bool take(Extractor *extractor, WalkFrame *parent, WalkFrame *frame)
{
    CXCursor cursor = frame->cursor;
    bool descends = true;
    if (extractor->has_objective_c && take_objective_c(extractor, frame, &descends))
        return descends;
    if (clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_LabelStmt)
        return declare(extractor, frame);
    switch (cursor.kind) {
    case CXCursor_UnaryOperator:
        frame->operation = clang_getCursorUnaryOperatorKind(cursor);
        break;
    case CXCursor_BinaryOperator:
        frame->operation = clang_getCursorBinaryOperatorKind(cursor);
        break;
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        initializer_begin(extractor, frame);
        break;
    case CXCursor_CXXBaseSpecifier:
        declare_base(extractor, cursor);
        scopes_add_base(extractor, entity_of(extractor, parent->cursor), cursor);
        break;
    case CXCursor_LambdaExpr:
        declare_template_head(extractor, cursor, frame->container);
        refer(extractor, frame);
        break;
    case CXCursor_CXXOverrideAttr:
    case CXCursor_CXXFinalAttr:
        link_override(extractor, cursor);
        break;
    case CXCursor_UnexposedAttr:
    case CXCursor_AsmLabelAttr:
        refer_in_attribute(extractor, cursor);
        break;
    case CXCursor_CompoundStmt:
        parent->has_body = true;
        /* A defaulted function has a body only in the units that use it. */
        return !clang_CXXMethod_isDefaulted(parent->cursor) &&
               !is_defaulted_comparison(extractor, parent->cursor);
    case CXCursor_CallExpr:
        refer(extractor, frame);
        if (clang_Cursor_isNull(frame->called))
            resolve_dependent_operator(frame);
        break;
    case CXCursor_CXXForRangeStmt:
        refer_in_range_for(extractor, cursor);
        walk_first_statement(extractor, cursor);
        break;
    case CXCursor_SwitchStmt:
        walk_first_statement(extractor, cursor);
        break;
    case CXCursor_VariableRef:
        refer(extractor, frame);
        walk_capture(extractor, cursor);
        return false;
    default:
        refer(extractor, frame);
    }
    return true;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent_cursor, CXClientData data)
{
    Extractor *extractor = data;
    if (!return_to(extractor, parent_cursor) && !adopt(extractor, parent_cursor))
        return CXChildVisit_Continue;
    vector_reserve(&extractor->frames, 1);
    WalkFrame *parent = &vector_last(&extractor->frames);
    WalkFrame *frame = parent + 1;
    *frame = (WalkFrame){.cursor = cursor,
                         .kind = cursor.kind,
                         .access = ROLE_READ,
                         .container = parent->container,
                         .is_inert = parent->is_inert,
                         .is_unevaluated = parent->is_unevaluated};
    bool descends = enter(extractor, parent, frame);
    if (parent->is_unresolved && parent->children == 0)
        refer_to_dependent_member(extractor, parent, cursor);
    if (parent->cursor.kind == CXCursor_CXXDeleteExpr)
        refer_in_delete(extractor, parent->cursor, cursor);
    if (parent->kind == CXCursor_UnexposedExpr && parent[-1].kind == CXCursor_CallExpr &&
        checks_cxx(extractor))
        context_note_conversion(extractor, parent->cursor, cursor);
    if (parent->children++ == 0)
        parent->first_child = cursor;
    if (!descends || cursor.kind == CXCursor_IntegerLiteral)
        return CXChildVisit_Continue;
    frame->levels = extractor->levels.count;
    size_t depth = extractor->frames.count++;
    if (parent->kind == CXCursor_UnaryExpr ||
        (parent->kind == CXCursor_UnexposedExpr && cursor.kind == CXCursor_MemberRef))
        note_measured(extractor, cursor);
    if (parent->cursor.kind == CXCursor_DeclRefExpr && clang_isExpression(cursor.kind))
        refer_in_template_argument(extractor, parent->cursor, cursor);
    descends = take(extractor, parent, frame);
    /* Taking a cursor may have walked others, and so moved the frames. */
    frame = &extractor->frames.items[depth];
    if (extractor->language == LANGUAGE_CXX)
        note_template_arguments(extractor, frame - 1, frame);
    if (checks_cxx(extractor))
        note_for_check(extractor, frame, descends);
    return descends ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static enum CXChildVisitResult visit_top(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Extractor *extractor = data;
    if (clang_isPreprocessing(cursor.kind) ||
        locator_is_scaffolding(extractor->locator, clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    return_to(extractor, parent);
    extractor->part = NONE;
    extractor->forwarder = 0;
    begin_instance(extractor, cursor);
    walk(extractor, cursor, parent);
    return CXChildVisit_Continue;
}

static bool defines(Trace *trace, const char *name)
{
    uint32_t known = trace_name(trace, slice_of(name));
    return trace->defined.items[known] != NONE;
}

/* A file that is read again gives its branches again. */
static void list_branches(Extractor *extractor, const Trace *trace)
{
    Map seen = {0};
    vector_each (branch, &trace->branches)
        if (map_add(&seen, map_pair(branch->file, branch->start)))
            vector_push(&extractor->branches, (Extent){branch->file, branch->start, branch->end,
                                                       .condition = branch->condition});
    map_release(&seen);
    extents_sort(&extractor->branches);
}

void extractor_run(Extractor *extractor)
{
    Trace *trace = &extractor->record->trace;
    extractor->file_count = trace->files.count;
    extractor->has_constraints = defines(trace, "__cpp_concepts");
    extractor->scanner = (LinkScanner){.record = extractor->record,
                                       .rewrites_comparisons = extractor->has_constraints};
    extractor->has_objective_c = defines(trace, "__OBJC__");
    extractor->is_foreign =
        extractor->has_objective_c || defines(trace, "__CUDA__") || defines(trace, "_MSC_VER");
    extractor->last_part = (uint32_t)trace->parts.count - 1;
    vector_each (lookup, &trace->lookups)
        chains_add(&extractor->lookups, lookup->includer);
    list_branches(extractor, trace);
    Numbers macro_facts = {0};
    vector_each (facts, &extractor->harvest->files)
        vector_push(&macro_facts, (uint32_t)facts->occurrences.count);

    CXCursor top = clang_getTranslationUnitCursor(extractor->locator->unit);
    vector_push(&extractor->frames, (WalkFrame){.cursor = top});
    clang_visitChildren(top, visit_top, extractor);
    while (extractor->postponed.count) {
        CXCursor cursor = extractor->postponed.items[--extractor->postponed.count];
        return_to(extractor, top);
        extractor->forwarder = 0;
        if (!begin_postponed(extractor, cursor))
            continue;
        if (is_defaulted_comparison(extractor, cursor))
            refer_in_defaulted_comparison(extractor, cursor);
        else
            walk(extractor, cursor, top);
    }
    return_to(extractor, top);
    extractor->part = NONE;
    extractor->forwarder = 0;

    refer_in_blind_places(extractor);
    refer_to_alias_targets(extractor);
    emit_forwarded_calls(extractor);
    extents_sort(&extractor->containers);
    extents_sort(&extractor->namespaces);
    refer_to_uncovered_words(extractor);
    refer_through_written_arguments(extractor);
    settle_typedefs(extractor);
    if (extractor->is_prelude)
        scopes_save(extractor);
    contain_macro_uses(extractor, &macro_facts);
    drop_unwritten_locals(extractor);
    vector_release(&macro_facts);
}

void extractor_release(Extractor *extractor)
{
    Map *maps[] = {&extractor->counted,        &extractor->spellings,  &extractor->entities,
                   &extractor->callees,        &extractor->members,    &extractor->variadics,
                   &extractor->seen,           &extractor->emitted,    &extractor->weights,
                   &extractor->functions,      &extractor->effects,    &extractor->specials,
                   &extractor->derivations,    &extractor->choices,    &extractor->dependent_roles,
                   &extractor->given_lists,    &extractor->class_uses, &extractor->associated,
                   &extractor->holding_classes};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_release(maps[i]);
    arena_release(&extractor->arena);
    buffer_release(&extractor->scratch);
    vector_release(&extractor->objects);
    vector_release(&extractor->sights);
    chains_release(&extractor->lookups);
    vector_release(&extractor->branches);
    vector_release(&extractor->purviews);
    vector_release(&extractor->frames);
    vector_release(&extractor->levels);
    vector_release(&extractor->instance_calls);
    vector_release(&extractor->alias_targets);
    vector_release(&extractor->postponed);
    vector_release(&extractor->containers);
    vector_release(&extractor->blind);
    links_release(&extractor->scanner);
    buffer_release(&extractor->printed);
    clang_PrintingPolicy_dispose(extractor->printing);
    vector_release(&extractor->namespaces);
    vector_release(&extractor->scope_entries);
    chains_release(&extractor->entries_by_key);
    vector_release(&extractor->written_instances);
}
