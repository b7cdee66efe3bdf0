/* A stable merge sort, and a binary search.
 *
 * The sort is for the few arrays whose sorting shows in a profile; all others use vector_sort. It
 * is compiled into each caller together with the comparator. It also makes use of stretches that
 * are sorted already, so joining a few sorted lists takes only a few passes. */
#ifndef REFSCOPE_BASE_SORT_H
#define REFSCOPE_BASE_SORT_H

#include "base/memory.h"

#include <string.h>

#define vector_merge_sort(vector, comparator)                                                      \
    merge_sort((char *)(vector)->items, (vector)->count, sizeof *(vector)->items, comparator)

#define SORT_INLINE static inline __attribute__((always_inline))

/* Where the sorted stretch that begins at `start` ends. Both are in bytes, as is `length`. */
SORT_INLINE size_t sort_run_end(const char *items, size_t start, size_t length, size_t size,
                                Comparator comparator)
{
    size_t end = start + size;
    while (end < length && comparator(items + end - size, items + end) <= 0)
        end += size;
    return end;
}

/* Joins the sorted stretches on either side of `middle`. `spare` has room for the first. */
SORT_INLINE void sort_join(char *start, const char *middle, const char *end, char *spare,
                           size_t size, Comparator comparator)
{
    while (start < middle && comparator(start, middle) <= 0)
        start += size;
    const char *left = memcpy(spare, start, (size_t)(middle - start));
    const char *left_end = left + (middle - start);
    for (const char *right = middle; left < left_end && right < end; start += size) {
        bool takes_right = comparator(left, right) > 0;
        memcpy(start, takes_right ? right : left, size);
        right += takes_right ? size : 0;
        left += takes_right ? 0 : size;
    }
    memcpy(start, left, (size_t)(left_end - left));
}

SORT_INLINE void merge_sort(char *items, size_t count, size_t size, Comparator comparator)
{
    size_t length = count * size;
    size_t end = count ? sort_run_end(items, 0, length, size, comparator) : 0;
    if (end == length)
        return;
    char *spare = memory_resize(NULL, count, size);
    size_t starts[64] = {0}; /* of the stretches not yet joined; each is over twice the next */
    for (size_t depth = 1; end < length || depth > 1;) {
        size_t last = starts[depth - 1];
        if (depth > 1 && (end == length || last - starts[depth - 2] <= 2 * (end - last))) {
            depth--;
            sort_join(items + starts[depth - 1], items + last, items + end, spare, size,
                      comparator);
        } else {
            starts[depth++] = end;
            end = sort_run_end(items, end, length, size, comparator);
        }
    }
    free(spare);
}

/* The index of the first sorted item that is not below `wanted`, which is the comparator's second
 * argument; else `count`. */
SORT_INLINE size_t array_lower_bound(const void *items, size_t count, size_t size,
                                     const void *wanted, Comparator comparator)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (comparator((const char *)items + (middle * size), wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define vector_lower_bound(vector, wanted, comparator)                                             \
    array_lower_bound((vector)->items, (vector)->count, sizeof *(vector)->items, wanted, comparator)

#endif
