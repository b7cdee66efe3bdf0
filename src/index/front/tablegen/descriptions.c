/* Gives .td files their facts. One cached summary says which files were looked at, which fragments
 * came of them and what was warned of, so while none of those files changes, none is read. */
#include "index/driver/run.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/front/tablegen/describe.h"
#include "index/front/tablegen/roots.h"
#include "index/front/tablegen/tablegen.h"
#include "text/terminal.h"

#include <inttypes.h>

enum { MOST_WARNINGS = 10 };

/* A summary is a list of entries: each a kind, a text and two hashes. */
typedef enum {
    ENTRY_FILE,     /* a path, and the hash of its content or 0 */
    ENTRY_FRAGMENT, /* the same, and a fragment about it */
    ENTRY_WARNING,
    ENTRY_KIND_COUNT
} SummaryLineKind;

typedef struct {
    SummaryLineKind kind;
    const char *text;
    uint64_t hash, fragment;
} SummaryLine;

typedef struct {
    Run *run;
    Buffer summary;
    Map entered;
    size_t warnings;
} Describing;

static void put_entry(Describing *describing, SummaryLine entry)
{
    uint64_t key =
        hash_add_number(hash_string(entry.text) + entry.kind, entry.hash + entry.fragment);
    if (!map_add(&describing->entered, key))
        return;
    wire_put_number(&describing->summary, entry.kind);
    wire_put_string(&describing->summary, entry.text);
    wire_put_hash(&describing->summary, entry.hash);
    wire_put_hash(&describing->summary, entry.fragment);
}

static bool next_entry(Reader *reader, SummaryLine *entry)
{
    if (reader->at >= reader->end)
        return false;
    entry->kind = (SummaryLineKind)wire_index(reader, ENTRY_KIND_COUNT);
    entry->text = wire_string(reader);
    entry->hash = wire_hash(reader);
    entry->fragment = wire_hash(reader);
    return !reader->damaged;
}

/* Whether the file is there. */
static bool watch(Describing *describing, const char *path)
{
    uint64_t hash = disk_file(&describing->run->disk, path)->hash;
    put_entry(describing, (SummaryLine){ENTRY_FILE, path, hash, 0});
    return hash != 0;
}

static bool read_text(void *context, const char *path, Buffer *text)
{
    Describing *describing = context;
    Error ignored; /* To the index, a file that cannot be read is one that is not there. */
    bool is_read =
        watch(describing, path) && disk_read(&describing->run->disk, path, text, &ignored);
    /* If that is not what was watched, the summary can never hold. */
    put_entry(describing,
              (SummaryLine){ENTRY_FILE, path, is_read ? hash_slice(buffer_slice(text)) : 0, 0});
    return is_read;
}

static const char *locate(void *context, const char *folder, const char *name)
{
    Describing *describing = context;
    Run *run = describing->run;
    Arena arena = {0};
    const char *named = path_join(&arena, folder, name);
    const char *path = tree_index_path(&run->compdb.tree, &arena, path_resolve(&arena, named));
    bool is_found = !path_leads_out(&run->compdb.tree, named) && watch(describing, path);
    path = is_found ? arena_string(&run->arena, path) : NULL;
    arena_release(&arena);
    return path;
}

static void accept_facts(void *context, const char *path, Slice text, Facts *facts)
{
    Describing *describing = context;
    uint64_t fragment = inventory_store_facts(&describing->run->inventory, facts);
    put_entry(describing, (SummaryLine){ENTRY_FRAGMENT, path, hash_slice(text), fragment});
}

static void warn(void *context, const char *message)
{
    Describing *describing = context;
    if (++describing->warnings <= MOST_WARNINGS)
        put_entry(describing, (SummaryLine){.kind = ENTRY_WARNING, .text = message});
}

static void describe(Run *run, DescribeRequest *request, uint64_t key, Buffer *summary)
{
    double start = clock_cpu();
    Describing describing = {.run = run};
    request->context = &describing;
    DescribeTotals totals = tablegen_describe(request);
    request->context = NULL;
    if (describing.warnings > MOST_WARNINGS)
        put_entry(&describing,
                  (SummaryLine){.kind = ENTRY_WARNING,
                                .text = arena_format(&run->arena, "... and %zu more in .td files",
                                                     describing.warnings - MOST_WARNINGS)});
    vector_push(&run->profile.notes,
                arena_format(&run->arena,
                             "TableGen: %" PRIu64 " roots in %.1f s; unresolved are %" PRIu64
                             " of %" PRIu64 " names and %" PRIu64 " of %" PRIu64 " fields",
                             totals.roots, clock_cpu() - start, totals.unresolved_names,
                             totals.names, totals.unresolved_fields, totals.fields));
    if (totals.was_late)
        vector_push(&run->notes, "Some .td files have no links, since reading them all takes "
                                 "longer than --timeout allows.");
    else
        cache_put(run->cache, SHELF_MANIFESTS, key, buffer_slice(&describing.summary));
    map_release(&describing.entered);
    buffer_release(summary);
    *summary = describing.summary;
}

static bool still_holds(Run *run, Slice summary)
{
    Reader reader = wire_reader(summary);
    for (SummaryLine entry; next_entry(&reader, &entry);)
        if (entry.kind != ENTRY_WARNING && disk_file(&run->disk, entry.text)->hash != entry.hash)
            return false;
    return wire_done(&reader);
}

static void adopt(Run *run, Slice summary)
{
    Reader reader = wire_reader(summary);
    for (SummaryLine entry; next_entry(&reader, &entry);) {
        if (entry.kind == ENTRY_FRAGMENT)
            inventory_add_fragment(&run->inventory, entry.text, entry.hash, entry.fragment);
        else if (entry.kind == ENTRY_WARNING)
            vector_push(&run->description_warnings, arena_string(&run->arena, entry.text));
    }
}

/* Another build of refscope may read the same files differently. */
static uint64_t request_key(const DescribeRequest *request)
{
    FileStamp program = {0};
    file_stamp("/proc/self/exe", &program);
    uint64_t key = hash_add_number(hash_string("TableGen " REFSCOPE_VERSION), program.size);
    key = hash_add_number(key, (uint64_t)program.modified);
    key = hash_add_strings(key, request->files.items, request->files.count);
    vector_each (root, &request->roots) {
        key = hash_add_strings(hash_add_string(key, root->path), root->folders, root->folder_count);
        key = hash_add_strings(key + 1, root->macros, root->macro_count);
    }
    return key;
}

void descriptions_add(Run *run, unsigned seconds)
{
    run->description_warnings.count = 0;
    DescribeRequest request = {.deadline = clock_wall() + seconds,
                               .read = read_text,
                               .locate = locate,
                               .accept = accept_facts,
                               .warn = warn};
    vector_each (path, &run->text_files)
        if (run->options->shard_number == 0 && is_tablegen_file(*path))
            vector_push(&request.files, *path);
    vector_sort(&request.files, compare_strings);
    vector_each (root, &run->description_roots)
        vector_push(&request.roots,
                    (DescribedRoot){root->path, root->folders.items, root->folders.count,
                                    root->macros.items, root->macros.count});
    if (request.files.count || request.roots.count) {
        uint64_t key = request_key(&request);
        Buffer summary = {0};
        if (!cache_get(run->cache, SHELF_MANIFESTS, key, &summary) ||
            !still_holds(run, buffer_slice(&summary)))
            describe(run, &request, key, &summary);
        vector_push(&run->inventory.manifests, key);
        adopt(run, buffer_slice(&summary));
        buffer_release(&summary);
    }
    vector_release(&request.files);
    vector_release(&request.roots);
}

void descriptions_warn(const Run *run)
{
    vector_each (warning, &run->description_warnings)
        terminal_say("warning: %s", *warning);
}
