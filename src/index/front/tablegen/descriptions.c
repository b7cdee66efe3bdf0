/* Gives .td files their facts, by connecting the reader of describe.h to the host. Any file may
 * include any other, so all of them make one result. */
#include "index/front/tablegen/tablegen.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/front/host/result.h"
#include "index/front/tablegen/finder.h"
#include "index/front/tablegen/roots.h"

#include <inttypes.h>

typedef struct {
    FrontRun *run;
    FrontResult *result;
    Finder excluded; /* made when the first include is not found */
} Describing;

static bool read_text(void *context, const char *path, Buffer *text)
{
    const Describing *describing = context;
    return result_read(describing->result, path, text);
}

static const char *locate(void *context, const char *folder, const char *name)
{
    Describing *describing = context;
    FrontRun *run = describing->run;
    Arena arena = {0};
    const char *named = path_join(&arena, folder, name);
    const char *path = tree_index_path(run->tree, &arena, path_resolve(&arena, named));
    bool is_found = !path_leads_out(run->tree, named) && result_has_file(describing->result, path);
    path = is_found ? arena_string(&run->arena, path) : NULL;
    arena_release(&arena);
    return path;
}

static bool is_excluded(void *context, const char *includer, const char *name)
{
    Describing *describing = context;
    if (!describing->excluded.paths)
        describing->excluded = finder_create(result_excluded_files(describing->result));
    return finder_find(&describing->excluded, includer, name) != NONE;
}

static void accept_facts(void *context, const char *path, Slice text, Facts *facts)
{
    const Describing *describing = context;
    result_add_facts(describing->result, path, text, facts);
}

static void warn(void *context, const char *message)
{
    const Describing *describing = context;
    result_warn(describing->result, message);
}

static uint64_t key_of(const Strings *files, const DescribedRoots *roots)
{
    uint64_t key = hash_add_strings(hash_string("descriptions"), files->items, files->count);
    vector_each (root, roots) {
        key = hash_add_strings(hash_add_string(key, root->path), root->folders, root->folder_count);
        key = hash_add_strings(key + 1, root->macros, root->macro_count);
    }
    return key;
}

void descriptions_add(FrontRun *run, const DescribedRoots *roots)
{
    uint64_t key = key_of(&run->files, roots);
    if ((!run->files.count && !roots->count) || result_recall(run, key))
        return;
    double start = clock_cpu();
    Describing describing = {.run = run, .result = result_begin(run, key)};
    DescribeRequest request = {.files = run->files,
                               .roots = *roots,
                               .deadline = result_deadline(describing.result),
                               .context = &describing,
                               .read = read_text,
                               .locate = locate,
                               .is_excluded = is_excluded,
                               .accept = accept_facts,
                               .warn = warn};
    DescribeTotals totals = tablegen_describe(&request);
    front_profile(run, arena_format(&run->arena,
                                    "TableGen: %" PRIu64 " roots in %.1f s; unresolved are %" PRIu64
                                    " of %" PRIu64 " names and %" PRIu64 " of %" PRIu64 " fields",
                                    totals.roots, clock_cpu() - start, totals.unresolved_names,
                                    totals.names, totals.unresolved_fields, totals.fields));
    if (totals.was_late)
        result_mark_late(describing.result);
    result_commit(describing.result);
    finder_release(&describing.excluded);
}
