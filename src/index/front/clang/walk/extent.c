#include "index/front/clang/walk/extent.h"

#include "base/sort.h"

static int compare_extents(const void *left, const void *right)
{
    const Extent *a = left;
    const Extent *b = right;
    if (a->file != b->file)
        return COMPARE(a->file, b->file);
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

void extents_sort(Extents *extents)
{
    vector_sort(extents, compare_extents);
    uint32_t open = NONE;
    for (uint32_t i = 0; i < extents->count; i++) {
        Extent *extent = &extents->items[i];
        while (open != NONE && (extents->items[open].file != extent->file ||
                                extents->items[open].end <= extent->start))
            open = extents->items[open].outer;
        extent->outer = open;
        open = i;
    }
}

/* One that starts at the place is below it. */
static int compare_starts(const void *extent, const void *place)
{
    const Extent *a = extent;
    const FileOffset *b = place;
    return map_pair(a->file, a->start) <= map_pair(b->file, b->offset) ? -1 : 1;
}

const Extent *extents_find(const Extents *extents, FileOffset place)
{
    size_t after = vector_lower_bound(extents, &place, compare_starts);
    for (uint32_t at = (uint32_t)after - 1; at != NONE; at = extents->items[at].outer)
        if (extents->items[at].file == place.file && place.offset < extents->items[at].end)
            return &extents->items[at];
    return NULL;
}
