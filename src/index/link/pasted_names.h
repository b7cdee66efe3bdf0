/* Finds the names that macros paste together from withheld text.
 *
 * With `#define PIN 868686` in a withheld header, `int CAT(v, PIN);` in a public file defines
 * v868686, and that name gives the value away. The linker no longer has the withheld literals, so
 * it cannot look for them. Instead it asks the opposite: could a reader put the name together from
 * what is public? A name is secret if
 *
 *   - no file spells it,
 *   - it appears at a macro call that may have drawn on withheld text, and
 *   - at no call is it a sequence of public pieces: words and numbers from the call's own text, or
 *     from the public macros that the call reached.
 *
 * So `CAT(foo, bar)` gives foobar even if CAT itself is withheld.
 *
 * Summarize each file, add all the summaries, and then find the secret names. */
#ifndef REFSCOPE_INDEX_LINK_PASTED_NAMES_H
#define REFSCOPE_INDEX_LINK_PASTED_NAMES_H

#include "base/chains.h"
#include "index/link/source.h"

/* All zeroes is an empty set. The slices are parts of summaries. */
typedef struct {
    Map spelled;          /* hashes of names */
    Map withheld_macros;  /* binding keys */
    VECTOR(Slice) bodies; /* the pieces of each public macro */
    Chains bodies_by_key;
    VECTOR(Slice) calls; /* those with a name that their own file does not spell */
    Arena arena;
} PastedNames;

void pasted_names_release(PastedNames *names);

/* Appends what matters of a settled source. */
void pasted_names_summarize(const LinkInput *input, const LinkSource *source, Buffer *summary);
/* Reads one such summary, and copies what it keeps. */
void pasted_names_add(PastedNames *names, Reader *summary);
/* Appends the hash of each secret name, and the id of each symbol that has one. Both may repeat. */
void pasted_names_find_secret(const PastedNames *names, Hashes *secret_names, Hashes *symbols);

#endif
