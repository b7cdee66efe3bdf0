/* Filters on uses, and their counts. Both need only what the store knows of each file. */
#include "query/symbols/uses.h"

#include "query/core/path_filter.h"
#include "query/origins/internal.h"

Origin origin_of_name(const char *name)
{
    if (name && string_equal(name, "written"))
        return ORIGIN_WRITTEN;
    return name && string_equal(name, "generated") ? ORIGIN_GENERATED : ORIGIN_ANY;
}

bool file_passes(const StoredFile *file, FileFilter filter)
{
    if (filter.origin != ORIGIN_ANY && file->generated != (filter.origin == ORIGIN_GENERATED))
        return false;
    return !filter.within || path_filter_keeps(filter.within, file->path);
}

size_t uses_in_role(const PlaceCounts *counts, uint32_t role)
{
    switch (role) {
    case ROLE_READ:
        return counts->reads;
    case ROLE_WRITE:
        return counts->writes;
    case ROLE_CALL:
        return counts->calls;
    case ROLE_ADDRESS:
        return counts->addresses;
    case 0:
        return counts->uses;
    default:
        return SIZE_MAX;
    }
}

/* The length of the folder that holds both, with its last slash. */
static size_t shared_folder_length(const char *left, const char *right)
{
    size_t length = 0;
    for (size_t i = 0; left[i] && left[i] == right[i]; i++)
        if (left[i] == '/')
            length = i + 1;
    return length;
}

static int compare_parts(const void *left_item, const void *right_item)
{
    const UsePart *left = left_item;
    const UsePart *right = right_item;
    int order = COMPARE(right->uses, left->uses);
    return order ? order : strcmp(left->name, right->name);
}

static void divide(Query *query, const SymbolPlaces *places, uint32_t role, UseCounts *counts)
{
    size_t shared =
        shared_folder_length(places->items[0].file->path, vector_last(places).file->path);
    VECTOR(UsePart) parts = {0};
    vector_each (place, places) {
        const char *path = place->file->path;
        const char *slash = strchr(path + shared, '/');
        size_t length = slash ? (size_t)(slash - path) + 1 : strlen(path);
        Slice name = {path + shared, length - shared};
        if (!parts.count || !slice_is(name, vector_last(&parts).name)) {
            const char *within = path_filter_of(&query->answers, (Slice){path, length});
            vector_push(&parts, (UsePart){arena_slice(&query->answers, name), within, 0});
        }
        vector_last(&parts).uses += uses_in_role(&place->counts, role);
    }
    vector_sort(&parts, compare_parts);
    counts->parts = answer_copy(query, &parts);
    counts->part_count = parts.count;
    vector_release(&parts);
}

static void add_roles(UseCounts *counts, const PlaceCounts *more)
{
    counts->any_role += more->uses;
    counts->reads += more->reads;
    counts->writes += more->writes;
    counts->calls += more->calls;
    counts->addresses += more->addresses;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(((const SymbolPlace *)left)->file->path,
                  ((const SymbolPlace *)right)->file->path);
}

/* One place for each file, with the uses of the symbol and of its counterparts. */
static void count_by_file(Query *query, SymbolEntry *entry, SymbolPlaces *places)
{
    Entries counted = {0};
    vector_push(&counted, entry);
    add_counterparts(query, entry, &counted);
    vector_each (one, &counted)
        hits_count_by_file(query, *one, places);
    if (counted.count > 1)
        vector_sort(places, compare_paths);
    size_t kept = 0;
    vector_each (place, places) {
        if (!kept || places->items[kept - 1].file != place->file) {
            places->items[kept++] = *place;
            continue;
        }
        PlaceCounts *sum = &places->items[kept - 1].counts;
        sum->uses += place->counts.uses;
        sum->reads += place->counts.reads;
        sum->writes += place->counts.writes;
        sum->calls += place->counts.calls;
        sum->addresses += place->counts.addresses;
    }
    places->count = kept;
    vector_release(&counted);
}

bool query_use_counts(Query *query, const Symbol *symbol, uint32_t role, FileFilter filter,
                      UseCounts *counts, Error *error)
{
    *counts = (UseCounts){0};
    SymbolPlaces places = {0};
    count_by_file(query, entry_of(symbol), &places);
    vector_each (place, &places) {
        if (!file_passes(place->file, (FileFilter){.within = filter.within}))
            continue;
        size_t uses = uses_in_role(&place->counts, role);
        *(place->file->generated ? &counts->generated : &counts->written) += uses;
        if (!file_passes(place->file, (FileFilter){.origin = filter.origin}))
            continue;
        add_roles(counts, &place->counts);
        if (uses)
            places.items[counts->files++] = *place;
    }
    places.count = counts->files;
    if (places.count > 1 && (!filter.within || filter.within[0] == '^'))
        divide(query, &places, role, counts);
    vector_release(&places);
    return query_check(query, error);
}
