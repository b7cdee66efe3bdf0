/* Finds the *fills* in C or C++ text: places that rely on a struct's fields without naming them.
 * Those are a value in braces that has no designator, a structured binding, and a size that is
 * compared. Such fields must not be reported as unused. This is for code that no compiler read,
 * so the struct is known only by the words that stand before the braces. */
#ifndef REFSCOPE_TEXT_FILLS_H
#define REFSCOPE_TEXT_FILLS_H

#include "base/buffer.h"
#include "base/memory.h"

#include <stdint.h>

typedef struct {
    uint32_t offset; /* of the value */
    /* A word that may be the type or be declared with it, as in `point p = {1}` and `.origin =
     * {1}`. It is empty if the text does not tell, as in `return {1, 2}`. */
    Slice name;
} Fill;
typedef VECTOR(Fill) Fills;

/* Appends them in no order. Of values that no directive parts, only the first gives any. Names
 * point into `text`. */
void fills_scan(Slice text, Fills *fills);

#endif
