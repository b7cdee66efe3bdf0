/* Follows a function, or the value of a holder, up through the expressions around it. Casts,
 * parentheses and their like let it pass. It ends in an assignment, an initialiser, a `return`, an
 * argument or a call. See handover.h. */
#include "index/front/clang/walk/handover.h"
#include "index/front/clang/walk/hidden.h"

static bool is_same_expression(CXCursor left, CXCursor right)
{
    return clang_isExpression(left.kind) && left.data[1] == right.data[1];
}

/* As the callee counts them, so without the object of an operator that is a method. -1 if `child`
 * is that object, or the callee. */
static int argument_index(const WalkFrame *call, CXCursor child)
{
    int count = clang_Cursor_getNumArguments(call->cursor);
    bool counts_object =
        call->called.kind == CXCursor_CXXMethod && count > 0 &&
        is_same_expression(clang_Cursor_getArgument(call->cursor, 0), call->first_child);
    for (int i = MIN(count, (int)call->children) - 1; i >= 0; i--)
        if (is_same_expression(clang_Cursor_getArgument(call->cursor, (unsigned)i), child))
            return i - counts_object;
    return -1;
}

static bool holds(Extractor *extractor, CXCursor expression)
{
    return holding_of_type(extractor, clang_getCursorType(expression)) == HOLDS_FUNCTIONS;
}

/* Each of the next functions says whether the value goes on as that of `parent`. */
static bool enter_call(HandedValue *value, const WalkFrame *parent, CXCursor child)
{
    Extractor *extractor = value->extractor;
    int index = argument_index(parent, child);
    bool is_called = calls_content(extractor, parent->called);
    if (index < 0 && (is_called || !value->is_container)) {
        if (value->fits_any)
            value->shape = shape_of_type(clang_getCursorType(child));
        note_called(value);
        return false;
    }
    if (value->holding != HOLDS_FUNCTIONS)
        return false;
    bool passes = !is_called && passes_through(extractor, parent->called);
    bool goes_on = passes && holds(extractor, parent->cursor);
    if (index >= 0 && (!goes_on || entity_of(extractor, parent->called)->in_tree) &&
        !forwards_construction(extractor, parent))
        pass_as_argument(value, parent, child, (uint32_t)index);
    CXCursor object = passes && index >= 0 ? object_of_call(parent->cursor) : clang_getNullCursor();
    if (!clang_Cursor_isNull(object) && !clang_CXXMethod_isConst(parent->called))
        store_in_named(value, find_named(extractor, object));
    else if (passes && is_exchange(parent->called))
        store_in_named(value,
                       find_named(extractor, clang_Cursor_getArgument(parent->cursor, index == 0)));
    return goes_on;
}

static bool enter_cast(HandedValue *value, CXCursor cast)
{
    CXType type = canonical_type(cast);
    if (type.kind == CXType_Bool || type.kind == CXType_Void)
        return false;
    Holding holding = holding_of_type(value->extractor, type);
    if (holding == HOLDS_FUNCTIONS && value->fits_any &&
        (value->holding != HOLDS_FUNCTIONS || !is_catch_all_function(type))) {
        value->shape = shape_of_type(type);
        value->fits_any = false;
    }
    if (holding == HOLDS_FUNCTIONS)
        value->holding = HOLDS_FUNCTIONS;
    return holding != HOLDS_NOTHING;
}

static bool enter_binary(const HandedValue *value, const WalkFrame *parent, bool is_left)
{
    switch (parent->operation) {
    case CXBinaryOperator_Assign:
        if (!is_left)
            store_in_named(value, find_named(value->extractor, parent->first_child));
        return !is_left;
    case CXBinaryOperator_Comma:
    case CXBinaryOperator_PtrMemD:
    case CXBinaryOperator_PtrMemI:
        return !is_left;
    case CXBinaryOperator_Add:
    case CXBinaryOperator_Sub:
        return holds(value->extractor, parent->cursor);
    default:
        return false;
    }
}

static void return_from(const HandedValue *value, const WalkFrame *statement)
{
    Extractor *extractor = value->extractor;
    const WalkFrame *function = statement;
    while (function > extractor->frames.items && function->kind != CXCursor_LambdaExpr &&
           !clang_isDeclaration(function->kind))
        function--;
    hand_to(value, (HandoverEnd){entity_of(extractor, function->cursor), SLOT_RESULT, 0});
}

/* A declaration's children also include the operands of `typeof` and `decltype`. */
static void initialise(const HandedValue *value, const WalkFrame *parent, CXCursor child)
{
    Extractor *extractor = value->extractor;
    CXCursor declaration = parent->cursor;
    if (parent->kind == CXCursor_VariableRef) {
        hand_to(value, end_of_declaration(extractor, clang_getCursorReferenced(declaration)));
    } else if (parent->kind == CXCursor_Constructor) {
        hand_to(value, (HandoverEnd){parent->assigned, SLOT_ITSELF, 0});
    } else if (parent->kind == CXCursor_VarDecl) {
        if (is_same_expression(child, clang_Cursor_getVarDeclInitializer(declaration)))
            hand_to(value, end_of_declaration(extractor, declaration));
    } else if (extractor->language == LANGUAGE_CXX && !follows_decltype(extractor, child)) {
        hand_to(value, parent->kind == CXCursor_ParmDecl
                           ? end_of_parameter(extractor, declaration)
                           : end_of_declaration(extractor, declaration));
    }
}

/* False unless the field is a container's, whose value goes on. */
static bool fill_field(const HandedValue *value, Entity *field)
{
    if (field->in_tree || !field->is_templated)
        hand_to(value, (HandoverEnd){field, SLOT_ITSELF, 0});
    return field->is_templated;
}

static bool enter_member(HandedValue *value, const WalkFrame *member)
{
    CXCursor declaration = clang_getCursorReferenced(member->cursor);
    return value->is_container && (declaration.kind == CXCursor_FieldDecl
                                       ? holds(value->extractor, member->cursor)
                                       : belongs_to_container(value->extractor, declaration));
}

/* The built-in atomic operations show only their operands, of which the first is the address. */
static void store_atomically(const HandedValue *value, CXCursor first)
{
    if (clang_isExpression(first.kind) && holds(value->extractor, first) &&
        is_writable_holder(clang_getCursorType(first)))
        store_in_named(value, find_named(value->extractor, first));
}

static bool enter_parent(HandedValue *value, const WalkFrame *parent, const WalkFrame *child)
{
    bool is_first = parent->children == 1;
    if (is_cast(parent->kind))
        return is_same_expression(child->cursor, last_child_of(parent->cursor)) &&
               enter_cast(value, parent->cursor);
    switch (parent->kind) {
    case CXCursor_UnexposedExpr:
        if (parent->is_designated)
            return !parent->assigned || fill_field(value, parent->assigned);
        if (!is_first)
            store_atomically(value, parent->first_child);
        return value->holding == HOLDS_NUMBER || enter_cast(value, parent->cursor);
    case CXCursor_ParenExpr:
    case CXCursor_GenericSelectionExpr:
    case CXCursor_StmtExpr:
        return true;
    case CXCursor_DeclRefExpr: /* An instantiation shows a template's argument under the parameter.
                                */
        return !clang_isDeclaration(clang_getCursorReferenced(parent->cursor).kind) ||
               clang_getCursorReferenced(parent->cursor).kind == CXCursor_NonTypeTemplateParameter;
    case CXCursor_ConditionalOperator:
        return !is_first;
    case CXCursor_ArraySubscriptExpr:
        return is_first;
    case CXCursor_UnaryOperator:
        return parent->operation <= CXUnaryOperator_Deref ||
               parent->operation == CXUnaryOperator_Extension;
    case CXCursor_CallExpr:
        return enter_call(value, parent, child->cursor);
    default:
        break;
    }
    if (value->holding != HOLDS_FUNCTIONS)
        return false;
    switch (parent->kind) {
    case CXCursor_BinaryOperator:
        return enter_binary(value, parent, is_first);
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        return !child->filled || fill_field(value, child->filled);
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_CXXNewExpr:
        return is_same_expression(child->cursor, last_child_of(parent->cursor)) &&
               holds(value->extractor, parent->cursor);
    case CXCursor_MemberRefExpr:
        return enter_member(value, parent);
    case CXCursor_CompoundStmt:
        return parent[-1].kind == CXCursor_StmtExpr &&
               is_same_expression(child->cursor, last_child_of(parent->cursor));
    case CXCursor_ReturnStmt:
        return_from(value, parent);
        return false;
    case CXCursor_CXXForRangeStmt:
        if (parent->first_child.kind == CXCursor_VarDecl &&
            holds(value->extractor, parent->first_child))
            hand_to(value, end_of_declaration(value->extractor, parent->first_child));
        return false;
    case CXCursor_VariableRef:
    case CXCursor_Constructor:
    case CXCursor_VarDecl:
    case CXCursor_FieldDecl:
    case CXCursor_ParmDecl:
        initialise(value, parent, child->cursor);
        return false;
    default:
        return false;
    }
}

static void follow(HandedValue *value)
{
    Extractor *extractor = value->extractor;
    for (const WalkFrame *frame = extractor_frame(extractor, 0); frame > extractor->frames.items;
         frame--) {
        /* The name of a method has no type of its own. */
        CXType type = extractor->language == LANGUAGE_C
                          ? (CXType){.kind = CXType_Invalid}
                          : innermost_type(canonical_type(frame->cursor));
        if (type.kind != CXType_Unexposed)
            value->is_container = type.kind == CXType_Record;
        if (!enter_parent(value, frame - 1, frame))
            return;
    }
}

/* Within a template, only the functions of this instantiation's type are meant. */
static void follow_holder(HandedValue *value, CXCursor expression)
{
    CXType type = clang_getCursorType(expression);
    value->fits_any = value->holding != HOLDS_FUNCTIONS || is_catch_all_function(type);
    if (is_instantiating(value->extractor) && !value->fits_any)
        value->shape = shape_of_type(type);
    follow(value);
}

/* Whether several parameters have one symbol, as the elements of a pack do. */
static bool shares_its_symbol(Extractor *extractor, CXCursor declaration)
{
    if (declaration.kind != CXCursor_ParmDecl)
        return false;
    CXCursor function = clang_getCursorSemanticParent(declaration);
    SymbolId id = entity_of(extractor, declaration)->symbol.id;
    unsigned sharers = 0;
    for (int i = 0, count = clang_Cursor_getNumArguments(function); i < count; i++)
        sharers +=
            entity_of(extractor, clang_Cursor_getArgument(function, (unsigned)i))->symbol.id == id;
    return sharers > 1;
}

void hand_on_named(Extractor *extractor, const NameSighting *name, CXCursor declaration)
{
    const WalkFrame *frame = extractor_frame(extractor, 0);
    Entity *entity = entity_of(extractor, declaration);
    bool is_function = kind_is_function(entity->symbol.kind);
    if (!(name->roles & (is_function ? ROLE_ADDRESS : ROLE_READ | ROLE_ADDRESS | ROLE_CALL)) ||
        !lies_in_tree(extractor, name))
        return;
    Holding holding =
        is_function ? HOLDS_FUNCTIONS : holding_of_use(extractor, frame->cursor, entity);
    if (holding == HOLDS_NOTHING)
        return;
    HandedValue value = {.extractor = extractor,
                         .sighting = *name,
                         .source = end_of_symbol(entity, declaration),
                         .declaration = declaration,
                         .holding = holding};
    if (extractor->forwarder && shares_its_symbol(extractor, declaration)) {
        value.source = end_of_parameter(extractor, declaration);
        value.declaration = clang_getNullCursor();
    }
    if (is_function) {
        value.shape = shape_of_type(clang_getCursorType(declaration));
        follow(&value);
    } else if (value.source.entity) {
        follow_holder(&value, frame->cursor);
    }
}

void hand_on_result(Extractor *extractor)
{
    const WalkFrame *call = extractor_frame(extractor, 0);
    if (call->is_unevaluated || call->called.kind == CXCursor_Constructor || !call->container ||
        !call->container->in_tree)
        return;
    HandedValue value = {.extractor = extractor,
                         .declaration = clang_getNullCursor(),
                         .holding = holding_of_type(extractor, clang_getCursorType(call->cursor))};
    if (value.holding == HOLDS_NOTHING ||
        (passes_through(extractor, call->called) && !calls_content(extractor, call->called)))
        return;
    value.sighting = sighting_here(extractor, clang_getCursorLocation(call->cursor), 0);
    if (!lies_in_tree(extractor, &value.sighting))
        return;
    value.source = end_of_callee(&value, call, SLOT_RESULT);
    if (value.source.call && value.source.call != CALL_OF_ITSELF)
        value.sighting.location.site.offset = value.source.call - 1;
    if (value.source.entity)
        follow_holder(&value, call->cursor);
}
