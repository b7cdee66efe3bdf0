/* Finds where code that the build does not expand could paste a symbol's name together.
 *
 *     patterns.c   which names each macro can make, also through the macros that it calls
 *     pasted.c     which calls make one given name
 *
 * Linux has too many calls to expand them all for one question. So a name picks the patterns that
 * it fits, the table of words picks the files that have such a macro and the missing pieces, and
 * only the calls in those files are expanded. */
#ifndef REFSCOPE_QUERY_UNUSED_PASTING_H
#define REFSCOPE_QUERY_UNUSED_PASTING_H

#include "base/chains.h"
#include "query/names/internal.h"
#include "store/macro_steps.h"

typedef struct {
    const char *macro, *text;
    /* Why the build's own calls of the macro did not paste this, or DOUBT_NONE if they did. */
    DoubtKind unbuilt;
    uint32_t shape, depth;
} PastePattern;

/* One argument of a call in a list, such as `trace` in `#define OPS(X) X(trace, 2)`. */
typedef struct {
    const char *list, *arguments;
} ListEntry;

/* All zeroes is empty. */
typedef struct {
    Arena arena;
    VECTOR(PastePattern) all;
    Chains of_macro; /* by the hash of its name */
    Chains of_shape; /* by its index */
    /* A *shape* is a pattern without the letters of its holes, as "op_#" is. */
    Strings shapes;
    Chains shapes_by_end;
    VECTOR(ListEntry) entries;
    Chains entries_by_argument; /* by its hash */
} Patterns;

void patterns_load(Query *query, Patterns *patterns);
void patterns_release(Patterns *patterns);
/* Appends the indexes of the shapes that fit. */
void shapes_fitting(const Patterns *patterns, const char *name, Numbers *shapes);

#endif
