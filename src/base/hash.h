/* 64-bit hashes. They are stored in caches and indexes, so no release may change them. */
#ifndef REFSCOPE_BASE_HASH_H
#define REFSCOPE_BASE_HASH_H

#include "base/slice.h"

#include <stdint.h>

uint64_t hash_slice(Slice bytes);
uint64_t hash_string(const char *text);

/* Each of these extends `hash` by one more part. Order matters. */
uint64_t hash_add_slice(uint64_t hash, Slice bytes);
uint64_t hash_add_string(uint64_t hash, const char *text);
uint64_t hash_add_strings(uint64_t hash, const char *const *strings, size_t count);
uint64_t hash_add_number(uint64_t hash, uint64_t number);

#endif
