/* Guesses which names C++ text declares outside functions, and how far each can be seen. It
 * tells which names of two modules would clash before any compiler has run. It expands no macros
 * and skips directives, so the caller blanks inactive code. It accepts any bytes. */
#ifndef REFSCOPE_TEXT_DECLARED_NAMES_H
#define REFSCOPE_TEXT_DECLARED_NAMES_H

#include "base/memory.h"
#include "base/slice.h"

#include <stdint.h>

typedef enum {
    REACH_CLASS, /* a member */
    REACH_FILE,  /* static, constant, or in an unnamed namespace */
    REACH_MODULE,
    REACH_EXPORTED,
    REACH_GLOBAL, /* a namespace, or under extern "C" or extern "C++" */
} NameReach;

typedef struct {
    Slice name;
    NameReach reach;
    uint64_t scope;   /* a hash of the namespaces around it, less inline and unnamed ones */
    Slice scope_name; /* of the innermost of those */
    bool is_forward;  /* as in `struct node;` */
    uint32_t offset;
    uint64_t parameters; /* of a function: a hash of how their types are spelled; else 0 */
    uint32_t start, end; /* the body of the class or namespace that it stands in, or all the text */
} DeclaredName;

typedef VECTOR(DeclaredName) DeclaredNames;

/* Appends them. Their slices point into `text`. */
void declared_names_find(Slice text, DeclaredNames *names);

#endif
