/* A hash table from 64-bit keys to 32-bit values, which are usually indexes into a vector.
 * Strings are looked up by their hash. */
#ifndef REFSCOPE_BASE_MAP_H
#define REFSCOPE_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No index, and what map_get gives for a missing key. It cannot be stored. */
#define NONE UINT32_MAX

/* All zeroes is an empty map. */
typedef struct {
    struct MapSlot *slots;
    size_t count, capacity;
} Map;

void map_release(Map *map);
/* `to` must be empty. */
void map_copy(Map *to, const Map *from);
/* Makes room for `count` keys in all, which saves growing step by step. */
void map_reserve(Map *map, size_t count);
uint32_t map_get(const Map *map, uint64_t key);
void map_put(Map *map, uint64_t key, uint32_t value);
/* The key's value; a missing key first gets `fresh`. */
uint32_t map_intern(Map *map, uint64_t key, uint32_t fresh);
/* The map as a set: true if the key is new. */
bool map_add(Map *map, uint64_t key);

static inline bool map_has(const Map *map, uint64_t key)
{
    return map_get(map, key) != NONE;
}

/* One key from two indexes. */
static inline uint64_t map_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

#endif
