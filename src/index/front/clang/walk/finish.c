/* What can only be settled once the whole unit has been walked. */
#include "index/front/clang/walk/extractor.h"

/* A site becomes a use only in a replay, which has no walk to ask. */
static void contain_sites(Extractor *extractor)
{
    ParseRecord *record = extractor->record;
    Trace *trace = &record->trace;
    for (size_t i = record_layer_start(record, record->ends.count).trace.sites;
         i < trace->sites.count; i++) {
        TraceSite *site = &trace->sites.items[i];
        if (site->use == USE_FULL || site->owner != NONE)
            continue;
        const Extent *extent =
            extents_find(&extractor->containers, (FileOffset){site->file, site->offset});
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
    contain_sites(extractor);
    for (uint32_t file = 0; file < counts->count; file++) {
        for (size_t i = 0; i < counts->items[file]; i++) {
            Occurrence *use = &extractor->harvest->files.items[file].occurrences.items[i];
            if (!(use->roles & ROLE_USE) || use->container)
                continue;
            const Extent *extent =
                extents_find(&extractor->containers, (FileOffset){file, use->offset});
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
