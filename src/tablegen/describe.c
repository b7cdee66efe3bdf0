/* Chooses the roots, and has each one read. */
#include "tablegen/describe.h"

#include "base/hash.h"
#include "facts/fragment.h"
#include "tablegen/parse.h"

/* Marks what a file includes, under any condition. */
static void mark_includes(const Survey *survey, uint32_t file, Slice text, bool *is_included)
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

static bool was_reached(const Survey *survey, const char *path)
{
    return map_has(&survey->reached, hash_string(path));
}

/* What is included and yet never reached, as in a cycle, is read last as a root of its own. */
static void parse_inferred_roots(Survey *survey)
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
                parse_root(survey, &(DescribedRoot){.path = files->items[i]});
    free(is_included);
}

DescribeTotals tablegen_describe(const DescribeRequest *request)
{
    Survey survey = {.request = request, .finder = finder_create(&request->files)};
    vector_each (root, &request->roots)
        parse_root(&survey, root);
    parse_inferred_roots(&survey);
    finder_release(&survey.finder);
    map_release(&survey.reached);
    map_release(&survey.warned);
    return survey.totals;
}

typedef struct {
    Slice text;
    Facts *facts;
    Buffer *warnings;
} LoneText;

static bool read_lone(void *context, const char *path, Buffer *text)
{
    (void)path;
    buffer_set_length(text, 0);
    buffer_add_slice(text, ((const LoneText *)context)->text);
    return true;
}

/* Passing through a fragment makes a copy that owns its strings. */
static void accept_lone(void *context, const char *path, Slice text, Facts *facts)
{
    (void)path;
    (void)text;
    Buffer bytes = {0};
    facts_normalize(facts);
    fragment_encode(facts, &bytes);
    fragment_decode(buffer_slice(&bytes), slice_of(""), ((LoneText *)context)->facts);
    buffer_release(&bytes);
}

static void warn_lone(void *context, const char *message)
{
    buffer_format(((LoneText *)context)->warnings, "%s\n", message);
}

void tablegen_describe_text(const char *path, Slice text, Facts *facts, Buffer *warnings)
{
    LoneText lone = {text, facts, warnings};
    DescribeRequest request = {
        .context = &lone, .read = read_lone, .accept = accept_lone, .warn = warn_lone};
    vector_push(&request.roots, (DescribedRoot){.path = path});
    tablegen_describe(&request);
    vector_release(&request.roots);
}
