/* The steps by which macros may paste their parameters into names (text/pastes.h). They are stored
 * for each file that is not withheld, also outside the tree, if the index has names. */
#ifndef REFSCOPE_STORE_MACRO_STEPS_H
#define REFSCOPE_STORE_MACRO_STEPS_H

#include "store/store.h"
#include "text/pastes.h"

typedef struct {
    const char *macro, *callee, *text;
    FileRole role;  /* of its file */
    bool is_active; /* a compiler has read the macro's definition */
} StoredStep;
typedef VECTOR(StoredStep) StoredSteps;

/* Appends what one file gives, each step once. Of `facts` it reads the sorted occurrences. */
void file_steps_find(const StoredFile *file, Slice text, const Facts *facts, Arena *arena,
                     StoredSteps *steps);

/* Appends all files' steps with that callee, each once, in order of macro and text. */
bool store_macro_steps(Store *store, const char *callee, Arena *arena, StoredSteps *steps,
                       Error *error);

#endif
