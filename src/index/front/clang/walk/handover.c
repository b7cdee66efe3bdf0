/* Follows a function, or the value of a holder, up through the expressions around it. Casts,
 * parentheses and their like let it pass. It ends in an assignment, an initialiser, a `return`, an
 * argument or a call, and each of those gives a relation. See handover.h. */
#include "index/front/clang/walk/handover.h"

/* One end of a step. */
typedef struct {
    Entity *entity;
    uint32_t slot;
    uint32_t call; /* as in a Handover */
} End;

struct Held {
    End end;
    uint64_t shape;
    Held *next;
};

/* A value on its way up. */
typedef struct {
    Extractor *extractor;
    NameSighting sighting;
    End source;
    CXCursor declaration; /* of the source, if that is a symbol itself */
    Holding holding;      /* as what it passes so far */
    uint64_t shape;
    bool fits_any;     /* so the next cast tells which of the functions are meant */
    bool is_container; /* so far it is one, and not a function that came out of one */
} Value;

static bool is_same_expression(CXCursor left, CXCursor right)
{
    return clang_isExpression(left.kind) && left.data[1] == right.data[1];
}

static End end_of_symbol(Entity *entity, CXCursor declaration)
{
    bool is_automatic = entity && (entity->symbol.kind == KIND_PARAMETER ||
                                   (declaration.kind == CXCursor_VarDecl &&
                                    !clang_Cursor_hasVarDeclGlobalStorage(declaration)));
    return (End){entity, is_automatic ? SLOT_AUTOMATIC : SLOT_ITSELF, 0};
}

static End end_of_declaration(Extractor *extractor, CXCursor declaration)
{
    return end_of_symbol(entity_of(extractor, declaration), declaration);
}

static End end_of_parameter(Extractor *extractor, CXCursor parameter)
{
    CXCursor function = clang_getCursorSemanticParent(parameter);
    for (int i = 0, count = clang_Cursor_getNumArguments(function); i < count; i++)
        if (clang_Cursor_getArgument(function, (unsigned)i).data[0] == parameter.data[0])
            return (End){entity_of(extractor, function), slot_of_argument((uint32_t)i), 0};
    return (End){0};
}

static bool is_temporary(End end)
{
    return end.slot == SLOT_AUTOMATIC && end.entity->is_temporary;
}

static bool is_same_end(End left, End right)
{
    return left.entity == right.entity && left.slot == right.slot && left.call == right.call;
}

static void hold(Extractor *extractor, Entity *temporary, End source, uint64_t shape)
{
    for (const Held *held = temporary->held; held; held = held->next)
        if (is_same_end(held->end, source))
            return;
    Held *held = arena_allocate(&extractor->arena, 1, sizeof *held);
    *held = (Held){source, shape, temporary->held};
    temporary->held = held;
}

static void relate(Extractor *extractor, const NameSighting *sighting, End from, End to,
                   uint64_t shape)
{
    if (!from.entity || !to.entity || from.entity->is_nameless || to.entity->is_nameless ||
        is_same_end(from, to))
        return;
    if (is_temporary(from)) {
        for (const Held *held = from.entity->held; held; held = held->next)
            relate(extractor, sighting, held->end, to, held->shape ? held->shape : shape);
    } else if (is_temporary(to)) {
        hold(extractor, to.entity, from, shape);
    } else {
        FileOffset site = sighting->location.site;
        bool is_store = slot_is_symbol(from.slot) && slot_is_symbol(to.slot);
        Relation relation = {is_store ? RELATION_STORED_IN : RELATION_PASSED,
                             sighting->part,
                             harvest_entity(extractor, from.entity),
                             harvest_entity(extractor, to.entity),
                             {site.offset + 1, from.slot, to.slot, from.call, to.call, shape}};
        vector_push(&harvest_file(extractor->harvest, site.file)->relations, relation);
    }
}

/* A parameter is tied to its function only once it is used as a holder, since most of those that
 * are a `void *` or a number never are. */
static void tie_parameter(const Value *value)
{
    Extractor *extractor = value->extractor;
    if (value->declaration.kind != CXCursor_ParmDecl)
        return;
    NameSighting sighting = value->sighting;
    sighting.location.site =
        locator_site(extractor->locator, clang_getCursorLocation(value->declaration));
    if (lies_in_tree(extractor, &sighting))
        relate(extractor, &sighting, end_of_parameter(extractor, value->declaration), value->source,
               0);
}

static void hand_to(const Value *value, End target)
{
    if (value->holding != HOLDS_FUNCTIONS)
        return;
    tie_parameter(value);
    relate(value->extractor, &value->sighting, value->source, target, value->shape);
}

/* Where a holder's name stands for what is stored in it. What is stored through a parameter that is
 * a pointer or a reference also goes back to the caller. */
static void store_in_named(const Value *value, CXCursor name)
{
    Extractor *extractor = value->extractor;
    CXCursor declaration = field_behind(extractor, clang_getCursorReferenced(name));
    hand_to(value, end_of_declaration(extractor, declaration));
    if (declaration.kind != CXCursor_ParmDecl ||
        !is_writable_holder(clang_getCursorType(declaration)))
        return;
    End output = end_of_parameter(extractor, declaration);
    output.slot++;
    hand_to(value, output);
}

typedef struct {
    Extractor *extractor;
    CXCursor function, name;
} CalleeSearch;

static enum CXChildVisitResult find_callee_name(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    CalleeSearch *search = data;
    CXCursor name = find_named(search->extractor, cursor);
    if (clang_getCursorReferenced(name).data[0] != search->function.data[0])
        return CXChildVisit_Continue;
    search->name = name;
    return CXChildVisit_Break;
}

/* At the place that emit_symbol gives to the name's occurrence. */
static End end_of_call(const Value *value, Entity *callee, uint32_t slot, CXCursor name)
{
    Extractor *extractor = value->extractor;
    FileOffset site = locator_site(extractor->locator, clang_getCursorLocation(name));
    if (!callee || site.file != value->sighting.location.site.file)
        return (End){callee, slot, 0};
    Lexer lexer = lexer_at(extractor, site);
    Token token = lexer_next(&lexer);
    written_length(lexer, &token, &callee->symbol);
    return (End){callee, slot, token.offset + 1};
}

static bool is_call_operator(Extractor *extractor, CXCursor function)
{
    const Entity *entity = entity_of(extractor, function);
    return entity && string_equal(entity->symbol.name, "operator()");
}

static bool calls_content(Extractor *extractor, CXCursor function)
{
    return is_call_operator(extractor, function) && belongs_to_container(extractor, function);
}

/* The function or the holder that a call names. */
static End callee_of(const Value *value, const WalkFrame *call, uint32_t slot)
{
    Extractor *extractor = value->extractor;
    Entity *called = entity_of(extractor, call->called);
    if (called && kind_is_function(called->symbol.kind) &&
        !calls_content(extractor, call->called)) {
        CalleeSearch search = {extractor, call->called, call->cursor};
        if (call->called.kind != CXCursor_Constructor)
            clang_visitChildren(call->cursor, find_callee_name, &search);
        return end_of_call(value, called, slot, search.name);
    }
    CXCursor name = find_named(extractor, first_child_of(call->cursor));
    CXCursor holder = field_behind(extractor, clang_getCursorReferenced(name));
    return end_of_call(value, entity_of(extractor, holder), slot, name);
}

/* For a call that does not name `source`, or names it only in a macro's body. */
static void call_unnamed(const Value *value, End source, uint64_t shape)
{
    Extractor *extractor = value->extractor;
    bool is_function = slot_is_symbol(source.slot) && kind_is_function(source.entity->symbol.kind);
    if (!is_function)
        relate(extractor, &value->sighting, source,
               (End){value->sighting.container, SLOT_CALLED, 0}, shape);
    if (!is_function && (!is_temporary(value->source) || !slot_is_symbol(source.slot)))
        return;
    NameSighting sighting = value->sighting;
    sighting.location.how = SPELLED_NOWHERE;
    sighting.location.spelling = sighting.location.site;
    sighting.roles = ROLE_EXPANDED | ROLE_CALL | ROLE_IMPLICIT;
    emit(extractor, &sighting, source.entity);
}

/* A holder's own occurrence tells of its call, if it has that role and fits whatever it holds. */
static void note_called(const Value *value)
{
    End source = value->source;
    bool is_told = (value->sighting.roles & ROLE_CALL) && slot_is_symbol(source.slot);
    if (value->holding != HOLDS_FUNCTIONS)
        return;
    tie_parameter(value);
    if (is_temporary(source))
        for (const Held *held = source.entity->held; held; held = held->next)
            call_unnamed(value, held->end, held->shape ? held->shape : value->shape);
    else if (!is_told || value->shape || is_instantiating(value->extractor))
        call_unnamed(value, source, value->shape);
}

/* As the callee counts them, so without the object of an operator that is a method. -1 if `child`
 * is that object, or the callee. */
static int argument_index(const WalkFrame *call, CXCursor child)
{
    int count = clang_Cursor_getNumArguments(call->cursor);
    bool counts_object =
        call->called.kind == CXCursor_CXXMethod && count > 0 &&
        is_same_expression(clang_Cursor_getArgument(call->cursor, 0), call->first_child);
    for (int i = 0; i < count; i++)
        if (is_same_expression(clang_Cursor_getArgument(call->cursor, (unsigned)i), child))
            return i - counts_object;
    return -1;
}

static void pass_as_argument(const Value *value, const WalkFrame *call, CXCursor argument,
                             uint32_t index)
{
    Extractor *extractor = value->extractor;
    End callee = callee_of(value, call, slot_of_argument(index));
    if (callee.entity && callee.entity->scope && callee.entity->scope->is_lambda &&
        callee.entity->is_nameless) {
        hand_to(value,
                end_of_declaration(extractor, clang_Cursor_getArgument(call->called, index)));
        return;
    }
    hand_to(value, callee);
    CXType declared = clang_getArgType(clang_getCursorType(call->called), index);
    if (!slot_is_symbol(value->source.slot) ||
        kind_is_function(value->source.entity->symbol.kind) ||
        !is_writable_holder(is_reference_type(declared) ? declared : clang_getCursorType(argument)))
        return;
    Value output = {.extractor = extractor,
                    .sighting = value->sighting,
                    .source = {callee.entity, callee.slot + 1, callee.call},
                    .declaration = clang_getNullCursor(),
                    .holding = value->holding};
    store_in_named(&output, find_named(extractor, argument));
}

static bool holds(Extractor *extractor, CXCursor expression)
{
    return holding_of_type(extractor, clang_getCursorType(expression)) == HOLDS_FUNCTIONS;
}

/* Each of the next functions says whether the value goes on as that of `parent`. */
static bool enter_call(const Value *value, const WalkFrame *parent, CXCursor child)
{
    Extractor *extractor = value->extractor;
    int index = argument_index(parent, child);
    bool is_called = calls_content(extractor, parent->called);
    if (index < 0 && (is_called || !value->is_container)) {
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
    if (!clang_Cursor_isNull(object))
        store_in_named(value, find_named(extractor, object));
    return goes_on;
}

static bool enter_cast(Value *value, CXCursor cast)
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

static bool enter_binary(const Value *value, const WalkFrame *parent, bool is_left)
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
        return holds(value->extractor, parent->cursor);
    default:
        return false;
    }
}

static void return_from(const Value *value, const WalkFrame *statement)
{
    Extractor *extractor = value->extractor;
    const WalkFrame *function = statement;
    while (function > extractor->frames.items && function->kind != CXCursor_LambdaExpr &&
           !clang_isDeclaration(function->kind))
        function--;
    hand_to(value, (End){entity_of(extractor, function->cursor), SLOT_RESULT, 0});
}

/* A declaration's children also include the operands of `typeof` and `decltype`. */
static void initialise(const Value *value, const WalkFrame *parent, CXCursor child)
{
    Extractor *extractor = value->extractor;
    CXCursor declaration = parent->cursor;
    if (parent->kind == CXCursor_VariableRef) {
        hand_to(value, end_of_declaration(extractor, clang_getCursorReferenced(declaration)));
    } else if (parent->kind == CXCursor_Constructor) {
        hand_to(value, (End){parent->assigned, SLOT_ITSELF, 0});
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
static bool fill_field(const Value *value, Entity *field)
{
    if (field->in_tree || !field->is_templated)
        hand_to(value, (End){field, SLOT_ITSELF, 0});
    return field->is_templated;
}

static bool enter_member(Value *value, const WalkFrame *member)
{
    CXCursor declaration = clang_getCursorReferenced(member->cursor);
    return value->is_container && (declaration.kind == CXCursor_FieldDecl
                                       ? holds(value->extractor, member->cursor)
                                       : belongs_to_container(value->extractor, declaration));
}

static bool enter_parent(Value *value, const WalkFrame *parent, const WalkFrame *child)
{
    bool is_first = parent->children == 1;
    if (is_cast(parent->kind))
        return is_same_expression(child->cursor, last_child_of(parent->cursor)) &&
               enter_cast(value, parent->cursor);
    switch (parent->kind) {
    case CXCursor_UnexposedExpr:
        if (parent->is_designated)
            return !parent->assigned || fill_field(value, parent->assigned);
        return value->holding == HOLDS_NUMBER || enter_cast(value, parent->cursor);
    case CXCursor_ParenExpr:
    case CXCursor_GenericSelectionExpr:
    case CXCursor_StmtExpr:
        return true;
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

static void follow(Value *value)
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
static void follow_holder(Value *value, CXCursor expression)
{
    CXType type = clang_getCursorType(expression);
    value->fits_any = value->holding != HOLDS_FUNCTIONS || is_catch_all_function(type);
    if (is_instantiating(value->extractor) && !value->fits_any)
        value->shape = shape_of_type(type);
    follow(value);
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
    Value value = {.extractor = extractor,
                   .sighting = *name,
                   .source = end_of_symbol(entity, declaration),
                   .declaration = declaration,
                   .holding = holding};
    if (is_function) {
        value.shape = shape_of_type(clang_getCursorType(declaration));
        follow(&value);
    } else {
        follow_holder(&value, frame->cursor);
    }
}

void hand_on_result(Extractor *extractor)
{
    const WalkFrame *call = extractor_frame(extractor, 0);
    if (call->is_unevaluated || call->called.kind == CXCursor_Constructor || !call->container ||
        !call->container->in_tree)
        return;
    Value value = {.extractor = extractor,
                   .declaration = clang_getNullCursor(),
                   .holding = holding_of_use(extractor, call->cursor, NULL)};
    if (value.holding == HOLDS_NOTHING ||
        (passes_through(extractor, call->called) && !calls_content(extractor, call->called)))
        return;
    value.sighting = sighting_here(extractor, clang_getCursorLocation(call->cursor), 0);
    if (!lies_in_tree(extractor, &value.sighting))
        return;
    value.source = callee_of(&value, call, SLOT_RESULT);
    if (value.source.call)
        value.sighting.location.site.offset = value.source.call - 1;
    if (value.source.entity)
        follow_holder(&value, call->cursor);
}

void hand_on_forwarded(Extractor *extractor, const NameSighting *call, uint32_t first,
                       SymbolId constructor)
{
    FileOffset site = call->location.site;
    RelationRows *relations = &harvest_file(extractor->harvest, site.file)->relations;
    for (size_t i = 0, count = relations->count; i < count; i++) {
        Relation relation = relations->items[i];
        Handover *handover = &relation.handover;
        const Symbol *callee = handover->to_call == site.offset + 1 && relation.part == call->part
                                   ? harvest_find_symbol(extractor->harvest, relation.to)
                                   : NULL;
        if (!callee || callee->kind == KIND_CONSTRUCTOR ||
            handover->to_slot < slot_of_argument(first))
            continue;
        relation.to = constructor;
        handover->to_slot -= slot_of_argument(first) - SLOT_ARGUMENTS;
        vector_push(relations, relation);
    }
}
