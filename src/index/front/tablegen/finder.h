/* Infers which file an `include` means when nobody has said what the include folders are. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_FINDER_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_FINDER_H

#include "base/map.h"
#include "base/memory.h"

typedef struct {
    const Strings *paths; /* borrowed */
    Map by_path;
    Map by_suffix; /* of whole parts; the count of paths where several have it */
} Finder;

Finder finder_create(const Strings *paths);
void finder_release(Finder *finder);

/* Tries the includer's folder and each above it, every one followed by its `include` folder, and
 * at last the only path that ends with `name`. Gives an index in `paths`, or NONE. */
uint32_t finder_find(const Finder *finder, const char *includer, const char *name);

#endif
