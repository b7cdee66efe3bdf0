/* Makes the Entity of a declaration, with its name, kind, scope and home, and remembers it by
 * the address of the compiler's own node. */
#include "index/front/clang/walk/extractor.h"

void *extractor_recall(const Extractor *extractor, const Map *map, CXCursor cursor)
{
    const void *node = cursor.data[cursor.kind == CXCursor_LabelStmt];
    uint32_t at = map_get(map, (uintptr_t)node);
    return at == NONE ? NULL : extractor->objects.items[at];
}

static void remember(Extractor *extractor, Map *map, CXCursor cursor, void *object)
{
    const void *node = cursor.data[cursor.kind == CXCursor_LabelStmt];
    map_put(map, (uintptr_t)node, (uint32_t)extractor->objects.count);
    vector_push(&extractor->objects, object);
}

void *extractor_remember(Extractor *extractor, Map *map, CXCursor cursor, size_t size)
{
    void *object = arena_allocate(&extractor->arena, 1, size);
    remember(extractor, map, cursor, object);
    return object;
}

static SymbolKind kind_of(enum CXCursorKind kind)
{
    static const struct {
        enum CXCursorKind cursor;
        SymbolKind symbol;
    } kinds[] = {
        {CXCursor_ParmDecl, KIND_PARAMETER},
        {CXCursor_VarDecl, KIND_VARIABLE},
        {CXCursor_EnumConstantDecl, KIND_ENUMERATOR},
        {CXCursor_CXXMethod, KIND_METHOD},
        {CXCursor_FunctionDecl, KIND_FUNCTION},
        {CXCursor_FieldDecl, KIND_FIELD},
        {CXCursor_StructDecl, KIND_STRUCT},
        {CXCursor_ClassDecl, KIND_CLASS},
        {CXCursor_UnionDecl, KIND_UNION},
        {CXCursor_EnumDecl, KIND_ENUM},
        {CXCursor_TypedefDecl, KIND_TYPEDEF},
        {CXCursor_TypeAliasDecl, KIND_TYPEDEF},
        {CXCursor_TypeAliasTemplateDecl, KIND_TYPEDEF},
        {CXCursor_Constructor, KIND_CONSTRUCTOR},
        {CXCursor_Destructor, KIND_DESTRUCTOR},
        {CXCursor_ConversionFunction, KIND_METHOD},
        {CXCursor_TemplateTypeParameter, KIND_TEMPLATE_PARAMETER},
        {CXCursor_NonTypeTemplateParameter, KIND_TEMPLATE_PARAMETER},
        {CXCursor_TemplateTemplateParameter, KIND_TEMPLATE_PARAMETER},
        {CXCursor_Namespace, KIND_NAMESPACE},
        {CXCursor_NamespaceAlias, KIND_NAMESPACE},
        {CXCursor_ConceptDecl, KIND_CONCEPT},
        {CXCursor_LabelStmt, KIND_LABEL},
        /* Variable templates and structured bindings, among others that have no name. */
        {CXCursor_UnexposedDecl, KIND_VARIABLE},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].cursor == kind)
            return kinds[i].symbol;
    return KIND_UNKNOWN;
}

static bool is_template(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionTemplate || is_class_template(cursor);
}

Entity *scope_of(Extractor *extractor, CXCursor parent)
{
    while (parent.kind == CXCursor_LinkageSpec || parent.kind == CXCursor_UnexposedDecl)
        parent = clang_getCursorSemanticParent(parent);
    return entity_of(extractor, parent);
}

/* The compiler declares some members itself, at the name of the class. */
static bool is_implicit_member(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    if (!entity->scope || !kind_is_function(entity->symbol.kind) || !is_class_member(entity))
        return false;
    if (entity->scope->is_lambda ||
        (entity->symbol.kind == KIND_CONSTRUCTOR &&
         !string_equal(entity->symbol.name, entity->scope->symbol.name)))
        return true;
    /* An instantiation that was named before its template's definition stands elsewhere than its
     * implicit members do. Those that are written have a pattern, and do not come here. */
    CXCursor class = clang_getCursorSemanticParent(cursor);
    return is_at_same_place(cursor, class) ||
           (!entity->is_specialization && clang_CXXMethod_isDefaulted(cursor) &&
            is_instantiation(extractor, class));
}

static bool is_local(CXCursor cursor, const Entity *entity)
{
    SymbolKind kind = entity->symbol.kind;
    if (kind == KIND_PARAMETER || kind == KIND_TEMPLATE_PARAMETER || kind == KIND_LABEL)
        return true;
    /* A `struct X` that is first seen in a function is meant to be the X of the whole program. */
    return entity->scope &&
           (kind_is_function(entity->scope->symbol.kind) ||
            (entity->scope->symbol.flags & SYMBOL_LOCAL)) &&
           !(kind_is_tag(kind) && clang_Cursor_isNull(clang_getCursorDefinition(cursor)));
}

static bool has_auto(const char *name)
{
    Lexer lexer = lexer_start(slice_of(name), 0);
    for (Slice word; (word = lexer_take(&lexer)).length;)
        if (slice_is(word, "auto"))
            return true;
    return false;
}

static const char *name_of(Extractor *extractor, CXCursor cursor, SymbolKind kind)
{
    Arena *arena = &extractor->harvest->arena;
    char *name = take_string(arena, clang_getCursorSpelling(cursor));
    /* Newer libclangs spell an unnamed member as its type, "union (anonymous at ...)". */
    if (kind == KIND_FIELD && strchr(name, '('))
        return "";
    if (kind == KIND_CONSTRUCTOR || kind == KIND_DESTRUCTOR)
        name[strcspn(name, "<")] = '\0';
    bool converts = cursor.kind == CXCursor_ConversionFunction ||
                    clang_getTemplateCursorKind(cursor) == CXCursor_ConversionFunction;
    if (!converts || has_auto(name))
        return name;
    /* libclang names a conversion after the canonical type, and its class as it was written. */
    CXType type = clang_getCursorResultType(clang_getCanonicalCursor(cursor));
    return arena_format(arena, "operator %s",
                        take_string(&extractor->arena, clang_getTypeSpelling(type)));
}

static void describe(Extractor *extractor, CXCursor cursor, SymbolKind kind, Entity *entity)
{
    const char *name = name_of(extractor, cursor, kind);
    const char *uncounted = uncounted_name(extractor, cursor, name);
    entity->symbol = (Symbol){.kind = kind, .name = uncounted ? uncounted : name};
    entity->is_nameless = !*name;
    entity->is_lambda = slice_starts_with(slice_of(entity->symbol.name), "(lambda");
    if (kind != KIND_LABEL && kind != KIND_PARAMETER && kind != KIND_TEMPLATE_PARAMETER)
        entity->scope = scope_of(extractor, clang_getCursorSemanticParent(cursor));
    if (is_local(cursor, entity))
        entity->symbol.flags = SYMBOL_LOCAL;
    else if (entity->scope && kind_is_function(entity->scope->symbol.kind))
        entity->scope = NULL;
    entity->is_temporary =
        (kind == KIND_VARIABLE || kind == KIND_PARAMETER) &&
        (entity->symbol.flags & SYMBOL_LOCAL) &&
        locator_locate(extractor->locator, clang_getCursorLocation(cursor)).how != SPELLED_HERE;
    entity->is_templated = is_template(cursor) || (entity->scope && entity->scope->is_templated);
    entity->is_specialization = !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor));
    entity->is_nameless |= is_implicit_member(extractor, cursor, entity);
    entity->home = entity->first_home = file_of(extractor, cursor);
    if (!(entity->symbol.flags & SYMBOL_LOCAL))
        entity->first_home = file_of(extractor, clang_getCanonicalCursor(cursor));
    entity->in_tree = file_is_in_tree(extractor, entity->home);
    entity->is_nameless |= befriends_dependent_member(extractor, cursor, entity);
    identify(extractor, cursor, entity);
    if (uncounted)
        identify_by_place(extractor, cursor, name, entity);
    if (extractor->purviews.count)
        attach_to_module(extractor, cursor, entity);
}

Entity *entity_of(Extractor *extractor, CXCursor cursor)
{
    if (!clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_LabelStmt)
        return NULL;
    Entity *entity = extractor_recall(extractor, &extractor->entities, cursor);
    if (entity)
        return entity;
    if (is_objective_c(cursor.kind))
        return objective_c_entity(extractor, cursor);
    CXCursor pattern = pattern_of(extractor, cursor);
    if (pattern.data[0] != cursor.data[0]) {
        entity = entity_of(extractor, pattern);
        remember(extractor, &extractor->entities, cursor, entity);
        return entity;
    }
    SymbolKind kind =
        kind_of(is_template(cursor) ? clang_getTemplateCursorKind(cursor) : cursor.kind);
    if (kind == KIND_UNKNOWN)
        return NULL;
    entity = extractor_remember(extractor, &extractor->entities, cursor, sizeof *entity);
    describe(extractor, cursor, kind, entity);
    return entity;
}

Entity *entity_of_type(Extractor *extractor, CXType type)
{
    Entity *entity = entity_of(extractor, clang_getTypeDeclaration(clang_getCanonicalType(type)));
    return entity && entity->symbol.kind != KIND_TEMPLATE_PARAMETER ? entity : NULL;
}
