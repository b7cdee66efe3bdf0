#include "base/arena.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <stdalign.h>

enum { FIRST_BLOCK_SIZE = 4096, LARGEST_BLOCK_SIZE = 1 << 20 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t size;
    alignas(max_align_t) char bytes[];
} ArenaBlock;

void arena_release(Arena *arena)
{
    for (ArenaBlock *block = arena->newest, *older = NULL; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (Arena){0};
}

static char *take(Arena *arena, size_t size, size_t alignment)
{
    ArenaBlock *block = arena->newest;
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!block || start > block->size || block->size - start < size) {
        size_t usual = block ? MIN(block->size * 2, LARGEST_BLOCK_SIZE) : FIRST_BLOCK_SIZE;
        size_t room = MAX(usual, size);
        block = memory_resize(NULL, sizeof *block + room, 1);
        block->older = arena->newest;
        block->size = room;
        arena->newest = block;
        start = 0;
    }
    arena->used = start + size;
    return block->bytes + start;
}

/* A size that overflows becomes one that no allocator grants. */
static size_t total_size(size_t count, size_t size)
{
    size_t bytes = 0;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX / 2 : MIN(bytes, SIZE_MAX / 2);
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t bytes = total_size(count, size);
    return memset(take(arena, bytes, alignof(max_align_t)), 0, bytes);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    size_t bytes = total_size(count, size);
    char *copy = take(arena, bytes, alignof(max_align_t));
    return bytes ? memcpy(copy, items, bytes) : copy;
}

char *arena_slice(Arena *arena, Slice slice)
{
    char *copy = take(arena, slice.length + 1, 1);
    if (slice.length)
        memcpy(copy, slice.data, slice.length);
    copy[slice.length] = '\0';
    return copy;
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_slice(arena, slice_of(text));
}

char *arena_format(Arena *arena, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_slice(arena, buffer_slice(&text));
    buffer_release(&text);
    return copy;
}
