/* Stretches of text that nest, such as definitions or the branches of conditionals, and the
 * innermost one at a place. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_EXTENT_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_EXTENT_H

#include "index/front/clang/walk/entity.h"

typedef struct {
    uint32_t file, start, end;
    uint32_t outer; /* once sorted: the extent around it, or NONE */
    Entity *entity;
    uint32_t part;      /* of the entity's name */
    uint64_t condition; /* of a branch, which has no entity */
} Extent;

typedef VECTOR(Extent) Extents;

/* Call it after the last push, and before the first search. */
void extents_sort(Extents *extents);
/* The innermost of the sorted extents that holds a place, or NULL. */
const Extent *extents_find(const Extents *extents, FileOffset place);

#endif
