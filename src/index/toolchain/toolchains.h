/* Finds out which compiler built each unit, and what it makes of the unit's flags: its target, its
 * macros and its folders of headers. A trusted compiler (trust.h) is asked (ask.h). Of any other,
 * the name and the folders around it tell some of that (infer.h).
 *
 * A compiler is asked once in a run for each language and set of flags that can change its answer.
 * No answer is kept for a later run, since no file's date tells when a compiler would give another.
 */
#ifndef REFSCOPE_INDEX_TOOLCHAIN_TOOLCHAINS_H
#define REFSCOPE_INDEX_TOOLCHAIN_TOOLCHAINS_H

#include "base/map.h"
#include "index/compdb/unit.h"
#include "index/job/toolchain.h"
#include "index/toolchain/trust.h"

typedef struct {
    Toolchain toolchain;
    uint64_t hash; /* equal for compilers that gave the same answer */
} KnownToolchain;

typedef struct {
    Trust trust;
    unsigned seconds; /* for one answer */
    Strings *notes;   /* for the summary */
    VECTOR(KnownToolchain) known;
    Map known_by_question;
    Map noted, late; /* by a hash of the note, and of the program */
} Toolchains;

/* `globs` are those of --trust-compiler. `seconds` is 0 for the default. */
Toolchains toolchains_start(Arena *arena, const Tree *tree, const Strings *globs, unsigned seconds,
                            Strings *notes);
void toolchains_release(Toolchains *toolchains);

/* The result's vectors belong to `toolchains`. */
KnownToolchain toolchains_find(Toolchains *toolchains, const Unit *unit);

#endif
