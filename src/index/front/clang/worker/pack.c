/* Packs what a job found into its reply: a fragment for each file, and the manifest. */
#include "index/front/clang/worker/extract.h"

#include "base/clock.h"
#include "base/frame.h"
#include "base/hash.h"
#include "base/path.h"
#include "facts/fragment.h"
#include "index/job/place.h"

typedef struct {
    Extraction *extraction;
    size_t first_part; /* of this parse */
    Numbers parts;     /* those met in the current file, as the fragment numbers them */
} Packer;

/* A prelude numbers its own parts from 1. A unit keeps only what counts, as part 0. */
static bool renumber(Packer *packer, uint32_t *part)
{
    const Extraction *extraction = packer->extraction;
    if (extraction->job->kind == JOB_PRELUDE) {
        *part = *part - (uint32_t)packer->first_part + 1;
        if (!packer->parts.count || vector_last(&packer->parts) != *part)
            vector_push(&packer->parts, *part);
        return true;
    }
    bool counts = !extraction->job->layers.count || extraction->check.time.items[*part];
    *part = 0;
    return counts;
}

#define RENUMBER(tag, Type, kind, name)                                                            \
    vector_keep_if(fact, &facts->name, renumber(packer, &fact->part));                             \
    total += facts->name.count;

static size_t renumber_all(Packer *packer, Facts *facts)
{
    size_t total = 0;
    packer->parts.count = 0;
    FACT_KINDS(RENUMBER)
    vector_sort_unique(&packer->parts, compare_u32);
    return total;
}

static Slice keep(Extraction *extraction, Buffer *bytes)
{
    Slice kept = {arena_slice(&extraction->arena, buffer_slice(bytes)), bytes->length};
    buffer_release(bytes);
    return kept;
}

/* A file that changed under the compiler gets a hash that nothing has, so it is parsed again. */
static uint64_t hash_if_steady(const Extraction *extraction, const FileStamp *stamp, uint64_t hash)
{
    bool has_changed = stamp->changed >= extraction->started && stamp->changed <= clock_of_files();
    return has_changed ? ~hash : hash;
}

static void pack_file(Packer *packer, uint32_t file)
{
    Extraction *extraction = packer->extraction;
    const Trace *trace = &extraction->record.trace;
    if (!trace->files.items[file].hash)
        preprocessor_text(extraction->pp, file);
    Input input = {.path = trace_index_path(trace, file), .hash = trace->files.items[file].hash};
    if (renumber_all(packer, harvest_file(&extraction->harvest, file))) {
        Buffer plain = {0};
        Buffer bytes = {0};
        Facts *facts = harvest_finish_file(&extraction->harvest, file);
        fragment_encode(facts, &plain);
        facts_release(facts);
        input.fragment = hash_slice(buffer_slice(&plain));
        frame_pack(&bytes, buffer_slice(&plain), FRAME_QUICK);
        buffer_release(&plain);
        vector_push(&extraction->reply.fragments,
                    (PackedFragment){input.fragment, keep(extraction, &bytes)});
        vector_each (part, &packer->parts)
            wire_put_number(&bytes, *part);
        input.parts = keep(extraction, &bytes);
    }
    FileStamp stamp = {0};
    file_stamp(trace_disk_path(trace, file), &stamp);
    input.hash = hash_if_steady(extraction, &stamp, input.hash);
    Manifest *manifest = &extraction->reply.manifest;
    manifest->stamps = manifest_add_stamp(manifest->stamps, stamp.size, stamp.modified);
    vector_push(&manifest->inputs, input);
}

static void add_probe(Extraction *extraction, const char *path, const char *resolved, uint64_t hash)
{
    const Tree *tree = &extraction->job->tree;
    vector_push(&extraction->reply.manifest.probes,
                (Probe){place_index_path(tree, &extraction->arena, path),
                        place_index_path(tree, &extraction->arena, resolved), hash});
}

static void pack_probes(Extraction *extraction)
{
    const Trace *trace = &extraction->record.trace;
    vector_each (absent, &preprocessor_search(extraction->pp)->absent)
        add_probe(extraction, trace_name_text(trace, *absent), "", 0);
    Map inputs = {0};
    vector_each (file, &extraction->check.files)
        map_add(&inputs, *file);
    vector_each (found, &extraction->check.found_files) {
        uint32_t resolved = trace->files.items[found->file].path;
        if (found->opened != resolved || !map_has(&inputs, found->file))
            add_probe(extraction, trace_name_text(trace, found->opened),
                      trace_name_text(trace, resolved), 0);
    }
    map_release(&inputs);
}

/* An embedded file is a probe and not an input, since the text of inputs goes into the index. */
static void pack_embedded(Extraction *extraction)
{
    Map packed = {0};
    Buffer content = {0};
    vector_each (name, &preprocessor_embeds(extraction->pp)->found) {
        if (!map_add(&packed, *name))
            continue;
        const char *path = trace_name_text(&extraction->record.trace, *name);
        Error ignored; /* If it has gone, the probe does not hold. */
        FileStamp stamp = {0};
        file_read(path, FILE_SIZE_LIMIT, &content, &ignored);
        file_stamp(path, &stamp);
        add_probe(extraction, path, path_resolve(&extraction->arena, path),
                  hash_if_steady(extraction, &stamp, hash_slice(buffer_slice(&content))));
    }
    buffer_release(&content);
    map_release(&packed);
}

static void pack_layers(Extraction *extraction)
{
    const ParseRecord *record = &extraction->record;
    const Numbers *time = &extraction->check.time;
    for (size_t layer = 0; layer < extraction->job->layers.count; layer++) {
        size_t first = record_layer_start(record, layer).trace.parts;
        size_t count = time->count ? record->ends.items[layer].trace.parts - first : 0;
        unsigned char *bits = arena_allocate(&extraction->arena, (count / 8) + 1, 1);
        for (size_t i = 1; i <= count; i++)
            if (time->items[first + i - 1])
                bits[i / 8] |= (unsigned char)(1U << (i % 8));
        vector_push(&extraction->reply.manifest.layers,
                    (LayerUse){extraction->job->layers.items[layer],
                               {(const char *)bits, (count / 8) + 1}});
    }
}

/* All that the layer read, and all that it has facts about: macro bodies and templates may lie
 * lower. */
static void list_prelude_files(Extraction *extraction, Numbers *files)
{
    vector_each (visit, &extraction->locator.guide)
        if (visit->file != NONE && visit->file != extraction->main_file)
            vector_push(files, visit->file);
    for (uint32_t file = 0; file < extraction->harvest.files.count; file++) {
        const Facts *facts = &extraction->harvest.files.items[file];
        if (file != extraction->main_file &&
            (facts->occurrences.count || facts->relations.count || facts->macro_calls.count))
            vector_push(files, file);
    }
}

/* The flag of a forced header has its absolute path too, but moves with the tree. */
static bool enters_tree_from_outside(Extraction *extraction)
{
    const Strings *forced = &extraction->job->forced;
    Map excused = {0};
    bool enters = false;
    vector_each (entrance, &preprocessor_search(extraction->pp)->entrances) {
        Slice path = slice_of(trace_name_text(&extraction->record.trace, *entrance));
        enters |=
            !slice_is_one_of(path, forced->items, forced->count) || !map_add(&excused, *entrance);
    }
    map_release(&excused);
    return enters;
}

/* A precompiled header and the list of modules hold absolute paths. */
static bool depends_on_place(Extraction *extraction)
{
    const Job *job = extraction->job;
    const char *error = extraction->reply.manifest.first_error;
    return job->kind == JOB_PRELUDE || job->has_modules || enters_tree_from_outside(extraction) ||
           (error && place_is_named(&job->tree, error));
}

/* What the replay has decided for this unit, wherever the text lies. */
static void add_resolved_facts(Extraction *extraction, uint32_t part)
{
    const Check *check = &extraction->check;
    const Trace *trace = &extraction->record.trace;
    Preprocessor *pp = extraction->pp;
    vector_each (resolved, &check->resolved_sites)
        preprocessor_add_use(pp, trace->sites.items[resolved->site], resolved->macro, part);
    vector_each (resolved, &check->resolved_calls)
        preprocessor_add_calls(
            pp, &trace->call_groups.items[resolved->group],
            resolved->macro_count ? &check->call_macros.items[resolved->first_macro] : NULL,
            resolved->macro_count, resolved->counter, part);
    vector_each (resolved, &check->resolved_visits)
        preprocessor_add_visit(pp, &trace->visits.items[resolved->visit],
                               &trace->lookups.items[resolved->lookup], part);
}

void pack_reply(Extraction *extraction)
{
    const Job *job = extraction->job;
    Packer packer = {.extraction = extraction,
                     .first_part =
                         record_layer_start(&extraction->record, job->layers.count).trace.parts};
    Numbers *files = &extraction->check.files;
    if (job->kind == JOB_PRELUDE)
        list_prelude_files(extraction, files);
    add_resolved_facts(extraction, (uint32_t)packer.first_part);
    vector_sort_unique(files, compare_u32);
    vector_each (file, files)
        pack_file(&packer, *file);
    vector_release(&packer.parts);
    extraction->reply.manifest.id = job->id;
    extraction->reply.manifest.place = depends_on_place(extraction) ? place_hash(&job->tree) : 0;
    if (job->kind == JOB_UNIT) {
        pack_probes(extraction);
        pack_embedded(extraction);
    }
    pack_layers(extraction);
}
