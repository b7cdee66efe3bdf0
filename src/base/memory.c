#include "base/memory.h"

#include "base/slice.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

_Noreturn void memory_exhausted(void)
{
    fputs("refscope: out of memory\n", stderr);
    _exit(2);
}

void *memory_allocate(size_t count, size_t size)
{
    void *block = calloc(MAX(count, 1), MAX(size, 1));
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    void *moved = realloc(block, MAX(bytes, 1));
    if (!moved)
        memory_exhausted();
    return moved;
}

char *memory_copy_string(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(memory_resize(NULL, size, 1), text, size);
}

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    enum { SMALL_BYTES = 64 << 10 }; /* Below this, moving less often is worth some slack. */
    size_t step = *capacity * size < SMALL_BYTES ? *capacity : *capacity / 2;
    size_t larger = *capacity + step + (size == 1 ? 24 : 8);
    *capacity = MAX(needed, larger);
    return memory_resize(items, *capacity, size);
}

void array_sort(void *items, size_t count, size_t size, Comparator comparator)
{
    if (count > 1)
        qsort(items, count, size, comparator);
}

size_t array_sort_unique(void *items, size_t count, size_t size, Comparator comparator)
{
    array_sort(items, count, size, comparator);
    return array_unique(items, count, size, comparator);
}

size_t array_unique(void *items, size_t count, size_t size, Comparator comparator)
{
    if (count < 2)
        return count;
    char *bytes = items;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (comparator(bytes + ((kept - 1) * size), bytes + (i * size)) == 0)
            continue;
        if (kept != i)
            memcpy(bytes + (kept * size), bytes + (i * size), size);
        kept++;
    }
    return kept;
}

bool strings_have(const Strings *strings, const char *text)
{
    return slice_is_one_of(slice_of(text), strings->items, strings->count);
}

const char *strings_last_value(const Strings *strings, const char *prefix)
{
    for (size_t i = strings->count; i-- > 0;)
        if (string_starts_with(strings->items[i], prefix))
            return strings->items[i] + strlen(prefix);
    return NULL;
}

int compare_u32(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

int compare_u64(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
