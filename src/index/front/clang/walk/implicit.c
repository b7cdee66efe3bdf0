/* What the language calls where the text names nothing: in a range-for, a list in braces, a
 * defaulted comparison, a structured binding, a coroutine's promise, an inherited constructor and a
 * template's argument. special.c and objects.c have the rest. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/sharing.h"

typedef struct {
    Extractor *extractor;
    NameSighting sighting;
} HiddenCode;

/* `<=>` is taken apart by comparing the library's std::strong_ordering and its like with 0. */
static bool handles_ordering(Extractor *extractor, CXCursor function)
{
    const Entity *class =
        function.kind == CXCursor_FunctionDecl
            ? entity_of(extractor, class_of(clang_getArgType(clang_getCursorType(function), 0)))
            : entity_of(extractor, function)->scope;
    return class && string_starts_with(class->symbol.qualified, "std::") &&
           (slice_ends_with(slice_of(class->symbol.name), "_ordering") ||
            strstr(class->symbol.qualified, "__cmp_cat") ||
            strstr(class->symbol.name, "_CmpUnspecified"));
}

/* For code that the compiler wrote. All of its calls are put at one place. */
static enum CXChildVisitResult refer_to_hidden_call(CXCursor cursor, CXCursor parent,
                                                    CXClientData data)
{
    (void)parent;
    const HiddenCode *code = data;
    Extractor *extractor = code->extractor;
    if (cursor.kind != CXCursor_CallExpr)
        return CXChildVisit_Recurse;
    CXCursor called = clang_getCursorReferenced(cursor);
    const Entity *entity = entity_of(extractor, called);
    if (!entity || !kind_is_function(entity->symbol.kind) || handles_ordering(extractor, called))
        return CXChildVisit_Recurse;
    NameSighting sighting = code->sighting;
    sighting.roles |= (clang_CXXMethod_isVirtual(called) ? ROLE_VIRTUAL : 0) |
                      (called.kind == CXCursor_Constructor ? ROLE_UNLINKED : 0);
    refer_to(extractor, sighting, called);
    refer_through_special_member(extractor, cursor, called);
    return CXChildVisit_Recurse;
}

/* The comparison names both iterators, whose values are the calls of `begin` and `end`. */
static enum CXChildVisitResult refer_in_iterator(CXCursor cursor, CXCursor parent,
                                                 CXClientData data)
{
    (void)parent;
    const HiddenCode *code = data;
    CXCursor iterator = clang_getCursorReferenced(cursor);
    if (cursor.kind == CXCursor_DeclRefExpr && iterator.kind == CXCursor_VarDecl) {
        clang_visitChildren(iterator, refer_to_hidden_call, data);
        destroy_object(code->extractor, iterator);
    }
    return CXChildVisit_Recurse;
}

/* libclang shows only the loop's `*`. The other calls stand with it, at the colon. */
void refer_in_range_for(Extractor *extractor, CXCursor loop)
{
    CXCursor steps[LOOP_STEP_COUNT];
    if (!find_loop_steps(loop, steps))
        return;
    HiddenCode code = {extractor,
                       sighting_here(extractor, clang_getCursorLocation(steps[LOOP_STEP_COUNT - 1]),
                                     IMPLICIT_CALL)};
    clang_visitChildren(steps[0], refer_in_iterator, &code);
    for (size_t i = 0; i < LOOP_STEP_COUNT; i++) {
        refer_to_hidden_call(steps[i], loop, &code);
        clang_visitChildren(steps[i], refer_to_hidden_call, &code);
    }
}

void refer_in_promise(Extractor *extractor, CXCursor promise)
{
    if (!is_of_interest(extractor) || !map_add(&extractor->seen, (uintptr_t)promise.data[0]))
        return;
    HiddenCode code = {extractor,
                       sighting_here(extractor, clang_getCursorLocation(promise), IMPLICIT_CALL)};
    clang_visitChildren(promise, refer_to_hidden_call, &code);
    destroy_object(extractor, promise);
}

static enum CXChildVisitResult refer_in_body(CXCursor cursor, CXCursor parent, CXClientData code)
{
    (void)parent;
    if (cursor.kind == CXCursor_CompoundStmt)
        clang_visitChildren(cursor, refer_to_hidden_call, code);
    return CXChildVisit_Continue;
}

void refer_in_defaulted_comparison(Extractor *extractor, CXCursor function)
{
    HiddenCode code = {extractor, sighting_here(extractor, clang_getCursorLocation(function),
                                                IMPLICIT_CALL | ROLE_UNLINKED)};
    code.sighting.container = entity_of(extractor, function);
    clang_visitChildren(function, refer_in_body, &code);
}

/* Follows what the compiler put around a value. The value itself is left to the walk. */
static enum CXChildVisitResult refer_in_conversion(CXCursor cursor, CXCursor parent,
                                                   CXClientData data)
{
    Extractor *extractor = data;
    if (cursor.kind == CXCursor_UnexposedExpr)
        return CXChildVisit_Recurse;
    if (cursor.kind == CXCursor_InitListExpr)
        refer_in_braces(extractor, cursor);
    if (cursor.kind != CXCursor_CallExpr && cursor.kind != CXCursor_MemberRefExpr)
        return CXChildVisit_Continue;
    CXCursor called = clang_getCursorReferenced(cursor);
    CXSourceLocation location = clang_getCursorLocation(cursor);
    if (called.kind == CXCursor_Constructor) {
        /* What is left out is made at the closing brace. */
        NameSighting sighting = sighting_here(extractor, location, ROLE_USE | ROLE_CALL);
        sighting.roles |=
            slice_is(token_at(extractor, sighting.location.spelling), "}") ? ROLE_UNLINKED : 0;
        refer_to_constructor(extractor, sighting, called);
        refer_through_special_member(extractor, cursor, called);
    } else if (called.kind != CXCursor_ConversionFunction) {
        bool is_elided_copy = cursor.kind == CXCursor_CallExpr && clang_Cursor_isNull(called);
        return is_elided_copy ? CXChildVisit_Recurse : CXChildVisit_Continue;
    } else if (cursor.kind == CXCursor_MemberRefExpr && !location.int_data) {
        refer_to(extractor,
                 sighting_here(extractor, clang_getCursorLocation(parent), IMPLICIT_CALL), called);
    }
    return CXChildVisit_Recurse;
}

void refer_in_braces(Extractor *extractor, CXCursor list)
{
    CXType type = canonical_type(list);
    if (type.kind == CXType_Record && entity_of_type(extractor, type)->is_templated) {
        NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(list), 0);
        note_default_initializers(extractor, &sighting, type);
        note_complete_class(extractor, &sighting, clang_getTypeDeclaration(type));
    }
    visit_converted_values(list, refer_in_conversion, extractor);
}

static bool is_tree_class(Extractor *extractor, CXCursor class, const NameSighting *sighting)
{
    const Entity *entity = entity_of(extractor, class);
    return entity && entity->in_tree && kind_is_tag(entity->symbol.kind) &&
           !extractor_frame(extractor, 0)->is_inert &&
           part_sees(extractor, sighting->part, entity->home);
}

/* The language demands that they all lie in one class, which may be a base. */
static void add_bound_fields(Extractor *extractor, CXCursor class, Cursors *fields)
{
    Cursors bases = {0};
    list_fields(class, fields);
    if (!fields->count && is_tag_cursor(class.kind))
        list_bases(extractor, class, &bases);
    vector_each (base, &bases)
        add_bound_fields(extractor, *base, fields);
    vector_release(&bases);
}

void refer_in_binding(Extractor *extractor, const WalkFrame *bindings, CXCursor binding)
{
    CXType type = referred_type(clang_getCursorType(bindings->cursor));
    CXCursor class = class_of(type);
    NameSighting sighting =
        sighting_here(extractor, clang_getCursorLocation(binding), ROLE_USE | ROLE_IMPLICIT);
    if (!is_tree_class(extractor, class, &sighting))
        return;
    CXCursor get = find_member(extractor, class, "get", clang_isConstQualifiedType(type));
    Cursors fields = {0};
    if (get.kind == CXCursor_FunctionTemplate) {
        sighting.roles |= ROLE_CALL;
        refer_to(extractor, sighting, get);
    } else {
        add_bound_fields(extractor, class, &fields);
    }
    sighting.roles |= ROLE_READ;
    if (fields.count && bindings->children <= fields.count)
        refer_to(extractor, sighting, fields.items[bindings->children - 1]);
    vector_release(&fields);
}

/* 2 if the parameters are the same, 1 if they may become so in an instantiation, else 0. */
static int likeness(CXCursor inherited, CXCursor written)
{
    CXType wanted = canonical_type(inherited);
    CXType type = canonical_type(written);
    if (clang_getNumArgTypes(type) != clang_getNumArgTypes(wanted))
        return written.kind == CXCursor_FunctionTemplate;
    int result = 2;
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        CXType parameter = clang_getArgType(type, (unsigned)i);
        if (clang_equalTypes(parameter, clang_getArgType(wanted, (unsigned)i)))
            continue;
        if (innermost_type(parameter).kind != CXType_Unexposed)
            return 0;
        result = 1;
    }
    return result;
}

/* The compiler makes a constructor for the heir, which keeps the name of the base. In a template
 * that base may be one of the arguments. */
void refer_to_inherited_constructor(Extractor *extractor, NameSighting sighting, CXCursor inherited)
{
    Slice name = slice_of(entity_of(extractor, inherited)->symbol.name);
    CXCursor heir = clang_getCursorSemanticParent(inherited);
    CXType type = clang_getCursorType(heir);
    Cursors written = {0};
    find_members(extractor, heir, name, &written);
    for (int i = 0; !written.count && i < clang_Type_getNumTemplateArguments(type); i++)
        find_members(extractor, class_of(clang_Type_getTemplateArgumentAsType(type, (unsigned)i)),
                     name, &written);
    int best = 1;
    vector_each (constructor, &written)
        best = MAX(best, likeness(inherited, *constructor));
    vector_each (constructor, &written)
        if (likeness(inherited, *constructor) == best)
            refer_to(extractor, sighting, *constructor);
    vector_release(&written);
    refer_to_parts_of_heir(extractor, sighting, heir, name.data);
}

/* Nothing says which constructor a template's argument goes to, so each counts that takes one. */
static void refer_to_converting_constructors(Extractor *extractor, CXCursor value, CXCursor class)
{
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(value), IMPLICIT_CALL);
    if (!is_tree_class(extractor, class, &sighting))
        return;
    Cursors constructors = {0};
    find_members(extractor, class, slice_of(entity_of(extractor, class)->symbol.name),
                 &constructors);
    vector_each (constructor, &constructors)
        if (clang_getNumArgTypes(clang_getCursorType(*constructor)) == 1 &&
            !copies_or_moves(*constructor))
            refer_to(extractor, sighting, *constructor);
    vector_release(&constructors);
}

typedef struct {
    Extractor *extractor;
    CXCursor value;
} TemplateArgument;

/* The parameter's class is a template if its arguments are deduced, as in `template <Text name>`.
 */
static enum CXChildVisitResult convert_argument(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const TemplateArgument *argument = data;
    if (cursor.kind == CXCursor_NonTypeTemplateParameter)
        return CXChildVisit_Recurse;
    if (parent.kind != CXCursor_NonTypeTemplateParameter)
        return clang_isStatement(cursor.kind) ? CXChildVisit_Break : CXChildVisit_Continue;
    if (cursor.kind == CXCursor_TypeRef || cursor.kind == CXCursor_TemplateRef)
        refer_to_converting_constructors(argument->extractor, argument->value,
                                         cursor.kind == CXCursor_TypeRef
                                             ? class_of(clang_getCursorType(cursor))
                                             : clang_getCursorReferenced(cursor));
    return CXChildVisit_Continue;
}

/* In `code<"warn">()` no cursor shows the constructor that makes the parameter's class. */
void refer_in_template_argument(Extractor *extractor, CXCursor reference, CXCursor value)
{
    if (extractor->has_constraints && canonical_type(value).kind != CXType_Record)
        clang_visitChildren(pattern_of(extractor, clang_getCursorReferenced(reference)),
                            convert_argument, &(TemplateArgument){extractor, value});
}
