/* A skipped region is an inactive span. Its reason is read from the directive before it, and for an
 * #elif or an #else from the earlier ones of that conditional. Readers are stored at each #include,
 * as an ATTACHMENT_BRANCHES (facts/bindings.h). */
#include "query/browse/regions.h"

#include "base/hash.h"
#include "base/sort.h"
#include "facts/bindings.h"
#include "query/core/internal.h"
#include "text/branch_lines.h"

enum {
    MOST_CONDITIONS = 3,    /* in one reason */
    MOST_CHUNKS_BACK = 256, /* from an #else to its #if */
};

typedef struct {
    Query *query;
    const StoredFile *file;
    Span range; /* of the lines that are asked about */
    Arena arena;
    Map list_by_chunk;
    VECTOR(BranchLines) lists;
    VECTOR(ConditionalRegion) regions;
} RegionFinder;

/* ---- Skipped regions ---- */

static BranchLines branches_of_chunk(RegionFinder *finder, uint32_t chunk)
{
    uint32_t at = map_intern(&finder->list_by_chunk, chunk, (uint32_t)finder->lists.count);
    if (at < finder->lists.count)
        return finder->lists.items[at];
    const ChunkStart *start = &finder->file->chunks[chunk];
    Buffer text = {0};
    BranchLines lines = {0};
    add_file_text(finder->query, finder->file, start[0].offset, start[1].offset, &text);
    branch_lines_find(buffer_slice(&text), start->offset, &finder->arena, &lines);
    buffer_release(&text);
    vector_push(&finder->lists, lines);
    return lines;
}

static int compare_hashes(const void *line, const void *offset)
{
    return COMPARE(((const BranchLine *)line)->hash, *(const uint32_t *)offset);
}

/* The last one that starts before `offset`, and not before the chunk `earliest`; or NULL. */
static const BranchLine *branch_before(RegionFinder *finder, uint32_t offset, uint32_t earliest)
{
    for (uint32_t chunk = stored_chunk_of_offset(finder->file, offset) + 1; chunk-- > earliest;) {
        BranchLines lines = branches_of_chunk(finder, chunk);
        size_t after = vector_lower_bound(&lines, &offset, compare_hashes);
        if (after)
            return &lines.items[after - 1];
    }
    return NULL;
}

static bool is_skipped(const RegionFinder *finder, uint32_t offset)
{
    const StoredFile *file = finder->file;
    return is_inactive(facts_at_offset(finder->query, file, offset), offset);
}

/* Appends the conditions of the earlier branches that some unit took, the latest first. A branch
 * without lines does not show whether it was taken, so it counts only with `empty_too`. */
static void list_taken_before(RegionFinder *finder, const BranchLine *branch, bool empty_too,
                              Strings *clauses)
{
    uint32_t chunk = stored_chunk_of_offset(finder->file, branch->hash);
    uint32_t earliest = chunk - MIN(chunk, MOST_CHUNKS_BACK);
    uint32_t next = branch->hash;
    for (size_t depth = 0; clauses->count <= MOST_CONDITIONS;) {
        branch = branch_before(finder, branch->hash, earliest);
        if (!branch) {
            vector_push(clauses, "an earlier branch is taken");
            return;
        }
        if (depth || branch->kind == BRANCH_END) {
            depth += branch->kind == BRANCH_END;
            depth -= branch->kind == BRANCH_FIRST;
            continue;
        }
        uint32_t above = line_at_offset(finder->query, finder->file, next).number - 1;
        uint32_t last = line_of_number(finder->query, finder->file, MAX(above, 1)).start;
        if (last < branch->end ? empty_too : !is_skipped(finder, last))
            vector_push(clauses, branch->holds);
        if (branch->kind == BRANCH_FIRST)
            return;
        next = branch->hash;
    }
}

static const char *word_reason(RegionFinder *finder, const BranchLine *branch)
{
    Strings clauses = {0};
    if (branch->kind != BRANCH_FIRST)
        list_taken_before(finder, branch, false, &clauses);
    if (branch->kind != BRANCH_FIRST && !clauses.count)
        list_taken_before(finder, branch, true, &clauses);
    Buffer reason = {0};
    for (size_t i = MIN(clauses.count, MOST_CONDITIONS); i-- > 0;)
        buffer_format(&reason, "%s%s", reason.length ? ", or " : "", clauses.items[i]);
    if (clauses.count > MOST_CONDITIONS)
        buffer_add_string(&reason, ", or another branch is taken");
    /* With several units, one may have taken an earlier branch, and another may have come here. */
    if (branch->kind != BRANCH_ELSE)
        buffer_format(&reason, "%s%s", reason.length ? ", or " : "", branch->fails);
    vector_release(&clauses);
    Slice worded = answer_take_text(finder->query, &reason);
    return worded.length ? worded.data : "an earlier branch is taken";
}

/* Spans are cut at the ends of chunks. */
static uint32_t start_of_span(const RegionFinder *finder, uint32_t start)
{
    const StoredFile *file = finder->file;
    for (uint32_t chunk = stored_chunk_of_offset(file, start);
         chunk > 0 && start == file->chunks[chunk].offset; chunk--) {
        const Spans *spans = &chunk_facts(finder->query, file, chunk - 1)->inactive;
        if (!spans->count || vector_last(spans).end != start)
            break;
        start = vector_last(spans).start;
    }
    return start;
}

static void add_skipped(RegionFinder *finder, Span span)
{
    Query *query = finder->query;
    const StoredFile *file = finder->file;
    span.start = start_of_span(finder, span.start);
    const BranchLine *branch =
        span.start ? branch_before(finder, span.start, stored_chunk_of_offset(file, span.start - 1))
                   : NULL;
    if (!branch || branch->kind == BRANCH_END || branch->hash >= finder->range.end)
        return;
    ConditionalRegion region = {.line = line_at_offset(query, file, branch->hash).number,
                                .first_line = line_at_offset(query, file, span.start).number,
                                .last_line = line_at_offset(query, file, span.end - 1).number,
                                .skip_reason = word_reason(finder, branch)};
    vector_push(&finder->regions, region);
}

/* A region whose directive is on the last line starts just after the range. */
static void find_skipped(RegionFinder *finder)
{
    const StoredFile *file = finder->file;
    Span range = finder->range;
    Spans spans = {0};
    for (uint32_t chunk = stored_chunk_of_offset(file, range.start);
         chunk < file->chunk_count && file->chunks[chunk].offset <= range.end; chunk++) {
        const ChunkFacts *facts = chunk_facts(finder->query, file, chunk);
        vector_each (span, &facts->inactive) {
            if (spans.count && vector_last(&spans).end == span->start)
                vector_last(&spans).end = span->end;
            else if (span->end > range.start && span->start <= range.end && span->start < span->end)
                vector_push(&spans, *span);
        }
    }
    vector_each (span, &spans)
        if (query_goes_on(finder->query))
            add_skipped(finder, *span);
    vector_release(&spans);
}

/* ---- Regions that includers read ---- */

typedef struct {
    Span branch;
    const StoredFile *includer;
    uint32_t offset; /* of the #include */
} BranchReader;
typedef VECTOR(BranchReader) BranchReaders;

static int compare_readers(const void *left, const void *right)
{
    const BranchReader *a = left;
    const BranchReader *b = right;
    int order = COMPARE(a->branch.start, b->branch.start);
    if (!order)
        order = strcmp(a->includer->path, b->includer->path);
    return order ? order : COMPARE(a->offset, b->offset);
}

void branches_load(Query *query, const StoredAttachment *attachment, SpanRows *branches)
{
    Buffer bytes = {0};
    branches->count = 0;
    STORE_READ(query, store_attachment_bytes, attachment, &bytes);
    if (!query->failed && !branches_decode(buffer_slice(&bytes), branches))
        query_report_damage(query, "an #include's list of branches", attachment->file);
    buffer_release(&bytes);
}

static void list_readers(const RegionFinder *finder, BranchReaders *readers)
{
    Query *query = finder->query;
    StoredAttachments includes = {0};
    SpanRows branches = {0};
    STORE_READ(query, store_attachments, ATTACHMENT_BRANCHES, hash_string(finder->file->path),
               &includes);
    vector_each (include, &includes) {
        branches_load(query, include, &branches);
        vector_each (branch, &branches)
            if (branch->start < finder->range.end && branch->end > finder->range.start &&
                branch->end < finder->file->size)
                vector_push(readers, (BranchReader){*branch, include->file, include->offset});
    }
    vector_sort_unique(readers, compare_readers);
    vector_release(&branches);
    vector_release(&includes);
}

static void find_read(RegionFinder *finder)
{
    Query *query = finder->query;
    BranchReaders readers = {0};
    list_readers(finder, &readers);
    Position *places = arena_allocate(&query->answers, readers.count, sizeof *places);
    vector_each (reader, &readers) {
        size_t i = (size_t)(reader - readers.items);
        places[i] = position_at(query, reader->includer, reader->offset);
        if (!i || reader[-1].branch.start != reader->branch.start) {
            uint32_t line = line_at_offset(query, finder->file, reader->branch.start).number;
            uint32_t next = line_at_offset(query, finder->file, reader->branch.end).number;
            vector_push(&finder->regions,
                        (ConditionalRegion){line, line + 1, next - 1, .readers = &places[i]});
        }
        vector_last(&finder->regions).reader_count++;
    }
    vector_release(&readers);
}

static int compare_regions(const void *left, const void *right)
{
    return COMPARE(((const ConditionalRegion *)left)->line,
                   ((const ConditionalRegion *)right)->line);
}

bool query_regions(Query *query, const char *path, uint32_t first_line, uint32_t line_count,
                   ConditionalRegions *regions, Error *error)
{
    const StoredFile *file = query_file(query, path);
    *regions = (ConditionalRegions){0};
    if (!file || !stored_has_facts(file) || file->withheld || !first_line ||
        first_line > file->lines || !line_count)
        return query_check(query, error);
    uint32_t after = first_line + MIN(line_count, file->lines + 1 - first_line);
    RegionFinder finder = {.query = query, .file = file};
    finder.range.start = line_of_number(query, file, first_line).start;
    finder.range.end = line_of_number(query, file, after).start;
    find_skipped(&finder);
    find_read(&finder);
    vector_sort(&finder.regions, compare_regions);
    *regions = (ConditionalRegions){answer_copy(query, &finder.regions), finder.regions.count};
    vector_each (lines, &finder.lists)
        vector_release(lines);
    vector_release(&finder.lists);
    vector_release(&finder.regions);
    map_release(&finder.list_by_chunk);
    arena_release(&finder.arena);
    return query_check(query, error);
}

bool query_region_of_line(Query *query, const char *path, uint32_t line,
                          const ConditionalRegion **region, Error *error)
{
    ConditionalRegions regions;
    *region = NULL;
    if (!query_regions(query, path, line, 1, &regions, error))
        return false;
    vector_each (around, &regions)
        if (around->first_line <= line && line <= around->last_line)
            *region = around;
    return true;
}
