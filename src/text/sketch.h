/* A rough outline of C or C++ text that the index does not have, such as a file as an old commit
 * had it. It expands no macros and reads all branches, so it can err. It accepts any bytes. */
#ifndef REFSCOPE_TEXT_SKETCH_H
#define REFSCOPE_TEXT_SKETCH_H

#include "base/arena.h"
#include "base/memory.h"

typedef enum {
    SKETCHED_FUNCTION,
    SKETCHED_VARIABLE,
    SKETCHED_FIELD,
    SKETCHED_TYPEDEF,
    SKETCHED_MACRO,
    SKETCHED_ENUMERATOR,
    SKETCHED_STRUCT,
    SKETCHED_CLASS,
    SKETCHED_UNION,
    SKETCHED_ENUM,
} SketchedKind;

typedef struct {
    const char *qualified; /* with the scopes that the text shows */
    const char *name;      /* the end of that */
    SketchedKind kind;
    bool is_declaration;         /* a prototype, or an extern variable */
    uint32_t offset, start, end; /* of the name, and around it of the whole */
} Sketched;
typedef VECTOR(Sketched) Sketch;

/* Appends what the text defines and declares outside functions, in no stated order. */
void sketch_text(Slice text, Arena *arena, Sketch *sketch);

#endif
