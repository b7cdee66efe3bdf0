/* Keeps operators, conversions and constructors from being taken for unused. They are called
 * without their names, so nothing gives away a call that libclang does not show: in a concept,
 * in a `decltype`, or in code that is not built.
 *
 * What can be known is which classes such a function operates on, and which classes are given to
 * a template that could hide a call. Each is a relation, and query/unused joins the two. */
#include "index/front/clang/walk/needed.h"

#include "base/hash.h"

/* A class goes by its open symbol, as its definition is not in every unit's sight. */
static SymbolId harvest_class(Extractor *extractor, Entity *class)
{
    return class->open == class->symbol.id ? harvest_entity(extractor, class)
                                           : harvest_open(extractor, class);
}

/* Which specialization a type comes to shows only once something instantiates it, and that may be a
 * prelude's text. So the template stands for them all. */
static Entity *class_or_its_template(Extractor *extractor, CXType type)
{
    Entity *class = entity_of_type(extractor, type);
    if (!class || !class->is_specialization)
        return class;
    CXCursor specialization = pattern_of(extractor, clang_getTypeDeclaration(type));
    return entity_of(extractor, clang_getSpecializedCursorTemplate(specialization));
}

static void note_given_class(Extractor *extractor, const NameSighting *sighting, Entity *class,
                             Entity *taker)
{
    if (class && !class->is_nameless && class->in_tree)
        emit_relation(extractor, sighting, RELATION_GIVEN_TO, harvest_class(extractor, class),
                      harvest_class(extractor, taker));
}

/* Notes that the class of a type is given to the template `taker`, and so are the classes among
 * its own template arguments. */
static void note_given_type(Extractor *extractor, const NameSighting *sighting, CXType type,
                            Entity *taker)
{
    type = innermost_type(type);
    if (type.kind != CXType_Record && type.kind != CXType_Enum)
        return;
    uint64_t key = hash_add_number(taker->symbol.id + (uintptr_t)type.data[0],
                                   map_pair(sighting->part, sighting->location.site.file));
    if (!map_add(&extractor->seen, key))
        return;
    note_given_class(extractor, sighting, class_or_its_template(extractor, type), taker);
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
        note_given_type(extractor, sighting,
                        clang_Type_getTemplateArgumentAsType(type, (unsigned)i), taker);
}

/* What the standard containers and algorithms need, their instantiations show. The standard's
 * traits, concepts and ranges ask for more than they call. */
static Entity *template_that_hides_uses(Entity *entity)
{
    if (!entity || entity->is_nameless || !entity->is_templated)
        return entity && entity->symbol.kind == KIND_CONCEPT ? entity : NULL;
    const char *name = entity->symbol.qualified;
    bool hides = !string_starts_with(name, "std::") || string_starts_with(name, "std::ranges::") ||
                 string_starts_with(name, "std::is_") || strstr(name, "result") ||
                 string_starts_with(name, "std::common_") || string_equal(name, "std::declval");
    return hides ? entity : NULL;
}

/* libclang does not tell a variable template from a variable, but arguments follow only the first.
 */
static Entity *template_named_by(Extractor *extractor, CXCursor reference)
{
    Entity *entity = entity_of(extractor, clang_getCursorReferenced(reference));
    if (entity && entity->symbol.kind == KIND_VARIABLE && !is_class_member(entity))
        return entity->is_nameless ? NULL : entity;
    return template_that_hides_uses(entity);
}

static void note_given_argument(Extractor *extractor, CXCursor argument, Entity *taker)
{
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(argument), 0);
    if (!lies_in_tree(extractor, &sighting))
        return;
    /* A template's arguments are only its siblings, and so is the class in `Box<int> Outer::f()`.
     * Of an argument such as `Flag<int>`, libclang shows only the template. */
    if (argument.kind == CXCursor_TemplateRef) {
        CXCursor named = clang_getCursorReferenced(argument);
        Entity *class = named.kind == CXCursor_ClassTemplate ? entity_of(extractor, named) : NULL;
        note_given_class(extractor, &sighting, class == taker->scope ? NULL : class, taker);
    } else if (!slice_is(token_after(extractor, sighting.location.spelling), "::")) {
        note_given_type(extractor, &sighting, clang_getCursorType(argument), taker);
    }
}

static void note_deduced_arguments(Extractor *extractor, const WalkFrame *call)
{
    Entity *taker = template_that_hides_uses(entity_of(extractor, call->called));
    if (!taker || pattern_of(extractor, call->called).kind != CXCursor_FunctionTemplate)
        return;
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(call->cursor), 0);
    CXType type = canonical_type(call->called);
    for (int i = 0; lies_in_tree(extractor, &sighting) && i < clang_getNumArgTypes(type); i++)
        note_given_type(extractor, &sighting, clang_getArgType(type, (unsigned)i), taker);
}

/* As `List` does in `Iterator<T> List<T>::begin()`. */
static bool follows_arguments(Extractor *extractor, const WalkFrame *parent, CXCursor name)
{
    if (name.kind != CXCursor_TemplateRef || !parent->template)
        return false;
    Location location = locator_locate(extractor->locator, clang_getCursorLocation(name));
    return !location.is_expanded && location.site.file == parent->arguments_end.file &&
           location.site.offset >= parent->arguments_end.offset;
}

static void begin_arguments(Extractor *extractor, WalkFrame *parent, CXCursor name)
{
    Entity *template = template_named_by(extractor, name);
    if (!template)
        return;
    if (!parent->template || follows_arguments(extractor, parent, name)) {
        Location location = locator_locate(extractor->locator, clang_getCursorLocation(name));
        Lexer lexer = lexer_after(extractor, location.site);
        bool is_seen = !location.is_expanded && lexer_pass_arguments(&lexer);
        parent->arguments_end = (FileOffset){is_seen ? location.site.file : NONE, lexer.at};
    }
    parent->template = template;
}

void note_template_arguments(Extractor *extractor, WalkFrame *parent, const WalkFrame *frame)
{
    enum CXCursorKind kind = frame->cursor.kind;
    if (is_instantiating(extractor))
        return;
    if (kind == CXCursor_CallExpr)
        note_deduced_arguments(extractor, frame);
    if (kind != CXCursor_TemplateRef && kind != CXCursor_TypeRef && kind != CXCursor_DeclRefExpr &&
        kind != CXCursor_CXXFunctionalCastExpr &&
        (kind != CXCursor_CallExpr || parent->cursor.kind != CXCursor_DeclRefExpr))
        return;
    Entity *taker = parent->template;
    if (!taker && (parent->cursor.kind == CXCursor_DeclRefExpr ||
                   (parent->cursor.kind == CXCursor_MemberRefExpr && clang_isReference(kind))))
        taker = template_named_by(extractor, parent->cursor);
    if (taker && !follows_arguments(extractor, parent, frame->cursor))
        note_given_argument(extractor, frame->cursor, taker);
    if (kind == CXCursor_TemplateRef)
        begin_arguments(extractor, parent, frame->cursor);
}

typedef struct {
    Extractor *extractor;
    const NameSighting *name;
    Entity *comparison;
} Comparison;

static enum CXChildVisitResult compare_member(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const Comparison *comparison = data;
    Extractor *extractor = comparison->extractor;
    if (cursor.kind != CXCursor_FieldDecl && cursor.kind != CXCursor_CXXBaseSpecifier)
        return CXChildVisit_Continue;
    emit_need(extractor, comparison->name, comparison->comparison, entity_of(extractor, cursor));
    note_given_type(extractor, comparison->name, clang_getCursorType(cursor),
                    comparison->comparison);
    return CXChildVisit_Continue;
}

/* It reads each field, and compares each field and base. */
static void note_defaulted_comparison(Extractor *extractor, CXCursor function,
                                      const NameSighting *name, Entity *entity)
{
    CXCursor class = is_class_member(entity)
                         ? clang_getCursorSemanticParent(function)
                         : class_of(clang_getArgType(clang_getCursorType(function), 0));
    flag_entity(extractor, entity, SYMBOL_CALLED_IMPLICITLY);
    clang_visitChildren(clang_getCursorDefinition(pattern_of(extractor, class)), compare_member,
                        &(Comparison){extractor, name, entity});
}

/* libclang can tell this only of a method, and not of a friend. */
bool is_defaulted_comparison(Extractor *extractor, CXCursor function)
{
    static const char *const names[] = {"operator==", "operator!=", "operator<=>", "operator<",
                                        "operator<=", "operator>",  "operator>="};
    if (!extractor->has_constraints ||
        (function.kind != CXCursor_CXXMethod && function.kind != CXCursor_FunctionDecl))
        return false;
    const Entity *entity = entity_of(extractor, function);
    if (!slice_is_one_of(slice_of(entity->symbol.name), names, COUNT_OF(names)))
        return false;
    return is_class_member(entity)
               ? clang_CXXMethod_isDefaulted(function)
               : entity->in_tree && is_printed_with(extractor, function, "= default");
}

static void operate_on(Extractor *extractor, const NameSighting *name, Entity *function,
                       Entity *class)
{
    if (class && !class->is_nameless && class->in_tree)
        emit_relation(extractor, name, RELATION_OPERATES_ON, harvest_entity(extractor, function),
                      harvest_class(extractor, class));
}

void note_operator(Extractor *extractor, CXCursor function, const NameSighting *name,
                   Entity *entity)
{
    if (entity->symbol.kind != KIND_CONSTRUCTOR && !operator_sign(entity->symbol.name))
        return;
    if (is_defaulted_comparison(extractor, function))
        note_defaulted_comparison(extractor, function, name, entity);
    if (is_class_member(entity)) {
        operate_on(extractor, name, entity, entity->scope);
        return;
    }
    CXType type = clang_getCursorType(function);
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        operate_on(extractor, name, entity,
                   entity_of_type(extractor, innermost_type(clang_getArgType(type, (unsigned)i))));
}
