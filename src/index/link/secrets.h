/* Keeps what withheld files say out of the index, wherever the compiler has carried it. A public
 * `enum { PIN = SECRET_PIN }` must not show the value that a private header gave it. Such values,
 * sizes, offsets, signatures and tables are called *figures* here; flows.h finds which draw on
 * what.
 *
 * Call secrets_find once, before any file is written. Then, for each source, call
 * secrets_remove_figures after source_read, and secrets_remove_words after source_derive. If no
 * file that has facts is withheld, none of this reads anything. */
#ifndef REFSCOPE_INDEX_LINK_SECRETS_H
#define REFSCOPE_INDEX_LINK_SECRETS_H

#include "base/map.h"
#include "index/link/link.h"
#include "index/link/source.h"

/* All zeroes is an empty set. */
typedef struct {
    Map symbols;      /* whose values, sizes, signatures or tables draw on withheld text */
    Map names;        /* hashes of the names that the compiler knows, outside TEXT_NAMELESS files */
    Map hidden_names; /* of those that only such files spell, or that are pasted from secrets */
    Hashes digests;   /* for each of the input's files, of how all this bears on it; or none */
    bool has_flags;   /* the values of -D are secret */
} Secrets;

/* Reads the facts of every file, unless the input's cache has what is needed of them. Release
 * `secrets` either way. */
bool secrets_find(Secrets *secrets, const LinkInput *input, Error *error);
void secrets_release(Secrets *secrets);

/* Leaves only what says where the definition is. */
void secrets_blank_detail(Detail *detail);
/* Drops the values, sizes, offsets, signatures, tables and macro calls that would give a secret
 * away. */
void secrets_remove_figures(const Secrets *secrets, LinkSource *source);
/* Drops the words of a withheld file that name no known symbol, such as the last in
 * `#define PASSWORD hunter2`, and masks the hidden names in any file. */
void secrets_remove_words(const Secrets *secrets, LinkSource *source);

#endif
