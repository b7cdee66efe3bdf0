/* What the language uses where the text names nothing: in a range-for, new and delete, a structured
 * binding, and the call of an inherited constructor. */
#include "index/front/clang/walk/extractor.h"

static enum CXChildVisitResult find_begin(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    CXCursor called = clang_getCursorReferenced(cursor);
    if (cursor.kind != CXCursor_CallExpr ||
        (called.kind != CXCursor_CXXMethod && called.kind != CXCursor_FunctionDecl))
        return CXChildVisit_Recurse;
    *(CXCursor *)found = called;
    return CXChildVisit_Break;
}

/* A range-for shows only its `*`. `begin` hides in a variable's initializer, and the rest are found
 * by name. */
void refer_in_range_for(Extractor *extractor, const NameSighting *colon, CXCursor begin_variable)
{
    NameSighting sighting = *colon;
    sighting.roles = ROLE_USE | ROLE_CALL | ROLE_IMPLICIT;
    CXCursor begin = clang_getNullCursor();
    clang_visitChildren(begin_variable, find_begin, &begin);
    refer_to(extractor, sighting, begin);
    if (begin.kind == CXCursor_CXXMethod)
        refer_to(extractor, sighting,
                 find_member(extractor, clang_getCursorSemanticParent(begin), "end",
                             clang_CXXMethod_isConst(begin)));
    CXCursor iterator = clang_getTypeDeclaration(canonical_type(begin_variable));
    CXCursor compare = find_member(extractor, iterator, "operator!=", true);
    refer_to(extractor, sighting, find_member(extractor, iterator, "operator++", false));
    refer_to(extractor, sighting,
             clang_Cursor_isNull(compare) && extractor->has_constraints
                 ? find_member(extractor, iterator, "operator==", true)
                 : compare);
}

static bool is_tree_class(Extractor *extractor, CXCursor class, const NameSighting *sighting)
{
    const Entity *entity = entity_of(extractor, class);
    return entity && entity->in_tree && kind_is_tag(entity->symbol.kind) &&
           !extractor_frame(extractor, 0)->is_inert &&
           part_sees(extractor, sighting->part, entity->home);
}

/* Overloads are not told apart, so only a class's sole operator of that name counts. */
static void refer_to_allocator(Extractor *extractor, NameSighting sighting, CXCursor class,
                               const char *name)
{
    Lexer lexer = lexer_at(extractor, sighting.location.spelling);
    if (slice_is(lexer_take(&lexer), "::"))
        return;
    Cursors overloads = {0};
    find_members(extractor, class, slice_of(name), &overloads);
    if (overloads.count == 1)
        refer_to(extractor, sighting, overloads.items[0]);
    vector_release(&overloads);
}

/* A lexer just after `new` or `delete`. */
static Lexer lexer_after_keyword(Extractor *extractor, const NameSighting *keyword)
{
    Lexer lexer = lexer_at(extractor, keyword->location.spelling);
    if (slice_is(lexer_take(&lexer), "::"))
        lexer_take(&lexer);
    return lexer;
}

/* Whether a bracket follows the type's name, in `new (place) outer::Name<a, b>[count]`. */
static bool makes_an_array(Lexer lexer)
{
    size_t parentheses = 0;
    size_t angles = 0;
    bool has_type = false;
    for (Slice word; (word = lexer_take(&lexer)).length && !slice_is(word, ";");) {
        if (slice_is(word, "(") && (parentheses || angles || !has_type))
            parentheses++;
        else if (parentheses)
            parentheses -= slice_is(word, ")");
        else if (slice_is(word, "<"))
            angles++;
        else if (angles)
            angles -= *word.data == '>' ? MIN(angles, word.length) : 0;
        else if (is_word_byte(*word.data) || slice_is(word, "::"))
            has_type = true;
        else
            return slice_is(word, "[");
    }
    return false;
}

void refer_in_new(Extractor *extractor, CXCursor expression)
{
    CXCursor class = class_of(clang_getPointeeType(clang_getCursorType(expression)));
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(expression),
                                          ROLE_USE | ROLE_CALL | ROLE_IMPLICIT);
    if (is_tree_class(extractor, class, &sighting))
        refer_to_allocator(extractor, sighting, class,
                           makes_an_array(lexer_after_keyword(extractor, &sighting))
                               ? "operator new[]"
                               : "operator new");
}

void refer_in_delete(Extractor *extractor, CXCursor expression, CXCursor pointer)
{
    CXType type = canonical_type(pointer);
    CXCursor class = class_of(clang_getPointeeType(type));
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(expression),
                                          ROLE_USE | ROLE_CALL | ROLE_IMPLICIT);
    if (!is_tree_class(extractor, class, &sighting))
        return;
    Lexer lexer = lexer_after_keyword(extractor, &sighting);
    bool is_array = slice_is(lexer_take(&lexer), "[");
    refer_to_allocator(extractor, sighting, class,
                       is_array ? "operator delete[]" : "operator delete");
    const char *name =
        arena_format(&extractor->arena, "~%s", entity_of(extractor, class)->symbol.name);
    CXCursor destructor = find_member(extractor, class, name, false);
    if (!is_array && clang_CXXMethod_isVirtual(destructor))
        sighting.roles |= ROLE_VIRTUAL;
    refer_to(extractor, sighting, destructor);
}

static enum CXVisitorResult add_bound_field(CXCursor field, CXClientData fields)
{
    vector_push((Cursors *)fields, field);
    return CXVisit_Continue;
}

static void add_bound_fields(CXType type, Cursors *fields);

static enum CXChildVisitResult add_base_fields(CXCursor base, CXCursor parent, CXClientData fields)
{
    (void)parent;
    if (base.kind == CXCursor_CXXBaseSpecifier)
        add_bound_fields(clang_getCursorType(base), fields);
    return CXChildVisit_Continue;
}

/* The language demands that they all lie in one class, which may be a base. */
static void add_bound_fields(CXType type, Cursors *fields)
{
    clang_Type_visitFields(clang_getCanonicalType(type), add_bound_field, fields);
    if (!fields->count)
        clang_visitChildren(class_of(type), add_base_fields, fields);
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
        add_bound_fields(type, &fields);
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
}

static enum CXChildVisitResult count_child(CXCursor child, CXCursor parent, CXClientData count)
{
    (void)child;
    (void)parent;
    ++*(int *)count;
    return CXChildVisit_Continue;
}

/* Nothing says which constructor a value in an instantiation's braces goes to, so each counts that
 * has as many parameters. */
void refer_to_converting_constructors(Extractor *extractor, CXCursor value, CXCursor class)
{
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(value),
                                          ROLE_USE | ROLE_CALL | ROLE_IMPLICIT);
    if (!is_tree_class(extractor, class, &sighting))
        return;
    int arguments = 0;
    if (value.kind == CXCursor_InitListExpr)
        clang_visitChildren(value, count_child, &arguments);
    else if (class_of(clang_getCursorType(value)).data[0] != class.data[0])
        arguments = 1;
    Cursors constructors = {0};
    if (arguments)
        find_members(extractor, class, slice_of(entity_of(extractor, class)->symbol.name),
                     &constructors);
    vector_each (constructor, &constructors)
        if (clang_getNumArgTypes(clang_getCursorType(*constructor)) == arguments &&
            !clang_CXXConstructor_isCopyConstructor(*constructor) &&
            !clang_CXXConstructor_isMoveConstructor(*constructor))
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
