/* Follows #include lines from a file, either way. */
#include "query/browse/includes.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/sort.h"
#include "query/names/internal.h"

static void add_steps(Query *query, const StoredFile *file, Direction direction, Inclusions *found)
{
    if (direction == FORWARD)
        STORE_READ(query, store_includes, file, found);
    else
        STORE_READ(query, store_includers, file, found);
}

static IncludeSide follow(Query *query, const StoredFile *file, Direction direction)
{
    Inclusions found = {0};
    add_steps(query, file, direction, &found);
    IncludeEdge *edges = arena_allocate(&query->answers, found.count, sizeof *edges);
    IncludeSide side = {.items = edges, .count = found.count};
    vector_each (step, &found)
        *edges++ =
            (IncludeEdge){step->file->path, step->file->lines, step->file->generated, step->line};

    Map seen = {0};
    map_add(&seen, file->id);
    while (found.count) {
        const StoredFile *reached = found.items[--found.count].file;
        if (!map_add(&seen, reached->id))
            continue;
        side.files++;
        side.lines += reached->lines;
        add_steps(query, reached, direction, &found);
    }
    map_release(&seen);
    vector_release(&found);
    return side;
}

bool query_includes(Query *query, const char *path, Includes *includes, Error *error)
{
    const StoredFile *file = query_file(query, path);
    *includes = (Includes){0};
    if (file)
        *includes = (Includes){.found = true,
                               .compiled = stored_has_facts(file),
                               .included = follow(query, file, FORWARD),
                               .includers = follow(query, file, BACKWARD)};
    return query_check(query, error);
}

bool query_knows_includes(Query *query, const char *path)
{
    const StoredFile *file = query_file(query, path);
    return file && (stored_has_facts(file) || scanned_syntax(query, file) != SYNTAX_NONE);
}

/* One include, of any basis. */
typedef struct {
    const StoredFile *holder, *included;
    uint32_t line;
    Basis basis;
    uint32_t offset, length; /* of the path, if it is by name */
} Step;
typedef VECTOR(Step) Steps;

static bool is_followed(Query *query, const StoredFile *file, const Word *path)
{
    const ChunkFacts *facts = facts_at_offset(query, file, path->offset);
    vector_each (include, &facts->includes)
        if (path->offset - include->offset < include->length)
            return true;
    return false;
}

/* With `only`, just those that lead there. A makefile's foo.o names foo.c, but is no include. */
static void add_steps_by_name(Query *query, const StoredFile *holder, const StoredFile *only,
                              Steps *steps)
{
    Scan scan = {0};
    scan_paths(query, holder, only ? path_name(only->path) : NULL, &scan);
    vector_each (word, &scan.words) {
        if ((only && !slice_ends_with(word->name, path_name(only->path))) ||
            (stored_has_facts(holder) && is_followed(query, holder, word)))
            continue;
        const StoredFile *named = file_named_by(query, holder, word->name);
        if (named && (!only || named == only) &&
            slice_ends_with(word->name, path_name(named->path)))
            vector_push(steps,
                        (Step){holder, named, line_in_passing(query, holder, word->offset).number,
                               BASIS_NAME, word->offset, word->length});
    }
    scan_release(&scan);
}

static void add_includers_by_name(Query *query, const StoredFile *file, Steps *steps)
{
    WordFiles holders = {0};
    STORE_READ(query, store_word_files, word_key(slice_of(path_name(file->path))),
               WORD_IS_FILE_NAME, &holders);
    vector_each (holder, &holders)
        add_steps_by_name(query, holder->file, file, steps);
    vector_release(&holders);
}

static int compare_steps(const void *left_item, const void *right_item)
{
    const Step *left = left_item;
    const Step *right = right_item;
    int order = strcmp(left->holder->path, right->holder->path);
    return order ? order : COMPARE(left->line, right->line);
}

static Steps first_steps(Query *query, const StoredFile *file, Direction direction)
{
    Steps steps = {0};
    Inclusions found = {0};
    add_steps(query, file, direction, &found);
    vector_each (inclusion, &found) {
        const StoredFile *holder = direction == FORWARD ? file : inclusion->file;
        vector_push(&steps, (Step){.holder = holder,
                                   .included = direction == FORWARD ? inclusion->file : file,
                                   .line = inclusion->line,
                                   .basis = file_basis(holder)});
    }
    vector_release(&found);
    if (direction == FORWARD)
        add_steps_by_name(query, file, NULL, &steps);
    else
        add_includers_by_name(query, file, &steps);
    vector_merge_sort(&steps, compare_steps);
    return steps;
}

static void keep_readers(const ConditionalRegion *region, Steps *steps)
{
    Map readers = {0};
    for (size_t i = 0; i < region->reader_count; i++)
        map_add(&readers, hash_add_string(region->readers[i].line, region->readers[i].path));
    vector_keep_if(step, steps, map_has(&readers, hash_add_string(step->line, step->holder->path)));
    map_release(&readers);
}

/* Gives the steps of the question's page, and fills in the counts of `results`. */
static Steps find_page(Query *query, IncludeQuestion question, Direction direction,
                       Results *results)
{
    const StoredFile *file = query_file(query, question.path);
    Steps steps = file ? first_steps(query, file, direction) : (Steps){0};
    if (question.region)
        keep_readers(question.region, &steps);
    Map reached = {0};
    Map left_out = {0};
    *results = (Results){0};
    vector_each (step, &steps) {
        bool is_reached = reach_takes(question.reach, step->basis);
        map_add(is_reached ? &reached : &left_out,
                (direction == FORWARD ? step->included : step->holder)->id);
        if (is_reached && paging_holds(question.paging, results->total++))
            steps.items[results->count++] = *step;
    }
    steps.count = results->count;
    results->truncated = results->count && question.paging.offset + results->count < results->total;
    results->files = reached.count;
    results->elsewhere = question.reach == REACH_ELSEWHERE ? 0 : left_out.count;
    map_release(&reached);
    map_release(&left_out);
    return steps;
}

bool query_included_files(Query *query, IncludeQuestion question, Results *results, Error *error)
{
    Steps page = find_page(query, question, FORWARD, results);
    Result *items = arena_allocate(&query->answers, page.count, sizeof *items);
    results->items = items;
    vector_each (step, &page)
        *items++ = (Result){.place = {step->included->path, 1, 1},
                            .end_column = 1,
                            .text = slice_of(""),
                            .basis = step->basis,
                            .generated = step->included->generated,
                            .include_line = step->line};
    vector_release(&page);
    return query_check(query, error);
}

/* The name of the included file, on the line of an #include. */
static Hit hit_of_step(Query *query, const Step *step)
{
    const StoredFile *file = step->holder;
    if (step->basis == BASIS_NAME)
        return (Hit){
            .file = file, .offset = step->offset, .length = step->length, .is_by_name = true};
    Line line = line_of_number(query, file, step->line);
    Hit hit = {.file = file, .offset = line.start};
    size_t end = line.start + line.text.length;
    const ChunkFacts *facts = facts_at_offset(query, file, line.start);
    vector_each (include, &facts->includes)
        if (include->offset >= line.start && include->offset < end)
            hit = (Hit){.file = file, .offset = include->offset, .length = include->length};
    return hit;
}

bool query_including_lines(Query *query, IncludeQuestion question, Results *results, Error *error)
{
    Steps page = find_page(query, question, BACKWARD, results);
    Hits hits = {0};
    vector_each (step, &page)
        vector_push(&hits, hit_of_step(query, step));
    results->items = results_fill(query, &hits, hits.count, (Paging){0}, &(Results){0});
    vector_release(&hits);
    vector_release(&page);
    return query_check(query, error);
}
