/* Follows the rules of initialisation, from a list as it was written to a tree of values. */
#include "index/front/clang/tables/table.h"

enum { MOST_REPEATS = 1 << 20 };

/* An element of a list. Once its designators are followed, `cursor` is only its value. */
typedef struct {
    CXCursor cursor;
    CellText text, whole;
    bool is_expanded, is_shared, is_designated;
} Element;

typedef struct {
    Element *items;
    size_t count, at;
} List;

static bool overlap(CellText left, CellText right)
{
    return left.file == right.file && left.start < right.end && right.start < left.end;
}

static void count_repeats(Decoder *decoder, size_t values)
{
    decoder->repeats += decoder->repeating ? values : 0;
    decoder->failed |= decoder->repeats > MOST_REPEATS;
}

/* The caller frees the items. `outer` is the element that the cursors lie in. */
static List list_of(Decoder *decoder, const Cursors *cursors, const Element *outer)
{
    List list = {memory_allocate(cursors->count, sizeof(Element)), cursors->count, 0};
    count_repeats(decoder, list.count);
    for (size_t i = 0; i < list.count; i++) {
        Element *element = &list.items[i];
        CXCursor cursor = element->cursor = cursors->items[i];
        element->text = element->whole = stretch_of(decoder, cursor, &element->is_expanded);
        element->is_designated = has_designator(cursor);
        element->is_shared =
            element->text.file == outer->text.file &&
            (element->text.start <= outer->text.start || element->text.end >= outer->text.end) &&
            outer->is_expanded;
        if (i && overlap(element[-1].whole, element->whole))
            element[-1].is_shared = element->is_shared = true;
    }
    return list;
}

static List children_of(Decoder *decoder, const Element *outer)
{
    decoder->stack.count = 0;
    add_operands(outer->cursor, &decoder->stack);
    return list_of(decoder, &decoder->stack, outer);
}

static void clear(Value *value)
{
    *value = (Value){.index = value->index,
                     .slot = value->slot,
                     .next = value->next,
                     .designator = value->designator};
}

static void widen(CellText *stretch, CellText more)
{
    if (!stretch->end)
        *stretch = more;
    else if (stretch->file == more.file)
        *stretch =
            (CellText){more.file, MIN(stretch->start, more.start), MAX(stretch->end, more.end)};
}

static void write_value(Decoder *decoder, Value *value, const Element *element)
{
    clear(value);
    value->text = element->text;
    value->whole = element->whole;
    if (element->text.file == NONE) {
        decoder->failed = true;
        return;
    }
    if (element->is_expanded)
        describe_expanded(decoder, value, element->cursor, element->is_shared);
    /* #embed is one expression for many values. */
    Slice text = preprocessor_text(decoder->extractor->pp, element->text.file);
    decoder->failed |= slice_starts_with(slice_range(text, element->text.start, text.length), "#");
}

static bool is_same_record(CXType left, CXType right)
{
    return left.kind == CXType_Record && right.kind == CXType_Record &&
           clang_getTypeDeclaration(left).data[0] == clang_getTypeDeclaration(right).data[0];
}

/* Whether an expression gives all of an aggregate, rather than its first member. */
static bool gives_all(const Shape *shape, CXCursor cursor)
{
    if (shape->kind != SHAPE_ARRAY)
        return is_same_record(canonical_type(cursor), shape->type);
    IntegerType element = shape->slots->integer;
    return element.bits && !element.is_bool && canonical_type(cursor).kind == CXType_ConstantArray;
}

/* An object of a class may convert to the aggregate as well as to its first member. */
static bool may_convert(const Decoder *decoder, const Shape *shape, CXCursor cursor)
{
    CXType type = canonical_type(cursor);
    if (decoder->extractor->language != LANGUAGE_CXX || type.kind != CXType_Record ||
        shape->kind == SHAPE_ARRAY)
        return type.kind == CXType_Dependent;
    while (shape_is_aggregate(shape) && shape->count && !is_same_record(shape->type, type))
        shape = shape->slots->shape;
    return !is_same_record(shape->type, type);
}

/* Looks into `(T){...}`, `T{...}` and `T(...)`, and through copies. */
static CXCursor construction_in(Decoder *decoder, CXCursor cursor)
{
    for (;;) {
        cursor = unwrapped(cursor);
        CXCursor called = clang_getCursorReferenced(cursor);
        bool is_copy = cursor.kind == CXCursor_CallExpr && copies_or_moves(called);
        if (!is_copy && cursor.kind != CXCursor_CompoundLiteralExpr &&
            cursor.kind != CXCursor_CXXFunctionalCastExpr)
            return cursor;
        decoder->stack.count = 0;
        add_operands(cursor, &decoder->stack);
        if (!decoder->stack.count)
            return cursor;
        cursor = vector_last(&decoder->stack);
    }
}

static void take_expression(Decoder *decoder, Value *value, const Element *element)
{
    write_value(decoder, value, element);
    value->is_expression = true;
    bool is_list = element->cursor.kind == CXCursor_InitListExpr;
    CXCursor cursor = element->cursor;
    while (cursor.kind == CXCursor_InitListExpr && value->slot->integer.bits) {
        decoder->stack.count = 0;
        add_operands(cursor, &decoder->stack);
        if (!decoder->stack.count) {
            value->number = (Number){.flags = CELL_HAS_VALUE};
            return;
        }
        cursor = decoder->stack.items[0];
    }
    value->number = number_of(cursor, value->slot->integer);
    /* A vector's braces may be left out too. */
    enum CXTypeKind kind = value->slot->shape->type.kind;
    if (kind == CXType_Vector || kind == CXType_ExtVector)
        decoder->failed |= !is_list && canonical_type(cursor).kind != kind;
}

/* A constructor's arguments become the children of its object. */
static void take_arguments(Decoder *decoder, Value *value, const Element *element)
{
    Element call = *element;
    call.cursor = construction_in(decoder, element->cursor);
    CXCursor called = clang_getCursorReferenced(call.cursor);
    bool is_list = call.cursor.kind == CXCursor_InitListExpr;
    if (!is_list && (call.cursor.kind != CXCursor_CallExpr || called.kind != CXCursor_Constructor))
        return;
    List list = children_of(decoder, &call);
    /* Default arguments have no place. */
    while (list.count && list.items[list.count - 1].text.file == NONE)
        list.count--;
    /* One argument may be a mere conversion, which reads better as it is. */
    size_t count = list.count > 1 ? list.count : 0;
    const Slot *slots = count ? parameter_slots(decoder, value->slot->shape,
                                                is_list ? clang_getNullCursor() : called, count)
                              : NULL;
    for (size_t i = 0; i < count; i++) {
        Slot slot = slots ? slots[i] : slot_of_type(decoder, canonical_type(list.items[i].cursor));
        const Slot *kept = arena_copy(&decoder->arena, &slot, 1, sizeof slot);
        take_expression(decoder, child_of(decoder, value, i, kept), &list.items[i]);
    }
    free(list.items);
}

static void fill_members(Decoder *decoder, Value *value, List *list, uint64_t next);
static uint64_t designate(Decoder *decoder, Value *value, List *list);

static void fill_braces(Decoder *decoder, Value *value, const Element *braces)
{
    const Shape *shape = value->slot->shape;
    List list = children_of(decoder, braces);
    if (list.count == 1 && gives_all(shape, list.items[0].cursor)) {
        value->is_expression = true;
        list.count = 0;
    }
    for (uint64_t next = 0; list.at < list.count && !decoder->failed;) {
        size_t before = list.at;
        if (list.items[list.at].is_designated)
            next = designate(decoder, value, &list);
        fill_members(decoder, value, &list, next);
        /* What is left over is ignored. */
        next = UINT64_MAX;
        list.at += list.at == before;
    }
    free(list.items);
}

/* Takes as many elements as the value needs. */
static void fill(Decoder *decoder, Value *value, List *list)
{
    const Shape *shape = value->slot->shape;
    Element element = list->items[list->at];
    bool is_list = element.cursor.kind == CXCursor_InitListExpr;
    if (shape_is_aggregate(shape) && !is_list && !gives_all(shape, element.cursor)) {
        decoder->failed |= !shape->count || may_convert(decoder, shape, element.cursor);
        fill_members(decoder, value, list, 0);
        return;
    }
    list->at++;
    take_expression(decoder, value, &element);
    if (shape->kind == SHAPE_CLASS)
        take_arguments(decoder, value, &element);
    if (!shape_is_aggregate(shape))
        return;
    if (!is_list)
        element.cursor = construction_in(decoder, element.cursor);
    /* A list that went to a constructor has no type. */
    CXType type = canonical_type(element.cursor);
    if (element.cursor.kind == CXCursor_InitListExpr &&
        (shape->kind == SHAPE_ARRAY ? type.kind != CXType_Void
                                    : is_same_record(type, shape->type))) {
        value->is_expression = false;
        fill_braces(decoder, value, &element);
    }
}

/* From the member `next` on, until the value is full or a designator comes. */
static void fill_members(Decoder *decoder, Value *value, List *list, uint64_t next)
{
    const Shape *shape = value->slot->shape;
    uint64_t count = shape->kind == SHAPE_UNION ? MIN(shape->count, 1) : shape->count;
    for (; next < count && list->at < list->count && !list->items[list->at].is_designated &&
           !decoder->failed;
         next++) {
        Value *member = member_of(decoder, value, next);
        fill(decoder, member, list);
        widen(&value->whole, member->whole);
    }
}

/* ---- Designators ---- */

/* The member that is the field, or that is unnamed and holds it; else the count. */
static uint64_t find_field(const Shape *shape, const void *field)
{
    uint64_t at = 0;
    for (; at < shape->count && shape->slots[at].declaration != field; at++) {
        const Shape *inner = shape->slots[at].shape;
        bool is_record = inner->kind == SHAPE_STRUCT || inner->kind == SHAPE_UNION;
        if (!*shape->slots[at].name && is_record && find_field(inner, field) < inner->count)
            break;
    }
    return at;
}

/* libclang shows `[1 ... 2]` and `[1][2]` alike. */
static bool is_range(Decoder *decoder, const Shape *array, const CXCursor *indexes)
{
    if (array->slots->shape->kind != SHAPE_ARRAY)
        return true;
    Location starts[2];
    for (size_t i = 0; i < 2; i++)
        starts[i] = locator_locate(decoder->extractor->locator, cursor_start(indexes[i]));
    Slice before = text_before(decoder->extractor, starts[1].spelling);
    if (!slice_is(before, ".") && !slice_is(before, "[") &&
        starts[0].site.offset != starts[1].site.offset)
        before = text_before(decoder->extractor, starts[1].site);
    decoder->failed |= !slice_is(before, ".") && !slice_is(before, "[");
    return slice_is(before, ".");
}

typedef struct {
    uint64_t first, last;
    size_t designators; /* how many it used up */
    const char *text;
} Step;

static Step index_step(Decoder *decoder, const Shape *array, const CXCursor *path, size_t count)
{
    bool ranges = count > 1 && path[1].kind != CXCursor_MemberRef && is_range(decoder, array, path);
    Number first = number_of(path[0], (IntegerType){.bits = 64});
    Number last = ranges ? number_of(path[1], (IntegerType){.bits = 64}) : first;
    Step step = {first.bits, last.bits, ranges ? 2 : 1,
                 designator_text(decoder, path[0], first.bits)};
    if (ranges)
        step.text = arena_format(&decoder->arena, "%s ... %s", step.text,
                                 designator_text(decoder, path[1], last.bits));
    decoder->failed |= !first.flags || !last.flags || step.last - step.first > MOST_REPEATS;
    return step;
}

/* Gives the member that comes after the designated one. */
static uint64_t follow(Decoder *decoder, Value *value, List *list, const CXCursor *path,
                       size_t count)
{
    const Shape *shape = value->slot->shape;
    bool is_field = path->kind == CXCursor_MemberRef;
    if (!shape_is_aggregate(shape) || is_field == (shape->kind == SHAPE_ARRAY)) {
        decoder->failed = true;
        return 0;
    }
    Step step = {0};
    if (is_field) {
        const void *field = clang_getCursorReferenced(*path).data[0];
        step.first = step.last = find_field(shape, field);
        step.designators = step.last < shape->count && shape->slots[step.last].declaration == field;
    } else {
        step = index_step(decoder, shape, path, count);
    }
    decoder->failed |= step.last >= shape->count;
    size_t at = list->at;
    for (uint64_t index = step.first; index <= step.last && !decoder->failed; index++) {
        Value *member = member_of(decoder, value, index);
        member->designator = step.text;
        list->at = at;
        decoder->repeating += index > step.first;
        count_repeats(decoder, 1);
        if (step.designators == count) {
            fill(decoder, member, list);
        } else {
            uint64_t next =
                follow(decoder, member, list, path + step.designators, count - step.designators);
            if (index == step.last)
                fill_members(decoder, member, list, next);
        }
        decoder->repeating -= index > step.first;
        widen(&value->whole, member->whole);
    }
    return step.last + 1;
}

static uint64_t designate(Decoder *decoder, Value *value, List *list)
{
    Element *element = &list->items[list->at];
    Cursors path = {0};
    add_operands(element->cursor, &path);
    uint64_t next = 0;
    if (path.count < 2) {
        decoder->failed = true;
    } else {
        element->cursor = vector_last(&path);
        element->is_designated = false;
        element->text = stretch_of(decoder, element->cursor, &element->is_expanded);
        element->is_shared = element->text.start <= element->whole.start ||
                             (element->is_shared && element->is_expanded);
        next = follow(decoder, value, list, path.items, path.count - 1);
    }
    vector_release(&path);
    return next;
}

bool fill_variable(Decoder *decoder, Value *variable, CXCursor initializer)
{
    Element element = {.cursor = unwrapped(initializer)};
    const Shape *shape = variable->slot->shape;
    if (shape_is_aggregate(shape) && element.cursor.kind != CXCursor_InitListExpr &&
        !gives_all(shape, element.cursor))
        return false;
    /* What has errors in it may have lost elements. */
    if (canonical_type(initializer).kind == CXType_Dependent)
        return false;
    element.text = element.whole = stretch_of(decoder, element.cursor, &element.is_expanded);
    fill(decoder, variable, &(List){&element, 1, 0});
    return !decoder->failed && variable->last;
}
