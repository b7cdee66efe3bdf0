/* Types as a table sees them: trees of members, with integers of known widths at the leaves. */
#include "index/front/clang/tables/table.h"

static const char *printed_field(Decoder *decoder, CXCursor field, bool bare)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(field);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, bare);
    const char *text = take_string(&decoder->arena, clang_getCursorPrettyPrinted(field, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

/* Only printing tells a default member initialiser from an expression in the field's type. */
static void find_default(Decoder *decoder, CXCursor field, Slot *slot)
{
    const char *printed = printed_field(decoder, field, false);
    slot->has_default = !string_equal(printed, printed_field(decoder, field, true));
    /* These have a value of their own wherever the default is used. */
    if (!slot->has_default || strstr(printed, "__builtin_") || strstr(printed, "current()"))
        return;
    Cursors operands = {0};
    add_operands(field, &operands);
    if (operands.count > (clang_Cursor_isBitField(field) ? 1U : 0U))
        slot->fallback = number_of(vector_last(&operands), slot->integer);
    vector_release(&operands);
}

static Slot member_slot(Decoder *decoder, const ClassMember *member)
{
    Slot slot = slot_of_type(decoder, member->type);
    if (!member->field) {
        decoder->failed |= member->type.kind != CXType_Record;
        return slot;
    }
    slot.declaration = member->cursor.data[0];
    if (!member->field->is_nameless) {
        slot.name = member->field->symbol.name;
        slot.symbol = member->field->symbol.id;
    }
    if (clang_Cursor_isBitField(member->cursor))
        slot.integer.bits =
            MIN(slot.integer.bits, (uint32_t)clang_getFieldDeclBitWidth(member->cursor));
    if (decoder->extractor->language == LANGUAGE_CXX)
        find_default(decoder, member->cursor, &slot);
    return slot;
}

static void describe_record(Decoder *decoder, Shape *shape)
{
    const ClassMembers *members = members_of(decoder->extractor, shape->type);
    shape->kind = SHAPE_CLASS;
    if (!members->is_aggregate)
        return;
    Slot *slots = arena_allocate(&decoder->arena, members->count, sizeof *slots);
    shape->kind = members->is_union ? SHAPE_UNION : SHAPE_STRUCT;
    shape->slots = slots;
    shape->count = members->count;
    shape->columns = 0;
    for (uint32_t i = 0; i < members->count; i++) {
        slots[i] = member_slot(decoder, &members->members[i]);
        shape->columns = MIN(shape->columns + MAX(slots[i].shape->columns, 1), UINT32_MAX);
        shape->has_defaults |= slots[i].has_default;
    }
}

static const Shape *shape_of(Decoder *decoder, CXType type)
{
    uint32_t fresh = (uint32_t)decoder->shapes.count;
    uint32_t known = map_intern(&decoder->shape_by_type, (uintptr_t)type.data[0], fresh);
    if (known != fresh)
        return decoder->shapes.items[known];
    Shape *shape = arena_allocate(&decoder->arena, 1, sizeof *shape);
    *shape = (Shape){.kind = SHAPE_OTHER, .type = type, .columns = 1};
    vector_push(&decoder->shapes, shape);
    if (is_array_type(type)) {
        Slot element = slot_of_type(decoder, clang_getArrayElementType(type));
        shape->kind = SHAPE_ARRAY;
        shape->slots = arena_copy(&decoder->arena, &element, 1, sizeof element);
        shape->count = (uint64_t)clang_getArraySize(type);
    } else if (type.kind == CXType_Record) {
        describe_record(decoder, shape);
    } else if (integer_type(type).bits) {
        shape->kind = SHAPE_INTEGER;
    }
    return shape;
}

Slot slot_of_type(Decoder *decoder, CXType type)
{
    type = clang_getCanonicalType(type);
    return (Slot){.shape = shape_of(decoder, type), .name = "", .integer = integer_type(type)};
}

static enum CXChildVisitResult add_constructor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    if (cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_UsingDeclaration ||
        clang_getTemplateCursorKind(cursor) == CXCursor_Constructor)
        vector_push((Cursors *)data, cursor);
    return CXChildVisit_Continue;
}

static bool takes_a_list(Decoder *decoder, CXCursor constructor)
{
    CXCursor class = class_of(clang_getCursorType(clang_Cursor_getArgument(constructor, 0)));
    return string_equal(take_string(&decoder->arena, clang_getCursorSpelling(class)),
                        "initializer_list");
}

/* The one constructor with room for so many values, or the null cursor. */
static CXCursor only_constructor(Decoder *decoder, const Shape *class, size_t count)
{
    Shape *shape =
        decoder->shapes.items[map_get(&decoder->shape_by_type, (uintptr_t)class->type.data[0])];
    if (!shape->knows_constructors)
        clang_visitChildren(clang_getTypeDeclaration(shape->type), add_constructor,
                            &shape->constructors);
    shape->knows_constructors = true;
    CXCursor found = clang_getNullCursor();
    size_t fitting = 0;
    vector_each (constructor, &shape->constructors) {
        int room = clang_Cursor_getNumArguments(*constructor);
        if (room < 0 || clang_Cursor_isVariadic(*constructor) ||
            (room && takes_a_list(decoder, *constructor)))
            return clang_getNullCursor();
        if ((size_t)room < count || copies_or_moves(*constructor))
            continue;
        found = *constructor;
        fitting++;
    }
    return fitting == 1 ? found : clang_getNullCursor();
}

const Slot *parameter_slots(Decoder *decoder, const Shape *class, CXCursor constructor,
                            size_t count)
{
    if (clang_Cursor_isNull(constructor))
        constructor = only_constructor(decoder, class, count);
    if (clang_Cursor_getNumArguments(constructor) < (int)count)
        return NULL;
    /* A later declaration may rename the parameters, and only some units see it. */
    constructor = clang_getCanonicalCursor(constructor);
    Slot *slots = arena_allocate(&decoder->arena, count, sizeof *slots);
    for (size_t i = 0; i < count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(constructor, (unsigned)i);
        slots[i] = slot_of_type(decoder, referred_type(clang_getCursorType(parameter)));
        const Entity *entity = entity_of(decoder->extractor, parameter);
        if (entity && !entity->is_nameless) {
            slots[i].name = entity->symbol.name;
            slots[i].symbol = entity->symbol.id;
        }
    }
    return slots;
}
