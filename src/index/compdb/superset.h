/* Objective-C and CUDA add to C or C++. Their units have the language that they add to, and differ
 * only in their flags. What the build's compiler would bring along for them may be missing here, so
 * those flags also lead to *stand-ins*, headers that refscope installs. */
#ifndef REFSCOPE_INDEX_COMPDB_SUPERSET_H
#define REFSCOPE_INDEX_COMPDB_SUPERSET_H

#include "index/compdb/command.h"
#include "index/compdb/interning.h"

/* Code for the GPU sees this macro, and code for the host does not. */
#define CUDA_DEVICE_MACRO "__CUDA_ARCH__"

/* The stand-in that a CUDA unit reads first. */
#define CUDA_FIRST_HEADER "refscope_cuda.h"

typedef struct {
    Superset superset;
    Language language; /* LANGUAGE_OTHER with SUPERSET_NONE */
} SupersetChoice;

/* By what follows -x, and by a file's extension. */
SupersetChoice superset_named(const char *name);
SupersetChoice superset_of_file(const char *path);

/* Appends the flags of a unit's dialect that the superset needs, which live in `arena`. Gives a
 * header to read before all others, or NULL. */
const char *superset_add_flags(const CompileCommand *command, SupersetChoice choice, Arena *arena,
                               Strings *dialect);

/* A CUDA source is compiled for the host and again for the GPU. This gives the second unit. */
Unit superset_device_unit(Interner *interner, const CompileCommand *command, Unit host);

#endif
