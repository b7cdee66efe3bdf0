/* What can only be settled once the whole unit has been walked. The preprocessor ran first, so
 * its uses of macros now learn which definition they stand in. And the locals that no text
 * spells are dropped. */
#include "index/front/clang/walk/extractor.h"

/* A list of X-macros may be read for several files, and define something else for each. So a use of
 * a macro stands only in the definitions of its own part's home. */
typedef struct {
    const Trace *trace;
    Extents extents; /* with a number for each pair of a file and a home, in place of the file */
    Map numbers;
} Containers;

static uint64_t reading_key(const Containers *containers, uint32_t file, uint32_t part)
{
    return map_pair(file, containers->trace->parts.items[part].home);
}

static Containers list_containers(const Extractor *extractor)
{
    Containers containers = {.trace = &extractor->record->trace};
    vector_each (extent, &extractor->containers) {
        uint32_t number =
            map_intern(&containers.numbers, reading_key(&containers, extent->file, extent->part),
                       (uint32_t)containers.numbers.count);
        vector_push(&containers.extents, *extent);
        vector_last(&containers.extents).file = number;
    }
    extents_sort(&containers.extents);
    return containers;
}

static Entity *container_at(const Containers *containers, FileOffset place, uint32_t part)
{
    place.file = map_get(&containers->numbers, reading_key(containers, place.file, part));
    const Extent *extent = place.file == NONE ? NULL : extents_find(&containers->extents, place);
    return extent ? extent->entity : NULL;
}

/* A site becomes a use only in a replay, which has no walk to ask. */
static void contain_sites(Extractor *extractor, const Containers *containers)
{
    ParseRecord *record = extractor->record;
    Trace *trace = &record->trace;
    for (size_t i = record_layer_start(record, record->ends.count).trace.sites;
         i < trace->sites.count; i++) {
        TraceSite *site = &trace->sites.items[i];
        if (site->use == USE_FULL || site->owner != NONE)
            continue;
        Entity *entity =
            container_at(containers, (FileOffset){site->file, site->offset}, site->part);
        if (!entity)
            continue;
        const Symbol *symbol = &entity->symbol;
        site->container = (Container){harvest_entity(extractor, entity), symbol->kind,
                                      symbol->flags, trace_name(trace, slice_of(symbol->name)),
                                      trace_name(trace, slice_of(symbol->qualified))};
    }
}

void contain_macro_uses(Extractor *extractor, const Numbers *counts)
{
    Containers containers = list_containers(extractor);
    contain_sites(extractor, &containers);
    for (uint32_t file = 0; file < counts->count; file++) {
        for (size_t i = 0; i < counts->items[file]; i++) {
            Occurrence *use = &extractor->harvest->files.items[file].occurrences.items[i];
            if (!(use->roles & ROLE_USE) || use->container)
                continue;
            Entity *entity = container_at(&containers, (FileOffset){file, use->offset}, use->part);
            if (entity)
                use->container = harvest_entity(extractor, entity);
        }
    }
    vector_release(&containers.extents);
    map_release(&containers.numbers);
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
