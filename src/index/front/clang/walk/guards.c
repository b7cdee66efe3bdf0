/* Records the *influences*: declarations that could change what a template makes of a class,
 * although nothing names them. `template <> struct is_small<Key>` is one. Its *guard* lists the
 * classes without which it cannot apply, here Key. See prelude/check/outlines.h. */
#include "index/front/clang/walk/needed.h"
#include "index/front/clang/walk/sharing.h"

/* A type may name another twice at each level, so its text can be far longer than its source. */
enum { MOST_TYPES = 512 };

typedef struct {
    Extractor *extractor;
    NamedClasses *classes;
    size_t types; /* so far */
} ClassSearch;

/* libclang 22 crashes if it is asked for the class of `int T::*`. */
static bool may_be_dependent(CXType type)
{
    CXString spelling = clang_getTypeSpelling(type);
    bool has_one = strstr(clang_getCString(spelling), "-parameter-") ||
                   strchr(clang_getCString(spelling), '<');
    clang_disposeString(spelling);
    return has_one;
}

static void search_type(ClassSearch *search, CXType type, Presence presence)
{
    type = referred_type(type);
    if (type.kind == CXType_MemberPointer && !may_be_dependent(type))
        search_type(search, clang_Type_getClassType(type), PRESENT_WITHIN);
    CXType inner = innermost_type(type);
    if (inner.kind == CXType_Invalid || search->types >= MOST_TYPES ||
        (inner.kind <= CXType_LastBuiltin && inner.kind >= CXType_FirstBuiltin &&
         inner.kind != CXType_NullPtr))
        return;
    if (++search->types == MOST_TYPES || inner.kind == CXType_NullPtr) {
        const char *name = search->types == MOST_TYPES ? ANY_CLASS : NULL_POINTER;
        vector_push(search->classes, (NamedClass){recorded_name(search->extractor, name),
                                                  PRESENT_WITHIN, false, NONE});
        return;
    }
    if (inner.kind == CXType_FunctionProto) {
        search_type(search, clang_getResultType(inner), PRESENT_WITHIN);
        for (int i = 0; i < clang_getNumArgTypes(inner); i++)
            search_type(search, clang_getArgType(inner, (unsigned)i), PRESENT_WITHIN);
        return;
    }
    for (int i = 0, count = clang_Type_getNumTemplateArguments(inner); i < count; i++)
        search_type(search, clang_Type_getTemplateArgumentAsType(inner, (unsigned)i),
                    PRESENT_WITHIN);
    const Entity *class = entity_of_type(search->extractor, inner);
    if (class && !class->is_nameless)
        vector_push(
            search->classes,
            (NamedClass){qualified_name(search->extractor, class),
                         type.kind == inner.kind ? presence : MIN(presence, PRESENT_BY_POINTER),
                         class->in_tree, class->home});
}

void list_classes(Extractor *extractor, CXType type, NamedClasses *classes)
{
    search_type(&(ClassSearch){extractor, classes, 0}, type, PRESENT_WHOLE);
}

static bool is_mutable_reference(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_LValueReference &&
           !clang_isConstQualifiedType(clang_getPointeeType(type));
}

/* All numbers are one kind of operand, and pointers to plain types are told apart by those. */
uint32_t operand_of_type(Extractor *extractor, CXType type)
{
    CXType inner = innermost_type(type);
    const Entity *class = entity_of_type(extractor, inner);
    Buffer name = {0};
    if (class)
        buffer_add_string(&name, class->symbol.qualified);
    else if (is_dependent_type(inner))
        buffer_add_string(&name, ANY_CLASS);
    else if (referred_type(type).kind != inner.kind || inner.kind == CXType_NullPtr)
        buffer_format(&name, "%d*", (int)inner.kind);
    else
        buffer_add_string(&name, "0");
    uint32_t operand =
        operand_of(recorded_name(extractor, buffer_string(&name)), is_mutable_reference(type));
    buffer_release(&name);
    return operand;
}

/* Gives the class's bit, or 0 if the guard is full or has it already. */
static uint8_t guard_by(Guard *guard, uint32_t name)
{
    for (unsigned i = 0; i < GUARDED_CLASSES && guard->classes[i] != name; i++) {
        if (guard->classes[i] == NONE) {
            guard->classes[i] = name;
            return (uint8_t)(1U << i);
        }
    }
    return 0;
}

/* Those of the same file narrow it down best, and then those of the tree. */
static void guard_by_all(Extractor *extractor, Guard *guard, NamedClasses *classes, uint32_t file)
{
    vector_each (class, classes)
        if (class->home == file && file != NONE)
            guard_by(guard, class->name);
    vector_each (class, classes)
        if (class->in_tree)
            guard_by(guard, class->name);
    vector_each (class, classes)
        if (class->name != recorded_name(extractor, ANY_CLASS))
            guard_by(guard, class->name);
    vector_release(classes);
}

Guard guard_of_specialization(Extractor *extractor, CXCursor class)
{
    Guard guard = NO_GUARD;
    NamedClasses classes = {0};
    /* `template <> class Box<Key>::Lid` has its arguments in the class around it. */
    CXCursor around = clang_getCursorSemanticParent(class);
    bool is_member = clang_Type_getNumTemplateArguments(canonical_type(class)) < 0;
    CXType type = canonical_type(is_member && is_tag_cursor(around.kind) ? around : class);
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
        list_classes(extractor, clang_Type_getTemplateArgumentAsType(type, (unsigned)i), &classes);
    guard_by_all(extractor, &guard, &classes, file_of(extractor, class));
    if (class.kind == CXCursor_ClassTemplatePartialSpecialization)
        guard.condition = condition_of(extractor, class);
    return guard;
}

/* `template <class Stream, class T> Stream &&operator<<(Stream &&, const T &)` and its `>>`. The
 * standard lets them take only an heir of ios_base. */
static bool is_standard_stream_operator(CXType type, const Entity *entity)
{
    const char *name = entity->symbol.qualified;
    return !entity->in_tree && clang_getArgType(type, 0).kind == CXType_RValueReference &&
           (string_equal(name, "std::operator<<") || string_equal(name, "std::operator>>"));
}

/* A signature is tried once its parameters are deduced. That needs their classes, unless the call
 * gives the template's arguments, as that of an operator cannot. */
Guard guard_of_signature(Extractor *extractor, CXCursor template, const Entity *entity)
{
    Guard guard = NO_GUARD;
    CXType type = canonical_type(template);
    if (is_standard_stream_operator(type, entity))
        guard_by(&guard, recorded_name(extractor, "std::ios_base"));
    for (int i = 0; operator_sign(entity->symbol.name) && i < clang_getNumArgTypes(type); i++) {
        CXType parameter = innermost_type(clang_getArgType(type, (unsigned)i));
        const Entity *class = is_dependent_type(parameter) && !is_class_member(entity)
                                  ? entity_of_type(extractor, parameter)
                                  : NULL;
        if (class)
            guard_by(&guard, qualified_name(extractor, class));
    }
    return guard;
}

/* Only a parameter's outermost class counts, as `Box<Key>` may be made from `Box<Other>`. */
static Guard guard_of_overload(Extractor *extractor, CXCursor function, const Entity *entity,
                               const Overload *overload)
{
    Guard guard = NO_GUARD;
    guard.condition = overload->condition;
    CXType type = canonical_type(function);
    for (unsigned i = 0; i < overload->fewest; i++) {
        CXType parameter = clang_getArgType(type, i);
        CXType inner = innermost_type(parameter);
        const Entity *class = entity_of_type(extractor, inner);
        uint8_t bit =
            class && !class->is_nameless ? guard_by(&guard, qualified_name(extractor, class)) : 0;
        if (is_mutable_reference(parameter) ||
            (is_dependent_type(inner) && operator_sign(entity->symbol.name)))
            continue;
        if (referred_type(parameter).kind != inner.kind)
            guard.nullable |= bit;
        else if (inner.kind != CXType_Enum)
            guard.convertible |= bit;
    }
    return guard;
}

/* False unless it is a binary operator. */
static bool list_operands(Extractor *extractor, CXCursor function, const Entity *entity,
                          uint32_t operands[2])
{
    CXType type = canonical_type(function);
    bool is_member = is_class_member(entity);
    if (!operator_sign(entity->symbol.name) || clang_getNumArgTypes(type) + is_member != 2)
        return false;
    operands[0] = is_member ? operand_of(qualified_name(extractor, entity->scope),
                                         !clang_CXXMethod_isConst(function))
                            : operand_of_type(extractor, clang_getArgType(type, 0));
    operands[1] = operand_of_type(extractor, clang_getArgType(type, !is_member));
    return true;
}

static Influence make_influence(uint32_t name, uint32_t part, Guard guard)
{
    return (Influence){INFLUENCE_SPECIALIZATION, name, part, guard, NONE, .operands = {NONE, NONE}};
}

static void note_function(Extractor *extractor, CXCursor cursor, const Entity *entity,
                          Influence influence)
{
    ParseRecord *record = extractor->record;
    const Overload *overload = is_class_member(entity) ? NULL : &vector_last(&record->overloads);
    if (list_operands(extractor, cursor, entity, influence.operands) &&
        (!overload || (overload->is_found_by_arguments && !overload->is_template)))
        add_declared(extractor,
                     operator_key(influence.name, influence.operands[0], influence.operands[1]),
                     influence.part);
    if (!overload || overload->is_friend || !entity->in_tree)
        return;
    if (operator_sign(entity->symbol.name) && overload->most == 1)
        influence.name = recorded_name(
            extractor, arena_format(&extractor->arena, "%s" UNARY_MARK, entity->symbol.name));
    influence.kind = INFLUENCE_OVERLOAD;
    influence.overload = (uint32_t)record->overloads.count - 1;
    influence.guard = guard_of_overload(extractor, cursor, entity, overload);
    vector_push(&record->influences, influence);
}

/* What stands beside a template's definition is in sight wherever that is. */
static bool stands_beside(Extractor *extractor, CXCursor cursor, CXCursor template)
{
    CXCursor definition = clang_getCursorDefinition(template);
    return !clang_Cursor_isNull(definition) &&
           file_of(extractor, definition) == file_of(extractor, cursor) &&
           part_of(extractor, definition) == part_of(extractor, cursor);
}

static void note_class_specialization(Extractor *extractor, CXCursor class, Influence influence)
{
    CXCursor template = clang_getSpecializedCursorTemplate(class);
    if (stands_beside(extractor, class, template))
        return;
    bool is_defined = !clang_Cursor_isNull(clang_getCursorDefinition(template));
    influence.guard = guard_of_specialization(extractor, class);
    influence.must_come_first = is_defined && is_tag_cursor(class.kind);
    if (is_defined || influence.guard.classes[0] != NONE ||
        file_of(extractor, clang_getCanonicalCursor(template)) != file_of(extractor, class))
        vector_push(&extractor->record->influences, influence);
}

/* `template <> constexpr bool Traits<Key>::is_small() {...}` changes Traits<Key> as a
 * specialization of the whole class would. Only a constant can steer a template. */
static void note_member_specialization(Extractor *extractor, CXCursor member, const Entity *entity,
                                       uint32_t part)
{
    CXCursor class = clang_getCursorSemanticParent(member);
    bool is_variable = entity->symbol.kind == KIND_VARIABLE;
    if (!entity->in_tree || !is_class_member(entity) || !entity->scope->is_templated ||
        is_instantiating(extractor) || (!is_variable && entity->symbol.kind != KIND_METHOD) ||
        !is_tag_cursor(class.kind) || is_tag_cursor(clang_getCursorLexicalParent(member).kind) ||
        !has_empty_template_head(extractor, member) ||
        !(is_variable ? clang_isConstQualifiedType(canonical_type(member))
                      : is_printed_with(extractor, member, "constexpr")))
        return;
    Influence influence = make_influence(recorded_name(extractor, entity->scope->symbol.name), part,
                                         guard_of_specialization(extractor, class));
    vector_push(&extractor->record->influences, influence);
}

/* `Box(int) -> Box<long>;` may change what any `Box(x)` makes. Only its name tells what it is. */
void note_deduction_guide(Extractor *extractor, CXCursor cursor)
{
    static const char prefix[] = "<deduction guide for ";
    const Entity *entity = entity_of(extractor, cursor);
    if (!entity || !entity->in_tree || !string_starts_with(entity->symbol.name, prefix))
        return;
    CXCursor class = clang_getTypeDeclaration(clang_getCursorResultType(cursor));
    if (is_tag_cursor(class.kind))
        class = clang_getSpecializedCursorTemplate(class);
    if (class.kind == CXCursor_ClassTemplate && stands_beside(extractor, cursor, class))
        return;
    const char *name = entity->symbol.name + strlen(prefix);
    Influence influence =
        make_influence(trace_name(&extractor->record->trace, (Slice){name, strlen(name) - 1}),
                       part_of(extractor, cursor), NO_GUARD);
    vector_push(&extractor->record->influences, influence);
}

void note_influence(Extractor *extractor, CXCursor cursor, const Entity *entity, uint32_t part)
{
    note_member_specialization(extractor, cursor, entity, part);
    SymbolKind kind = entity->symbol.kind;
    bool defines_tag = kind_is_tag(kind) && clang_isCursorDefinition(cursor);
    bool is_function =
        kind == KIND_FUNCTION || (kind == KIND_METHOD && operator_sign(entity->symbol.name));
    if (entity->is_nameless || (is_declared_as_friend(extractor) && !is_function) ||
        !(is_function || (entity->in_tree && (defines_tag || entity->primary_id))))
        return;
    Influence influence =
        make_influence(recorded_name(extractor, entity->symbol.name), part, NO_GUARD);
    if (is_function) {
        note_function(extractor, cursor, entity, influence);
    } else if (defines_tag && entity->is_specialization) {
        note_class_specialization(extractor, cursor, influence);
    } else if (!defines_tag) {
        vector_push(&extractor->record->influences, influence);
    } else if (kind != KIND_ENUM && !entity->is_templated) {
        influence.kind = INFLUENCE_DEFINITION;
        guard_by(&influence.guard, qualified_name(extractor, entity));
        vector_push(&extractor->record->influences, influence);
    }
}
