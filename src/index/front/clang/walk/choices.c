/* Records which overload each call chose, and what a *rival* would have to take to do as well.
 * The sharing check rejects a unit if only a plain parse would have seen such a rival. See
 * CallChoice in prelude/check/overloads.h. */
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"
#include "text/words.h"

#include <stdio.h>

enum { MOST_ALTERNATIVES = 8 };

/* What a rival could take in one position, and do as well as the chosen function. */
typedef struct {
    uint32_t takes[MOST_ALTERNATIVES];
    size_t count;
    bool is_converted_by_function, is_class;
} Alternatives;

/* A choice whose rows are being worked out. So far it has what the chosen function takes. */
typedef struct {
    CallChoice choice;
    CXCursor whole; /* the null cursor unless it is a call that libclang shows */
    CXCursor arguments[COMPARED_PARAMETERS];
    CXType parameters[COMPARED_PARAMETERS];
    size_t known;   /* how many of those arguments are */
    uint32_t scope; /* of the chosen function, or NONE for a member */
    bool is_exact;  /* it is more specialized than any generic template, and takes the arguments as
                       they are */
    Alternatives alternatives[COMPARED_PARAMETERS];
} Call;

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
        *is_converted_by_function |= is_call && !copies_or_moves(called);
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

static void allow_bases(Extractor *extractor, CXType class, Alternatives *alternatives)
{
    uint32_t chosen = alternatives->takes[0];
    Cursors bases = {0};
    list_bases(extractor, clang_getTypeDeclaration(class), &bases);
    for (size_t i = 0; i < bases.count && alternatives->takes[0] != TAKES_ANYTHING; i++) {
        uint32_t base = taken_class(extractor, entity_of(extractor, bases.items[i]));
        if (base != chosen)
            list_bases(extractor, bases.items[i], &bases);
        allow(alternatives, i < (size_t)2 * MOST_ALTERNATIVES ? base : TAKES_ANYTHING);
    }
    vector_release(&bases);
}

static bool is_same_type(CXType left, CXType right)
{
    return left.kind == right.kind &&
           clang_equalTypes(clang_getUnqualifiedType(left), clang_getUnqualifiedType(right));
}

static uint32_t hash_of_spelling(Extractor *extractor, CXType type)
{
    uint32_t hash = map_get(&extractor->spellings, (uintptr_t)type.data[0]);
    if (hash == NONE) {
        CXString spelling = clang_getTypeSpelling(type);
        hash = (uint32_t)(hash_string(clang_getCString(spelling)) >> 33);
        clang_disposeString(spelling);
        map_put(&extractor->spellings, (uintptr_t)type.data[0], hash);
    }
    return hash;
}

/* Equal for two values only if overloading treats them alike. Beside the type, that takes whether
 * a value is an lvalue or a null pointer. Where libclang does not tell, the key is like no other.
 */
static uint64_t key_of_value(Extractor *extractor, CXCursor value)
{
    CXType type = canonical_type(value);
    uint64_t key = map_pair(value.kind, hash_of_spelling(extractor, type));
    if (value.kind == CXCursor_IntegerLiteral) {
        Slice text = token_at(extractor, spelling_of(extractor, clang_getCursorLocation(value)));
        return hash_add_number(key, !text.length || *text.data < '1' || *text.data > '9');
    }
    CXType result =
        value.kind == CXCursor_CallExpr
            ? clang_getCanonicalType(clang_getCursorResultType(clang_getCursorReferenced(value)))
            : (CXType){.kind = CXType_Invalid};
    bool is_told = result.kind != CXType_Invalid || value.kind == CXCursor_DeclRefExpr ||
                   value.kind == CXCursor_MemberRefExpr || type.kind != CXType_Record;
    return hash_add_number(key, is_told ? result.kind : clang_getCursorLocation(value).int_data);
}

/* Adds what could take an argument as well as the chosen function does: its own class, and the
 * bases on the way. */
static void take_argument(Extractor *extractor, Call *call, size_t position)
{
    CallChoice *choice = &call->choice;
    Alternatives *alternatives = &call->alternatives[position];
    CXCursor value =
        written_value(call->arguments[position], &alternatives->is_converted_by_function);
    CXType type = canonical_type(value);
    CXType inner = innermost_type(type);
    const Entity *class = entity_of_type(extractor, inner);
    uint32_t own = taken_type(extractor, inner);
    choice->key = hash_add_number(choice->key, key_of_value(extractor, value));
    bool is_formless = value.kind == CXCursor_InitListExpr || type.kind == CXType_NullPtr ||
                       type.kind == CXType_Overload;
    choice->is_converted |= is_formless || alternatives->is_converted_by_function ||
                            (own != choice->takes[position] && own == TAKES_NO_CLASS);
    if ((type.kind == CXType_Record && !alternatives->is_converted_by_function) ||
        type.kind == CXType_Enum)
        choice->pointers &= (uint8_t)~(1U << position);
    choice->lacks_classes &= inner.kind == CXType_Enum || inner.kind <= CXType_LastBuiltin;
    alternatives->is_class = type.kind == CXType_Record;
    bool is_as_it_is = is_same_type(type, referred_type(call->parameters[position]));
    call->is_exact &= is_as_it_is;
    choice->beats_generic &=
        is_as_it_is || is_array_type(type) || type.kind == CXType_FunctionProto;
    choice->is_found_by_arguments |=
        class && !choice->viewpoint.is_qualified && namespace_of(extractor, class) == call->scope;
    if (is_formless)
        allow(alternatives, TAKES_FORMLESS);
    if (own == choice->takes[position])
        return;
    allow(alternatives, own);
    if (alternatives->is_converted_by_function)
        allow(alternatives, TAKES_NO_CLASS);
    if (inner.kind == CXType_Record)
        allow_bases(extractor, inner, alternatives);
}

static NamespaceSet namespaces_of_type(Extractor *extractor, CXType type);

/* Those of the class, of its bases and of its template arguments. */
static NamespaceSet namespaces_of_class(Extractor *extractor, CXCursor class)
{
    NamespaceSet *set = extractor_recall(extractor, &extractor->associated, class);
    if (set)
        return *set;
    /* A class may be an argument of its own base, so it is remembered before those are known. */
    set = extractor_remember(extractor, &extractor->associated, class, sizeof *set);
    const Entity *entity = entity_of(extractor, class);
    *set = namespace_set_of(&extractor->record->trace, namespace_of(extractor, entity));
    CXType type = canonical_type(class);
    for (int i = 0, count = clang_Type_getNumTemplateArguments(type); i < count; i++)
        *set |=
            namespaces_of_type(extractor, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
    Cursors bases = {0};
    if (class.kind != CXCursor_EnumDecl)
        list_bases(extractor, class, &bases);
    vector_each (base, &bases)
        *set |= namespaces_of_class(extractor, *base);
    vector_release(&bases);
    return *set;
}

static NamespaceSet namespaces_of_type(Extractor *extractor, CXType type)
{
    CXType inner = innermost_type(type);
    if (inner.kind == CXType_Record || inner.kind == CXType_Enum)
        return namespaces_of_class(extractor, clang_getTypeDeclaration(inner)) |
               (referred_type(type).kind == CXType_MemberPointer ? ALL_NAMESPACES : 0);
    bool is_plain = inner.kind != CXType_FunctionProto && inner.kind != CXType_Overload &&
                    referred_type(type).kind != CXType_MemberPointer;
    return is_plain ? 0 : ALL_NAMESPACES;
}

/* A unit's own calls come after all that its prelude declares, so only a prelude needs these. */
static NamespaceSet associated_namespaces(Extractor *extractor, const Call *call)
{
    if (!extractor->is_prelude || call->choice.viewpoint.is_qualified)
        return 0;
    bool is_shown = !clang_Cursor_isNull(call->whole);
    if (!is_shown && call->known < call->choice.count)
        return ALL_NAMESPACES;
    NamespaceSet set = 0;
    for (unsigned i = 0; i < call->choice.count; i++) {
        CXCursor argument =
            is_shown ? clang_Cursor_getArgument(call->whole, i) : call->arguments[i];
        set |=
            namespaces_of_type(extractor, canonical_type(written_value(argument, &(bool){false})));
    }
    return set;
}

/* C++20 may rewrite `a != b` as `!(b == a)`, and `a < b` as `0 < (b <=> a)`. Gives the signs of the
 * operators that may compete with this one in either order. */
static const char *rewritten_signs(const char *sign)
{
    if (list_has("== !=", slice_of(sign)))
        return "== !=";
    if (string_equal(sign, "<=>"))
        return "<=> < > <= >=";
    return list_has("< > <= >=", slice_of(sign)) ? "<=>" : "";
}

static CallChoice reversed(CallChoice choice)
{
    uint32_t left = choice.takes[0];
    choice.takes[0] = choice.takes[1];
    choice.takes[1] = left;
    choice.pointers = (uint8_t)((choice.pointers & ~3U) | (choice.pointers & 1U) << 1 |
                                (choice.pointers & 2U) >> 1);
    choice.is_reversed = true;
    return choice;
}

static void add_row(Extractor *extractor, CallChoice choice, const char *signs)
{
    ParseRecord *record = extractor->record;
    uint32_t own = choice.name;
    vector_push(&record->choices, choice);
    for (size_t length; (length = strcspn(signs, " ")); signs += length + (signs[length] != 0)) {
        char name[sizeof "operator<=>"];
        snprintf(name, sizeof name, "operator%.*s", (int)length, signs);
        choice.name = recorded_name(extractor, name);
        if (choice.name != own)
            vector_push(&record->choices, choice);
        vector_push(&record->choices, reversed(choice));
    }
}

/* Adds a row for each combination. The choice's key so far stands for the function alone. */
static void add_choices(Extractor *extractor, Call *call, const NameSighting *sighting)
{
    CallChoice *choice = &call->choice;
    Alternatives *all = call->alternatives;
    const Entity *container = sighting->container;
    choice->pointers = UINT8_MAX;
    choice->viewpoint.part = sighting->part;
    if (!choice->viewpoint.is_qualified)
        choice->viewpoint.within =
            namespace_of(extractor, enclosing_namespace(extractor, container));
    choice->written_in = container && is_instantiating(extractor) ? definition_key(container) : 0;
    choice->is_converted = call->known < choice->count;
    choice->lacks_classes = call->known == choice->count;
    call->is_exact &= call->known == choice->count;
    bool has_plain_argument = false;
    for (size_t i = 0; i < COMPARED_PARAMETERS; i++) {
        all[i] = (Alternatives){{choice->takes[i]}, .count = 1};
        if (i >= call->known)
            continue;
        take_argument(extractor, call, i);
        has_plain_argument |=
            choice->takes[i] == TAKES_NO_CLASS && !all[i].is_converted_by_function;
    }
    for (unsigned i = COMPARED_PARAMETERS; i < choice->count && !clang_Cursor_isNull(call->whole);
         i++) {
        CXCursor value = written_value(clang_Cursor_getArgument(call->whole, i), &(bool){false});
        choice->key = hash_add_number(choice->key, key_of_value(extractor, value));
    }
    const char *sign = operator_sign(trace_name_text(&extractor->record->trace, choice->name));
    const char *signs =
        extractor->has_constraints && sign && choice->count == 2 ? rewritten_signs(sign) : "";
    if (*signs) {
        choice->key = hash_add_slice(choice->key, token_at(extractor, sighting->location.spelling));
    }
    uint64_t place = map_pair(
        choice->viewpoint.within + choice->viewpoint.is_qualified * (NONE / 2), sighting->part);
    if (!map_add(&extractor->seen, hash_add_number(choice->key, place)))
        return;
    choice->associated = associated_namespaces(extractor, call);
    choice->beats_generic |= call->is_exact && !*signs;
    /* Conversions by two functions tie, and then another argument decides. */
    size_t combinations = 1;
    for (size_t i = 0; i < COMPARED_PARAMETERS; i++) {
        if (all[i].is_converted_by_function && has_plain_argument)
            allow(&all[i], all[i].is_class ? TAKES_CONVERSION : TAKES_FORMLESS);
        choice->is_converted |= i < choice->count && all[i].takes[0] == TAKES_ANYTHING;
        combinations *= all[i].count;
    }
    for (size_t number = 0; number < combinations; number++) {
        for (size_t i = 0, rest = number; i < COMPARED_PARAMETERS; rest /= all[i++].count)
            choice->takes[i] = all[i].takes[rest % all[i].count];
        add_row(extractor, *choice, signs);
    }
}

typedef struct {
    CXCursor scope;
    unsigned start, name; /* raw locations */
} Qualifier;

/* The children after the qualifier are the template's arguments, which stand after the name. */
static enum CXChildVisitResult take_qualifier(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Qualifier *qualifier = data;
    unsigned place = clang_getCursorLocation(cursor).int_data;
    if (cursor.kind != CXCursor_NamespaceRef ||
        (place != qualifier->start && place > qualifier->name))
        return CXChildVisit_Break;
    qualifier->scope = clang_getCursorReferenced(cursor);
    return CXChildVisit_Continue;
}

/* The namespace that the name is written with, or NULL. */
static const Entity *qualifier_of(Extractor *extractor, CXCursor name)
{
    Qualifier qualifier = {clang_getNullCursor(), cursor_start(name).int_data,
                           clang_getCursorLocation(name).int_data};
    if (name.kind == CXCursor_DeclRefExpr && qualifier.start != qualifier.name)
        clang_visitChildren(name, take_qualifier, &qualifier);
    return namespace_behind(extractor, qualifier.scope);
}

/* An object counts as the first argument, and `...` takes anything. */
static void take_parameters(Extractor *extractor, CXCursor function, const Entity *entity,
                            Call *call)
{
    bool is_member = entity->symbol.kind != KIND_FUNCTION;
    CXType type = canonical_type(function);
    int count = count_written_arguments(call->whole);
    call->choice.count =
        (uint8_t)MIN(count < 0 ? clang_getNumArgTypes(type) + is_member : count, UINT8_MAX);
    call->known = (size_t)MAX(0, MIN(count, COMPARED_PARAMETERS));
    for (unsigned i = 0; i < MIN(call->choice.count, COMPARED_PARAMETERS); i++) {
        call->parameters[i] = i < is_member
                                  ? canonical_type(clang_getCursorSemanticParent(function))
                                  : clang_getArgType(type, i - is_member);
        call->choice.takes[i] = call->parameters[i].kind == CXType_Invalid
                                    ? TAKES_ANYTHING
                                    : taken_type(extractor, call->parameters[i]);
        call->arguments[i] = clang_Cursor_getArgument(call->whole, i);
    }
}

void note_chosen_overload(Extractor *extractor, const NameSighting *sighting, CXCursor function,
                          uint64_t key)
{
    const Entity *entity = entity_of(extractor, function);
    CXCursor name = extractor_frame(extractor, 0)->cursor;
    bool is_member = entity->symbol.kind != KIND_FUNCTION;
    /* A member has rivals outside its class only if it is called as an operator. */
    const char *sign = operator_sign(entity->symbol.name);
    if (is_member && (!sign || strchr(" ([", *sign) || string_equal(sign, "=") ||
                      string_equal(sign, "->") || name.kind != CXCursor_DeclRefExpr))
        return;
    const WalkFrame *around = call_around(extractor, function);
    CXCursor pattern = pattern_of(extractor, function);
    Call call = {.choice = {.key = key,
                            .chosen = entity->symbol.id,
                            .name = recorded_name(extractor, entity->symbol.name),
                            .in_tree = entity->in_tree || lies_in_tree(extractor, sighting),
                            .beats_generic = !extractor->has_constraints && !is_member &&
                                             is_generic_function(extractor, pattern, entity)},
                 .whole = around ? around->cursor : clang_getNullCursor(),
                 .scope = is_member ? NONE : namespace_of(extractor, entity),
                 .is_exact =
                     pattern.kind != CXCursor_FunctionTemplate && !entity->is_specialization};
    /* A template that takes one `Box<T>` is more specialized than any generic one. */
    CXType type = canonical_type(pattern);
    call.is_exact |= clang_getNumArgTypes(type) == 1 && !is_member &&
                     taken_type(extractor, clang_getArgType(type, 0)) >= TAKES_NAME;
    const Entity *qualifier = is_member ? NULL : qualifier_of(extractor, name);
    if (qualifier)
        call.choice.viewpoint = (Viewpoint){namespace_of(extractor, qualifier), NONE, true};
    take_parameters(extractor, function, entity, &call);
    add_choices(extractor, &call, sighting);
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
        /* A template's operation on dependent values is chosen in its instantiations. */
        if (frame->is_inert && canonical_type(frame->cursor).kind == CXType_Dependent)
            return;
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
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(frame->cursor), 0);
    Call call = {.choice = {.key = hash_string(name),
                            .name = recorded_name(extractor, name),
                            .count = (uint8_t)operands.count,
                            .in_tree = true},
                 .whole = clang_getNullCursor(),
                 .scope = NONE,
                 .arguments = {operands.items[0], operands.items[1]},
                 .known = operands.count};
    add_choices(extractor, &call, &sighting);
}
