/* Tells the sharing check what each part declares, needs and calls, by filling the tables of
 * prelude/check/record.h as the walk goes.
 *
 * Each instantiation that the walk meets becomes a part of its own, and each call of one becomes
 * an edge to it. From those the check works out which of a prelude's instantiations a unit would
 * have made by itself.
 *
 * The same calls show which constructor `make_unique<T>(...)` or `emplace_back(...)` reaches,
 * which counts as used at that call. An instantiation that takes a pack of arguments and calls a
 * constructor *forwards* to it, and so does one that takes a pack and calls such an
 * instantiation. After the walk, emit_forwarded_calls follows those chains back to the calls in
 * the tree. */
#include "index/front/clang/walk/handover.h"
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

static bool takes_a_pack(Extractor *extractor, CXCursor function, const Entity *entity)
{
    uint32_t known = map_get(&extractor->variadics, entity->symbol.id);
    if (known == NONE) {
        CXString type = clang_getTypeSpelling(clang_getCursorType(pattern_of(extractor, function)));
        known = strstr(clang_getCString(type), "...") != NULL;
        clang_disposeString(type);
        map_put(&extractor->variadics, entity->symbol.id, known);
    }
    return known;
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

/* Whether a forwarding function calls this constructor for its caller, as in `new T(args...)`. A
 * constructor that it names itself does not count, nor does a copy or a move outside `new`. */
bool forwards_construction(Extractor *extractor, const WalkFrame *call)
{
    CXCursor constructor = call->called;
    if (!extractor->forwarder || constructor.kind != CXCursor_Constructor)
        return false;
    const Entity *entity = entity_of(extractor, constructor);
    Location location = locator_locate(extractor->locator, clang_getCursorLocation(call->cursor));
    Lexer lexer = lexer_at(extractor, location.spelling);
    if (!entity->in_tree || entity->is_nameless ||
        slice_is(lexer_take(&lexer), entity->symbol.name))
        return false;
    if (call[-1].cursor.kind == CXCursor_CXXNewExpr)
        return true;
    return slice_is(lexer_take(&lexer), "(") &&
           !clang_CXXConstructor_isCopyConstructor(constructor) &&
           !clang_CXXConstructor_isMoveConstructor(constructor) &&
           clang_Cursor_getNumArguments(call->cursor) > 0;
}

static uint32_t count_before_pack(Extractor *extractor, CXCursor function)
{
    int count = clang_getNumArgTypes(clang_getCursorType(pattern_of(extractor, function)));
    return (uint32_t)MAX(count, 1) - 1;
}

void note_call(Extractor *extractor, const NameSighting *sighting, CXCursor function)
{
    if (extractor->language != LANGUAGE_CXX)
        return;
    ParseRecord *record = extractor->record;
    const Callee *callee = callee_of(extractor, function);
    const Symbol *symbol = &callee->entity->symbol;
    if (extractor->is_checked)
        note_chosen_overload(extractor, sighting, function,
                             callee->instance ? callee->instance : symbol->id);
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
    if (callee->instance && takes_a_pack(extractor, function, callee->entity))
        vector_push(&extractor->instance_calls,
                    (InstanceCall){*sighting, extractor->forwarder, callee->instance,
                                   count_before_pack(extractor, function)});
    const WalkFrame *call = extractor_frame(extractor, 0);
    if (call->called.data[0] == function.data[0] && forwards_construction(extractor, call)) {
        Forward forward = {extractor->forwarder, symbol->id,
                           trace_name(&record->trace, slice_of(symbol->name)),
                           trace_name(&record->trace, slice_of(symbol->qualified))};
        vector_push(&record->forwards, forward);
    }
}

static void emit_forwarded(Extractor *extractor, const InstanceCall *call, Forward forward)
{
    NameSighting sighting = call->sighting;
    const Trace *trace = &extractor->record->trace;
    if (sighting.location.site.file == NONE ||
        !trace->files.items[sighting.location.site.file].in_tree)
        return;
    const char *qualified =
        arena_string(&extractor->harvest->arena, trace_name_text(trace, forward.qualified));
    const char *name = qualified + strlen(qualified) - trace->names.items[forward.name].length;
    Symbol symbol = {forward.constructor, KIND_CONSTRUCTOR, 0, name, qualified};
    harvest_symbol(extractor->harvest, symbol);
    sighting.roles = ROLE_USE | ROLE_CALL | ROLE_IMPLICIT;
    emit_symbol(extractor, &sighting, &symbol);
    hand_on_forwarded(extractor, &sighting, call->pack, symbol.id);
}

void emit_forwarded_calls(Extractor *extractor)
{
    ParseRecord *record = extractor->record;
    if (!record->forwards.items || !extractor->instance_calls.items)
        return;
    Chains calls = {0};
    vector_each (call, &extractor->instance_calls)
        chains_add(&calls, call->callee);
    Map known = {0};
    vector_each (forward, &record->forwards)
        map_add(&known, hash_add_number(forward->instance, forward->constructor));
    /* The list grows as each forward is passed up to the callers that forward too. */
    for (size_t i = 0; i < record->forwards.count; i++) {
        Forward forward = record->forwards.items[i];
        chains_each (at, &calls, forward.instance) {
            const InstanceCall *call = &extractor->instance_calls.items[at];
            emit_forwarded(extractor, call, forward);
            Forward passed = forward;
            passed.instance = call->caller;
            if (call->caller && map_add(&known, hash_add_number(call->caller, forward.constructor)))
                vector_push(&record->forwards, passed);
        }
    }
    map_release(&known);
    chains_release(&calls);
}
