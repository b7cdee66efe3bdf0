/* Follows #include lines from a file, either way. */
#include "query/browse/includes.h"

#include "query/core/internal.h"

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

bool query_is_compiled(Query *query, const char *path)
{
    const StoredFile *file = query_file(query, path);
    return file && stored_has_facts(file);
}

static Inclusions first_steps(Query *query, const char *path, Direction direction)
{
    Inclusions found = {0};
    const StoredFile *file = query_file(query, path);
    if (file)
        add_steps(query, file, direction, &found);
    return found;
}

bool query_included_files(Query *query, const char *path, Paging paging, Results *results,
                          Error *error)
{
    Inclusions found = first_steps(query, path, FORWARD);
    VECTOR(Result) page = {0};
    for (size_t i = 0; i < found.count; i++)
        if (paging_holds(paging, i))
            vector_push(&page, (Result){.place = {found.items[i].file->path, 1, 1},
                                        .end_column = 1,
                                        .text = slice_of(""),
                                        .generated = found.items[i].file->generated,
                                        .include_line = found.items[i].line});
    *results = (Results){.items = answer_copy(query, &page),
                         .count = page.count,
                         .total = found.count,
                         .truncated = paging.offset + page.count < found.count};
    vector_release(&page);
    vector_release(&found);
    return query_check(query, error);
}

/* The name of the included file, with its quotes, on the line of an #include. */
static Hit hit_of_directive(Query *query, const Inclusion *inclusion)
{
    const StoredFile *file = inclusion->file;
    Line line = line_of_number(query, file, inclusion->line);
    Hit hit = {.file = file, .offset = line.start};
    size_t end = line.start + line.text.length;
    const ChunkFacts *facts = chunk_facts(query, file, stored_chunk_of_offset(file, line.start));
    vector_each (include, &facts->includes)
        if (include->offset >= line.start && include->offset < end)
            hit = (Hit){.file = file, .offset = include->offset, .length = include->length};
    return hit;
}

bool query_including_lines(Query *query, const char *path, Paging paging, Results *results,
                           Error *error)
{
    Inclusions found = first_steps(query, path, BACKWARD);
    Hits page = {0};
    for (size_t i = 0; i < found.count; i++)
        if (paging_holds(paging, i))
            vector_push(&page, hit_of_directive(query, &found.items[i]));
    results_fill(query, &page, found.count, paging, results);
    vector_release(&page);
    vector_release(&found);
    return query_check(query, error);
}
