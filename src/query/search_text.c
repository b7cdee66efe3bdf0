/* Files by their paths, and lines by their text. */
#include "query/searching.h"

#include "base/lines.h"
#include "base/path.h"
#include "base/sort.h"

/* Once the page is full and a further line is found, this much more is read for the total. */
enum { COUNTED_BYTES = 32 << 20 };

typedef VECTOR(Result) ResultList;

static Results finish_list(Search *search, ResultList *page, size_t total)
{
    Results results = {
        .items = answer_copy(search->query, page), .count = page->count, .total = total};
    vector_release(page);
    return results;
}

/* ---- Files ---- */

typedef enum { WHOLE_NAME, WHOLE_STEM, START_OF_NAME, PART_OF_NAME, PART_OF_FOLDER } PathRank;

typedef struct {
    const char *path;
    PathRank rank;
} PathMatch;

static bool path_matches(void *context, const char *path)
{
    Search *search = context;
    return pattern_find(search->path_pattern, slice_of(path), &(Extent){0}) &&
           terms_allow_file(&search->terms, path) && search_goes_on(search);
}

static PathRank rank_path(Search *search, const char *path)
{
    const char *name = path_name(path);
    Extent match = {0};
    if (!pattern_find(search->path_pattern, slice_of(name), &match)) {
        pattern_find(search->path_pattern, slice_of(path), &match);
        return path[match.end] ? PART_OF_FOLDER : WHOLE_NAME;
    }
    if (match.start || !match.end)
        return PART_OF_NAME;
    if (!name[match.end])
        return WHOLE_NAME;
    return name[match.end] == '.' ? WHOLE_STEM : START_OF_NAME;
}

static int compare_paths(const void *left_item, const void *right_item)
{
    const PathMatch *left = left_item;
    const PathMatch *right = right_item;
    return left->rank == right->rank ? strcmp(left->path, right->path)
                                     : COMPARE(left->rank, right->rank);
}

Results search_files(Search *search, Paging paging)
{
    StoredFiles files = {0};
    const Numbers *ranges = &search->candidates.path_ranges;
    for (size_t i = 0; i < ranges->count && search_goes_on(search); i++)
        STORE_READ(search->query, store_path_range, ranges->items[i], path_matches, search, &files);
    VECTOR(PathMatch) matches = {0};
    vector_each (file, &files)
        vector_push(&matches, (PathMatch){(*file)->path, rank_path(search, (*file)->path)});
    vector_sort(&matches, compare_paths);

    ResultList page = {0};
    for (size_t i = paging.offset; i < matches.count && paging_holds(paging, i); i++) {
        vector_push(&page, (Result){.place = {matches.items[i].path, 1, 1},
                                    .end_column = 1,
                                    .text = slice_of("")});
        search_charge(search, &vector_last(&page));
    }
    Results results = finish_list(search, &page, matches.count);
    vector_release(&matches);
    vector_release(&files);
    return results;
}

/* ---- Lines ---- */

typedef struct {
    const StoredFile *file;
    uint32_t chunk;
} Chunk;
typedef VECTOR(Chunk) Chunks;

typedef struct {
    Search *search;
    Paging paging;
    ResultList page;
    size_t total;
    Buffer text;
    Numbers line_starts;
} Scan;

static int compare_chunks(const void *left_item, const void *right_item)
{
    const Chunk *left = left_item;
    const Chunk *right = right_item;
    return left->file == right->file ? COMPARE(left->chunk, right->chunk)
                                     : strcmp(left->file->path, right->file->path);
}

/* In order of path and offset. */
static void list_chunks(Search *search, Chunks *chunks)
{
    const StoredFile *last = NULL;
    bool is_allowed = false;
    vector_each (address, &search->candidates.chunks) {
        const StoredFile *file = NULL;
        STORE_READ(search->query, store_candidate_file, *address, &file);
        if (!file || !search_goes_on(search))
            break;
        if (file != last)
            is_allowed = terms_allow_file(&search->terms, file->path);
        last = file;
        if (is_allowed)
            vector_push(chunks, (Chunk){file, address->chunk});
    }
    vector_merge_sort(chunks, compare_chunks);
}

static void scan_chunk(Scan *scan, Chunk chunk)
{
    Search *search = scan->search;
    STORE_READ(search->query, store_chunk_text, chunk.file, chunk.chunk, &scan->text);
    Slice text = buffer_slice(&scan->text);
    if (search->query->failed || !pattern_may_be_in(search->pattern, text))
        return;
    lines_find(text, &scan->line_starts);
    const uint32_t *starts = scan->line_starts.items;
    for (uint32_t i = 0; i + 1 < scan->line_starts.count; i++) {
        Slice line = slice_range(text, starts[i], starts[i + 1]);
        line.length -= slice_ends_with(line, "\n");
        line.length -= slice_ends_with(line, "\r");
        Extent match;
        if (!pattern_find(search->pattern, line, &match) ||
            !paging_holds(scan->paging, scan->total++))
            continue;
        Position place = {chunk.file->path, chunk.file->chunks[chunk.chunk].line + i,
                          (uint32_t)match.start + 1};
        vector_push(&scan->page,
                    (Result){.place = place,
                             .end_column = (uint32_t)match.end + 1,
                             .text = {arena_slice(&search->query->answers, line), line.length}});
        search_charge(search, &vector_last(&scan->page));
    }
}

Results search_lines(Search *search, Paging paging)
{
    Chunks chunks = {0};
    list_chunks(search, &chunks);
    Scan scan = {.search = search, .paging = paging};
    size_t counted = 0;
    for (size_t i = 0; i < chunks.count && search_goes_on(search); i++) {
        if (counted > COUNTED_BYTES) {
            search->answer->has_more = true;
            break;
        }
        scan_chunk(&scan, chunks.items[i]);
        if (paging.offset == SIZE_MAX ||
            (paging.limit && scan.total > paging.offset + paging.limit))
            counted += scan.text.length;
    }
    vector_release(&chunks);
    buffer_release(&scan.text);
    vector_release(&scan.line_starts);
    return finish_list(search, &scan.page, scan.total);
}
