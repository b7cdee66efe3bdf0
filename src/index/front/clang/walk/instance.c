/* Tells the sharing check what each part declares, needs and calls, by filling the tables of
 * prelude/check/record.h as the walk goes.
 *
 * Each instantiation that the walk meets becomes a part of its own, and each call of one becomes
 * an edge to it. From those the check works out which of a prelude's instantiations a unit would
 * have made by itself. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/needed.h"
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"

/* A function as one call sees it, instantiated or not. */
typedef struct {
    Entity *entity;
    uint64_t instance;            /* 0 unless it is an instantiation */
    uint64_t owner;               /* of a constructor: its class, if that is an instantiation */
    bool is_defaulted_comparison; /* of the tree */
    bool is_walked;
} Callee;

static bool is_function_cursor(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
           kind == CXCursor_Constructor || kind == CXCursor_Destructor ||
           kind == CXCursor_ConversionFunction;
}

/* A prelude and its units are parsed in different processes, so they need a key that holds in
 * all: a hash of the USR. That is slow, so a plain parse uses the declaration's address instead. */
static uint64_t instance_key(const Extractor *extractor, CXCursor cursor)
{
    cursor = clang_getCanonicalCursor(cursor);
    return extractor->is_checked ? usr_hash(cursor) : (uintptr_t)cursor.data[0];
}

static uint64_t owner_key(Extractor *extractor, CXCursor member)
{
    CXCursor class = clang_getCursorSemanticParent(member);
    return extractor->is_checked && is_instantiation(extractor, class)
               ? instance_key(extractor, class)
               : 0;
}

static Callee *callee_of(Extractor *extractor, CXCursor function)
{
    Callee *callee = extractor_recall(extractor, &extractor->callees, function);
    if (callee)
        return callee;
    callee = extractor_remember(extractor, &extractor->callees, function, sizeof *callee);
    callee->entity = entity_of(extractor, function);
    if (is_function_cursor(function.kind) && is_instantiation(extractor, function))
        callee->instance = instance_key(extractor, function);
    if (function.kind == CXCursor_Constructor)
        callee->owner = owner_key(extractor, function);
    callee->is_defaulted_comparison =
        callee->entity->in_tree &&
        is_defaulted_comparison(extractor, clang_getCursorDefinition(function));
    return callee;
}

static void begin_part(Extractor *extractor, uint64_t key, uint64_t owner)
{
    ParseRecord *record = extractor->record;
    extractor->part = (uint32_t)record->trace.parts.count;
    vector_push(&record->trace.parts, (Part){NONE, NONE, (uint32_t)record->trace.events.count});
    vector_push(&record->instances, (Instance){key, owner, extractor->part});
}

bool is_variable_instance(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    if (entity->symbol.kind != KIND_VARIABLE || (entity->symbol.flags & SYMBOL_LOCAL) ||
        extractor->language != LANGUAGE_CXX)
        return false;
    if (cursor.kind == CXCursor_VarDecl)
        return entity->is_templated && is_instantiation(extractor, cursor);
    /* A variable template itself has no type, a deduction guide has that of a function, and "@VP"
     * marks a partial specialization. */
    enum CXTypeKind type = clang_getCursorType(cursor).kind;
    if (entity->is_nameless || type == CXType_Invalid || type == CXType_FunctionProto)
        return false;
    CXString usr = clang_getCursorUSR(cursor);
    bool is_specialization =
        strstr(clang_getCString(usr), ">#") && !strstr(clang_getCString(usr), "@VP");
    clang_disposeString(usr);
    return is_specialization && !has_empty_template_head(extractor, cursor);
}

void begin_instance(Extractor *extractor, CXCursor cursor)
{
    if (extractor->language != LANGUAGE_CXX || !is_function_cursor(cursor.kind))
        return;
    /* The members of a local class are instantiated with their function, and then shown again. */
    Callee *callee = callee_of(extractor, cursor);
    callee->is_walked = true;
    if (!callee->instance && !(callee->entity->symbol.flags & SYMBOL_LOCAL))
        return;
    bool is_called_unseen = cursor.kind == CXCursor_Destructor || clang_CXXMethod_isVirtual(cursor);
    begin_part(extractor, callee->instance, is_called_unseen ? owner_key(extractor, cursor) : 0);
    if (takes_a_pack(extractor, cursor, callee->entity))
        extractor->forwarder = callee->instance;
}

static bool is_generic_lambda(const Callee *callee)
{
    const Entity *class = callee->entity->scope;
    return callee->instance && class && class->is_lambda && class->in_tree;
}

bool begin_postponed(Extractor *extractor, CXCursor cursor)
{
    const Callee *method = cursor.kind == CXCursor_CXXMethod ? callee_of(extractor, cursor) : NULL;
    if (!method || !is_generic_lambda(method))
        begin_part(extractor, instance_key(extractor, cursor), 0);
    else if (!method->is_walked)
        begin_instance(extractor, cursor);
    else
        return false;
    return true;
}

uint32_t part_of(Extractor *extractor, CXCursor cursor)
{
    return is_instantiating(extractor)
               ? extractor->part
               : sighting_here(extractor, clang_getCursorLocation(cursor), 0).part;
}

void add_declared(Extractor *extractor, SymbolId symbol, uint32_t part)
{
    vector_push(&extractor->record->declared, (RecordedDeclaration){symbol, part});
}

void note_for_check(Extractor *extractor, WalkFrame *frame, bool descends)
{
    enum CXCursorKind kind = frame->cursor.kind;
    bool is_operator = kind == CXCursor_BinaryOperator || kind == CXCursor_UnaryOperator ||
                       kind == CXCursor_CompoundAssignOperator;
    if (is_operator && is_of_interest(extractor))
        note_built_in_operator(extractor, frame);
    if (kind == CXCursor_CallExpr && !clang_Cursor_isNull(frame->called))
        context_note_defaults(extractor, frame->cursor, frame->called);
    if ((kind == CXCursor_UnexposedDecl || kind == CXCursor_FunctionTemplate) &&
        !is_instantiating(extractor))
        note_deduction_guide(extractor, frame->cursor);
    if (descends && !is_instantiating(extractor))
        note_outline(extractor, frame - 1, frame);
    note_template_uses(extractor, frame - 1, frame);
}

void note_declaration(Extractor *extractor, CXCursor cursor, const Entity *entity, uint32_t part)
{
    if (extractor->is_checked && entity->symbol.kind != KIND_NAMESPACE)
        add_declared(extractor, entity->open, part);
    if (checks_cxx(extractor))
        context_note_declaration(extractor, cursor, entity, part);
    if (entity->symbol.kind == KIND_FUNCTION)
        note_overload(extractor, cursor, entity, part);
    if (checks_cxx(extractor))
        note_influence(extractor, cursor, entity, part);
}

/* `struct X` declares X if nothing else has, so it needs no earlier declaration. */
static bool has_its_keyword(Extractor *extractor, const NameSighting *sighting)
{
    static const char *const keywords[] = {"struct", "class", "union", "enum"};
    return extractor->language == LANGUAGE_C ||
           slice_is_one_of(text_before(extractor, sighting->location.spelling), keywords,
                           COUNT_OF(keywords));
}

void add_need(Extractor *extractor, SymbolId symbol, uint32_t part)
{
    if (map_add(&extractor->seen, hash_add_number(symbol, part)))
        vector_push(&extractor->record->needs, (Need){symbol, part, NONE});
}

void note_need(Extractor *extractor, const NameSighting *sighting, const Entity *entity)
{
    if (!extractor->is_checked || (entity->symbol.flags & SYMBOL_LOCAL) ||
        entity->symbol.kind == KIND_NAMESPACE ||
        (kind_is_tag(entity->symbol.kind) && has_its_keyword(extractor, sighting)))
        return;
    add_need(extractor, entity->open, sighting->part);
    context_note_lookup(extractor, sighting, entity);
}

static void add_edge(Extractor *extractor, uint32_t part, uint64_t target, bool is_owner)
{
    if (target && extractor->is_checked && map_add(&extractor->seen, hash_add_number(target, part)))
        vector_push(&extractor->record->edges, (CallEdge){target, part, is_owner});
}

/* For code that the compiler makes only where it is used. It becomes a part of its own. */
static void walk_later(Extractor *extractor, uint32_t user, CXCursor declaration)
{
    add_edge(extractor, user, instance_key(extractor, declaration), false);
    if (map_add(&extractor->seen, (uintptr_t)declaration.data[0]))
        vector_push(&extractor->postponed, declaration);
}

/* A variable's instantiation stands where its template does, which may be in the prelude. So it is
 * walked for being used, wherever it stands. */
void note_variable(Extractor *extractor, const NameSighting *sighting, CXCursor variable,
                   const Entity *entity)
{
    if (!entity->in_tree || extractor_frame(extractor, 0)->is_inert ||
        !is_variable_instance(extractor, variable, entity))
        return;
    CXCursor definition = clang_getCursorDefinition(variable);
    if (clang_Cursor_isNull(definition) ||
        clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(definition)))
        definition = variable;
    walk_later(extractor, sighting->part, definition);
}

static enum CXChildVisitResult find_expression(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    *(bool *)found = clang_isExpression(cursor.kind);
    return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Continue;
}

typedef struct {
    Extractor *extractor;
    uint32_t part;
} Construction;

static enum CXVisitorResult note_default_initializer(CXCursor field, CXClientData data)
{
    const Construction *construction = data;
    Extractor *extractor = construction->extractor;
    bool has_initializer = false;
    clang_visitChildren(field, find_expression, &has_initializer);
    if (has_initializer)
        walk_later(extractor, construction->part, field);
    return CXVisit_Continue;
}

/* No cursor leads to the instantiation of `T value = 0;`, so the field is walked like a variable.
 */
void note_default_initializers(Extractor *extractor, const NameSighting *sighting, CXType class)
{
    CXCursor declaration = clang_getTypeDeclaration(class);
    const Entity *entity = entity_of(extractor, declaration);
    if (entity && entity->in_tree && entity->is_templated &&
        !extractor_frame(extractor, 0)->is_inert &&
        map_add(&extractor->seen, hash_add_number((uintptr_t)declaration.data[0], sighting->part)))
        clang_Type_visitFields(class, note_default_initializer,
                               &(Construction){extractor, sighting->part});
}

void note_call(Extractor *extractor, const NameSighting *sighting, CXCursor function)
{
    if (extractor->language != LANGUAGE_CXX)
        return;
    const Callee *callee = callee_of(extractor, function);
    if (extractor->is_checked)
        note_chosen_overload(extractor, sighting, function,
                             callee->instance ? callee->instance : callee->entity->symbol.id);
    if (extractor_frame(extractor, 0)->is_inert)
        return;
    add_edge(extractor, sighting->part, callee->instance, false);
    add_edge(extractor, sighting->part, callee->owner, true);
    if (callee->is_defaulted_comparison)
        walk_later(extractor, sighting->part, clang_getCursorDefinition(function));
    /* libclang does not list a lambda that was first instantiated to learn its type, as
     * std::function and std::apply do. */
    else if (is_generic_lambda(callee))
        walk_later(extractor, sighting->part, function);
    note_forwarding(extractor, sighting, function, callee->entity, callee->instance);
}
