/* Records the overloads that each part declares, and what its calls chose among them: see Overload
 * in prelude/check/record.h. */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"

#include <stdio.h>

enum { MOST_ALTERNATIVES = 8 };

/* What a rival could take in one position, and do as well as the chosen function. */
typedef struct {
    uint32_t takes[MOST_ALTERNATIVES];
    size_t count;
    bool is_converted_by_function;
} Alternatives;

static uint32_t taken_class(Extractor *extractor, const Entity *class)
{
    return class ? TAKES_NAME + recorded_name(extractor, class->symbol.name) : TAKES_NO_CLASS;
}

static uint32_t taken_type(Extractor *extractor, CXType type)
{
    type = innermost_type(type);
    const Entity *class = entity_of_type(extractor, type);
    bool is_dependent = type.kind == CXType_Unexposed || type.kind == CXType_Auto;
    return !class && is_dependent ? TAKES_ANYTHING : taken_class(extractor, class);
}

/* Whether each parameter is just T or const T &: see Overload.is_generic. From C++20 on the
 * answer is no, since a constraint can make one such template better than another. */
static bool takes_anything(Extractor *extractor, CXCursor function, const Entity *entity)
{
    if (!entity->is_templated || entity->is_specialization || extractor->has_constraints ||
        !extractor->is_checked)
        return false;
    CXType type = canonical_type(pattern_of(extractor, function));
    bool is_generic = true;
    for (int i = 0; is_generic && i < clang_getNumArgTypes(type); i++) {
        CXType parameter = clang_getArgType(type, (unsigned)i);
        if (parameter.kind == CXType_LValueReference &&
            clang_isConstQualifiedType(clang_getPointeeType(parameter)))
            parameter = clang_getUnqualifiedType(clang_getPointeeType(parameter));
        CXString spelling = clang_getTypeSpelling(parameter);
        const char *text = clang_getCString(spelling);
        is_generic = string_starts_with(text, "type-parameter-") && !strpbrk(text, " :<.");
        clang_disposeString(spelling);
    }
    return is_generic;
}

static Overload overload_of(Extractor *extractor, CXCursor function, const Entity *entity,
                            uint32_t part)
{
    return (Overload){.family = hash_string(entity->symbol.name),
                      .symbol = entity->symbol.id,
                      .scope = namespace_key(entity->scope),
                      .part = part,
                      .name = recorded_name(extractor, entity->symbol.name),
                      .in_tree = entity->in_tree,
                      .is_generic = takes_anything(extractor, function, entity)};
}

typedef struct {
    Extractor *extractor;
    Overload *overload;
} ParameterCount;

/* The last child may also be a template argument of the parameter's type. */
static bool has_default(Extractor *extractor, CXCursor parameter)
{
    CXCursor value = last_child_of(parameter);
    if (!clang_isExpression(value.kind))
        return false;
    Location start =
        locator_locate(extractor->locator, clang_getRangeStart(clang_getCursorExtent(value)));
    return start.is_expanded || slice_is(text_before(extractor, start.site), "=");
}

static enum CXChildVisitResult count_parameter(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const ParameterCount *count = data;
    Overload *overload = count->overload;
    if (cursor.kind != CXCursor_ParmDecl || overload->most == UINT8_MAX)
        return CXChildVisit_Continue;
    CXString type = clang_getTypeSpelling(clang_getCursorType(cursor));
    if (slice_ends_with(slice_of(clang_getCString(type)), "..."))
        overload->most = UINT8_MAX;
    else if (overload->most++ == overload->fewest && !has_default(count->extractor, cursor))
        overload->fewest++;
    clang_disposeString(type);
    return CXChildVisit_Continue;
}

static Overload declared_overload(Extractor *extractor, CXCursor function, const Entity *entity,
                                  uint32_t part)
{
    Overload overload = overload_of(extractor, function, entity, part);
    overload.is_template = function.kind == CXCursor_FunctionTemplate;
    if (extractor->language != LANGUAGE_CXX)
        return overload;
    overload.signature = overload.family;
    CXType type = canonical_type(function);
    int count = clang_getNumArgTypes(type);
    for (int i = 0; i < count; i++) {
        CXType parameter = innermost_type(clang_getArgType(type, (unsigned)i));
        const Entity *class = entity_of_type(extractor, parameter);
        overload.signature = hash_add_number(overload.signature, class ? class->open : 0);
        const Entity *scope = class;
        while (scope && scope->symbol.kind != KIND_NAMESPACE)
            scope = scope->scope;
        overload.is_found_by_arguments |= class && namespace_key(scope) == overload.scope;
    }
    for (int i = 0; extractor->is_checked && i < COMPARED_PARAMETERS; i++)
        overload.takes[i] =
            i < count ? taken_type(extractor, clang_getArgType(type, (unsigned)i)) : TAKES_ANYTHING;
    if (extractor->is_checked)
        clang_visitChildren(function, count_parameter, &(ParameterCount){extractor, &overload});
    overload.is_conditional = extractor->is_checked && overload.is_template && entity->in_tree &&
                              overload.takes[0] == TAKES_ANYTHING &&
                              overload.takes[1] == TAKES_ANYTHING &&
                              (is_printed_with(extractor, function, "enable_if") ||
                               is_printed_with(extractor, function, "requires"));
    if (clang_isFunctionTypeVariadic(type))
        overload.most = UINT8_MAX;
    return overload;
}

void note_overload(Extractor *extractor, CXCursor function, const Entity *entity, uint32_t part)
{
    Overload overload = declared_overload(extractor, function, entity, part);
    if (is_declared_as_friend(extractor))
        overload.family = 0;
    vector_push(&extractor->record->overloads, overload);
}

/* libclang does not say which template it is. It was declared earlier, perhaps in the prelude, so
 * the record is asked: for one that takes the same classes, or else for the only one of that name.
 */
SymbolId find_befriended_template(Extractor *extractor, CXCursor friend, const Entity *entity)
{
    const ParseRecord *record = extractor->record;
    Overload wanted = declared_overload(extractor, friend, entity, 0);
    SymbolId of_signature = 0;
    SymbolId of_name = 0;
    bool is_overloaded = false;
    vector_each (known, &record->overloads) {
        if (!known->is_template || known->name != wanted.name || known->scope != wanted.scope)
            continue;
        of_signature = known->signature == wanted.signature ? known->symbol : of_signature;
        is_overloaded |= of_name && of_name != known->symbol;
        of_name = known->symbol;
    }
    if (of_signature)
        return of_signature;
    return of_name && !is_overloaded ? of_name : entity->symbol.id;
}

SymbolId find_plain_deallocator(Extractor *extractor, const char *name, uint32_t part)
{
    const ParseRecord *record = extractor->record;
    uint64_t signature = hash_add_number(hash_string(name), 0);
    vector_each (known, &record->overloads)
        if (known->signature == signature && known->in_tree &&
            part_sees(extractor, part, record->trace.parts.items[known->part].home))
            return known->symbol;
    return 0;
}

/* ---- Choices ---- */

/* An argument as it is written, without the conversions that the call adds. */
static CXCursor written_value(CXCursor value, bool *is_converted_by_function)
{
    for (;;) {
        bool is_call = value.kind == CXCursor_CallExpr || value.kind == CXCursor_MemberRefExpr;
        if (!is_call && value.kind != CXCursor_UnexposedExpr && value.kind != CXCursor_ParenExpr)
            return value;
        CXCursor called = is_call ? clang_getCursorReferenced(value) : clang_getNullCursor();
        bool constructs = called.kind == CXCursor_Constructor;
        if (is_call && !constructs && called.kind != CXCursor_ConversionFunction)
            return value;
        CXCursor inner = constructs ? clang_Cursor_getArgument(value, 0) : last_child_of(value);
        if (!clang_isExpression(inner.kind) ||
            (is_call &&
             !clang_equalRanges(clang_getCursorExtent(value), clang_getCursorExtent(inner))))
            return value;
        *is_converted_by_function |= is_call && !clang_CXXConstructor_isCopyConstructor(called) &&
                                     !clang_CXXConstructor_isMoveConstructor(called);
        value = inner;
    }
}

static void allow(Alternatives *alternatives, uint32_t takes)
{
    for (size_t i = 0; i < alternatives->count; i++)
        if (alternatives->takes[i] == takes || alternatives->takes[i] == TAKES_ANYTHING)
            return;
    if (takes == TAKES_ANYTHING || alternatives->count == MOST_ALTERNATIVES) {
        alternatives->count = 0;
        takes = TAKES_ANYTHING;
    }
    alternatives->takes[alternatives->count++] = takes;
}

/* Adds what could take the argument as well as the first alternative does: its own class, and the
 * bases on the way. Gives a hash of what its type is to overloading. */
static uint64_t allow_argument(Extractor *extractor, CXCursor argument, Alternatives *alternatives)
{
    CXCursor value = written_value(argument, &alternatives->is_converted_by_function);
    CXType type = canonical_type(value);
    CXType inner = innermost_type(type);
    uint32_t own = taken_type(extractor, inner);
    uint64_t key = hash_add_number(map_pair(type.kind, inner.kind), map_pair(value.kind, own));
    key += clang_isConstQualifiedType(inner) + (2 * clang_isConstQualifiedType(type));
    if (value.kind == CXCursor_InitListExpr || type.kind == CXType_NullPtr)
        allow(alternatives, TAKES_ANYTHING);
    if (own == alternatives->takes[0])
        return key;
    allow(alternatives, own);
    if (alternatives->is_converted_by_function)
        allow(alternatives, TAKES_NO_CLASS);
    Cursors bases = {0};
    if (inner.kind == CXType_Record)
        list_bases(extractor, clang_getTypeDeclaration(inner), &bases);
    for (size_t i = 0; i < MIN(bases.count, (size_t)2 * MOST_ALTERNATIVES); i++) {
        uint32_t base = taken_class(extractor, entity_of(extractor, bases.items[i]));
        if (base != alternatives->takes[0])
            list_bases(extractor, bases.items[i], &bases);
        allow(alternatives, base);
    }
    vector_release(&bases);
    return key;
}

/* Adds a row for each combination. `choice.symbol` so far stands for the function alone. */
static void add_choices(Extractor *extractor, Overload choice, const CXCursor *arguments,
                        size_t count)
{
    Alternatives all[COMPARED_PARAMETERS];
    size_t combinations = 1;
    bool has_plain_argument = false;
    for (size_t i = 0; i < COMPARED_PARAMETERS; i++) {
        all[i] = (Alternatives){{choice.takes[i]}, .count = 1};
        if (i >= count)
            continue;
        choice.symbol =
            hash_add_number(choice.symbol, allow_argument(extractor, arguments[i], &all[i]));
        has_plain_argument |= choice.takes[i] == TAKES_NO_CLASS && !all[i].is_converted_by_function;
    }
    if (!map_add(&extractor->seen,
                 hash_add_number(choice.symbol + choice.is_qualified, choice.part)))
        return;
    /* Conversions by two functions tie, and then another argument decides. */
    for (size_t i = 0; i < COMPARED_PARAMETERS; i++) {
        if (all[i].is_converted_by_function && has_plain_argument)
            allow(&all[i], TAKES_ANYTHING);
        combinations *= all[i].count;
    }
    const Entity *container = extractor_frame(extractor, 0)->container;
    choice.written_in = container && is_instantiating(extractor) ? container->open : 0;
    for (const Entity *scope = container; scope; scope = scope->scope)
        if (scope->symbol.kind == KIND_NAMESPACE)
            choice.within = namespace_key(scope);
    for (size_t number = 0; number < combinations; number++) {
        for (size_t i = 0, rest = number; i < COMPARED_PARAMETERS; rest /= all[i++].count)
            choice.takes[i] = all[i].takes[rest % all[i].count];
        vector_push(&extractor->record->choices, choice);
    }
}

/* The call whose function the current cursor names; else the null cursor. */
static CXCursor call_around(Extractor *extractor, CXCursor function)
{
    size_t up = 1;
    while (extractor_frame(extractor, up)->cursor.kind == CXCursor_UnexposedExpr)
        up++;
    const WalkFrame *call = extractor_frame(extractor, up);
    bool calls = call->cursor.kind == CXCursor_CallExpr && call->called.data[0] == function.data[0];
    return calls ? call->cursor : clang_getNullCursor();
}

void note_chosen_overload(Extractor *extractor, const NameSighting *sighting, CXCursor function,
                          uint64_t chosen)
{
    const Entity *entity = entity_of(extractor, function);
    bool is_member = entity->symbol.kind != KIND_FUNCTION;
    /* A member has rivals outside its class only if it is called as an operator. */
    const char *sign = operator_sign(entity->symbol.name);
    if (is_member && (!sign || *sign == ' ' ||
                      extractor_frame(extractor, 0)->cursor.kind != CXCursor_DeclRefExpr))
        return;
    Overload choice = overload_of(extractor, function, entity, sighting->part);
    choice.symbol = hash_add_number(chosen, choice.family);
    choice.is_qualified = is_qualified_by_its_scope(extractor, sighting, entity);
    CXType type = canonical_type(function);
    choice.takes[0] = is_member ? taken_class(extractor, entity->scope) : TAKES_NO_CLASS;
    for (unsigned i = is_member; i < COMPARED_PARAMETERS; i++)
        choice.takes[i] = taken_type(extractor, clang_getArgType(type, i - is_member));
    CXCursor call = call_around(extractor, function);
    int count = count_written_arguments(call);
    choice.most = (uint8_t)MIN(count < 0 ? clang_getNumArgTypes(type) : count, UINT8_MAX);
    CXCursor arguments[COMPARED_PARAMETERS];
    size_t compared = (size_t)MAX(0, MIN(count, COMPARED_PARAMETERS));
    for (unsigned i = 0; i < compared; i++)
        arguments[i] = clang_Cursor_getArgument(call, i);
    add_choices(extractor, choice, arguments, compared);
}

typedef struct {
    CXCursor items[2];
    size_t count;
} Operands;

static enum CXChildVisitResult add_operand(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Operands *operands = data;
    operands->items[operands->count++] = cursor;
    return operands->count < COUNT_OF(operands->items) ? CXChildVisit_Continue : CXChildVisit_Break;
}

void note_built_in_operator(Extractor *extractor, const WalkFrame *frame)
{
    Operands operands = {0};
    clang_visitChildren(frame->cursor, add_operand, &operands);
    bool may_be_overloaded = false;
    for (size_t i = 0; i < operands.count; i++) {
        CXType type = canonical_type(written_value(operands.items[i], &(bool){false}));
        const Entity *class = type.kind == CXType_Enum || type.kind == CXType_Record
                                  ? entity_of_type(extractor, type)
                                  : NULL;
        may_be_overloaded |= class && class->in_tree && !class->is_nameless;
    }
    if (!may_be_overloaded)
        return;
    CXString sign =
        operands.count == 1
            ? clang_getUnaryOperatorKindSpelling(clang_getCursorUnaryOperatorKind(frame->cursor))
            : clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(frame->cursor));
    char name[sizeof "operator__extension__"];
    snprintf(name, sizeof name, "operator%s", clang_getCString(sign));
    clang_disposeString(sign);
    Overload choice = {.family = hash_string(name),
                       .symbol = hash_string(name),
                       .part =
                           sighting_here(extractor, clang_getCursorLocation(frame->cursor), 0).part,
                       .name = recorded_name(extractor, name),
                       .most = (uint8_t)operands.count,
                       .in_tree = true,
                       .is_built_in = true};
    add_choices(extractor, choice, operands.items, operands.count);
}
