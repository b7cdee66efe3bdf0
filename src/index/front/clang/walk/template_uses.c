/* Records which classes each part gives to which templates: see TemplateUse in
 * prelude/check/outlines.h. Many uses give the same classes, so each list of them is kept once. */
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"

typedef struct {
    CXType type;
    Presence most;
} Argument;

/* What one use gives. `scope` is the class of a member that is used. */
typedef struct {
    VECTOR(Argument) types;
    Numbers words; /* the names of templates, or ANY_CLASS */
    const Entity *scope;
} Arguments;

static void add_argument(Arguments *arguments, CXType type, Presence most)
{
    type = clang_getCanonicalType(type);
    bool is_plain = type.kind <= CXType_LastBuiltin && type.kind != CXType_NullPtr;
    if (!is_plain)
        vector_push(&arguments->types, (Argument){type, most});
}

/* A member sees the arguments of all the classes around it. */
static void add_arguments_of_class(Arguments *arguments, CXCursor class)
{
    for (; is_tag_cursor(class.kind); class = clang_getCursorSemanticParent(class)) {
        CXType type = canonical_type(class);
        for (int i = 0, count = clang_Type_getNumTemplateArguments(type); i < count; i++)
            add_argument(arguments, clang_Type_getTemplateArgumentAsType(type, (unsigned)i),
                         PRESENT_WHOLE);
    }
}

static int compare_given(const void *left, const void *right)
{
    const GivenClass *a = left;
    const GivenClass *b = right;
    return a->class != b->class ? COMPARE(a->class, b->class) : COMPARE(a->presence, b->presence);
}

static void add_given(Extractor *extractor, uint32_t class, Presence presence)
{
    vector_push(&extractor->record->given, (GivenClass){class, presence});
}

static uint32_t make_list(Extractor *extractor, const Arguments *arguments)
{
    ParseRecord *record = extractor->record;
    uint32_t start = (uint32_t)record->given.count;
    NamedClasses classes = {0};
    vector_each (argument, &arguments->types) {
        classes.count = 0;
        list_classes(extractor, argument->type, &classes);
        vector_each (class, &classes)
            add_given(extractor, class->name, MIN(class->presence, argument->most));
    }
    vector_release(&classes);
    if (arguments->scope)
        add_given(extractor, qualified_name(extractor, arguments->scope), PRESENT_AS_SCOPE);
    vector_each (word, &arguments->words)
        add_given(extractor, *word, PRESENT_WITHIN);
    add_given(extractor, NONE, PRESENT_NOT);
    GivenClass *list = record->given.items + start;
    size_t count =
        array_sort_unique(list, record->given.count - start, sizeof *list, compare_given);
    uint64_t key = hash_slice((Slice){(const char *)list, count * sizeof *list});
    uint32_t known = map_intern(&extractor->given_lists, key, start);
    record->given.count = known == start ? start + count : start;
    return known;
}

/* Releases the arguments. */
static uint32_t list_of(Extractor *extractor, Arguments *arguments)
{
    uint64_t key = (uintptr_t)arguments->scope;
    vector_each (word, &arguments->words)
        key = hash_add_number(key, *word);
    vector_each (argument, &arguments->types)
        key = hash_add_number(key + argument->most, (uintptr_t)argument->type.data[0]);
    uint32_t list = map_get(&extractor->given_lists, key);
    if (list == NONE) {
        list = make_list(extractor, arguments);
        map_put(&extractor->given_lists, key, list);
    }
    vector_release(&arguments->types);
    vector_release(&arguments->words);
    return list;
}

static void add_use(Extractor *extractor, TemplateUse use)
{
    if (map_add(&extractor->seen,
                hash_add_number(map_pair(use.name, use.given) + use.way, map_pair(use.part, 3))))
        vector_push(&extractor->record->template_uses, use);
}

static enum CXChildVisitResult find_deduced_value(CXCursor cursor, CXCursor parent,
                                                  CXClientData found)
{
    (void)parent;
    if (cursor.kind == CXCursor_NonTypeTemplateParameter)
        *(bool *)found |= clang_getCursorType(cursor).kind == CXType_Auto;
    return is_template_parameter(cursor.kind) ? CXChildVisit_Continue : CXChildVisit_Break;
}

/* libclang does not tell the type of the value that `template <auto V>` is given. */
static bool takes_any_value(CXCursor class)
{
    bool found = false;
    CXCursor template = clang_getSpecializedCursorTemplate(class);
    if (template.kind == CXCursor_ClassTemplate)
        clang_visitChildren(template, find_deduced_value, &found);
    return found;
}

static unsigned instance_ways(const Entity *template)
{
    bool is_standard = string_starts_with(template->symbol.qualified, "std::");
    return is_standard ? AS_INSTANCE : AS_INSTANCE | AS_OWN_INSTANCE;
}

/* What a use of a class comes to. Its name is NONE unless the class is an instantiation. One that
 * is only named makes no difference yet. */
static const TemplateUse *use_of_class(Extractor *extractor, CXCursor class)
{
    TemplateUse *use = extractor_recall(extractor, &extractor->class_uses, class);
    if (use)
        return use;
    use = extractor_remember(extractor, &extractor->class_uses, class, sizeof *use);
    use->name = NONE;
    const Entity *entity = entity_of(extractor, class);
    if (!entity || !(entity->is_templated || entity->is_specialization) ||
        !is_tag_cursor(class.kind) || clang_Cursor_isNull(clang_getCursorDefinition(class)))
        return use;
    Arguments arguments = {0};
    add_arguments_of_class(&arguments, class);
    if (entity->in_tree && takes_any_value(class))
        vector_push(&arguments.words, recorded_name(extractor, ANY_CLASS));
    *use = (TemplateUse){recorded_name(extractor, entity->symbol.name),
                         list_of(extractor, &arguments), NONE, instance_ways(entity)};
    return use;
}

static void use_class(Extractor *extractor, CXCursor user, CXCursor class)
{
    for (; is_tag_cursor(class.kind); class = clang_getCursorSemanticParent(class)) {
        TemplateUse use = *use_of_class(extractor, class);
        if (use.name == NONE)
            return;
        use.part = part_of(extractor, user);
        add_use(extractor, use);
    }
}

static void add_arguments_of_function(Arguments *arguments, CXCursor function, CXCursor call)
{
    for (int i = 0, count = clang_Cursor_getNumTemplateArguments(function); i < count; i++)
        add_argument(arguments, clang_Cursor_getTemplateArgumentType(function, (unsigned)i),
                     PRESENT_WHOLE);
    for (int i = 0, count = clang_Cursor_getNumArguments(call); i < count; i++)
        add_argument(arguments, clang_getCursorType(clang_Cursor_getArgument(call, (unsigned)i)),
                     PRESENT_WHOLE);
    add_arguments_of_class(arguments, clang_getCursorSemanticParent(function));
}

/* For the function that is being instantiated. It also sees the type `more`, if that is valid. */
static void use_body(Extractor *extractor, CXType more)
{
    const WalkFrame *top = &extractor->frames.items[1];
    const Entity *entity = top->container;
    uint32_t name = entity ? body_name(extractor, entity) : NONE;
    if (!entity || !links_know(&extractor->scanner, name, AS_BODY, NONE))
        return;
    Arguments arguments = {0};
    add_arguments_of_function(&arguments, top->cursor, top->cursor);
    add_argument(&arguments, more, PRESENT_WHOLE);
    add_use(extractor,
            (TemplateUse){name, list_of(extractor, &arguments), extractor->part, AS_BODY});
}

/* A call tries the signature of each template of that name. */
static void use_signatures(Extractor *extractor, const WalkFrame *call)
{
    const Entity *function = entity_of(extractor, call->called);
    if (!function || !kind_is_function(function->symbol.kind))
        return;
    Arguments arguments = {.scope = is_class_member(function) ? function->scope : NULL};
    uint32_t name = recorded_name(extractor, function->symbol.name);
    LinkScanner *scanner = &extractor->scanner;
    bool tries_members = arguments.scope && links_know(scanner, name, AS_SIGNATURE,
                                                       qualified_name(extractor, arguments.scope));
    bool may_try_others = !arguments.scope || operator_sign(function->symbol.name);
    if (!tries_members && !(may_try_others && links_know(scanner, name, AS_SIGNATURE, NONE)))
        return;
    add_arguments_of_function(&arguments, call->called, call->cursor);
    add_use(extractor,
            (TemplateUse){name, list_of(extractor, &arguments), part_of(extractor, call->cursor),
                          AS_SIGNATURE | (tries_members ? AS_METHOD : 0)});
}

/* ---- Templates whose instantiation the walk is not shown ---- */

/* libclang shows a template's arguments only as its siblings, or as the children of a variable's
 * name. */
typedef struct {
    Extractor *extractor;
    CXCursor name;
    FileOffset start; /* of the name; the file is NONE if a macro hides the text */
    Arguments arguments;
    bool is_past_name, is_dependent;
} Siblings;

/* It depends on whether the type is one of the template's own arguments, or a part of one. */
static Presence presence_of(const Siblings *siblings, CXCursor type)
{
    Extractor *extractor = siblings->extractor;
    Location location = locator_locate(extractor->locator, clang_getCursorLocation(type));
    if (location.is_expanded || location.site.file != siblings->start.file)
        return PRESENT_WHOLE;
    Lexer lexer = lexer_at(extractor, location.site);
    int depth = 0;
    for (size_t at = siblings->start.offset; at < MIN(location.site.offset, lexer.text.length);
         at++)
        depth += (lexer.text.data[at] == '<') - (lexer.text.data[at] == '>');
    lexer_take(&lexer);
    if (depth != 1)
        return PRESENT_WITHIN;
    return slice_is(lexer_take(&lexer), "*") ? PRESENT_BY_POINTER : PRESENT_WHOLE;
}

static enum CXChildVisitResult add_sibling(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Siblings *siblings = data;
    Extractor *extractor = siblings->extractor;
    if (clang_equalCursors(cursor, siblings->name)) {
        siblings->is_past_name = true;
    } else if (cursor.kind == CXCursor_TemplateRef) {
        const Entity *template = entity_of(extractor, clang_getCursorReferenced(cursor));
        siblings->is_dependent |= template && template->symbol.kind == KIND_TEMPLATE_PARAMETER;
        if (template)
            vector_push(&siblings->arguments.words,
                        recorded_name(extractor, template->symbol.name));
    } else if (cursor.kind == CXCursor_TypeRef ||
               (clang_isExpression(cursor.kind) && follows_decltype(extractor, cursor))) {
        CXType type = canonical_type(cursor);
        siblings->is_dependent |=
            is_dependent_type(innermost_type(type)) || type.kind == CXType_Dependent;
        add_argument(&siblings->arguments, type, presence_of(siblings, cursor));
    } else if (siblings->is_past_name && !clang_isReference(cursor.kind) &&
               !clang_isExpression(cursor.kind)) {
        return CXChildVisit_Break;
    }
    return CXChildVisit_Continue;
}

/* What follows the name and its arguments; "" if a template has none, and "::" if a macro may hide
 * what it is. */
static Slice text_after(Extractor *extractor, CXCursor name)
{
    Location location = locator_locate(extractor->locator, clang_getCursorLocation(name));
    Lexer lexer = lexer_after(extractor, location.spelling);
    if (location.is_expanded)
        return slice_of("::");
    return name.kind == CXCursor_TemplateRef && !lexer_pass_arguments(&lexer) ? slice_of("")
                                                                              : lexer_take(&lexer);
}

static bool is_looked_into(const WalkFrame *parent, Slice after)
{
    return parent->cursor.kind == CXCursor_UnaryExpr || !after.length || slice_is(after, "::");
}

static Siblings list_siblings(Extractor *extractor, CXCursor parent, CXCursor name)
{
    Location location = locator_locate(extractor->locator, clang_getCursorLocation(name));
    Siblings siblings = {extractor, name, location.site, .is_past_name = parent.kind == name.kind};
    siblings.start.file = location.is_expanded ? NONE : siblings.start.file;
    clang_visitChildren(parent, add_sibling, &siblings);
    return siblings;
}

static void use_with_siblings(Extractor *extractor, Siblings *siblings, const Entity *template,
                              unsigned way)
{
    TemplateUse use = {recorded_name(extractor, template->symbol.name),
                       list_of(extractor, &siblings->arguments), part_of(extractor, siblings->name),
                       way};
    if (!siblings->is_dependent)
        add_use(extractor, use);
}

/* Of a class that is only named, as in `Box<Key> *`, use_class learns if it is ever made. One that
 * is itself an argument may be looked into, and if it has no arguments it may be given anything. */
static void use_written(Extractor *extractor, const WalkFrame *parent, CXCursor name)
{
    CXCursor named = clang_getCursorReferenced(name);
    const Entity *template = entity_of(extractor, named);
    if (!template || template->symbol.kind == KIND_TEMPLATE_PARAMETER)
        return;
    Slice after = text_after(extractor, name);
    bool is_class = named.kind == CXCursor_ClassTemplate;
    bool is_instantiated = is_looked_into(parent, after) ||
                           parent->cursor.kind == CXCursor_DeclRefExpr ||
                           (parent->has_template_use && !slice_is(after, "*"));
    if (is_class && !is_instantiated)
        return;
    Siblings siblings = list_siblings(extractor, parent->cursor, name);
    if (!after.length && parent->has_template_use)
        vector_push(&siblings.arguments.words, recorded_name(extractor, ANY_CLASS));
    use_with_siblings(
        extractor, &siblings, template,
        is_instantiated || named.kind == CXCursor_ConceptDecl ? instance_ways(template) : AS_ALIAS);
}

static void use_value(Extractor *extractor, CXCursor name)
{
    CXCursor named = clang_getCursorReferenced(name);
    const Entity *entity = entity_of(extractor, named);
    if (!entity || (entity->symbol.flags & SYMBOL_LOCAL))
        return;
    if (is_class_member(entity) && (entity->is_templated || entity->scope->is_specialization))
        use_class(extractor, name, clang_getCursorSemanticParent(named));
    if (named.kind == CXCursor_UnexposedDecl && !is_instantiating(extractor)) {
        Siblings children = list_siblings(extractor, name, name);
        use_with_siblings(extractor, &children, entity, instance_ways(entity));
    }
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
               (parent->has_template_use || is_looked_into(parent, text_after(extractor, cursor)));
    default:
        return cursor.kind == CXCursor_CXXBaseSpecifier || cursor.kind == CXCursor_CallExpr ||
               cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
               is_tag_cursor(cursor.kind);
    }
}

void note_template_uses(Extractor *extractor, WalkFrame *parent, const WalkFrame *frame)
{
    CXCursor cursor = frame->cursor;
    enum CXCursorKind kind = cursor.kind;
    if (!is_of_interest(extractor))
        return;
    if (is_instantiating(extractor)) {
        if (kind == CXCursor_CompoundStmt && parent == extractor->frames.items + 1)
            use_body(extractor, (CXType){.kind = CXType_Invalid});
        else if (parent->has_template_use && clang_isExpression(kind) &&
                 follows_decltype(extractor, cursor))
            use_body(extractor, canonical_type(cursor));
    }
    if (may_complete_its_type(extractor, parent, cursor)) {
        CXType type = innermost_type(clang_getCursorType(cursor));
        if (type.kind == CXType_Record)
            use_class(extractor, cursor, clang_getTypeDeclaration(type));
    }
    if (kind == CXCursor_CallExpr)
        use_signatures(extractor, frame);
    else if (kind == CXCursor_DeclRefExpr || kind == CXCursor_MemberRefExpr)
        use_value(extractor, cursor);
    else if (kind == CXCursor_TemplateRef && !is_instantiating(extractor))
        use_written(extractor, parent, cursor);
    parent->has_template_use |= kind == CXCursor_TemplateRef;
}
