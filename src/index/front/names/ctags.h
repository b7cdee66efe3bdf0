/* Runs Universal Ctags. It is given copies in memory that have numbers for names. So it never sees
 * the tree, no file's name can act as an option, and what it reads is the text that was hashed. */
#ifndef REFSCOPE_FRONT_NAMES_CTAGS_H
#define REFSCOPE_FRONT_NAMES_CTAGS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

typedef struct {
    const char *language;
    const char *pattern; /* of a file's name, such as "*.py" */
} CtagsMapping;

/* All zeroes stands for a ctags that is not there. */
typedef struct {
    const char *path;
    const char *folder; /* in which this process's descriptors are files */
    uint64_t hash;      /* of its version */
    unsigned seconds;   /* for one run */
    VECTOR(CtagsMapping) mappings;
} Ctags;

/* Its strings go in `arena`. */
bool ctags_find(Ctags *ctags, unsigned seconds, Arena *arena, Error *error);
void ctags_release(Ctags *ctags);

/* The language of a file that is not C or C++. NULL if ctags does not know it as code. */
const char *ctags_language(const Ctags *ctags, const char *path, Slice text);

typedef struct {
    const char *language;
    Buffer text;
    Buffer output; /* the lines about it */
} CtagsInput;

/* Each input holds a descriptor while ctags runs. */
enum { CTAGS_MOST_INPUTS = 128 };

/* Fills in the outputs. Several threads may call it at once. */
bool ctags_run(const Ctags *ctags, CtagsInput *const *inputs, size_t count, Error *error);

typedef struct {
    Slice name, kind, scope_kind, scope;
    uint32_t line, end_line; /* from 1; the last is 0 if ctags does not say */
} CtagsTag;

/* Takes the next tag off an output. False at its end. */
bool ctags_next_tag(Slice *output, CtagsTag *tag);

#endif
