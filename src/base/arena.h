/* Memory for things that live and die together. */
#ifndef REFSCOPE_BASE_ARENA_H
#define REFSCOPE_BASE_ARENA_H

#include "base/slice.h"

/* All zeroes is an empty arena. What it hands out never moves, and lasts until arena_release. */
typedef struct {
    struct ArenaBlock *newest;
    size_t used;
} Arena;

void arena_release(Arena *arena);
/* Zeroed room for `count` items, aligned for any type. */
__attribute__((returns_nonnull)) void *arena_allocate(Arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *items, size_t count,
                                                  size_t size);
/* A copy with a NUL after it. */
__attribute__((returns_nonnull)) char *arena_slice(Arena *arena, Slice slice);
__attribute__((returns_nonnull)) char *arena_string(Arena *arena, const char *text);
__attribute__((returns_nonnull, format(printf, 2, 3))) char *arena_format(Arena *arena,
                                                                          const char *format, ...);

#endif
