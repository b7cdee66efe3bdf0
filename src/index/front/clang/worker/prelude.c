/* What a worker does only for a prelude: finding what spoils it, and saving it. */
#include "index/front/clang/worker/extract.h"

void prelude_let_names_vary(Extraction *extraction)
{
    const Job *job = extraction->job;
    Variation *variation = preprocessor_variation(extraction->pp);
    variation->allows_text = job->dialect.language == LANGUAGE_C && job->varying.count;
    vector_each (name, &job->varying)
        map_add(&variation->names, trace_name(&extraction->record.trace, slice_of(*name)));
}

/* A replay cannot tell whether a unit would embed the same bytes, so each reads such text itself.
 */
void prelude_refuse_embeds(Extraction *extraction)
{
    vector_each (file, &preprocessor_embeds(extraction->pp)->users)
        check_fail(&extraction->check, *file, "%s embeds a file",
                   trace_index_path(&extraction->record.trace, *file));
}

/* Whether the facts of a stretch of text have any value, size or table. */
static bool has_figures(const Facts *facts, uint32_t start, uint32_t end)
{
    vector_each (detail, &facts->details)
        if (detail->offset >= start && detail->offset <= end &&
            (detail->known || strchr(detail->signature, '[')))
            return true;
    vector_each (attachment, &facts->attachments)
        if (attachment->offset >= start && attachment->offset <= end)
            return true;
    return false;
}

/* In C, a string changes no fact if it stands in a function that has no figures. */
static bool is_harmless(Harvest *harvest, const TextUse *use)
{
    if (use->may_matter || use->file == NONE)
        return false;
    const Facts *facts = harvest_file(harvest, use->file);
    vector_each (detail, &facts->details) {
        if (detail->start > use->offset || use->offset > detail->end)
            continue;
        const Symbol *symbol = harvest_find_symbol(harvest, detail->symbol);
        if (symbol && symbol->kind == KIND_FUNCTION &&
            !has_figures(facts, detail->start, detail->end))
            return true;
    }
    return false;
}

void prelude_check_text_uses(Extraction *extraction)
{
    const Trace *trace = &extraction->record.trace;
    Map fixed = {0};
    vector_each (use, &preprocessor_variation(extraction->pp)->text_uses) {
        if (is_harmless(&extraction->harvest, use) || !map_add(&fixed, use->name))
            continue;
        const char *name = arena_string(&extraction->arena, trace_name_text(trace, use->name));
        vector_push(&extraction->reply.fixed_names, name);
        check_fail(&extraction->check, NONE, "%s may depend on the value of %s",
                   use->file == NONE ? "a header" : trace_index_path(trace, use->file), name);
    }
    map_release(&fixed);
}

/* Visits are in the order in which they began, so each belongs to the latest line before it. */
void prelude_find_bad_lines(Extraction *extraction)
{
    const Guide *guide = &extraction->locator.guide;
    const Visit *own = &guide->items[VISIT_MAIN];
    Numbers *bad = &extraction->reply.bad_lines;
    vector_each (culprit, &extraction->check.culprits) {
        uint32_t visit = VISIT_MAIN + 1;
        while (visit < guide->count && guide->items[visit].file != *culprit)
            visit++;
        uint32_t line = NONE;
        for (uint32_t i = 0; visit < guide->count && i < own->includes.count; i++)
            if (own->includes.items[i].visit <= visit)
                line = i;
        if (line != NONE)
            vector_push(bad, line);
    }
    vector_sort_unique(bad, compare_u32);
}

const char *prelude_save(Extraction *extraction)
{
    const Job *job = extraction->job;
    Arena *arena = &extraction->arena;
    CXTranslationUnit unit = extraction->locator.unit;
    const char *header = prelude_path(arena, job->prelude_folder, job->id, "pch");
    if (clang_saveTranslationUnit(unit, header, clang_defaultSaveOptions(unit)) != CXSaveError_None)
        return arena_format(arena, "cannot write %s", header);
    Error error;
    return record_save(&extraction->record,
                       prelude_path(arena, job->prelude_folder, job->id, "record"), &error)
               ? NULL
               : arena_string(arena, error.message);
}
