#include "base/hash.h"

#include <endian.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_slice(Slice bytes)
{
    return XXH3_64bits(bytes.data ? bytes.data : "", bytes.length);
}

uint64_t hash_string(const char *text)
{
    return hash_slice(slice_of(text));
}

uint64_t hash_add_slice(uint64_t hash, Slice bytes)
{
    return hash_add_number(hash, hash_slice(bytes));
}

uint64_t hash_add_string(uint64_t hash, const char *text)
{
    return hash_add_slice(hash, slice_of(text));
}

uint64_t hash_add_strings(uint64_t hash, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_add_string(hash, strings[i]);
    return hash_add_number(hash, count);
}

uint64_t hash_add_number(uint64_t hash, uint64_t number)
{
    const uint64_t pair[] = {htole64(hash), htole64(number)};
    return XXH3_64bits(pair, sizeof pair);
}
