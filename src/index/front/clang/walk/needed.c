/* Says which symbols others need without naming them: an enum for its enumerators, a struct for
 * the typedef or variable that it is written in, and the fields of a struct whose layout is
 * fixed. Those do not count as unused while the other symbol is needed itself. */
#include "index/front/clang/walk/needed.h"
#include "index/front/clang/walk/hidden.h"

#include "base/hash.h"

void emit_need(Extractor *extractor, const NameSighting *sighting, Entity *from, Entity *to)
{
    if (from && to && !from->is_nameless && !to->is_nameless && to->in_tree)
        emit_relation(extractor, sighting, RELATION_NEEDS, harvest_entity(extractor, from),
                      harvest_entity(extractor, to));
}

void note_embedded_tag(Extractor *extractor, CXCursor cursor, Entity *tag)
{
    CXCursor parent = extractor_frame(extractor, 1)->cursor;
    Entity *holder = entity_of(extractor, parent);
    if (is_instantiating(extractor) || !tag->in_tree || tag->is_nameless ||
        parent.kind == CXCursor_TranslationUnit || parent.kind == CXCursor_DeclStmt)
        return;
    /* It is written in an expression, as in `sizeof(struct probe { char c; })`. */
    if (clang_isExpression(parent.kind))
        flag_entity(extractor, tag, SYMBOL_CALLED_IMPLICITLY);
    if (!holder || holder->symbol.kind == KIND_NAMESPACE || kind_is_tag(holder->symbol.kind))
        return;
    NameSighting name = sighting_here(extractor, clang_getCursorLocation(cursor), 0);
    emit_need(extractor, &name, holder, tag);
}

typedef struct {
    Extractor *extractor;
    const NameSighting *sighting;
    Entity *record;
} Layout;

static void fix_layout(Layout *layout, CXType type);

static enum CXVisitorResult fix_field(CXCursor field, CXClientData data)
{
    Layout *layout = data;
    emit_need(layout->extractor, layout->sighting, layout->record,
              entity_of(layout->extractor, field));
    fix_layout(layout, canonical_type(field));
    return CXVisit_Continue;
}

/* The fields of a struct's fields make up its layout too. */
static void fix_layout(Layout *layout, CXType type)
{
    Extractor *extractor = layout->extractor;
    type = element_type(type);
    Entity *record = type.kind == CXType_Record ? entity_of_type(extractor, type) : NULL;
    if (!record || !record->in_tree)
        return;
    Layout inner = *layout;
    if (!inner.record && !record->is_nameless)
        inner.record = record;
    uint64_t key = hash_add_number((uintptr_t)clang_getTypeDeclaration(type).data[0],
                                   hash_add_number((uintptr_t)inner.record, inner.sighting->part));
    if (map_add(&extractor->seen, hash_add_number(key, inner.sighting->location.site.file)))
        clang_Type_visitFields(type, fix_field, &inner);
}

/* Whether the sizeof or offsetof around the current cursor is asserted, or compared for equality,
 * as in `BUILD_BUG_ON(sizeof(struct header) != 16)`. */
static bool is_checked_measure(Extractor *extractor)
{
    for (size_t up = 2; up < extractor->frames.count; up++) {
        const WalkFrame *outer = extractor_frame(extractor, up);
        if (outer->kind == CXCursor_StaticAssert ||
            (outer->kind == CXCursor_BinaryOperator &&
             (outer->operation == CXBinaryOperator_EQ || outer->operation == CXBinaryOperator_NE)))
            return true;
        if (outer->kind != CXCursor_ParenExpr && outer->kind != CXCursor_UnexposedExpr &&
            outer->kind != CXCursor_BinaryOperator && outer->kind != CXCursor_CStyleCastExpr &&
            outer->kind != CXCursor_UnaryOperator)
            break;
    }
    return false;
}

void note_measured(Extractor *extractor, CXCursor operand)
{
    if (is_instantiating(extractor) || !is_checked_measure(extractor))
        return;
    CXCursor measured = operand.kind == CXCursor_MemberRef
                            ? clang_getCursorSemanticParent(clang_getCursorReferenced(operand))
                            : operand;
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(operand), 0);
    /* In `sizeof(struct header *)` only a pointer is measured. */
    if (operand.kind == CXCursor_TypeRef &&
        !slice_is(token_after(extractor, sighting.location.spelling), ")"))
        return;
    if (lies_in_tree(extractor, &sighting))
        fix_layout(&(Layout){extractor, &sighting, NULL}, canonical_type(measured));
}

static enum CXVisitorResult count_volatile(CXCursor field, CXClientData data)
{
    int *balance = data;
    *balance += clang_isVolatileQualifiedType(canonical_type(field)) ? 1 : -1;
    return CXVisit_Continue;
}

/* A packed struct mirrors a format, and one of mostly volatile fields a device's registers. */
static bool mirrors_something(Extractor *extractor, CXCursor record)
{

    int balance = 0;
    clang_Type_visitFields(canonical_type(record), count_volatile, &balance);
    return balance > 0 || has_attribute(extractor, record, "packed");
}

static bool is_exported(Extractor *extractor, CXCursor cursor, const NameSighting *name)
{

    const char *path = trace_index_path(&extractor->record->trace, name->location.site.file);
    return clang_getCursorLinkage(cursor) == CXLinkage_External &&
           clang_getCXXAccessSpecifier(cursor) != CX_CXXPrivate &&
           clang_getCursorVisibility(cursor) != CXVisibility_Hidden &&
           ((lies_in_module(extractor, cursor) ? is_exported_from_module(extractor, cursor)
                                               : !is_named_like_a_source(path)) ||
            has_attribute(extractor, cursor, "visibility dllexport"));
}

static uint32_t flags_of_linked_name(Extractor *extractor, CXCursor cursor,
                                     const NameSighting *name, const Entity *entity)
{
    if (entity->symbol.flags & (SYMBOL_LOCAL | SYMBOL_INTERNAL))
        return 0;
    uint32_t flags = is_exported(extractor, cursor, name) ? SYMBOL_EXPORTED : 0;
    if (!(name->roles & ROLE_DEFINITION) ||
        !string_equal(entity->symbol.name, entity->symbol.qualified))
        return flags;
    if (kind_is_function(entity->symbol.kind) && is_entry_point(entity->symbol.name))
        return flags | SYMBOL_ENTRY_POINT;
    return flags | (is_called_by_runtime(entity->symbol.name) ? SYMBOL_CALLED_IMPLICITLY : 0);
}

/* In C++ one token defines several overloads if a macro repeats it, or if its file is included
 * again with other macros. */
static bool is_sole_at_name(const Extractor *extractor, const NameSighting *name)
{
    return extractor->language == LANGUAGE_C ||
           (!name->location.is_expanded &&
            extractor->record->trace.parts.items[name->part].home == name->location.site.file);
}

void note_what_is_needed(Extractor *extractor, CXCursor cursor, const NameSighting *name,
                         Entity *entity)
{
    SymbolKind kind = entity->symbol.kind;
    bool defines = name->roles & ROLE_DEFINITION;
    uint32_t flags = 0;
    if (kind == KIND_ENUMERATOR)
        emit_need(extractor, name, entity, entity->scope);
    if (kind == KIND_VARIABLE || kind_is_function(kind))
        flags = flags_of_linked_name(extractor, cursor, name, entity);
    if (defines && kind_is_function(kind) && is_sole_at_name(extractor, name))
        flags |= SYMBOL_SOLE_AT_NAME;
    if (defines && (kind == KIND_VARIABLE || kind == KIND_FIELD) &&
        object_has_effects(extractor, cursor, entity))
        flags |= SYMBOL_HAS_EFFECTS;
    if (flags & ~entity->symbol.flags)
        flag_entity(extractor, entity, flags);
    /* A coroutine looks for this name in the type that it returns. */
    if (is_class_member(entity) && string_equal(entity->symbol.name, "promise_type"))
        flag_entity(extractor, entity, SYMBOL_CALLED_IMPLICITLY);
    if (defines && is_tag_cursor(cursor.kind) && mirrors_something(extractor, cursor))
        fix_layout(&(Layout){extractor, name, NULL}, canonical_type(cursor));
}
