/* Takes each declaration that the walk meets. It decides whether that is a definition, emits its
 * occurrence, and makes it the container of the uses inside it. Then it passes the declaration
 * to each file that has more to record. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/needed.h"
#include "index/front/clang/walk/scopes.h"
#include "index/front/clang/walk/sharing.h"

static bool is_defining_variable(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    if (clang_isCursorDefinition(cursor) ||
        !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)))
        return true;
    /* What is left is C's tentative definition, an extern, or a static member inside its class. */
    CXCursor parent = clang_getCursorLexicalParent(cursor);
    return !is_class_member(entity) && clang_Cursor_getStorageClass(cursor) != CX_SC_Extern &&
           clang_getCursorLanguage(cursor) == CXLanguage_C &&
           (parent.kind != CXCursor_LinkageSpec || is_export_keyword(extractor, parent));
}

static bool is_deleted(CXCursor cursor)
{
    return clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable;
}

static bool is_definition(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    const WalkFrame *parent = extractor_frame(extractor, 1);
    if (cursor.kind == CXCursor_ParmDecl)
        return parent->has_body || parent->cursor.kind == CXCursor_LambdaExpr ||
               parent->cursor.kind == CXCursor_RequiresExpr;
    if (cursor.kind == CXCursor_VarDecl)
        return (entity->symbol.flags & SYMBOL_LOCAL) ||
               is_defining_variable(extractor, cursor, entity) ||
               (entity->in_tree && is_alias(extractor, cursor));
    if (kind_is_function(entity->symbol.kind))
        return clang_isCursorDefinition(cursor) || clang_CXXMethod_isDefaulted(cursor) ||
               is_defaulted_comparison(extractor, cursor) || is_deleted(cursor) ||
               (entity->in_tree && is_alias(extractor, cursor));
    return !kind_is_tag(entity->symbol.kind) || clang_isCursorDefinition(cursor);
}

/* Whether the name is followed by the end of the declaration, as in `struct X;`. */
static bool stands_alone(Extractor *extractor, const Location *name)
{
    Slice next = token_after(extractor, name->spelling);
    return slice_is(next, ";") || slice_is(next, ":") || slice_is(next, "<");
}

static bool takes_an_iterator(Extractor *extractor, CXCursor function)
{
    CXType type = clang_getArgType(clang_getCursorType(function), 0);
    return !clang_Cursor_isNull(find_member(extractor, class_of(type), "operator*", true));
}

/* A coroutine makes its promise from its own arguments, and its result from what the promise
 * returns. */
static bool is_made_by_coroutine(Extractor *extractor, CXCursor constructor)
{
    CXCursor class = clang_getCursorSemanticParent(constructor);
    return extractor->has_constraints &&
           (!clang_Cursor_isNull(find_member(extractor, class, "get_return_object", false)) ||
            !clang_Cursor_isNull(find_member(extractor, class, "promise_type", false)));
}

/* The language calls these where libclang shows no call. */
static bool may_be_called_unseen(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    static const char *const always[] = {
        "operator new",        "operator new[]",
        "operator delete",     "operator delete[]",
        "await_transform",     "get_return_object",
        "unhandled_exception", "get_return_object_on_allocation_failure",
    };
    static const char *const in_range_for[] = {"operator!=", "operator==", "operator++"};
    Slice name = slice_of(entity->symbol.name);
    SymbolKind kind = entity->symbol.kind;
    if (extractor->language == LANGUAGE_C)
        return false;
    if (kind == KIND_CONSTRUCTOR)
        return is_deleted(cursor) || clang_CXXConstructor_isDefaultConstructor(cursor) ||
               copies_or_moves(cursor) || is_made_by_coroutine(extractor, cursor);
    if (kind == KIND_FUNCTION && slice_is_one_of(name, in_range_for, COUNT_OF(in_range_for)) &&
        takes_an_iterator(extractor, cursor))
        return true;
    return kind == KIND_DESTRUCTOR || is_deleted(cursor) ||
           slice_is_one_of(name, always, COUNT_OF(always)) ||
           clang_CXXMethod_isCopyAssignmentOperator(cursor) ||
           clang_CXXMethod_isMoveAssignmentOperator(cursor) ||
           (kind == KIND_FUNCTION && slice_is(name, "end")) ||
           (slice_is(name, "get") &&
            (cursor.kind == CXCursor_FunctionTemplate || entity->is_specialization));
}

void flag_entity(Extractor *extractor, Entity *entity, uint32_t flags)
{
    entity->symbol.flags |= flags;
    entity->is_harvested = false;
    harvest_entity(extractor, entity);
}

void declare_overrides(Extractor *extractor, CXCursor method, const NameSighting *sighting,
                       Entity *entity)
{
    CXCursor *bases = NULL;
    unsigned count = 0;
    clang_getOverriddenCursors(method, &bases, &count);
    for (unsigned i = 0; i < count; i++) {
        Entity *base = entity_of(extractor, bases[i]);
        if (base && !base->is_nameless)
            emit_relation(extractor, sighting, RELATION_OVERRIDES,
                          harvest_entity(extractor, entity), harvest_entity(extractor, base));
    }
    clang_disposeOverriddenCursors(bases);
    flag_entity(extractor, entity, SYMBOL_VIRTUAL | (count ? SYMBOL_OVERRIDE : 0));
}

static void declare_function(Extractor *extractor, const WalkFrame *frame,
                             const NameSighting *sighting, Entity *entity)
{
    CXCursor cursor = frame->cursor;
    if (clang_CXXMethod_isVirtual(cursor))
        declare_overrides(extractor, cursor, sighting, entity);
    if (frame->has_body && is_class_member(entity))
        refer_to_parts(extractor, cursor, sighting, entity);
    if (is_instantiating(extractor) || !entity->in_tree)
        return;
    if (extractor->language == LANGUAGE_CXX)
        note_operator(extractor, cursor, sighting, entity);
    if (extractor->language == LANGUAGE_CXX && frame->has_body && !is_class_member(entity))
        declare_as_friend(extractor, cursor, sighting, entity);
    if (may_be_called_unseen(extractor, cursor, entity))
        flag_entity(extractor, entity, SYMBOL_CALLED_IMPLICITLY);
    note_blind_specifiers(extractor, cursor, frame->container);
}

/* A specialization is chosen without being named, and needs its template. */
static void declare_specialization(Extractor *extractor, CXCursor cursor, NameSighting sighting,
                                   Entity *entity)
{
    bool is_function = kind_is_function(entity->symbol.kind);
    flag_entity(extractor, entity, is_function ? SYMBOL_SPECIALIZATION : SYMBOL_CALLED_IMPLICITLY);
    sighting.roles = ROLE_USE | ROLE_IMPLICIT;
    Entity *primary = entity_of(extractor, clang_getSpecializedCursorTemplate(cursor));
    if (primary) {
        emit(extractor, &sighting, primary);
    } else if (entity->primary_id) {
        Symbol symbol = {entity->primary_id, KIND_VARIABLE, 0, entity->symbol.name,
                         entity->symbol.qualified};
        harvest_symbol(extractor->harvest, symbol);
        emit_symbol(extractor, &sighting, &symbol);
    }
}

/* The members of a specialization such as std::hash<T> are there for others to look up. */
static bool customizes_library(Extractor *extractor, CXCursor member, const Entity *entity)
{
    if (!entity->in_tree || !is_class_member(entity) || !entity->scope->is_specialization)
        return false;
    CXCursor class = clang_getCursorSemanticParent(member);
    const Entity *primary = entity_of(extractor, clang_getSpecializedCursorTemplate(class));
    return primary && (!primary->in_tree || string_starts_with(primary->symbol.qualified, "std::"));
}

static void declare_twin(Extractor *extractor, const NameSighting *sighting, Entity *entity)
{
    if (entity->open != entity->symbol.id)
        emit_relation(extractor, sighting, RELATION_TWIN, entity->symbol.id,
                      harvest_open(extractor, entity));
}

static bool can_contain(const Entity *entity)
{
    SymbolKind kind = entity->symbol.kind;
    if (entity->is_nameless || kind == KIND_NAMESPACE || kind == KIND_FIELD ||
        kind == KIND_ENUMERATOR)
        return false;
    return !(entity->symbol.flags & SYMBOL_LOCAL) || kind_is_function(kind);
}

static void add_extent(Extractor *extractor, Extents *extents, CXCursor cursor,
                       const NameSighting *name, Entity *entity)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    FileOffset start = locator_site(extractor->locator, clang_getRangeStart(extent));
    FileOffset end = locator_site(extractor->locator, clang_getRangeEnd(extent));
    /* A macro that makes a whole definition is not used inside it. */
    if (start.file == end.file && start.file != NONE && name->location.how == SPELLED_HERE)
        vector_push(extents, (Extent){start.file, start.offset + 1, end.offset, .entity = entity,
                                      .part = name->part});
}

void begin_container(Extractor *extractor, WalkFrame *frame, const NameSighting *name,
                     Entity *entity)
{
    frame->container = entity;
    if (!is_instantiating(extractor))
        add_extent(extractor, &extractor->containers, frame->cursor, name, entity);
}

/* The instantiation of a generic lambda stands at the top, far from its function. */
static Entity *enclosing_container(Entity *entity)
{
    while (entity && !can_contain(entity))
        entity = entity->scope;
    return entity;
}

static void declare_named(Extractor *extractor, const WalkFrame *frame,
                          const NameSighting *sighting, Entity *entity)
{
    CXCursor cursor = frame->cursor;
    bool is_tag = kind_is_tag(entity->symbol.kind);
    if (!(entity->symbol.flags & SYMBOL_LOCAL))
        note_declaration(extractor, cursor, entity, sighting->part);
    /* The first `struct X` that a unit meets declares it, which depends on the order of headers. */
    if (is_tag && (sighting->roles & ROLE_DECLARATION) &&
        !stands_alone(extractor, &sighting->location))
        return;
    if (cursor.kind == CXCursor_FieldDecl && entity->is_nameless)
        place_unnamed_bits(extractor, cursor, sighting);
    if (!emit(extractor, sighting, entity))
        return;
    if (sighting->roles & ROLE_DEFINITION)
        declare_twin(extractor, sighting, entity);
    if (lies_in_tree(extractor, sighting)) {
        note_what_is_needed(extractor, cursor, sighting, entity);
        note_alias_pragma(extractor, *sighting, cursor);
    }
    if (entity->is_specialization)
        declare_specialization(extractor, cursor, *sighting, entity);
    if (customizes_library(extractor, cursor, entity))
        flag_entity(extractor, entity, SYMBOL_CALLED_IMPLICITLY);
    if (!is_tag || (sighting->roles & ROLE_DEFINITION))
        add_detail(extractor, cursor, sighting, entity);
    if (entity->symbol.kind == KIND_VARIABLE)
        add_tables(extractor, cursor, sighting, entity);
    if (cursor.kind == CXCursor_UnexposedDecl && !(entity->symbol.flags & SYMBOL_LOCAL)) {
        note_blind(extractor, cursor, entity);
        declare_template_head(extractor, cursor, entity);
    } else if (is_tag && entity->scope && entity->scope->is_templated) {
        declare_template_head(extractor, cursor, entity);
    }
}

static bool is_walked_elsewhere(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    /* `struct X { ... } x;` shows the struct again under the variable. */
    if (is_tag_cursor(cursor.kind))
        return !map_add(&extractor->seen, (uintptr_t)cursor.data[0]);
    return !is_instantiating(extractor) && is_variable_instance(extractor, cursor, entity);
}

static void note_partial(Extractor *extractor, CXCursor cursor, const Location *name)
{
    if (cursor.kind == CXCursor_ClassTemplatePartialSpecialization && !name->is_expanded &&
        name->site.file != NONE)
        vector_push(&extractor->record->partials,
                    (PartialSpecialization){name->site.file, name->site.offset});
}

/* The part of a declaration that an instantiation does not repeat. */
static void declare_written(Extractor *extractor, WalkFrame *frame, NameSighting sighting,
                            Entity *entity)
{
    CXCursor cursor = frame->cursor;
    note_partial(extractor, cursor, &sighting.location);
    if (entity->symbol.kind == KIND_NAMESPACE && entity->in_tree) {
        NameSighting spelled = {.location.how = SPELLED_HERE}; /* A macro may open it. */
        add_extent(extractor, &extractor->namespaces, cursor, &spelled, entity);
    }

    /* `template class X<int>;` declares nothing new, and `__label__ x;` is no variable. */
    bool instantiates = is_tag_cursor(cursor.kind) && !entity->is_specialization &&
                        !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor));
    if (instantiates) {
        note_complete_class(extractor, &sighting, cursor);
        sighting.roles = ROLE_USE;
        emit(extractor, &sighting, entity);
    } else if (cursor.kind != CXCursor_UnexposedDecl || extractor->language == LANGUAGE_CXX) {
        scopes_add(extractor, cursor, &sighting, entity);
        declare_named(extractor, frame, &sighting, entity);
    }
}

bool declare(Extractor *extractor, WalkFrame *frame)
{
    CXCursor cursor = frame->cursor;
    /* `using enum E;` looks like an enum, but has no type and does not lead to E. */
    if (cursor.kind == CXCursor_EnumDecl && clang_getCursorType(cursor).kind == CXType_Invalid)
        return true;
    Entity *entity = entity_of(extractor, cursor);
    if (!entity)
        return true;
    if (is_tag_cursor(cursor.kind))
        note_embedded_tag(extractor, cursor, entity);
    if (is_walked_elsewhere(extractor, cursor, entity))
        return false;
    bool defines = is_definition(extractor, cursor, entity);
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(cursor),
                                          defines ? ROLE_DEFINITION : ROLE_DECLARATION);
    SymbolKind kind = entity->symbol.kind;
    frame->has_body = defines && kind_is_function(kind);
    frame->is_inert |= entity->is_templated && !is_instantiating(extractor);
    entity->held = NULL; /* What an earlier instantiation put there. */
    if (defines && can_contain(entity))
        begin_container(extractor, frame, &sighting, entity);
    else if (is_instantiating(extractor) && !frame->container)
        frame->container = enclosing_container(entity);
    if (kind_is_function(kind) && !entity->is_nameless)
        declare_function(extractor, frame, &sighting, entity);
    refer_in_object(extractor, cursor, &sighting, kind);
    if (!kind_is_tag(kind) && kind != KIND_TEMPLATE_PARAMETER)
        link_deduced_type(extractor, cursor, &sighting);
    if (!is_instantiating(extractor))
        declare_written(extractor, frame, sighting, entity);
    return true;
}
