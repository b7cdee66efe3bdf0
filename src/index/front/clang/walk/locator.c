#include "index/front/clang/walk/locator.h"

#include "index/front/clang/walk/cursors.h"
#include "index/front/clang/walk/cx_string.h"

#define EXPANSION_BIT 0x80000000U
/* A prelude's locations fill the space from its top down, and the parse's own from the bottom up.
 */
#define FIRST_LOADED 0x50000000U

void locator_release(Locator *locator)
{
    guide_release(&locator->guide);
    vector_release(&locator->origins);
    map_release(&locator->last_visit);
    map_release(&locator->file_by_handle);
    arena_release(&locator->arena);
}

uint32_t locator_file(Locator *locator, CXFile handle)
{
    if (!handle)
        return NONE;
    uint32_t file = map_get(&locator->file_by_handle, (uintptr_t)handle);
    if (file == NONE) {
        const char *path = take_string(&locator->arena, clang_getFileName(handle));
        file = trace_file(locator->trace, locator->tree, path);
        map_put(&locator->file_by_handle, (uintptr_t)handle, file);
    }
    return file;
}

FileOffset locator_site(Locator *locator, CXSourceLocation location)
{
    CXFile handle = NULL;
    unsigned offset = 0;
    clang_getFileLocation(location, &handle, NULL, NULL, &offset);
    return (FileOffset){locator_file(locator, handle), offset};
}

bool location_is_expanded(CXSourceLocation location)
{
    return (location.int_data & EXPANSION_BIT) != 0;
}

Location locator_locate(Locator *locator, CXSourceLocation location)
{
    FileOffset site = locator_site(locator, location);
    Location found = {SPELLED_HERE, site, site, location.int_data & ~EXPANSION_BIT,
                      location_is_expanded(location)};
    if (!found.is_expanded)
        return found;
    CXFile handle = NULL;
    unsigned offset = 0;
    clang_getSpellingLocation(location, &handle, NULL, NULL, &offset);
    FileOffset spelling = {locator_file(locator, handle), offset};
    if (spelling.file == NONE) {
        found.how = SPELLED_NOWHERE;
    } else if (spelling.file != site.file || spelling.offset != site.offset) {
        found.how = SPELLED_IN_BODY;
        found.spelling = spelling;
    }
    return found;
}

bool locator_is_scaffolding(const Locator *locator, CXSourceLocation location)
{
    CXFile handle = NULL;
    if (locator->scaffolding[0])
        clang_getFileLocation(location, &handle, NULL, NULL, NULL);
    return handle && (clang_File_isEqual(handle, locator->scaffolding[0]) ||
                      clang_File_isEqual(handle, locator->scaffolding[1]));
}

static void add_visit(Locator *locator, uint32_t file, uint32_t included_at)
{
    vector_push(&locator->origins,
                (VisitOrigin){0, map_get(&locator->last_visit, file), included_at});
    map_put(&locator->last_visit, file, (uint32_t)locator->guide.count);
    vector_push(&locator->guide, (Visit){.file = file});
}

static void note_inclusion(CXFile handle, CXSourceLocation *stack, unsigned depth,
                           CXClientData data)
{
    Locator *locator = data;
    if (depth && !locator_is_scaffolding(locator, stack[0]))
        add_visit(locator, locator_file(locator, handle), stack[0].int_data);
}

typedef struct {
    Locator *locator;
    uint32_t next_visit; /* the first that no directive has entered yet */
    Map visit_by_base;
} GuideBuilder;

/* The first thing seen in a reading of a file belongs to the latest reading that has begun. */
static uint32_t visit_of_entity(GuideBuilder *builder, FileOffset place, uint32_t raw)
{
    Locator *locator = builder->locator;
    if (place.file == NONE)
        return VISIT_COMMAND_LINE;
    uint32_t base = raw - place.offset;
    uint32_t visit = map_get(&builder->visit_by_base, base);
    if (visit != NONE)
        return visit;
    visit = map_get(&locator->last_visit, place.file);
    while (visit != NONE && visit >= builder->next_visit)
        visit = locator->origins.items[visit].earlier;
    if (visit != NONE) {
        map_put(&builder->visit_by_base, base, visit);
        locator->origins.items[visit].base = base;
    }
    return visit;
}

static enum CXChildVisitResult note_entity(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    GuideBuilder *builder = data;
    Locator *locator = builder->locator;
    if (!clang_isPreprocessing(cursor.kind))
        return CXChildVisit_Break;
    CXSourceLocation location = clang_getCursorLocation(cursor);
    if (location_is_expanded(location) ||
        (cursor.kind == CXCursor_InclusionDirective && locator_is_scaffolding(locator, location)))
        return CXChildVisit_Continue;
    FileOffset place = locator_site(locator, location);
    uint32_t visit = visit_of_entity(builder, place, location.int_data);
    if (cursor.kind != CXCursor_InclusionDirective || visit == NONE)
        return CXChildVisit_Continue;

    GuideInclude include = {place.offset,
                            take_string(&locator->arena, clang_getCursorSpelling(cursor)),
                            locator_file(locator, clang_getIncludedFile(cursor)), NONE};
    uint32_t next = builder->next_visit;
    if (next < locator->guide.count && locator->guide.items[next].file == include.file) {
        /* It is entered from here unless a later line asks for the same file. */
        uint32_t at = locator->origins.items[next].included_at;
        uint32_t end = cursor_end(cursor).int_data;
        if (at >= location.int_data && (at <= end || (end & EXPANSION_BIT)))
            include.visit = builder->next_visit++;
    }
    vector_push(&locator->guide.items[visit].includes, include);
    return CXChildVisit_Continue;
}

/* The visit of a file that starts at the raw location `base`. A visit that defined, expanded and
 * included nothing has no base yet. All such visits of a file went the same way, so it is enough
 * to give them their bases in order. */
static uint32_t claim_visit(Locator *locator, uint32_t file, uint32_t base)
{
    uint32_t unclaimed = NONE;
    for (uint32_t visit = map_get(&locator->last_visit, file); visit != NONE;
         visit = locator->origins.items[visit].earlier) {
        uint32_t known = locator->origins.items[visit].base;
        if (known == base)
            return visit;
        if (known && known < base)
            break;
        if (!known)
            unclaimed = visit;
    }
    if (unclaimed != NONE)
        locator->origins.items[unclaimed].base = base;
    return unclaimed;
}

static void note_skipped_ranges(Locator *locator)
{
    CXSourceRangeList *ranges = clang_getAllSkippedRanges(locator->unit);
    for (unsigned i = 0; i < ranges->count; i++) {
        CXSourceLocation start = clang_getRangeStart(ranges->ranges[i]);
        if (start.int_data >= FIRST_LOADED)
            continue;
        FileOffset place = locator_site(locator, start);
        uint32_t visit = claim_visit(locator, place.file, start.int_data - place.offset);
        uint32_t length = ranges->ranges[i].end_int_data - start.int_data;
        if (visit != NONE)
            vector_push(&locator->guide.items[visit].skipped,
                        (Range){place.offset, place.offset + length});
    }
    clang_disposeSourceRangeList(ranges);
}

void locator_build_guide(Locator *locator, const char *main_path)
{
    vector_push(&locator->guide, (Visit){.file = NONE});
    vector_push(&locator->origins, (VisitOrigin){0, NONE, 0});
    add_visit(locator, trace_file(locator->trace, locator->tree, main_path), 0);
    clang_getInclusions(locator->unit, note_inclusion, locator);
    GuideBuilder builder = {.locator = locator, .next_visit = VISIT_MAIN + 1};
    clang_visitChildren(clang_getTranslationUnitCursor(locator->unit), note_entity, &builder);
    map_release(&builder.visit_by_base);
    note_skipped_ranges(locator);
}

static int compare_to_range(const void *offset, const void *range)
{
    uint32_t wanted = *(const uint32_t *)offset;
    return (wanted >= ((const Range *)range)->end) - (wanted < ((const Range *)range)->start);
}

static bool is_skipped(const Visit *visit, uint32_t offset)
{
    return visit->skipped.count && bsearch(&offset, visit->skipped.items, visit->skipped.count,
                                           sizeof(Range), compare_to_range);
}

static uint32_t visit_of(Locator *locator, const Location *location)
{
    uint32_t visit = map_get(&locator->last_visit, location->site.file);
    if (visit == NONE || location->raw >= FIRST_LOADED)
        return NONE;
    if (locator->origins.items[visit].earlier == NONE)
        return visit;
    if (!location->is_expanded) {
        uint32_t base = location->raw - location->site.offset;
        return claim_visit(locator, location->site.file, base);
    }
    /* A header that is included again from within itself is skipped there, and goes on afterwards.
     */
    while (locator->origins.items[visit].earlier != NONE &&
           (locator->origins.items[visit].base - 1 >= location->raw ||
            is_skipped(&locator->guide.items[visit], location->site.offset)))
        visit = locator->origins.items[visit].earlier;
    return visit;
}

uint32_t locator_part(Locator *locator, const Location *location)
{
    uint32_t index = visit_of(locator, location);
    if (index == NONE || !locator->guide.items[index].parts.count)
        return NONE;
    const Visit *visit = &locator->guide.items[index];
    size_t low = 0;
    for (size_t high = visit->parts.count; high - low > 1;) {
        size_t middle = low + ((high - low) / 2);
        if (visit->parts.items[middle].offset <= location->site.offset)
            low = middle;
        else
            high = middle;
    }
    return visit->parts.items[low].part;
}
