/* Open addressing with linear probing, at most two thirds full. */
#include "base/map.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

/* Large maps wait for memory, so a slot has no padding. */
typedef struct __attribute__((packed, aligned(4))) MapSlot {
    uint64_t key;
    uint32_t successor; /* the value plus one, so that zeroed slots are empty */
} MapSlot;

void map_release(Map *map)
{
    free(map->slots);
    *map = (Map){0};
}

void map_copy(Map *to, const Map *from)
{
    *to = *from;
    if (from->slots)
        to->slots = memcpy(memory_resize(NULL, from->capacity, sizeof *from->slots), from->slots,
                           from->capacity * sizeof *from->slots);
}

static MapSlot *find(const Map *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t at = (size_t)(((key ^ (key >> 32)) * 0x9E3779B97F4A7C15U) >> 32) & mask;
    while (map->slots[at].successor && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

void map_reserve(Map *map, size_t count)
{
    if (count * 3 <= map->capacity * 2)
        return;
    Map old = *map;
    map->capacity = MAX(old.capacity, 16);
    while (count * 3 > map->capacity * 2)
        map->capacity *= 2;
    map->slots = memory_allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].successor)
            *find(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

static inline MapSlot *claim(Map *map, uint64_t key, uint32_t fresh)
{
    assert(fresh != NONE);
    if ((map->count + 1) * 3 > map->capacity * 2)
        map_reserve(map, map->count + 1);
    MapSlot *slot = find(map, key);
    if (!slot->successor) {
        *slot = (MapSlot){key, fresh + 1};
        map->count++;
    }
    return slot;
}

uint32_t map_get(const Map *map, uint64_t key)
{
    return map->capacity ? find(map, key)->successor - 1 : NONE;
}

void map_put(Map *map, uint64_t key, uint32_t value)
{
    claim(map, key, value)->successor = value + 1;
}

uint32_t map_intern(Map *map, uint64_t key, uint32_t fresh)
{
    return claim(map, key, fresh)->successor - 1;
}

bool map_add(Map *map, uint64_t key)
{
    size_t before = map->count;
    claim(map, key, 0);
    return map->count != before;
}
