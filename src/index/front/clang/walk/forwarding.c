/* Finds the constructor that `make_unique<T>(...)` or `emplace_back(...)` reaches, which counts
 * as used at that call.
 *
 * An instantiation that takes a pack of arguments and calls a constructor *forwards* to it, and
 * so does one that takes a pack and calls such an instantiation. After the walk,
 * emit_forwarded_calls follows those chains back to the calls in the tree. */
#include "index/front/clang/walk/handover.h"
#include "index/front/clang/walk/hidden.h"

#include "base/hash.h"

bool takes_a_pack(Extractor *extractor, CXCursor function, const Entity *entity)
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
    return slice_is(lexer_take(&lexer), "(") && !copies_or_moves(constructor) &&
           clang_Cursor_getNumArguments(call->cursor) > 0;
}

static uint32_t count_before_pack(Extractor *extractor, CXCursor function)
{
    int count = clang_getNumArgTypes(clang_getCursorType(pattern_of(extractor, function)));
    return (uint32_t)MAX(count, 1) - 1;
}

void note_forwarding(Extractor *extractor, const NameSighting *sighting, CXCursor function,
                     const Entity *entity, uint64_t instance)
{
    ParseRecord *record = extractor->record;
    if (instance && takes_a_pack(extractor, function, entity))
        vector_push(&extractor->instance_calls,
                    (InstanceCall){*sighting, extractor->forwarder, instance,
                                   count_before_pack(extractor, function)});
    const WalkFrame *call = extractor_frame(extractor, 0);
    if (call->called.data[0] == function.data[0] && forwards_construction(extractor, call)) {
        Forward forward = {extractor->forwarder, entity->symbol.id,
                           trace_name(&record->trace, slice_of(entity->symbol.name)),
                           trace_name(&record->trace, slice_of(entity->symbol.qualified))};
        vector_push(&record->forwards, forward);
    }
}

static void emit_forwarded(Extractor *extractor, const InstanceCall *call, Forward forward)
{
    NameSighting sighting = call->sighting;
    const Trace *trace = &extractor->record->trace;
    if (!lies_in_tree(extractor, &sighting))
        return;
    const char *qualified =
        arena_string(&extractor->harvest->arena, trace_name_text(trace, forward.qualified));
    const char *name = qualified + strlen(qualified) - trace->names.items[forward.name].length;
    Symbol symbol = {forward.constructor, KIND_CONSTRUCTOR, 0, name, qualified};
    harvest_symbol(extractor->harvest, symbol);
    sighting.roles = IMPLICIT_CALL;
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
