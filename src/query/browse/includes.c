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
                               .compiled = file->role == FILE_COMPILED,
                               .included = follow(query, file, FORWARD),
                               .includers = follow(query, file, BACKWARD)};
    return query_check(query, error);
}
