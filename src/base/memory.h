/* Heap memory and growable arrays. Running out of memory ends the process with a message, so no
 * caller checks for NULL. */
#ifndef REFSCOPE_BASE_MEMORY_H
#define REFSCOPE_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for qsort comparators. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For a library that has run out. */
_Noreturn void memory_exhausted(void);
/* Zeroed room for `count` items. The caller frees it with free(). */
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t size);
/* Like realloc; new room is not zeroed. */
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);
/* The caller frees the copy with free(). */
__attribute__((returns_nonnull)) char *memory_copy_string(const char *text);

typedef int (*Comparator)(const void *, const void *);

/* A growable array. All zeroes is an empty one. The macros evaluate `vector` more than once, and
 * growing moves the items. */
#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define vector_reserve(vector, extra)                                                              \
    ((vector)->items && (vector)->capacity - (vector)->count >= (extra)                            \
         ? (void)0                                                                                 \
         : (void)((vector)->items = (__typeof__((vector)->items))vector_grow(                      \
                      (void *)(vector)->items, &(vector)->capacity, (vector)->count + (extra),     \
                      sizeof *(vector)->items)))
/* The pushed value must not itself change the vector. */
#define vector_push(vector, ...)                                                                   \
    (vector_reserve(vector, 1), (vector)->items[(vector)->count] = (__VA_ARGS__),                  \
     (void)(vector)->count++)
/* Pushes the value until there are at least `wanted` items. */
#define vector_fill(vector, wanted, ...)                                                           \
    for (vector_reserve(vector, 1); (vector)->count < (wanted);)                                   \
    vector_push(vector, __VA_ARGS__)
#define vector_last(vector) ((vector)->items[(vector)->count - 1])
#define vector_release(vector)                                                                     \
    (free((void *)(vector)->items), (vector)->items = NULL,                                        \
     (void)((vector)->count = (vector)->capacity = 0))
#define vector_sort(vector, comparator)                                                            \
    array_sort((void *)(vector)->items, (vector)->count, sizeof *(vector)->items, comparator)
/* Sorts the items from the index `first` on, such as those that were just appended. */
#define vector_sort_from(vector, first, comparator)                                                \
    array_sort((vector)->items ? (vector)->items + (first) : NULL, (vector)->count - (first),      \
               sizeof *(vector)->items, comparator)
/* Sorts, then keeps the first of each run of equal items. */
#define vector_sort_unique(vector, comparator)                                                     \
    (void)((vector)->count = array_sort_unique((void *)(vector)->items, (vector)->count,           \
                                               sizeof *(vector)->items, comparator))
/* The same for items that are sorted already. */
#define vector_unique(vector, comparator)                                                          \
    (void)((vector)->count = array_unique((void *)(vector)->items, (vector)->count,                \
                                          sizeof *(vector)->items, comparator))
/* Keeps each `item` that meets the condition, in order. */
#define vector_keep_if(item, vector, condition)                                                    \
    do {                                                                                           \
        size_t kept = 0;                                                                           \
        vector_each (item, vector)                                                                 \
            if (condition)                                                                         \
                (vector)->items[kept++] = *(item);                                                 \
        (vector)->count = kept;                                                                    \
    } while (0)
/* Runs the next statement with `item` pointing at each item. It must not grow the vector. */
#define vector_each(item, vector)                                                                  \
    for (__typeof__(&*(vector)->items) item = (vector)->items;                                     \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

typedef VECTOR(const char *) Strings; /* borrowed strings */
typedef VECTOR(uint32_t) Numbers;
typedef VECTOR(uint64_t) Hashes;

bool strings_have(const Strings *strings, const char *text);
/* What follows `prefix` in the last string that starts with it, or NULL. */
const char *strings_last_value(const Strings *strings, const char *prefix);

__attribute__((returns_nonnull)) void *vector_grow(void *items, size_t *capacity, size_t needed,
                                                   size_t size);
void array_sort(void *items, size_t count, size_t size, Comparator comparator);
size_t array_sort_unique(void *items, size_t count, size_t size, Comparator comparator);
size_t array_unique(void *items, size_t count, size_t size, Comparator comparator);

int compare_u32(const void *left, const void *right);
int compare_u64(const void *left, const void *right);
int compare_strings(const void *left, const void *right); /* of two `const char *` items */

#endif
