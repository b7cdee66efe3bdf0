/* Special members, which the language calls without naming them: default, copy and move
 * constructors, assignments and destructors. libclang shows no call of a destructor, and none of
 * what a constructor does to the bases and fields that it does not mention. So the language's rules
 * are applied here to the classes.
 *
 * A member that the compiler writes has no text and no symbol. What it calls counts at its caller:
 *
 *     struct Room { Door door; };
 *     void visit() { Room room; }      visit calls Door::~Door, at `room`
 *
 * The same goes for `= default` in a template, whose instantiations the walk never meets. Only the
 * tree's functions are passed on in that way, or each variable would call all of the library's. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/sharing.h"

#define UNNAMED_CALL (IMPLICIT_CALL | ROLE_UNLINKED)

/* Each move comes just after its copy, so `special - 1` falls back from the one to the other. */
typedef enum {
    SPECIAL_CONSTRUCT,
    SPECIAL_COPY,
    SPECIAL_MOVE,
    SPECIAL_COPY_ASSIGN,
    SPECIAL_MOVE_ASSIGN,
    SPECIAL_DESTROY,
    SPECIAL_NONE
} Special;

/* What is known of one class. The lists are by Special, and lie in the extractor's arena. */
typedef struct {
    Cursors written[SPECIAL_NONE];
    /* What the compiler's own member would run. A class stands for its default initializers. */
    Cursors passed_on[SPECIAL_NONE];
    Cursors bases; /* see bases_of */
    Cursors virtual_bases;
    bool knows_written, knows_bases, knows_passed_on[SPECIAL_NONE];
} Specials;

static Special special_of(CXCursor function)
{
    enum CXCursorKind kind = function_kind(function);
    if (kind == CXCursor_Destructor)
        return SPECIAL_DESTROY;
    if (kind == CXCursor_CXXMethod && clang_CXXMethod_isCopyAssignmentOperator(function))
        return SPECIAL_COPY_ASSIGN;
    if (kind == CXCursor_CXXMethod && clang_CXXMethod_isMoveAssignmentOperator(function))
        return SPECIAL_MOVE_ASSIGN;
    if (kind != CXCursor_Constructor)
        return SPECIAL_NONE;
    if (clang_CXXConstructor_isCopyConstructor(function))
        return SPECIAL_COPY;
    if (clang_CXXConstructor_isMoveConstructor(function))
        return SPECIAL_MOVE;
    return clang_CXXConstructor_isDefaultConstructor(function) ? SPECIAL_CONSTRUCT : SPECIAL_NONE;
}

static Specials *specials_of(Extractor *extractor, CXCursor class)
{
    Specials *specials = extractor_recall(extractor, &extractor->specials, class);
    return specials ? specials
                    : extractor_remember(extractor, &extractor->specials, class, sizeof *specials);
}

static Cursors keep(Extractor *extractor, Cursors *list)
{
    Cursors kept = {.count = list->count};
    kept.items = arena_copy(&extractor->arena, list->items, list->count, sizeof *list->items);
    vector_release(list);
    return kept;
}

/* A template loses to a plain function, and `X(X &)` to `X(const X &)`. */
static bool is_second_choice(CXCursor function)
{
    CXType parameter = clang_getArgType(canonical_type(function), 0);
    return function.kind == CXCursor_FunctionTemplate ||
           (parameter.kind == CXType_LValueReference &&
            !clang_isConstQualifiedType(clang_getPointeeType(parameter)));
}

static enum CXChildVisitResult add_special(CXCursor cursor, CXCursor parent, CXClientData lists)
{
    (void)parent;
    Special special = special_of(cursor);
    if (special == SPECIAL_NONE)
        return CXChildVisit_Continue;
    Cursors *list = (Cursors *)lists + special;
    if (list->count && is_second_choice(list->items[0]) && !is_second_choice(cursor))
        list->count = 0;
    if (!list->count || is_second_choice(list->items[0]) == is_second_choice(cursor))
        vector_push(list, cursor);
    return CXChildVisit_Continue;
}

/* By Special. There are several of one kind only where constraints choose among them. */
static const Cursors *written_in(Extractor *extractor, CXCursor class)
{
    Specials *specials = specials_of(extractor, class);
    if (specials->knows_written)
        return specials->written;
    specials->knows_written = true;
    if (is_instantiation(extractor, class)) {
        memcpy(specials->written, written_in(extractor, pattern_of(extractor, class)),
               sizeof specials->written);
        return specials->written;
    }
    clang_visitChildren(clang_getCursorDefinition(class), add_special, specials->written);
    for (Special special = 0; special < SPECIAL_NONE; special++)
        specials->written[special] = keep(extractor, &specials->written[special]);
    return specials->written;
}

static bool is_move(Special special)
{
    return special == SPECIAL_MOVE || special == SPECIAL_MOVE_ASSIGN;
}

/* The compiler writes no move for a class that has a copy, the other move or a destructor. */
static Special what_serves_for(const Cursors *written, Special wanted)
{
    if (!is_move(wanted) || written[wanted].count)
        return wanted;
    for (Special other = SPECIAL_COPY; other < SPECIAL_NONE; other++)
        if (written[other].count)
            return wanted - 1;
    return wanted;
}

static bool holds(const Cursors *list, CXCursor cursor)
{
    vector_each (item, list)
        if (item->data[0] == cursor.data[0])
            return true;
    return false;
}

static void add_once(Extractor *extractor, Cursors *list, CXCursor cursor, bool is_passed_on)
{
    if ((!is_passed_on || entity_of(extractor, cursor)->in_tree) && !holds(list, cursor))
        vector_push(list, cursor);
}

static const Cursors *passed_on_by(Extractor *extractor, CXCursor class, Special special);

/* Adds what runs first when this is done to an object of the class. */
static void add_calls(Extractor *extractor, CXCursor class, Special special, bool is_passed_on,
                      Cursors *calls)
{
    const Entity *entity = entity_of(extractor, class);
    if (!entity)
        return;
    const Cursors *written = written_in(extractor, class);
    special = what_serves_for(written, special);
    bool is_instance = entity->is_templated && is_instantiation(extractor, class);
    bool passes_on = !written[special].count;
    vector_each (function, &written[special]) {
        if (clang_CXXMethod_isDeleted(*function))
            continue;
        add_once(extractor, calls, *function, is_passed_on);
        passes_on |= is_instance && clang_CXXMethod_isDefaulted(*function);
    }
    if (special == SPECIAL_CONSTRUCT && is_instance)
        add_once(extractor, calls, class, true);
    const Cursors *inner = passes_on ? passed_on_by(extractor, class, special) : &(Cursors){0};
    vector_each (call, inner)
        add_once(extractor, calls, *call, false);
}

static enum CXChildVisitResult note_last_value(CXCursor cursor, CXCursor parent, CXClientData ends)
{
    *(bool *)ends =
        clang_isExpression(cursor.kind) &&
        clang_getCursorExtent(cursor).end_int_data == clang_getCursorExtent(parent).end_int_data;
    return CXChildVisit_Continue;
}

/* In an instantiation the value may not have been instantiated, so the text is asked too. */
static bool has_default_value(Extractor *extractor, CXCursor field)
{
    Lexer lexer = lexer_after(extractor, spelling_of(extractor, clang_getCursorLocation(field)));
    Slice word = lexer_take(&lexer);
    for (size_t depth = 0; word.length && (depth || slice_is(word, "[")); word = lexer_take(&lexer))
        depth = depth + slice_is(word, "[") - slice_is(word, "]");
    bool has_value = slice_is(word, "=") || slice_is(word, "{");
    if (!has_value && !entity_of(extractor, clang_getCursorSemanticParent(field))->is_templated)
        clang_visitChildren(field, note_last_value, &has_value);
    return has_value;
}

/* The direct bases, and the virtual ones at any depth, which the most derived class makes. */
static const Specials *bases_of(Extractor *extractor, CXCursor class)
{
    Specials *specials = specials_of(extractor, class);
    if (specials->knows_bases)
        return specials;
    specials->knows_bases = true;
    Cursors bases = {0};
    Cursors virtual_bases = {0};
    list_bases(extractor, class, &bases);
    size_t direct = bases.count;
    if (direct)
        list_virtual_bases(extractor, class, &virtual_bases);
    for (size_t i = 0; i < direct; i++) {
        const Specials *base = bases_of(extractor, bases.items[i]);
        vector_each (inherited, &base->virtual_bases) {
            add_once(extractor, &virtual_bases, *inherited, false);
            add_once(extractor, &bases, *inherited, false);
        }
    }
    specials->bases = keep(extractor, &bases);
    specials->virtual_bases = keep(extractor, &virtual_bases);
    return specials;
}

/* Does this to each base and field of the class, but for those that are `mentioned`. */
static void add_calls_of_parts(Extractor *extractor, CXCursor class, Special special,
                               const Cursors *mentioned, bool is_passed_on, Cursors *calls)
{
    if (entity_of(extractor, class)->symbol.kind == KIND_UNION || class.kind == CXCursor_UnionDecl)
        return;
    const Specials *specials = bases_of(extractor, class);
    vector_each (base, &specials->bases)
        if (!holds(mentioned, *base))
            add_calls(extractor, *base, special, is_passed_on, calls);
    Cursors fields = {0};
    list_fields(class, &fields);
    vector_each (field, &fields) {
        CXType type = canonical_type(*field);
        CXCursor part = class_of_object(type);
        if (clang_Cursor_isNull(part) || holds(mentioned, *field) ||
            (special == SPECIAL_CONSTRUCT && has_default_value(extractor, *field)))
            continue;
        bool is_copied = is_move(special) && clang_isConstQualifiedType(type);
        add_calls(extractor, part, is_copied ? special - 1 : special, is_passed_on, calls);
    }
    vector_release(&fields);
}

static const Cursors *passed_on_by(Extractor *extractor, CXCursor class, Special special)
{
    Specials *specials = specials_of(extractor, class);
    if (!specials->knows_passed_on[special]) {
        specials->knows_passed_on[special] = true;
        Cursors calls = {0};
        add_calls_of_parts(extractor, class, special, &(Cursors){0}, true, &calls);
        specials->passed_on[special] = keep(extractor, &calls);
    }
    return &specials->passed_on[special];
}

/* These are the functions as they were written, so the calls lead to no instantiation. */
static void emit_call(Extractor *extractor, const NameSighting *sighting, CXCursor called)
{
    Entity *entity = entity_of(extractor, called);
    if (!kind_is_function(entity->symbol.kind))
        note_default_initializers(extractor, sighting, canonical_type(called));
    else if ((entity->in_tree || lies_in_tree(extractor, sighting)) &&
             emit(extractor, sighting, entity))
        note_need(extractor, sighting, entity);
}

static void emit_calls(Extractor *extractor, NameSighting sighting, const Cursors *calls)
{
    sighting.roles = UNNAMED_CALL;
    vector_each (called, calls)
        emit_call(extractor, &sighting, *called);
}

bool refer_to_destructor(Extractor *extractor, CXSourceLocation location, CXCursor class,
                         uint32_t roles)
{
    Cursors calls = {0};
    add_calls(extractor, class, SPECIAL_DESTROY, false, &calls);
    if (!calls.count)
        return false;
    NameSighting sighting = sighting_here(extractor, location, 0);
    const Cursors *own = &written_in(extractor, class)[SPECIAL_DESTROY];
    vector_each (called, &calls) {
        sighting.roles = holds(own, *called) ? roles : UNNAMED_CALL;
        if (!clang_CXXMethod_isVirtual(*called))
            sighting.roles &= ~(uint32_t)ROLE_VIRTUAL;
        emit_call(extractor, &sighting, *called);
    }
    vector_release(&calls);
    return own->count > 0;
}

void refer_through_special_member(Extractor *extractor, CXCursor call, CXCursor function)
{
    Special special = clang_CXXMethod_isDefaulted(function) ? special_of(function) : SPECIAL_NONE;
    if (special == SPECIAL_NONE || !is_of_interest(extractor))
        return;
    CXCursor class = clang_getCursorSemanticParent(function);
    if (!entity_of(extractor, function)->is_nameless && !is_instantiation(extractor, class))
        return;
    const Cursors *calls = passed_on_by(extractor, class, special);
    if (calls->count)
        emit_calls(extractor, sighting_here(extractor, clang_getCursorLocation(call), 0), calls);
}

/* As `name` in `[name = value]`. The walk sees what makes such a capture. */
static bool has_own_value(Extractor *extractor, FileOffset capture)
{
    Slice before = text_before(extractor, capture);
    Slice next = token_after(extractor, capture);
    return before.length && strchr("[,.", *before.data) && next.length == 1 &&
           strchr("=({", *next.data);
}

/* Each capture is a field of the lambda's class, and stands at its name or at the `=` of `[=]`. */
void refer_in_captures(Extractor *extractor, CXCursor lambda)
{
    if (!is_of_interest(extractor))
        return;
    Cursors captures = {0};
    list_fields(class_of_object(canonical_type(lambda)), &captures);
    vector_each (capture, &captures) {
        Cursors calls = {0};
        add_calls(extractor, class_of_object(canonical_type(*capture)), SPECIAL_COPY, false,
                  &calls);
        if (!calls.count)
            continue;
        NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(*capture), 0);
        if (!has_own_value(extractor, sighting.location.spelling))
            emit_calls(extractor, sighting, &calls);
        vector_release(&calls);
    }
    vector_release(&captures);
}

void refer_to_parts_of_heir(Extractor *extractor, NameSighting sighting, CXCursor heir,
                            const char *base_name)
{
    Cursors mentioned = {0};
    const Specials *specials = bases_of(extractor, heir);
    vector_each (base, &specials->bases)
        if (string_equal(entity_of(extractor, *base)->symbol.name, base_name))
            vector_push(&mentioned, *base);
    Cursors calls = {0};
    add_calls_of_parts(extractor, heir, SPECIAL_CONSTRUCT, &mentioned, true, &calls);
    emit_calls(extractor, sighting, &calls);
    vector_release(&calls);
    vector_release(&mentioned);
}

typedef struct {
    Cursors mentioned; /* fields, and the classes that are constructed without one */
    bool follows_field;
    bool is_unresolved; /* a template constructs something, and it does not show what */
} Initializers;

static enum CXChildVisitResult add_initializer(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Initializers *initializers = data;
    if (cursor.kind == CXCursor_MemberRef) {
        vector_push(&initializers->mentioned, clang_getCursorReferenced(cursor));
    } else if (clang_isExpression(cursor.kind) && !initializers->follows_field) {
        CXCursor class = class_of_object(canonical_type(cursor));
        initializers->is_unresolved |= clang_Cursor_isNull(class);
        vector_push(&initializers->mentioned, class);
    }
    initializers->follows_field = cursor.kind == CXCursor_MemberRef;
    return CXChildVisit_Continue;
}

/* A `delete` through a pointer to a base leaves it to the virtual destructor to call the
 * `operator delete` of the object's own class. Of the usual forms, the plain one comes first. */
static void add_own_deallocator(Extractor *extractor, CXCursor class, Cursors *calls)
{
    Cursors forms = {0};
    find_members(extractor, class, slice_of("operator delete"), &forms);
    const CXCursor *chosen = NULL;
    vector_each (form, &forms)
        if (forms.count == 1 || clang_Cursor_getNumArguments(*form) == 1)
            chosen = form;
    if (chosen && entity_of(extractor, *chosen)->scope == entity_of(extractor, class))
        vector_push(calls, *chosen);
    vector_release(&forms);
}

void refer_to_parts(Extractor *extractor, CXCursor function, const NameSighting *name,
                    const Entity *entity)
{
    Special special = clang_CXXMethod_isDefaulted(function) ? special_of(function) : SPECIAL_NONE;
    bool constructs = entity->symbol.kind == KIND_CONSTRUCTOR && special == SPECIAL_NONE;
    if (constructs || entity->symbol.kind == KIND_DESTRUCTOR)
        special = constructs ? SPECIAL_CONSTRUCT : SPECIAL_DESTROY;
    if (special == SPECIAL_NONE || !is_of_interest(extractor) ||
        clang_CXXMethod_isDeleted(function))
        return;
    CXCursor class = clang_getCursorSemanticParent(function);
    Initializers initializers = {0};
    if (constructs)
        clang_visitChildren(function, add_initializer, &initializers);
    bool may_delegate = holds(&initializers.mentioned, class) ||
                        (initializers.is_unresolved && extractor_frame(extractor, 0)->is_inert);
    Cursors calls = {0};
    if (!may_delegate)
        add_calls_of_parts(extractor, class, special, &initializers.mentioned, false, &calls);
    if (special == SPECIAL_DESTROY && (entity->symbol.flags & SYMBOL_OVERRIDE))
        add_own_deallocator(extractor, class, &calls);
    NameSighting sighting = *name;
    sighting.container = extractor_frame(extractor, 0)->container;
    emit_calls(extractor, sighting, &calls);
    vector_release(&calls);
    vector_release(&initializers.mentioned);
}
