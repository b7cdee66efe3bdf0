/* Finds the directives of conditionals in C text, and puts their conditions into words. */
#ifndef REFSCOPE_TEXT_BRANCH_LINES_H
#define REFSCOPE_TEXT_BRANCH_LINES_H

#include "base/arena.h"
#include "base/memory.h"

typedef enum { BRANCH_FIRST, BRANCH_LATER, BRANCH_ELSE, BRANCH_END } BranchKind;

typedef struct {
    BranchKind kind;
    uint32_t hash, end; /* the offsets of its # and just after its last token */
    /* Clauses for when it is taken, and for when it is not, such as "DEBUG is not defined". */
    const char *holds, *fails;
} BranchLine;
typedef VECTOR(BranchLine) BranchLines;

/* Appends them in order. `text` starts outside any comment or directive, at the offset `base`. */
void branch_lines_find(Slice text, uint32_t base, Arena *arena, BranchLines *lines);

#endif
