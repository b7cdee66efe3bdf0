/* One job, from the parse to the reply. `run` has the steps for a unit or a prelude: libclang
 * parses it, the preprocessor follows the compiler through the text, the check replays that, the
 * walk gathers the facts, the check looks at the symbols, and pack.c encodes what counts. */
#include "index/front/clang/worker/extract.h"

#include "base/clock.h"
#include "base/hash.h"
#include "index/front/clang/walk/extractor.h"
#include "index/front/clang/worker/openmp.h"
#include "index/front/clang/worker/parse.h"
#include "index/front/clang/worker/sandbox.h"
#include "index/prelude/plan/plan.h"

#include <sys/resource.h>
#include <unistd.h>

enum { MOST_ERRORS_READ = 64 };

static void end_phase(Extraction *extraction, Phase phase)
{
    double now = clock_cpu();
    extraction->reply.microseconds[phase] += (uint64_t)((now - extraction->phase_start) * 1e6);
    extraction->phase_start = now;
}

/* A plain parse has nothing to fall back on, so for it the same news is a failure. */
static bool give_up(Extraction *extraction, const char *reason)
{
    const Job *job = extraction->job;
    extraction->reply.status =
        job->layers.count || job->kind == JOB_PRELUDE ? REPLY_REJECTED : REPLY_FAILED;
    extraction->reply.reason = arena_string(&extraction->arena, reason);
    return false;
}

static bool passes(Extraction *extraction)
{
    const Check *check = &extraction->check;
    if (!check->failed)
        return true;
    vector_each (file, &check->culprits)
        vector_push(&extraction->reply.culprits,
                    trace_index_path(&extraction->record.trace, *file));
    if (extraction->job->kind == JOB_PRELUDE)
        prelude_find_bad_lines(extraction);
    return give_up(extraction, check->reason.message);
}

static const char *describe(Extraction *extraction, CXDiagnostic diagnostic)
{
    CXFile handle = NULL;
    unsigned line = 0;
    unsigned column = 0;
    clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &handle, &line, &column, NULL);
    const char *message = take_string(&extraction->arena, clang_getDiagnosticSpelling(diagnostic));
    message = sandbox_explain(&extraction->arena, message);
    uint32_t file = locator_file(&extraction->locator, handle);
    if (file == NONE)
        return message;
    return arena_format(&extraction->arena, "%s:%u:%u: %s",
                        trace_index_path(&extraction->record.trace, file), line, column, message);
}

static bool is_replayed(const Check *check, uint32_t file)
{
    vector_each (read, &check->files)
        if (*read == file)
            return true;
    return false;
}

/* In a prelude, an error is blamed on its own file, or on the one that asked for its instantiation.
 * In a unit it is blamed on a header that it points to and that only the prelude has. */
static uint32_t blame(Extraction *extraction, CXDiagnostic diagnostic)
{
    bool is_prelude = extraction->job->kind == JOB_PRELUDE;
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    unsigned count = clang_getNumDiagnosticsInSet(notes);
    uint32_t culprit = NONE;
    for (unsigned i = 0; i <= count; i++) {
        CXDiagnostic said = i ? clang_getDiagnosticInSet(notes, i - 1) : diagnostic;
        uint32_t file = locator_site(&extraction->locator, clang_getDiagnosticLocation(said)).file;
        const char *text = take_string(&extraction->arena, clang_getDiagnosticSpelling(said));
        if (file == NONE || file == extraction->main_file || strstr(text, "included from"))
            continue;
        if (is_prelude ? !i || strstr(text, "requested here") || strstr(text, "required here")
                       : culprit == NONE && !is_replayed(&extraction->check, file))
            culprit = file;
    }
    return culprit;
}

/* Some errors come only from the way in which refscope has the code read. */
static bool is_true_error(Extraction *extraction, CXDiagnostic diagnostic)
{
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error ||
        openmp_excuses(&extraction->locator, extraction->pp, diagnostic))
        return false;
    const Trace *trace = &extraction->record.trace;
    FileOffset place = locator_site(&extraction->locator, clang_getDiagnosticLocation(diagnostic));
    return place.file == NONE ||
           !modules_has_renamed(&extraction->modules, trace_disk_path(trace, place.file));
}

static void read_errors(Extraction *extraction)
{
    CXTranslationUnit unit = extraction->locator.unit;
    bool is_plain = extraction->job->kind == JOB_UNIT && !extraction->job->layers.count;
    Manifest *manifest = &extraction->reply.manifest;
    unsigned count = clang_getNumDiagnostics(unit);
    for (unsigned i = 0, read = 0; i < count && read < (is_plain ? 1 : MOST_ERRORS_READ); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (is_true_error(extraction, diagnostic)) {
            if (!read++)
                manifest->first_error = describe(extraction, diagnostic);
            if (!is_plain)
                check_fail(&extraction->check, blame(extraction, diagnostic), "%s",
                           manifest->first_error);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    const char *refusal = preprocessor_refusal(extraction->pp);
    if (refusal && !is_plain)
        check_fail(&extraction->check, NONE, "%s", refusal);
    else if (refusal && !manifest->first_error)
        manifest->first_error = refusal;
    if (extraction->modules.first_error)
        manifest->first_error = extraction->modules.first_error;
}

static bool is_applied(ParseRecord *record, const char *flag)
{
    uint32_t name = trace_name(&record->trace, slice_of(flag));
    vector_each (applied, &record->flags)
        if (*applied == name)
            return true;
    return false;
}

/* The layers' own flags are not repeated, as a header may have changed their macros since. */
Job extraction_own_flags(Extraction *extraction)
{
    Job job = *extraction->job;
    job.macros = (Strings){0};
    vector_each (flag, &extraction->job->macros)
        if (!is_applied(&extraction->record, *flag))
            vector_push(&job.macros, *flag);
    return job;
}

static CXTranslationUnit parse_on_layers(Extraction *extraction, CXIndex index)
{
    Job job = extraction_own_flags(extraction);
    CXTranslationUnit unit = parse_job(index, &job, NULL);
    vector_release(&job.macros);
    return unit;
}

static CXTranslationUnit parse_with_modules(Extraction *extraction, CXIndex index)
{
    Modules *modules = &extraction->modules;
    extraction->reply.manifest.modules = hash_slice(extraction->job->modules);
    modules_prepare(modules, extraction->job);
    extraction->job = &modules->job;
    preprocessor_filter_texts(extraction->pp, modules_filter_text, modules);
    restore_names(&modules->renames);
    return modules_parse(modules, index);
}

/* The driver looks only at a unit's own file, but an import in a header always gives an error. */
static bool needs_modules(Extraction *extraction)
{
    const Job *job = extraction->job;
    if (!extraction->reply.manifest.first_error || job->kind != JOB_UNIT || job->has_modules ||
        job->dialect.language != LANGUAGE_CXX ||
        !modules_are_met(extraction->pp, &extraction->record.trace, &extraction->check.files))
        return false;
    extraction->reply.status = REPLY_HAS_MODULES;
    return true;
}

static void follow_preprocessor(Extraction *extraction)
{
    const Job *job = extraction->job;
    ParseRecord *record = &extraction->record;
    locator_build_guide(&extraction->locator, job->file);
    extraction->main_file = extraction->locator.guide.items[VISIT_MAIN].file;
    Preprocessor *pp = extraction->pp;
    search_set_folders(preprocessor_search(pp), &record->trace, job->includes.items,
                       job->includes.count, &job->dialect.system_folders);
    preprocessor_set_embed_folders(pp, &job->dialect.flags);
    if (!job->layers.count) {
        preprocessor_define_built_ins(pp, job->dialect.built_ins);
        record->built_in_events = record->trace.events.count;
    }
    if (job->layers.count || job->kind == JOB_PRELUDE)
        preprocessor_trace_uses(pp);
    prelude_let_names_vary(extraction);
    vector_each (flag, &job->macros) {
        bool assumed = is_applied(record, *flag);
        preprocessor_apply_flag(pp, *flag, assumed);
        if (!assumed)
            vector_push(&record->flags, trace_name(&record->trace, slice_of(*flag)));
    }
    preprocessor_follow(pp);
}

static void walk(Extraction *extraction, CXIndex index)
{
    const Job *job = extraction->job;
    Extractor extractor = {.index = index,
                           .locator = &extraction->locator,
                           .pp = extraction->pp,
                           .record = &extraction->record,
                           .harvest = &extraction->harvest,
                           .language = job->dialect.language,
                           .is_prelude = job->kind == JOB_PRELUDE,
                           .is_checked = job->layers.count || job->kind == JOB_PRELUDE};
    modules_list_purviews(&extraction->modules, &extractor);
    extractor_run(&extractor);
    extractor_release(&extractor);
    if (job->has_modules)
        modules_finish_facts(&extraction->modules, &extraction->harvest, &extraction->check);
}

/* Decoding a record takes several times as long as copying it. */
static bool load_records(Extraction *extraction, LoadedLayers *loaded, Error *error)
{
    const Job *job = extraction->job;
    uint64_t top = job->layers.count ? vector_last(&job->layers) : 0;
    if (loaded && top && loaded->top == top) {
        record_copy(&extraction->record, &loaded->record);
        return true;
    }
    vector_each (layer, &job->layers)
        if (!record_load(&extraction->record,
                         prelude_path(&extraction->arena, job->prelude_folder, *layer, "record"),
                         error))
            return false;
    if (loaded && top) {
        record_release(&loaded->record);
        *loaded = (LoadedLayers){.top = top};
        record_copy(&loaded->record, &extraction->record);
    }
    return true;
}

bool extraction_begin(Extraction *extraction, const Job *job, LoadedLayers *loaded)
{
    *extraction = (Extraction){.job = job, .started = clock_of_files(), .phase_start = clock_cpu()};
    extraction->locator = (Locator){.trace = &extraction->record.trace, .tree = &job->tree};
    extraction->check.record = &extraction->record;
    extraction->pp = extraction->check.pp = preprocessor_create(
        &extraction->record.trace, &job->tree, &extraction->locator.guide, &extraction->harvest);
    /* The compiler looks for embedded files there, so it must not be wherever the user stands. */
    if (job->kind != JOB_DIALECT && chdir(job->tree.root) != 0)
        return give_up(extraction, "the root cannot be entered");
    Error error;
    if (!load_records(extraction, loaded, &error))
        return give_up(extraction, error.message);
    end_phase(extraction, PHASE_CHECK);
    return true;
}

static bool run(Extraction *extraction, CXIndex index)
{
    const Job *job = extraction->job;
    if (job->has_modules)
        extraction->locator.unit = parse_with_modules(extraction, index);
    else if (!extraction->locator.unit)
        extraction->locator.unit = parse_on_layers(extraction, index);
    end_phase(extraction, PHASE_PARSE);
    if (!extraction->locator.unit)
        return give_up(extraction, "libclang gave no result, and no reason");
    follow_preprocessor(extraction);
    end_phase(extraction, PHASE_TRACE);
    if (job->kind == JOB_UNIT)
        check_replay(&extraction->check, extraction->main_file);
    extraction->check.failed &= job->layers.count > 0;
    if (job->kind == JOB_PRELUDE)
        prelude_refuse_embeds(extraction);
    read_errors(extraction);
    extraction->reply.errs_anyway = preprocessor_lacks_header_anyway(extraction->pp);
    end_phase(extraction, PHASE_CHECK);
    if (needs_modules(extraction) || !passes(extraction))
        return false;

    walk(extraction, index);
    end_phase(extraction, PHASE_WALK);
    if (job->kind == JOB_PRELUDE)
        preprocessor_share_calls(
            extraction->pp,
            record_layer_start(&extraction->record, job->layers.count).trace.call_groups);
    record_finish_layer(&extraction->record);
    if (job->kind == JOB_UNIT && job->layers.count)
        check_symbols(&extraction->check);
    prelude_check_text_uses(extraction);
    end_phase(extraction, PHASE_CHECK);
    if (!passes(extraction))
        return false;
    pack_reply(extraction);
    const char *failure = job->kind == JOB_PRELUDE ? prelude_save(extraction) : NULL;
    return !failure || give_up(extraction, failure);
}

static void plan(Extraction *extraction)
{
    const Job *job = extraction->job;
    Plan made = {.tree = &job->tree, .dialect = &job->dialect};
    Buffer results = {0};
    if (plan_decode_inputs(&made, job->plan))
        plan_make(&made);
    plan_encode_results(&made, &results);
    extraction->reply.plan =
        (Slice){arena_slice(&extraction->arena, buffer_slice(&results)), results.length};
    buffer_release(&results);
    plan_release(&made);
    end_phase(extraction, PHASE_PARSE);
}

void extraction_finish(Extraction *extraction, CXIndex index, Buffer *out)
{
    const Job *job = extraction->job;
    if (job->kind == JOB_DIALECT)
        probe_dialect(index, job, &extraction->arena, &extraction->reply);
    else if (job->kind == JOB_PLAN)
        plan(extraction);
    else if (extraction->reply.status == REPLY_DONE)
        run(extraction, index);
    end_phase(extraction, PHASE_SAVE);
    if (!job->starts_warm) /* Otherwise the process is about to end, which is quicker. */
        clang_disposeTranslationUnit(extraction->locator.unit);
    end_phase(extraction, PHASE_PARSE);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    extraction->reply.peak_memory = (uint64_t)usage.ru_maxrss * 1024;
    reply_encode(&extraction->reply, out);
}

void extract_job(CXIndex index, const Job *job, LoadedLayers *loaded, Buffer *out)
{
    Extraction extraction;
    extraction_begin(&extraction, job, loaded);
    extraction_finish(&extraction, index, out);
    reply_release(&extraction.reply);
    restore_names(&(Renames){0});
    modules_release(&extraction.modules);
    check_release(&extraction.check);
    preprocessor_destroy(extraction.pp);
    locator_release(&extraction.locator);
    harvest_release(&extraction.harvest);
    record_release(&extraction.record);
    arena_release(&extraction.arena);
}
