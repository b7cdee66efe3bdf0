/* One compile command, made safe and portable: only flags that change what the source means. */
#ifndef REFSCOPE_INDEX_COMPDB_UNIT_H
#define REFSCOPE_INDEX_COMPDB_UNIT_H

#include "base/memory.h"

typedef enum {
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_OTHER, /* assembler, Fortran and the like: browsable, never parsed */
} Language;

/* A language that adds to C or C++: see superset.h. */
typedef enum { SUPERSET_NONE, SUPERSET_OBJECTIVE_C, SUPERSET_CUDA, SUPERSET_COUNT } Superset;

/* How a unit's `compiler_flags` spell gcc's option. */
#define SPECS_FLAG "-specs="

/* An array of strings that equal units share, so that equal lists have equal `items`. */
typedef struct {
    const char *const *items;
    size_t count;
} Words;

/* A view of a list, which lasts until that changes. */
static inline Words words_of(const Strings *strings)
{
    return (Words){strings->items, strings->count};
}

/* The other way round, for code that only reads them. The result must be neither changed nor
 * released. */
static inline Strings borrow_words(Words words)
{
    return (Strings){(const char **)words.items, words.count, 0};
}

/* Every path is absolute, so no working directory is needed, and every flag is one word
 * ("-isystem/x", "--sysroot=/y"). The flags come in four lists, because units can share a prelude
 * only if their `dialect` is the same, while the other three may differ. */
typedef struct {
    const char *file; /* links resolved; it may not exist */
    Language language;
    Superset superset; /* which the dialect has a -x for */
    Words dialect;     /* -std, --target, -f, -m, -O, -isystem, -idirafter, --sysroot... */
    Words macros;      /* "-DNAME", "-DNAME=VALUE" and "-UNAME", in order */
    Words includes;    /* "-iquote/x" and "-I/y", in order */
    Words forced; /* the paths of -include and -imacros, in order; bare if left to the search */
    /* A name or an absolute path. NULL if the build names no compiler that can be asked. */
    const char *compiler;
    Words compiler_flags; /* those that only it understands, such as -m4 and -specs=nano.specs */
    bool is_guessed;      /* no command compiles the file, and the flags are another unit's */
} Unit;

#endif
