/* What can only be settled once the whole unit has been walked. */
#include "clang/extractor.h"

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

const Extent *extents_find(const Extents *extents, Place place)
{
    const Extent wanted = {.file = place.file, .start = place.offset};
    size_t low = 0;
    for (size_t high = extents->count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (compare_extents(&extents->items[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t at = (uint32_t)low - 1; at != NONE; at = extents->items[at].outer)
        if (extents->items[at].file == place.file && place.offset < extents->items[at].end)
            return &extents->items[at];
    return NULL;
}

/* A quoted word becomes a use only in a replay, which has no walk to ask. */
static void contain_quoted_words(Extractor *extractor)
{
    Record *record = extractor->record;
    Trace *trace = &record->trace;
    for (size_t i = record_layer_start(record, record->ends.count).trace.sites;
         i < trace->sites.count; i++) {
        Site *site = &trace->sites.items[i];
        if (!site->is_quoted || site->owner != NONE)
            continue;
        const Extent *extent =
            extents_find(&extractor->containers, (Place){site->file, site->offset});
        if (!extent)
            continue;
        const Symbol *symbol = &extent->entity->symbol;
        site->container = (Container){harvest_entity(extractor, extent->entity), symbol->kind,
                                      symbol->flags, trace_name(trace, slice_of(symbol->name)),
                                      trace_name(trace, slice_of(symbol->qualified))};
    }
}

void contain_macro_uses(Extractor *extractor, const Numbers *counts)
{
    extents_sort(&extractor->containers);
    contain_quoted_words(extractor);
    for (uint32_t file = 0; file < counts->count; file++) {
        for (size_t i = 0; i < counts->items[file]; i++) {
            Occurrence *use = &extractor->harvest->files.items[file].occurrences.items[i];
            if (!(use->roles & ROLE_USE) || use->container)
                continue;
            const Extent *extent = extents_find(&extractor->containers, (Place){file, use->offset});
            if (extent)
                use->container = harvest_entity(extractor, extent->entity);
        }
    }
}

/* Macros make up names for their temporaries by the thousand, and no token leads to them. */
void drop_unwritten_locals(Extractor *extractor)
{
    Harvest *harvest = extractor->harvest;
    Map unwritten = {0};
    vector_each (facts, &harvest->files)
        vector_each (occurrence, &facts->occurrences)
            if ((occurrence->roles & ROLE_IMPLICIT) && !(occurrence->roles & ROLE_USE) &&
                (harvest_find_symbol(harvest, occurrence->symbol)->flags & SYMBOL_LOCAL))
                map_put(&unwritten, occurrence->symbol, true);
    if (!unwritten.count)
        return;
    vector_each (facts, &harvest->files)
        vector_each (occurrence, &facts->occurrences)
            if (!(occurrence->roles & (ROLE_IMPLICIT | ROLE_EXPANDED)) &&
                map_has(&unwritten, occurrence->symbol))
                map_put(&unwritten, occurrence->symbol, false);
    vector_each (facts, &harvest->files) {
        size_t kept = 0;
        vector_each (occurrence, &facts->occurrences)
            if (map_get(&unwritten, occurrence->symbol) != true)
                facts->occurrences.items[kept++] = *occurrence;
        facts->occurrences.count = kept;
    }
    map_release(&unwritten);
}
