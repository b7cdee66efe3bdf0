/* The bytes of a MacroCall, and of an ATTACHMENT_BRANCHES.
 *
 * The index stores no expansions. A call's *bindings* only say which definitions it reached in one
 * configuration, and a reader expands it again from their stored text. In
 *
 *     #define TWICE(x) (2 * (x))
 *     int size = TWICE(LIMIT);
 *
 * they are TWICE and whichever LIMIT the unit had. Any other word in the call was no macro. */
#ifndef REFSCOPE_FACTS_BINDINGS_H
#define REFSCOPE_FACTS_BINDINGS_H

#include "base/buffer.h"
#include "facts/model.h"

/* A reader looks a word's macros up by name, so a part of the id is enough to choose among them. */
static inline uint32_t binding_key(SymbolId macro)
{
    return (uint32_t)macro;
}

/* A macro from outside the tree has the id of all others of its name, and so is told from them by
 * its tokens. Never 0, which stands for a definition that is withheld. */
static inline uint32_t binding_digest(uint64_t hash_of_tokens)
{
    return (uint32_t)hash_of_tokens | 1;
}

/* All zeroes is an empty set. */
typedef struct {
    Numbers in_tree; /* keys */
    Hashes outside;  /* pairs of a key and a digest */
    /* No file has these, so each is its text, as after #define. A name without even a space after
     * it stands for a flag that is withheld. */
    Strings built_in, flags;
    /* Directives among the arguments, with the branches that they skipped: a start and an end for
     * each run of them, counted from the call's offset. */
    Numbers gaps;
    /* The call's first value of __COUNTER__. It is known only in a unit's own source file, since
     * in a header each unit would have another. */
    bool has_counter;
    uint32_t counter;
} Bindings;

void bindings_release(Bindings *bindings);
/* Keeps their memory. */
void bindings_clear(Bindings *bindings);

static inline size_t bindings_count(const Bindings *bindings)
{
    return bindings->in_tree.count + bindings->outside.count + bindings->built_in.count +
           bindings->flags.count;
}

/* Sorts them and drops repeats, so that equal sets give equal bytes, and appends those. */
void bindings_encode(Bindings *bindings, Buffer *out);
/* Replaces `bindings`, whose strings then point into `bytes`. False if those are damaged, or if a
 * gap leaves a call of `length` bytes. */
bool bindings_decode(Slice bytes, uint32_t length, Bindings *bindings);

/* An ATTACHMENT_BRANCHES stands at an #include of a file that has conditionals outside any guard.
 * Its key is the hash of that file's path. It lists the branches that were read there on one
 * occasion, in order, each from its directive's # to that of the next. */
void branches_encode(const Span *branches, size_t count, Buffer *out);
/* Appends them. False if the bytes are damaged. */
bool branches_decode(Slice bytes, SpanRows *branches);

#endif
