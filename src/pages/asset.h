/* The files of src/pages/assets, which the build puts into the binary. */
#ifndef REFSCOPE_PAGES_ASSET_H
#define REFSCOPE_PAGES_ASSET_H

#include "base/slice.h"

typedef struct {
    const char *name;
    const char *version; /* changes with the content, so that browsers may keep it for ever */
    Slice content;
} Asset;

/* It ends with an entry that has no name. */
extern const Asset web_assets[];

/* NULL if there is none of that name. */
const Asset *asset_find(const char *name);
const char *asset_media_type(const Asset *asset);

#endif
