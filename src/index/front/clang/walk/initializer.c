/* Pairs the values of a list in braces with the members that they initialise. libclang shows a list
 * as it was written, so designators and omitted braces are followed here: each list has a stack of
 * the structs and arrays that it is filling. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/sharing.h"

typedef struct {
    Extractor *extractor;
    VECTOR(ClassMember) members;
    bool has_constructor;
} MemberList;

static enum CXChildVisitResult add_base(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    MemberList *list = data;
    if (cursor.kind == CXCursor_CXXBaseSpecifier)
        vector_push(&list->members, (ClassMember){.type = canonical_type(cursor)});
    list->has_constructor |=
        (cursor.kind == CXCursor_Constructor && !clang_CXXMethod_isDefaulted(cursor)) ||
        clang_getTemplateCursorKind(cursor) == CXCursor_Constructor;
    return list->has_constructor ? CXChildVisit_Break : CXChildVisit_Continue;
}

static enum CXVisitorResult add_field(CXCursor cursor, CXClientData data)
{
    MemberList *list = data;
    ClassMember member = {entity_of(list->extractor, cursor), cursor, canonical_type(cursor)};
    if (!clang_Cursor_isBitField(cursor) || !member.field->is_nameless)
        vector_push(&list->members, member);
    return CXVisit_Continue;
}

const ClassMembers *members_of(Extractor *extractor, CXType record)
{
    CXCursor declaration = clang_getTypeDeclaration(record);
    ClassMembers *members = extractor_recall(extractor, &extractor->members, declaration);
    if (members)
        return members;
    MemberList list = {.extractor = extractor};
    if (extractor->language == LANGUAGE_CXX)
        clang_visitChildren(clang_getCursorDefinition(pattern_of(extractor, declaration)), add_base,
                            &list);
    if (!list.has_constructor)
        clang_Type_visitFields(record, add_field, &list);
    members = extractor_remember(extractor, &extractor->members, declaration, sizeof *members);
    *members = (ClassMembers){
        arena_copy(&extractor->arena, list.members.items, list.members.count, sizeof(ClassMember)),
        (uint32_t)list.members.count, declaration.kind == CXCursor_UnionDecl,
        !list.has_constructor};
    vector_release(&list.members);
    return members;
}

/* False if the type is not filled member by member. */
static bool descend(Extractor *extractor, CXType type)
{
    if (is_array_type(type)) {
        Level level = {.element = clang_getCanonicalType(clang_getArrayElementType(type)),
                       .count = (uint64_t)clang_getArraySize(type)};
        vector_push(&extractor->levels, level);
        return true;
    }
    const ClassMembers *members = type.kind == CXType_Record ? members_of(extractor, type) : NULL;
    if (!members || !members->is_aggregate)
        return false;
    Level level = {.members = members,
                   .count = members->is_union ? MIN(members->count, 1) : members->count};
    vector_push(&extractor->levels, level);
    return true;
}

void initializer_begin(Extractor *extractor, WalkFrame *list)
{
    CXType type = canonical_type(list->cursor);
    descend(extractor, type);
    /* An inner list is seen to with the outermost. */
    const WalkFrame *parent = extractor_frame(extractor, 1);
    if (extractor->language != LANGUAGE_CXX || parent->kind == CXCursor_InitListExpr ||
        parent->is_designated || !is_of_interest(extractor))
        return;
    refer_in_temporary(extractor, list);
    if (list->kind == CXCursor_InitListExpr) {
        refer_in_braces(extractor, list->cursor);
    } else if (type.kind == CXType_Record) {
        NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(list->cursor), 0);
        note_default_initializers(extractor, &sighting, type);
    }
}

/* Whether a value fills all of a member, rather than its first member with braces left out. */
static bool fills(CXCursor value, CXType member)
{
    if (value.kind == CXCursor_InitListExpr ||
        (!is_array_type(member) && member.kind != CXType_Record))
        return true;
    CXType type = canonical_type(value);
    if (is_array_type(member))
        return is_array_type(type) &&
               clang_getCanonicalType(clang_getArrayElementType(member)).kind <= CXType_LastBuiltin;
    return type.kind == CXType_Dependent || type.kind == CXType_Unexposed ||
           clang_getTypeDeclaration(type).data[0] == clang_getTypeDeclaration(member).data[0];
}

static void write_field(Extractor *extractor, const ClassMember *member, WalkFrame *value,
                        uint32_t roles)
{
    value->filled = member->field;
    CXSourceLocation start = clang_getCursorLocation(value->cursor);
    roles |= ROLE_USE | ROLE_WRITE | ROLE_IMPLICIT;
    refer_to(extractor, sighting_here(extractor, start, roles), member->cursor);
}

/* Steps to the place that the value fills, and gives the innermost named field on the way, or NULL.
 * Where braces are left out, as in `{0}`, the value also writes the fields around that one, but it
 * does not name them. */
static const ClassMember *step_to_value(Extractor *extractor, const WalkFrame *list,
                                        WalkFrame *value)
{
    const ClassMember *innermost = NULL;
    for (;;) {
        Level *level = &vector_last(&extractor->levels);
        if (level->next >= level->count) {
            if (extractor->levels.count == list->levels + 1)
                return innermost;
            extractor->levels.count--;
            continue;
        }
        const ClassMember *member = level->members ? &level->members->members[level->next] : NULL;
        CXType type = member ? member->type : level->element;
        level->next++;
        if (member && member->field && !member->field->is_nameless) {
            if (innermost)
                write_field(extractor, innermost, value, ROLE_UNLINKED);
            innermost = member;
        }
        /* What has no members needs braces of its own, and an array may have billions of such. */
        if (list->cursor.kind != CXCursor_InitListExpr || fills(value->cursor, type) ||
            !descend(extractor, type) || vector_last(&extractor->levels).count == 0)
            return innermost;
    }
}

void initializer_element(Extractor *extractor, const WalkFrame *list, WalkFrame *element)
{
    if (extractor->levels.count <= list->levels)
        return;
    if (has_designator(element->cursor)) {
        element->is_designated = true;
        extractor->levels.count = list->levels + 1;
        extractor->designated = NULL;
        return;
    }
    const ClassMember *filled = step_to_value(extractor, list, element);
    if (filled)
        write_field(extractor, filled, element, 0);
}

/* Moves to just after the field, looking into unnamed members. */
static bool move_past(Extractor *extractor, const Entity *field)
{
    size_t at = extractor->levels.count - 1;
    while (!extractor->levels.items[at].members) {
        extractor->levels.items[at].next = MAX(extractor->levels.items[at].next, 1);
        if (!descend(extractor, extractor->levels.items[at++].element))
            return false;
    }
    const ClassMembers *members = extractor->levels.items[at].members;
    for (uint32_t i = 0; i < members->count; i++) {
        const ClassMember *member = &members->members[i];
        extractor->levels.items[at].next = i + 1;
        extractor->designated = member;
        if (member->field == field)
            return true;
        if (member->field && member->field->is_nameless && descend(extractor, member->type) &&
            move_past(extractor, field))
            return true;
        extractor->levels.count = at + 1;
    }
    return false;
}

void initializer_designate(Extractor *extractor, const WalkFrame *list, const Entity *field)
{
    WalkFrame *designated = extractor_frame(extractor, 1);
    WalkFrame *designator = extractor_frame(extractor, 0);
    if (field && extractor->levels.count > list->levels &&
        (!extractor->designated || descend(extractor, extractor->designated->type)))
        move_past(extractor, field);
    /* The position belongs to the list, and outlives these two cursors. */
    designated->levels = designator->levels = extractor->levels.count;
}
