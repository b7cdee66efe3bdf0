/* Reads the value of a `bits` field as TableGen prints it: `{ 0, 1, ?, dst{3}, dst{2}, isCall }`.
 */
#ifndef REFSCOPE_TEXT_PRINTED_BITS_H
#define REFSCOPE_TEXT_PRINTED_BITS_H

#include "base/map.h"
#include "base/memory.h"
#include "base/slice.h"

typedef enum {
    BIT_UNSET,
    BIT_CONSTANT,
    BIT_OF_FIELD,      /* `dst{3}`, `isCall` or `Type.Value{0}` */
    BIT_OF_ARGUMENT,   /* `ALU:Opc.Value{3}`, whose text is `Opc.Value` */
    BIT_OF_EXPRESSION, /* anything else */
} BitKind;

typedef struct {
    BitKind kind;
    Slice text;     /* "?", "0", "1", or what it is a bit of */
    uint32_t index; /* which bit of that; NONE if it is all of it */
} PrintedBit;

typedef VECTOR(PrintedBit) PrintedBits;

static inline bool type_is_bits(const char *type)
{
    return string_starts_with(type, "bits<") || string_starts_with(type, "field bits<");
}

/* Replaces `bits`, which then has the lowest first and points into `value`. It takes any bytes, and
 * leaves none if they are no such list. */
void printed_bits_read(Slice value, PrintedBits *bits);

#endif
