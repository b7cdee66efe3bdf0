/* Chooses the roots among the .td files, and has the parser of parse.h read each one. */
#include "index/front/tablegen/describe.h"

#include "base/clock.h"
#include "base/hash.h"
#include "index/front/tablegen/parse.h"

/* Marks what a file includes, under any condition. */
static void mark_includes(const TablegenSurvey *survey, uint32_t file, Slice text,
                          bool *is_included)
{
    Arena arena = {0};
    Scanner scanner = scanner_start(text);
    for (Slice name; scanner_next_include(&scanner, &name);) {
        uint32_t found = finder_find(&survey->finder, survey->request->files.items[file],
                                     arena_slice(&arena, name));
        if (found != NONE && found != file)
            is_included[found] = true;
    }
    arena_release(&arena);
}

static bool was_reached(const TablegenSurvey *survey, const char *path)
{
    return map_has(&survey->reached, hash_string(path));
}

/* Any number of roots may include one large file, so the size of the text bounds no time. */
static void parse_in_time(TablegenSurvey *survey, const DescribedRoot *root)
{
    if (survey->request->deadline > 0 && clock_wall() > survey->request->deadline)
        survey->totals.was_late = true;
    else
        parse_root(survey, root);
}

/* What is included and yet never reached, as in a cycle, is read last as a root of its own. */
static void parse_inferred_roots(TablegenSurvey *survey)
{
    const DescribeRequest *request = survey->request;
    const Strings *files = &request->files;
    bool *is_included = memory_allocate(files->count + 1, sizeof *is_included);
    Buffer text = {0};
    for (uint32_t i = 0; i < files->count; i++)
        if (!was_reached(survey, files->items[i]) &&
            request->read(request->context, files->items[i], &text))
            mark_includes(survey, i, buffer_slice(&text), is_included);
    buffer_release(&text);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < files->count; i++)
            if ((pass || !is_included[i]) && !was_reached(survey, files->items[i]))
                parse_in_time(survey, &(DescribedRoot){.path = files->items[i]});
    free(is_included);
}

DescribeTotals tablegen_describe(const DescribeRequest *request)
{
    TablegenSurvey survey = {.request = request, .finder = finder_create(&request->files)};
    vector_each (root, &request->roots)
        parse_in_time(&survey, root);
    parse_inferred_roots(&survey);
    finder_release(&survey.finder);
    map_release(&survey.reached);
    map_release(&survey.warned);
    return survey.totals;
}
