/* The primitives of every binary format: LEB128 numbers, little-endian 64-bit hashes, and strings
 * with a length in front. */
#ifndef REFSCOPE_BASE_WIRE_H
#define REFSCOPE_BASE_WIRE_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

/* Most numbers take one byte, which is handled inline. The `long` functions take any number. */
void wire_put_long_number(Buffer *out, uint64_t number);

static inline void wire_put_number(Buffer *out, uint64_t number)
{
    if (number < 0x80)
        buffer_add_byte(out, (char)number);
    else
        wire_put_long_number(out, number);
}

void wire_put_signed(Buffer *out, int64_t number);
void wire_put_hash(Buffer *out, uint64_t hash);
void wire_put_slice(Buffer *out, Slice bytes);
/* With its NUL, so that a reader can point into the input. */
void wire_put_string(Buffer *out, const char *text);
/* These two have a count in front. */
void wire_put_strings(Buffer *out, const Strings *strings);
void wire_put_hashes(Buffer *out, const Hashes *hashes);

/* Reads untrusted bytes. After the first fault `damaged` is set and every read gives zero or an
 * empty string, so a decoder checks once, at its end. */
typedef struct {
    const unsigned char *at, *end;
    bool damaged;
} Reader;

Reader wire_reader(Slice bytes);
void wire_fail(Reader *reader);
/* Whether every byte was read, and without a fault. */
bool wire_done(const Reader *reader);

uint64_t wire_long_number(Reader *reader);

static inline uint64_t wire_number(Reader *reader)
{
    return reader->at < reader->end && *reader->at < 0x80 ? *reader->at++
                                                          : wire_long_number(reader);
}

/* Checks a number that was just read. If it is above `most`, that is a fault, and gives 0. */
static inline uint64_t wire_at_most(Reader *reader, uint64_t number, uint64_t most)
{
    if (number <= most)
        return number;
    wire_fail(reader);
    return 0;
}

static inline uint32_t wire_u32(Reader *reader)
{
    return (uint32_t)wire_at_most(reader, wire_number(reader), UINT32_MAX);
}

/* A number below `limit`. On a fault it is 0, which is no index of an empty array. */
static inline uint32_t wire_index(Reader *reader, size_t limit)
{
    if (limit == 0)
        wire_fail(reader);
    return (uint32_t)wire_at_most(reader, wire_u32(reader), limit - 1);
}

/* A count of items that each take at least a byte, so it is safe to allocate by. */
size_t wire_count(Reader *reader);
/* The same for rows that each take at least `least_bytes`. */
size_t wire_row_count(Reader *reader, size_t least_bytes);
int64_t wire_signed(Reader *reader);
uint64_t wire_hash(Reader *reader);
/* These point into the input. */
Slice wire_slice(Reader *reader);
const char *wire_string(Reader *reader);
/* These two append. */
void wire_strings(Reader *reader, Strings *strings);
void wire_hashes(Reader *reader, Hashes *hashes);

#endif
