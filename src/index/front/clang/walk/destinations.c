/* Notes where a function ends up once handover.c has followed it: it is stored in a holder,
 * passed as an argument, or called. Each gives a relation. See handover.h. */
#include "index/front/clang/walk/handover.h"

struct Held {
    HandoverEnd end;
    uint64_t shape;
    Held *next;
};

HandoverEnd end_of_symbol(Entity *entity, CXCursor declaration)
{
    bool is_automatic = entity && (entity->symbol.kind == KIND_PARAMETER ||
                                   (declaration.kind == CXCursor_VarDecl &&
                                    !clang_Cursor_hasVarDeclGlobalStorage(declaration)));
    return (HandoverEnd){entity, is_automatic ? SLOT_AUTOMATIC : SLOT_ITSELF, 0};
}

HandoverEnd end_of_declaration(Extractor *extractor, CXCursor declaration)
{
    return end_of_symbol(entity_of(extractor, declaration), declaration);
}

HandoverEnd end_of_parameter(Extractor *extractor, CXCursor parameter)
{
    CXCursor function = clang_getCursorSemanticParent(parameter);
    for (int i = 0, count = clang_Cursor_getNumArguments(function); i < count; i++)
        if (clang_Cursor_getArgument(function, (unsigned)i).data[0] == parameter.data[0])
            return (HandoverEnd){entity_of(extractor, function), slot_of_argument((uint32_t)i), 0};
    return (HandoverEnd){0};
}

static bool is_temporary(HandoverEnd end)
{
    return end.slot == SLOT_AUTOMATIC && end.entity->is_temporary;
}

static bool is_same_end(HandoverEnd left, HandoverEnd right)
{
    return left.entity == right.entity && left.slot == right.slot && left.call == right.call;
}

static void hold(Extractor *extractor, Entity *temporary, HandoverEnd source, uint64_t shape)
{
    for (const Held *held = temporary->held; held; held = held->next)
        if (is_same_end(held->end, source))
            return;
    Held *held = arena_allocate(&extractor->arena, 1, sizeof *held);
    *held = (Held){source, shape, temporary->held};
    temporary->held = held;
}

static void relate(Extractor *extractor, const NameSighting *sighting, HandoverEnd from,
                   HandoverEnd to, uint64_t shape)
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
static void tie_parameter(const HandedValue *value)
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

void hand_to(const HandedValue *value, HandoverEnd target)
{
    if (value->holding != HOLDS_FUNCTIONS)
        return;
    tie_parameter(value);
    relate(value->extractor, &value->sighting, value->source, target, value->shape);
}

void store_in_named(const HandedValue *value, CXCursor name)
{
    Extractor *extractor = value->extractor;
    CXCursor declaration = field_behind(extractor, clang_getCursorReferenced(name));
    hand_to(value, end_of_declaration(extractor, declaration));
    if (declaration.kind != CXCursor_ParmDecl ||
        !is_writable_holder(clang_getCursorType(declaration)))
        return;
    HandoverEnd output = end_of_parameter(extractor, declaration);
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
static HandoverEnd end_of_call(const HandedValue *value, Entity *callee, uint32_t slot,
                               CXCursor name)
{
    Extractor *extractor = value->extractor;
    FileOffset site = locator_site(extractor->locator, clang_getCursorLocation(name));
    if (!callee || site.file != value->sighting.location.site.file)
        return (HandoverEnd){callee, slot, 0};
    if (callee == value->sighting.container && kind_is_function(callee->symbol.kind))
        return (HandoverEnd){callee, slot, CALL_OF_ITSELF};
    Lexer lexer = lexer_at(extractor, site);
    Token token = lexer_next(&lexer);
    written_length(lexer, &token, &callee->symbol);
    return (HandoverEnd){callee, slot, token.offset + 1};
}

static bool is_call_operator(Extractor *extractor, CXCursor function)
{
    const Entity *entity = entity_of(extractor, function);
    return entity && string_equal(entity->symbol.name, "operator()");
}

bool calls_content(Extractor *extractor, CXCursor function)
{
    return is_call_operator(extractor, function) && belongs_to_container(extractor, function);
}

HandoverEnd end_of_callee(const HandedValue *value, const WalkFrame *call, uint32_t slot)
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
static void call_unnamed(const HandedValue *value, HandoverEnd source, uint64_t shape)
{
    Extractor *extractor = value->extractor;
    bool is_function = slot_is_symbol(source.slot) && kind_is_function(source.entity->symbol.kind);
    if (!is_function)
        relate(extractor, &value->sighting, source,
               (HandoverEnd){value->sighting.container, SLOT_CALLED, 0}, shape);
    if (!is_function && (!is_temporary(value->source) || !slot_is_symbol(source.slot)))
        return;
    NameSighting sighting = value->sighting;
    sighting.location.how = SPELLED_NOWHERE;
    sighting.location.spelling = sighting.location.site;
    sighting.roles = ROLE_EXPANDED | ROLE_CALL | ROLE_IMPLICIT;
    emit(extractor, &sighting, source.entity);
}

/* A holder's own occurrence tells of its call, if it has that role and fits whatever it holds. */
void note_called(const HandedValue *value)
{
    HandoverEnd source = value->source;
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

void pass_as_argument(const HandedValue *value, const WalkFrame *call, CXCursor argument,
                      uint32_t index)
{
    Extractor *extractor = value->extractor;
    HandoverEnd callee = end_of_callee(value, call, slot_of_argument(index));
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
    HandedValue output = {.extractor = extractor,
                          .sighting = value->sighting,
                          .source = {callee.entity, callee.slot + 1, callee.call},
                          .declaration = clang_getNullCursor(),
                          .holding = value->holding};
    store_in_named(&output, find_named(extractor, argument));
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
