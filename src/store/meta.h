/* The table `meta` has a row for each value that describes the index as a whole, tagged with its
 * name. A reader skips the names that it does not know, and takes a missing value for 0 or "". */
#ifndef REFSCOPE_STORE_META_H
#define REFSCOPE_STORE_META_H

#include "base/arena.h"
#include "store/sql.h"

#define META_TABLE "CREATE TABLE meta (name TEXT, value)"

/* A new value is one more entry in one of these lists. */
#define META_NUMBERS(X)                                                                            \
    X(schema)          /* format_schema of the refscope that wrote it */                           \
    X(released)        /* 1 if its format had been released by then */                             \
    X(digest)          /* of what the run said of itself, to notice that nothing changed */        \
    X(denied_bits)     /* the permissions that the run took from the file */                       \
    X(has_names)       /* 1 if it has tags and words */                                            \
    X(has_macro_calls) /* 1 if its chunks do */                                                    \
    X(units)                                                                                       \
    X(files)                                                                                       \
    X(symbols)                                                                                     \
    X(occurrences)                                                                                 \
    X(source_bytes)
#define META_BLOBS(X)                                                                              \
    X(clang_version)                                                                               \
    X(tree)     /* as tree_encode writes it */                                                     \
    X(checkout) /* as checkout_encode writes it */

typedef struct {
#define NUMBER_MEMBER(name) uint64_t name;
#define BLOB_MEMBER(name) Slice name;
    META_NUMBERS(NUMBER_MEMBER)
    META_BLOBS(BLOB_MEMBER)
#undef NUMBER_MEMBER
#undef BLOB_MEMBER
} Meta;

/* `select` is a literal that gives rows of name and value. The blobs that are found are in `arena`,
 * with a NUL behind them. Faults are left in `database`. */
void meta_read(Database *database, const char *select, Arena *arena, Meta *meta);
/* Replaces all rows. */
void meta_write(Database *database, const Meta *meta);

#endif
