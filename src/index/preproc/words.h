/* The words of the tree that come out of the preprocessor, and so reach the compiler's parser. A
 * word that a macro drops, quotes or pastes is not among them, nor is a keyword or the name of an
 * attribute. The walk looks up those for which libclang has no cursor.
 *
 * Each word says what it hangs on. In `list[i]->size`, the word `size` has the *owner* `list`,
 * the step STEP_INDEX and the lead LEAD_ARROW. */
#ifndef REFSCOPE_INDEX_PREPROC_WORDS_H
#define REFSCOPE_INDEX_PREPROC_WORDS_H

#include "base/map.h"
#include "base/memory.h"

/* What stands before a word. */
typedef enum {
    LEAD_NONE,
    LEAD_DOT, /* also the comma of an offsetof */
    LEAD_ARROW,
    LEAD_COLONS,
    LEAD_TAG, /* struct, union, enum or class */
    /* Another name, perhaps with `*` or `&` after it. If that is a type, this word is declared. */
    LEAD_NAME,
} WordLead;

typedef enum { STEP_CALL = 1, STEP_INDEX, STEP_DEREFERENCE } OwnerStep;
enum { STEP_BITS = 2, STEP_MASK = 3 };

typedef enum {
    STANDS_IN_CODE,
    STANDS_IN_CLAUSE,       /* of a `#pragma omp` or a `#pragma acc` */
    STANDS_BEFORE_FUNCTION, /* in a clause that may name the next function's parameters */
} WordStand;

/* Owners that are no words. NONE is one that is not known, such as a sum. */
#define OWNER_THIS (NONE - 1)
#define OWNER_GLOBAL (NONE - 2)   /* as in `::name` */
#define OWNER_BUILT_IN (NONE - 3) /* a type such as `int` */

typedef struct {
    uint32_t name;
    uint32_t file, offset;           /* where it is spelled */
    uint32_t site_file, site_offset; /* the same, or for a macro's body where that is called */
    uint32_t part;
    uint32_t owner; /* the index of an earlier word */
    uint8_t steps;  /* what is done to the owner, with the first step in the lowest bits */
    uint8_t lead;
    uint8_t stand;
} ParsedWord;

/* A word is listed once for each part in which it comes out. */
typedef VECTOR(ParsedWord) ParsedWords;

#endif
