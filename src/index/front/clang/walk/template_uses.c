/* Records which classes each part gives to which templates, and the declarations that could change
 * the outcome: see TemplateUse and Influence in prelude/check/record.h. */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"

enum { DEEPEST_ARGUMENT = 6 };

typedef struct {
    const Entity *entity;
    bool is_direct;
} NamedClass;

typedef VECTOR(NamedClass) NamedClasses;

static uint32_t class_name(Extractor *extractor, const Entity *class)
{
    return recorded_name(extractor, class->symbol.qualified);
}

/* Adds the class or enum of a type, after those among its template arguments. */
static void add_classes(Extractor *extractor, CXType type, unsigned depth, NamedClasses *classes)
{
    CXType inner = innermost_type(type);
    if (inner.kind >= CXType_FirstBuiltin && inner.kind <= CXType_LastBuiltin)
        return;
    for (int i = 0; depth < DEEPEST_ARGUMENT && i < clang_Type_getNumTemplateArguments(inner); i++)
        add_classes(extractor, clang_Type_getTemplateArgumentAsType(inner, (unsigned)i), depth + 1,
                    classes);
    const Entity *class = entity_of_type(extractor, inner);
    if (class && !class->is_nameless && kind_is_tag(class->symbol.kind))
        vector_push(classes, (NamedClass){class, !depth && clang_getCanonicalType(type).kind ==
                                                               CXType_Record});
}

static void add_use(Extractor *extractor, TemplateUse use)
{
    uint64_t key =
        hash_add_number(map_pair(use.template, use.class), map_pair(use.part, 3 + use.is_direct));
    if (map_add(&extractor->seen, key))
        vector_push(&extractor->record->template_uses, use);
}

static void give(Extractor *extractor, TemplateUse use, CXType type)
{
    if (!map_add(&extractor->seen, hash_add_number((uintptr_t)type.data[0] + use.is_direct,
                                                   map_pair(use.template, use.part))))
        return;
    NamedClasses classes = {0};
    add_classes(extractor, type, 0, &classes);
    add_use(extractor, (TemplateUse){use.template, NONE, use.part, false});
    vector_each (class, &classes)
        add_use(extractor, (TemplateUse){use.template, class_name(extractor, class->entity),
                                         use.part, use.is_direct && class->is_direct});
    vector_release(&classes);
}

static void give_arguments(Extractor *extractor, TemplateUse use, CXType type)
{
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
        give(extractor, use, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
}

/* For a class that may be an instantiation. One that is only named makes no difference yet. */
static void use_class(Extractor *extractor, uint32_t part, CXType type)
{
    type = innermost_type(type);
    if (type.kind != CXType_Record ||
        !map_add(&extractor->seen, hash_add_number((uintptr_t)type.data[0], map_pair(NONE, part))))
        return;
    CXCursor declaration = clang_getTypeDeclaration(type);
    const Entity *class = entity_of(extractor, declaration);
    if (!class || clang_Cursor_isNull(clang_getCursorDefinition(declaration)))
        return;
    TemplateUse use = {recorded_name(extractor, class->symbol.name), NONE, part, true};
    give_arguments(extractor, use, type);
    if (is_class_member(class))
        use_class(extractor, part, canonical_type(clang_getCursorSemanticParent(declaration)));
}

/* A function template's body sees its own arguments, and those of its class. */
static void use_body(Extractor *extractor, CXCursor function, const Entity *entity)
{
    TemplateUse use = {function_name(extractor, entity, MARK_BODY), NONE, extractor->part, true};
    add_use(extractor, (TemplateUse){use.template, NONE, use.part, false});
    for (int i = 0; i < clang_Cursor_getNumTemplateArguments(function); i++)
        give(extractor, use, clang_Cursor_getTemplateArgumentType(function, (unsigned)i));
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++)
        give(extractor, use, canonical_type(clang_Cursor_getArgument(function, (unsigned)i)));
    for (CXCursor class = clang_getCursorSemanticParent(function); is_tag_cursor(class.kind);
         class = clang_getCursorSemanticParent(class))
        give_arguments(extractor, use, canonical_type(class));
}

/* A call tries the signature of each template of that name. */
static void use_signatures(Extractor *extractor, const WalkFrame *call, uint32_t part)
{
    const Entity *function = entity_of(extractor, call->called);
    uint32_t name = function ? function_name(extractor, function, MARK_SIGNATURE) : NONE;
    if (name == NONE || function->symbol.kind == KIND_CONSTRUCTOR ||
        !is_template_name(extractor, name))
        return;
    TemplateUse use = {name, NONE, part, true};
    for (int i = 0; i < clang_Cursor_getNumArguments(call->cursor); i++)
        give(extractor, use, canonical_type(clang_Cursor_getArgument(call->cursor, (unsigned)i)));
    for (int i = 0; i < clang_Cursor_getNumTemplateArguments(call->called); i++)
        give(extractor, use, clang_Cursor_getTemplateArgumentType(call->called, (unsigned)i));
}

/* A template's arguments are only its later siblings, or the children of a variable's name. */
static void give_written_type(Extractor *extractor, const WalkFrame *parent, CXCursor name,
                              uint32_t part)
{
    for (size_t i = 0; i < parent->given_count; i++)
        give(extractor,
             (TemplateUse){parent->given_to[i], NONE, part, i + 1 == parent->given_count},
             canonical_type(name));
}

/* Whether `::` follows the name of a type, or it is measured. A macro may hide that. */
static bool is_looked_into(Extractor *extractor, const WalkFrame *parent, CXCursor name)
{
    Location location = locator_locate(extractor->locator, clang_getCursorLocation(name));
    Lexer lexer = lexer_at(extractor, location.spelling);
    lexer_take(&lexer);
    return location.is_expanded || parent->cursor.kind == CXCursor_UnaryExpr ||
           (name.kind == CXCursor_TemplateRef && !lexer_pass_arguments(&lexer)) ||
           slice_is(lexer_take(&lexer), "::");
}

static void use_written(Extractor *extractor, WalkFrame *parent, const WalkFrame *frame,
                        uint32_t part)
{
    CXCursor named = clang_getCursorReferenced(frame->cursor);
    const Entity *template = entity_of(extractor, named);
    if (!template)
        return;
    uint32_t name = recorded_name(extractor, template->symbol.name);
    for (size_t i = 0; i < parent->given_count; i++)
        add_use(extractor,
                (TemplateUse){parent->given_to[i], class_name(extractor, template), part, false});
    /* Of a class that is only named, as in `Box<Key> *`, use_class learns if it is ever made. */
    bool is_only_named = !parent->given_count && !is_looked_into(extractor, parent, frame->cursor);
    if (is_only_named && named.kind == CXCursor_ClassTemplate)
        return;
    if (is_only_named && named.kind == CXCursor_TypeAliasTemplateDecl)
        name = marked_name(extractor, NULL, slice_of(template->symbol.name), MARK_RESOLVED);
    add_use(extractor, (TemplateUse){name, NONE, part, false});
    if (parent->given_count < COUNT_OF(parent->given_to))
        parent->given_to[parent->given_count++] = name;
}

static void use_value(Extractor *extractor, WalkFrame *frame, uint32_t part)
{
    CXCursor named = clang_getCursorReferenced(frame->cursor);
    const Entity *entity = entity_of(extractor, named);
    if (!entity || (entity->symbol.flags & SYMBOL_LOCAL))
        return;
    if (entity->is_templated && is_class_member(entity))
        use_class(extractor, part, canonical_type(clang_getCursorSemanticParent(named)));
    if (named.kind != CXCursor_UnexposedDecl)
        return;
    frame->given_to[frame->given_count++] = recorded_name(extractor, entity->symbol.name);
    add_use(extractor, (TemplateUse){frame->given_to[0], NONE, part, false});
}

static void expose(Extractor *extractor, CXCursor class, CXType type)
{
    const Entity *owner = entity_of(extractor, class);
    if (!owner || !owner->in_tree || !kind_is_tag(owner->symbol.kind) || owner->is_templated ||
        owner->is_specialization || is_instantiating(extractor))
        return;
    NamedClasses classes = {0};
    add_classes(extractor, type, 0, &classes);
    vector_each (exposed, &classes)
        add_link(extractor, (NameLink){class_name(extractor, owner),
                                       class_name(extractor, exposed->entity), .is_exposed = true});
    vector_release(&classes);
}

static void note_text(Extractor *extractor, const WalkFrame *parent, CXCursor cursor)
{
    bool is_body = cursor.kind == CXCursor_CompoundStmt && clang_isDeclaration(parent->cursor.kind);
    bool is_variable =
        cursor.kind == CXCursor_UnexposedDecl && canonical_type(cursor).kind == CXType_Invalid;
    if (is_body) {
        const Entity *function = entity_of(extractor, parent->cursor);
        if (function && function->is_templated)
            note_template_text(extractor, cursor, function_name(extractor, function, MARK_BODY));
    } else if (is_variable || cursor.kind == CXCursor_ClassTemplate ||
               cursor.kind == CXCursor_ClassTemplatePartialSpecialization ||
               cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ConceptDecl ||
               cursor.kind == CXCursor_TypeAliasTemplateDecl) {
        const Entity *entity = entity_of(extractor, cursor);
        if (entity && !entity->is_nameless)
            note_template_text(extractor, cursor,
                               cursor.kind == CXCursor_FunctionTemplate
                                   ? function_name(extractor, entity, MARK_SIGNATURE)
                                   : recorded_name(extractor, entity->symbol.name));
    }
}

static uint32_t part_of(Extractor *extractor, CXCursor cursor)
{
    return is_instantiating(extractor)
               ? extractor->part
               : sighting_here(extractor, clang_getCursorLocation(cursor), 0).part;
}

static bool may_complete_its_type(Extractor *extractor, const WalkFrame *parent, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_VarDecl:
    case CXCursor_FieldDecl:
        return canonical_type(cursor).kind == CXType_Record ||
               is_array_type(canonical_type(cursor));
    case CXCursor_TypeRef:
        return canonical_type(cursor).kind == CXType_Record &&
               (parent->given_count || is_looked_into(extractor, parent, cursor));
    default:
        return cursor.kind == CXCursor_CXXBaseSpecifier || cursor.kind == CXCursor_CallExpr ||
               cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr;
    }
}

void note_template_uses(Extractor *extractor, WalkFrame *parent, WalkFrame *frame)
{
    CXCursor cursor = frame->cursor;
    enum CXCursorKind kind = cursor.kind;
    if (!is_instantiating(extractor) && parent->cursor.kind != CXCursor_FriendDecl)
        note_text(extractor, parent, cursor);
    else if (kind == CXCursor_CompoundStmt && parent == extractor->frames.items + 1)
        use_body(extractor, parent->cursor, entity_of(extractor, parent->cursor));
    if (kind == CXCursor_CXXBaseSpecifier || kind == CXCursor_TypedefDecl ||
        kind == CXCursor_TypeAliasDecl)
        expose(extractor, parent->cursor, canonical_type(cursor));
    if (frame->is_inert && !frame->is_unevaluated)
        return;
    if (may_complete_its_type(extractor, parent, cursor))
        use_class(extractor, part_of(extractor, cursor), canonical_type(cursor));
    if (kind == CXCursor_CallExpr)
        use_signatures(extractor, frame, part_of(extractor, cursor));
    else if (kind == CXCursor_DeclRefExpr || kind == CXCursor_MemberRefExpr)
        use_value(extractor, frame, part_of(extractor, cursor));
    else if (kind == CXCursor_TemplateRef && !is_instantiating(extractor))
        use_written(extractor, parent, frame, part_of(extractor, cursor));
    else if (kind == CXCursor_TypeRef && parent->given_count)
        give_written_type(extractor, parent, cursor, part_of(extractor, cursor));
}

/* Those of the tree narrow it down best. */
static void keep_two_classes(Extractor *extractor, const NamedClasses *classes,
                             Influence *influence)
{
    bool has_tree_class = false;
    vector_each (class, classes)
        has_tree_class |= class->entity->in_tree;
    size_t kept = 0;
    vector_each (class, classes) {
        uint32_t name = class_name(extractor, class->entity);
        if (kept == COUNT_OF(influence->classes) || class->entity->in_tree != has_tree_class ||
            name == influence->classes[0])
            continue;
        influence->written[kept] = recorded_name(extractor, class->entity->symbol.name);
        influence->classes[kept++] = name;
    }
}

/* A specialization that stands beside its template is in sight wherever that is. So is one for
 * plain values or types, if the template has no definition to fall back on. */
static bool comes_with_template(Extractor *extractor, CXCursor class, const Influence *influence)
{
    CXCursor primary = clang_getSpecializedCursorTemplate(class);
    CXCursor definition = clang_getCursorDefinition(primary);
    if (clang_Cursor_isNull(definition))
        return influence->classes[0] == NONE;
    return file_of(extractor, definition) == file_of(extractor, class);
}

void note_influence(Extractor *extractor, CXCursor cursor, const Entity *entity, uint32_t part)
{
    bool is_tag = kind_is_tag(entity->symbol.kind);
    if (!entity->in_tree || entity->is_nameless || (is_tag && !clang_isCursorDefinition(cursor)))
        return;
    Influences *influences = &extractor->record->influences;
    if (is_tag && !entity->is_specialization && !entity->is_templated)
        vector_push(influences,
                    (Influence){INFLUENCE_DEFINITION, recorded_name(extractor, ANY_PROBE), part,
                                .classes = {class_name(extractor, entity), NONE}});
    bool is_overload = entity->symbol.kind == KIND_FUNCTION;
    if (!is_overload && !(is_tag && entity->is_specialization) && !entity->primary_id)
        return;
    Influence influence = {is_overload ? INFLUENCE_OVERLOAD : INFLUENCE_SPECIALIZATION,
                           is_overload ? function_name(extractor, entity, MARK_TRIED)
                                       : recorded_name(extractor, entity->symbol.name),
                           part, .classes = {NONE, NONE}};
    NamedClasses classes = {0};
    CXType type = canonical_type(cursor);
    if (is_overload && (clang_getNumArgTypes(type) < 1 ||
                        vector_last(&extractor->record->overloads).is_conditional))
        return;
    for (int i = 0; is_overload && i < clang_getNumArgTypes(type); i++)
        add_classes(extractor, clang_getArgType(type, (unsigned)i), 0, &classes);
    for (int i = 0; is_tag && i < clang_Type_getNumTemplateArguments(type); i++)
        add_classes(extractor, clang_Type_getTemplateArgumentAsType(type, (unsigned)i), 0,
                    &classes);
    keep_two_classes(extractor, &classes, &influence);
    vector_each (class, &classes)
        influence.is_beside_class |= class->entity->home == entity->home;
    vector_release(&classes);
    if (is_tag ? !comes_with_template(extractor, cursor, &influence) : !influence.is_beside_class)
        vector_push(influences, influence);
}
