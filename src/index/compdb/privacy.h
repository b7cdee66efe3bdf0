/* Decides whose text stays out of the index: the files that --exclude names, and those that fewer
 * users may read than the tree's ordinary sources. index/link/redact.h and secrets.h then do the
 * leaving out. */
#ifndef REFSCOPE_INDEX_COMPDB_PRIVACY_H
#define REFSCOPE_INDEX_COMPDB_PRIVACY_H

#include "base/audience.h"
#include "base/map.h"
#include "facts/model.h"
#include "index/compdb/compdb.h"

/* It borrows from what privacy_start was given. */
typedef struct {
    const Tree *tree;
    const Strings *excludes;
    /* Who may read at least half of the units' sources, among those who can enter the root. */
    Audience ordinary;
    /* NULL, or the hashes of index paths whose own modes are known to let everyone read. */
    const Map *public_files;

    Arena arena;
    Map verdicts;             /* from the hash of an index path to its Withheld */
    Map folder_by_path;       /* from the hash of a path on disk to a place in `folders` */
    VECTOR(Audience) folders; /* as seen from the root */
} Privacy;

Privacy privacy_start(const Compdb *compdb, const Strings *excludes);
void privacy_release(Privacy *privacy);

Withheld privacy_of_file(Privacy *privacy, const char *index_path);
/* Whether any file that the flags came from would be withheld. */
bool privacy_withholds_flags(Privacy *privacy, const Compdb *compdb);
/* Whether everyone who may read the tree may also see that the file is there. */
bool privacy_shows_path(Privacy *privacy, const char *index_path);

/* The permission bits that files written in `folder` must lack, so that they are no more readable
 * than the tree at `root`, which need not be on this machine. */
mode_t privacy_denied_bits(Audience ordinary, const char *root, const char *folder);

#endif
