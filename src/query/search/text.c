/* Files by their paths, and lines by their text. */
#include "query/search/searching.h"

#include "base/path.h"
#include "base/sort.h"
#include "text/lines.h"

/* Once the page is full and a further line is found, this much more is read for the total. */
enum { COUNTED_BYTES = 16 << 20 };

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

typedef struct {
    Search *search;
    VECTOR(PathMatch) matches;
} PathScan;

static PathRank rank_path(Search *search, const char *path)
{
    const char *name = path_name(path);
    MatchExtent match = {0};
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

static bool consider_path(void *context, const char *path)
{
    PathScan *scan = context;
    Search *search = scan->search;
    if (pattern_find(search->path_pattern, slice_of(path), &(MatchExtent){0}) &&
        terms_allow_file(&search->terms, path))
        vector_push(&scan->matches, (PathMatch){arena_string(&search->query->answers, path),
                                                rank_path(search, path)});
    return true;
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
    PathScan scan = {.search = search};
    const Numbers *ranges = &search->candidates.path_ranges;
    for (size_t i = 0; i < ranges->count && search_goes_on(search); i++)
        STORE_READ(search->query, store_each_path, ranges->items[i], consider_path, &scan);
    vector_merge_sort(&scan.matches, compare_paths);

    ResultList page = {0};
    for (size_t i = paging.offset; i < scan.matches.count && paging_holds(paging, i); i++) {
        vector_push(&page, (Result){.place = {scan.matches.items[i].path, 1, 1},
                                    .end_column = 1,
                                    .generated = query_is_generated(search->query,
                                                                    scan.matches.items[i].path),
                                    .text = slice_of("")});
        search_charge(search, &vector_last(&page));
    }
    Results results = finish_list(search, &page, scan.matches.count);
    vector_release(&scan.matches);
    return results;
}

/* ---- Lines ---- */

typedef struct {
    Search *search;
    Paging paging;
    ResultList page;
    size_t total;
    size_t counted; /* bytes that were read only for the total */
    Buffer text;
    Numbers line_starts;
} Scan;

static int compare_files(const void *left, const void *right)
{
    return strcmp((*(const StoredFile *const *)left)->path,
                  (*(const StoredFile *const *)right)->path);
}

static bool path_is_allowed(void *context, const char *path)
{
    Search *search = context;
    return terms_allow_file(&search->terms, path) && search_goes_on(search);
}

/* The files to read, in path order. A few are sorted; for many, all paths are walked instead. */
static void list_files(Search *search, Numbers *ids)
{
    if (search->candidates.chunks.count > store_meta(search->query->store)->files / 16) {
        STORE_READ(search->query, store_ids_in_path_order, path_is_allowed, search, ids);
        return;
    }
    StoredFiles files = {0};
    vector_each (address, &search->candidates.chunks) {
        const StoredFile *file = NULL;
        STORE_READ(search->query, store_candidate_file, *address, &file);
        if (file && path_is_allowed(search, file->path))
            vector_push(&files, file);
    }
    vector_sort_unique(&files, compare_files);
    vector_each (file, &files)
        vector_push(ids, (*file)->id);
    vector_release(&files);
}

static int compare_candidates(const void *address, const void *file)
{
    return COMPARE(((const ChunkAddress *)address)->file, *(const FileId *)file);
}

static void scan_chunk(Scan *scan, ChunkAddress address)
{
    Search *search = scan->search;
    const StoredFile *file = NULL;
    STORE_READ(search->query, store_candidate_file, address, &file);
    STORE_READ(search->query, store_chunk_text, file, address.chunk, &scan->text);
    Slice text = buffer_slice(&scan->text);
    if (!file || search->query->failed || !pattern_may_be_in(search->pattern, text))
        return;
    lines_find(text, &scan->line_starts);
    for (uint32_t i = 0; i + 1 < scan->line_starts.count; i++) {
        Slice line = lines_bare_text(text, &scan->line_starts, i);
        MatchExtent match;
        if (!pattern_find(search->pattern, line, &match) ||
            !paging_holds(scan->paging, scan->total++))
            continue;
        Position place = {file->path, file->chunks[address.chunk].line + i,
                          (uint32_t)match.start + 1};
        vector_push(&scan->page,
                    (Result){.place = place,
                             .end_column = (uint32_t)match.end + 1,
                             .generated = file->generated,
                             .text = {arena_slice(&search->query->answers, line), line.length}});
        search_charge(search, &vector_last(&scan->page));
    }
}

/* Whether to go on to the next file. */
static bool scan_file(Scan *scan, FileId file)
{
    Search *search = scan->search;
    const Candidates *candidates = &search->candidates;
    Paging paging = scan->paging;
    for (size_t i = vector_lower_bound(&candidates->chunks, &file, compare_candidates);
         i < candidates->chunks.count && candidates->chunks.items[i].file == file; i++) {
        search->answer->has_more = scan->counted > COUNTED_BYTES;
        if (search->answer->has_more || !search_goes_on(search))
            return false;
        scan_chunk(scan, candidates->chunks.items[i]);
        if (paging.offset == SIZE_MAX ||
            (paging.limit && scan->total > paging.offset + paging.limit))
            scan->counted += scan->text.length;
    }
    return true;
}

Results search_lines(Search *search, Paging paging)
{
    Numbers files = {0};
    list_files(search, &files);
    Scan scan = {.search = search, .paging = paging};
    vector_each (file, &files)
        if (!scan_file(&scan, *file))
            break;
    vector_release(&files);
    buffer_release(&scan.text);
    vector_release(&scan.line_starts);
    return finish_list(search, &scan.page, scan.total);
}
