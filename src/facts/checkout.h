/* Which commit a tree was at when it was indexed. */
#ifndef REFSCOPE_FACTS_CHECKOUT_H
#define REFSCOPE_FACTS_CHECKOUT_H

#include "base/arena.h"
#include "base/wire.h"

/* The root's repository, or a submodule. */
typedef struct {
    const char *path;      /* the index path of its folder; "" for the root's */
    const char *from_top;  /* that folder's path in the repository, which is "" at its top level */
    const char *commit;    /* a whole hash */
    const char *forge_url; /* as text/forge.h gives it, or "" */
} Repository;

/* All zeroes is a tree of which git told nothing. The strings are borrowed. */
typedef struct {
    VECTOR(Repository) repositories; /* each before its submodules */
    bool is_dirty;                   /* some tracked file is not as in its commit */
    /* A *stray* is a file that differs from its commit, or is in none. These are the hashes of
     * their index paths, sorted. Files in build folders and outside the tree are not listed, since
     * no commit has any of them. */
    Hashes strays;
} Checkout;

void checkout_release(Checkout *checkout);

/* That of the root, or NULL. */
const char *checkout_commit(const Checkout *checkout);
/* The innermost that a path of the root lies in, or NULL. */
const Repository *checkout_repository_of(const Checkout *checkout, const char *index_path);
bool checkout_is_stray(const Checkout *checkout, const char *index_path);

/* Adds what another shard saw. If their commits differ, the index records no commit. */
void checkout_join(Checkout *checkout, const Checkout *other);

void checkout_encode(const Checkout *checkout, Buffer *out);
/* No bytes are an empty checkout. The strings point into them. Release it either way. */
bool checkout_decode(Checkout *checkout, Slice bytes);

/* What users call the newest index, beside the versions that are kept under names of their own. */
#define CURRENT_VERSION "current"

#endif
