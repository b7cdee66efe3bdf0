/* Checks many units against the disk at once. Units read mostly the same headers: Linux's 2,709
 * manifests name 2 million inputs, but only 6,000 files. So for each group of some dozen units, the
 * cache also keeps the *union* of their latest manifests. While no file of the union has changed,
 * all those manifests hold, and none of them needs to be loaded. */
#ifndef REFSCOPE_INDEX_CACHE_GROUPS_H
#define REFSCOPE_INDEX_CACHE_GROUPS_H

#include "index/cache/stored_manifest.h"

typedef struct {
    Hashes states;         /* one for each unit; 0 for one that is not in the union */
    StoredManifest stored; /* the union, which has each input and probe once */
} StateGroup;

void group_release(StateGroup *group);
/* False if it is missing or damaged. Release it either way. */
bool group_load(StateGroup *group, Cache *cache, uint64_t key);
/* It leaves out each state that is 0, or that has more to say than which files it read, such as an
 * error. The others must all be of the present place. */
void group_save(Cache *cache, uint64_t key, const Hashes *states);

#endif
