/* The tree of values. Children mostly come in order, and are then only a list. Designators may
 * give them in any order, and the same one twice, so then they go into a map. */
#include "index/front/clang/tables/table.h"

#include "base/hash.h"

static void remember(Decoder *decoder, const Value *parent, Value *child)
{
    map_put(&decoder->child_by_index, hash_add_number(parent->lookup, child->index),
            (uint32_t)decoder->children.count);
    vector_push(&decoder->children, child);
}

Value *child_of(Decoder *decoder, Value *parent, uint64_t index, const Slot *slot)
{
    if (parent->slot->shape->kind == SHAPE_UNION && parent->last && parent->last->index != index)
        parent->last = NULL;
    if (parent->last && parent->last->index == index)
        return parent->last;
    /* Nothing needs looking up while the children come in order. */
    if (parent->last && !parent->lookup && index < parent->last->index) {
        parent->lookup = ++decoder->lookups;
        for (Value *child = parent->last; child; child = child->next)
            remember(decoder, parent, child);
    }
    uint32_t known = parent->lookup
                         ? map_get(&decoder->child_by_index, hash_add_number(parent->lookup, index))
                         : NONE;
    if (known != NONE)
        return decoder->children.items[known];
    Value *child = arena_allocate(&decoder->arena, 1, sizeof *child);
    *child = (Value){.index = index, .slot = slot, .next = parent->last};
    parent->last = child;
    if (parent->lookup)
        remember(decoder, parent, child);
    return child;
}

Value *member_of(Decoder *decoder, Value *parent, uint64_t index)
{
    return child_of(decoder, parent, index, slot_in(parent->slot->shape, index));
}

static int compare_indexes(const void *left, const void *right)
{
    return COMPARE((*(const Value *const *)left)->index, (*(const Value *const *)right)->index);
}

Values children_in(const Value *value)
{
    Values children = {0};
    for (const Value *child = value->last; child; child = child->next)
        vector_push(&children, child);
    for (size_t i = 0; i < children.count / 2; i++) {
        const Value *early = children.items[i];
        children.items[i] = children.items[children.count - 1 - i];
        children.items[children.count - 1 - i] = early;
    }
    if (value->lookup)
        vector_sort(&children, compare_indexes);
    return children;
}
