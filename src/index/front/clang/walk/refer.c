/* Takes each cursor that uses a symbol. It finds the declaration that is meant, adds the roles
 * that access.c handed down, and emits the occurrence. Start at `refer`, at the end. */
#include "index/front/clang/walk/handover.h"
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/scopes.h"
#include "index/front/clang/walk/sharing.h"

NameSighting sighting_here(Extractor *extractor, CXSourceLocation location, uint32_t roles)
{
    NameSighting sighting = {.location = locator_locate(extractor->locator, location),
                             .roles = roles,
                             .container = extractor_frame(extractor, 0)->container};
    sighting.part = part_at(extractor, &sighting.location);
    return sighting;
}

/* An instantiation adds to its template's text only what depended on the arguments. Within system
 * headers that is of interest only where it reaches the tree. */
static bool adds_to_template(const Extractor *extractor, const NameSighting *sighting,
                             const Entity *entity)
{
    if ((entity->symbol.flags & SYMBOL_LOCAL) && !kind_is_function(entity->symbol.kind) &&
        entity->symbol.kind != KIND_FIELD)
        return false;
    return (is_class_member(entity) || kind_is_function(entity->symbol.kind)) &&
           (entity->in_tree || lies_in_tree(extractor, sighting));
}

void refer_to(Extractor *extractor, NameSighting sighting, CXCursor declaration)
{
    Entity *entity = entity_of(extractor, declaration);
    if (!entity)
        return;
    if (kind_is_function(entity->symbol.kind) && !(sighting.roles & ROLE_CANDIDATE))
        note_call(extractor, &sighting, declaration);
    note_variable(extractor, &sighting, declaration, entity);
    if (entity->in_tree && entity->is_templated && is_class_member(entity))
        note_complete_class(extractor, &sighting, clang_getCursorSemanticParent(declaration));
    refer_in_instantiated_member(extractor, declaration, entity, sighting.part);
    if (is_instantiating(extractor) && !adds_to_template(extractor, &sighting, entity))
        return;
    if (emit(extractor, &sighting, entity) &&
        (entity->in_tree || lies_in_tree(extractor, &sighting)))
        note_need(extractor, &sighting, entity);
}

static bool is_transparent(enum CXCursorKind kind)
{
    return kind == CXCursor_UnexposedExpr || kind == CXCursor_ParenExpr;
}

const WalkFrame *call_around(Extractor *extractor, CXCursor function)
{
    size_t up = 1;
    while (is_transparent(extractor_frame(extractor, up)->cursor.kind))
        up++;
    const WalkFrame *call = extractor_frame(extractor, up);
    bool calls = call->cursor.kind == CXCursor_CallExpr && call->called.data[0] == function.data[0];
    return calls ? call : NULL;
}

static uint32_t function_roles(Extractor *extractor, const WalkFrame *frame, CXCursor function)
{
    if (!call_around(extractor, function) && !(frame->access & ROLE_CALL) &&
        !is_dropped_call(extractor, frame->cursor))
        return frame->is_unevaluated ? 0 : ROLE_ADDRESS;
    if (!clang_CXXMethod_isVirtual(function))
        return ROLE_CALL;
    /* An operator's callee is no member expression, and can only be named with its class as one. */
    bool is_dynamic =
        frame->cursor.kind == CXCursor_DeclRefExpr || clang_Cursor_isDynamicCall(frame->cursor);
    return ROLE_CALL | (is_dynamic ? ROLE_VIRTUAL : 0);
}

static uint32_t value_roles(const WalkFrame *frame)
{
    uint32_t roles = frame->access & ~ACCESS_THROUGH;
    if (frame->is_unevaluated)
        return 0;
    if ((frame->access & ACCESS_THROUGH) && (roles & (ROLE_WRITE | ROLE_ADDRESS)) &&
        canonical_type(frame->cursor).kind == CXType_Pointer)
        return ROLE_READ;
    return roles;
}

/* `Traits<int>` is spelled as the template, but may be a specialization that was written apart. */
static void refer_to_specialization(Extractor *extractor, NameSighting sighting,
                                    const Entity *primary)
{
    const WalkFrame *parent = extractor_frame(extractor, 1);
    enum CXCursorKind kind = parent->cursor.kind;
    CXCursor class = clang_getNullCursor();
    if (kind == CXCursor_DeclRefExpr)
        class = clang_getCursorSemanticParent(clang_getCursorReferenced(parent->cursor));
    else if (kind == CXCursor_CallExpr)
        class = clang_getCursorSemanticParent(parent->called);
    else if (kind == CXCursor_FieldDecl || kind == CXCursor_CXXBaseSpecifier ||
             (kind == CXCursor_VarDecl && clang_isCursorDefinition(parent->cursor)))
        class = clang_getTypeDeclaration(canonical_type(parent->cursor));
    const Entity *entity = parent->is_inert ? NULL : entity_of(extractor, class);
    if (entity && entity->is_specialization &&
        string_equal(entity->symbol.qualified, primary->symbol.qualified))
        refer_to(extractor, sighting, class);
}

static enum CXChildVisitResult find_field_behind(CXCursor cursor, CXCursor parent,
                                                 CXClientData data)
{
    (void)parent;
    CXCursor *wanted = data;
    if (cursor.kind != CXCursor_FieldDecl || !is_at_same_place(cursor, *wanted))
        return clang_Cursor_isAnonymousRecordDecl(cursor) ? CXChildVisit_Recurse
                                                          : CXChildVisit_Continue;
    *wanted = cursor;
    return CXChildVisit_Break;
}

/* The member of an anonymous union is declared again in the class around it, at the same place. */
CXCursor field_behind(Extractor *extractor, CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedDecl)
        return cursor;
    CXCursor class = clang_getCursorSemanticParent(cursor);
    if (is_tag_cursor(class.kind) || class.kind == CXCursor_ClassTemplate)
        clang_visitChildren(clang_getCursorDefinition(pattern_of(extractor, class)),
                            find_field_behind, &cursor);
    return cursor;
}

static void refer_to_value(Extractor *extractor, WalkFrame *frame)
{
    CXCursor declaration = field_behind(extractor, clang_getCursorReferenced(frame->cursor));
    Entity *entity = entity_of(extractor, declaration);
    if (!entity) {
        frame->is_unresolved = clang_Cursor_isNull(declaration) && !is_instantiating(extractor);
        return;
    }
    SymbolKind kind = entity->symbol.kind;
    bool is_storage = kind == KIND_VARIABLE || kind == KIND_FIELD || kind == KIND_PARAMETER;
    uint32_t roles = is_storage ? value_roles(frame) : 0;
    if (kind_is_function(kind))
        roles = function_roles(extractor, frame, declaration);
    CXSourceLocation location = clang_getCursorLocation(frame->cursor);
    if (!location.int_data) { /* An implicit conversion has only its call's. */
        location = clang_getCursorLocation(extractor_frame(extractor, 1)->cursor);
        roles |= ROLE_IMPLICIT;
    }
    NameSighting sighting = sighting_here(extractor, location, ROLE_USE | roles);
    refer_to(extractor, sighting, declaration);
    if (kind == KIND_VARIABLE && string_equal(entity->symbol.name, "__promise"))
        refer_in_promise(extractor, declaration);
    hand_on_named(extractor, &sighting, declaration);
}

/* A designator, a constructor's initializer, or the field of an offsetof. */
static void refer_to_member(Extractor *extractor, const WalkFrame *frame)
{
    WalkFrame *parent = extractor_frame(extractor, 1);
    CXCursor field = clang_getCursorReferenced(frame->cursor);
    bool writes = parent->is_designated || clang_isDeclaration(parent->cursor.kind);
    refer_to(extractor,
             sighting_here(extractor, clang_getCursorLocation(frame->cursor),
                           ROLE_USE | (writes ? ROLE_WRITE : 0)),
             field);
    if (writes)
        parent->assigned = entity_of(extractor, field);
    if (parent->is_designated)
        initializer_designate(extractor, extractor_frame(extractor, 2), parent->assigned);
}

bool part_sees_overload(Extractor *extractor, uint32_t part, const Entity *overload)
{
    return is_class_member(overload) || !kind_is_function(overload->symbol.kind) ||
           part_sees(extractor, part, overload->home) ||
           part_sees(extractor, part, overload->first_home);
}

static void refer_to_overloads(Extractor *extractor, const WalkFrame *frame)
{
    const WalkFrame *parent = extractor_frame(extractor, 1);
    bool is_using = parent->cursor.kind == CXCursor_UsingDeclaration;
    uint32_t roles = is_using ? 0 : ROLE_CANDIDATE | (parent->access & ROLE_CALL);
    if (is_instantiating(extractor))
        return;
    NameSighting sighting =
        sighting_here(extractor, clang_getCursorLocation(frame->cursor), ROLE_USE | roles);
    for (unsigned i = 0, count = clang_getNumOverloadedDecls(frame->cursor); i < count; i++) {
        CXCursor overload = clang_getOverloadedDecl(frame->cursor, i);
        if (overload.kind == CXCursor_UnexposedDecl) /* It may stand for a using-declaration. */
            overload = field_behind(extractor, clang_getCursorDefinition(overload));
        Entity *entity = entity_of(extractor, overload);
        if (!entity || (!is_using && operator_sign(entity->symbol.name)))
            continue;
        if (is_using)
            context_note_using(extractor, &sighting, entity);
        if (!part_sees_overload(extractor, sighting.part, entity))
            continue;
        if (is_using)
            scopes_add_using(extractor, &sighting, overload);
        emit(extractor, &sighting, entity);
    }
}

static void refer_by_name(Extractor *extractor, const WalkFrame *frame)
{
    CXCursor declaration = clang_getCursorReferenced(frame->cursor);
    uint32_t roles = ROLE_USE | (frame->cursor.kind == CXCursor_VariableRef ? ROLE_READ : 0);
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(frame->cursor), roles);
    if (frame->cursor.kind == CXCursor_VariableRef && !is_instantiating(extractor) &&
        is_at_same_place(declaration, frame->cursor)) {
        sighting.roles = ROLE_DEFINITION; /* [name = value] */
        if (entity_of(extractor, declaration))
            scopes_add(extractor, declaration, &sighting, entity_of(extractor, declaration));
    }
    refer_to(extractor, sighting, declaration);
    /* In `using namespace a::b`, the directive itself stands where `b` does. */
    CXCursor parent = extractor_frame(extractor, 1)->cursor;
    if (parent.kind == CXCursor_UsingDirective &&
        clang_equalLocations(clang_getCursorLocation(parent),
                             clang_getCursorLocation(frame->cursor)) &&
        entity_of(extractor, declaration)) {
        context_note_using(extractor, &sighting, entity_of(extractor, declaration));
        scopes_add_using(extractor, &sighting, declaration);
    }
    if (frame->cursor.kind == CXCursor_TemplateRef || frame->cursor.kind == CXCursor_TypeRef)
        note_written_arguments(extractor, &sighting, declaration);
    if (declaration.kind == CXCursor_ClassTemplate)
        refer_to_specialization(extractor, sighting, entity_of(extractor, declaration));
}

void refer_to_constructor(Extractor *extractor, NameSighting sighting, CXCursor called)
{
    refer_to(extractor, sighting, called);
    if (!copies_or_moves(called))
        note_default_initializers(extractor, &sighting,
                                  canonical_type(clang_getCursorSemanticParent(called)));
    const Entity *constructor = entity_of(extractor, called);
    if (constructor->is_nameless && constructor->in_tree && !constructor->scope->is_nameless &&
        !string_equal(constructor->symbol.name, constructor->scope->symbol.name))
        refer_to_inherited_constructor(extractor, sighting, called);
}

/* A constructor has no expression of its own that names it. */
static void refer_in_call(Extractor *extractor, WalkFrame *call)
{
    call->called = clang_getCursorReferenced(call->cursor);
    if (call->called.kind == CXCursor_Constructor)
        refer_to_constructor(
            extractor,
            sighting_here(extractor, clang_getCursorLocation(call->cursor), ROLE_USE | ROLE_CALL),
            call->called);
    hand_on_result(extractor);
    if (extractor->language != LANGUAGE_CXX)
        return;
    refer_through_special_member(extractor, call->cursor, call->called);
    refer_in_temporary(extractor, call);
}

void refer(Extractor *extractor, WalkFrame *frame)
{
    switch (frame->cursor.kind) {
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
        refer_to_value(extractor, frame);
        break;
    case CXCursor_CallExpr:
        refer_in_call(extractor, frame);
        break;
    case CXCursor_CXXNewExpr:
        refer_in_new(extractor, frame->cursor);
        break;
    case CXCursor_LambdaExpr:
        refer_in_captures(extractor, frame->cursor);
        refer_in_temporary(extractor, frame);
        break;
    case CXCursor_MemberRef:
        refer_to_member(extractor, frame);
        break;
    case CXCursor_OverloadedDeclRef:
        refer_to_overloads(extractor, frame);
        break;
    case CXCursor_TypeRef:
    case CXCursor_TemplateRef:
    case CXCursor_NamespaceRef:
    case CXCursor_LabelRef:
    case CXCursor_VariableRef:
        refer_by_name(extractor, frame);
        break;
    default:
        break;
    }
}
