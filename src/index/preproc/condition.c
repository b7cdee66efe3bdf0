/* Chooses which branch of a conditional is read. With a guide the compiler has decided, and the
 * condition is evaluated only for the names that it tests. A conditional that is a guard, as in
 * `#ifndef LIST_H`, begins a region: see trace.h. */
#include "index/preproc/state.h"

static const Directive *directive_at(const Preprocessor *pp, uint32_t index)
{
    return &vector_last(&pp->frames).source->directives.items[index];
}

static PpToken word_of(Preprocessor *pp, const Directive *directive)
{
    const FileFrame *frame = &vector_last(&pp->frames);
    return pp_token(pp, source_text(frame->source), directive->word, frame->file);
}

static bool is_defined(Preprocessor *pp, const Directive *directive)
{
    PpToken word = word_of(pp, directive);
    return word.name != NONE && pp_test_defined(pp, &word);
}

static void use_guard(Preprocessor *pp, const Directive *directive)
{
    PpToken word = word_of(pp, directive);
    uint32_t macro = pp_use(pp, word.name, USE_GUARD);
    if (macro != NONE)
        pp_harvest_use(pp, &word, macro);
}

static bool evaluate(Preprocessor *pp, const Directive *directive)
{
    switch (directive->kind) {
    case DIRECTIVE_IFDEF:
    case DIRECTIVE_ELIFDEF:
        return is_defined(pp, directive);
    case DIRECTIVE_IFNDEF:
    case DIRECTIVE_ELIFNDEF:
        return !is_defined(pp, directive);
    case DIRECTIVE_IF:
    case DIRECTIVE_ELIF:
        return pp_evaluate(pp, directive, NONE);
    default:
        return true;
    }
}

static int compare_range_starts(const void *left, const void *right)
{
    return COMPARE(((const Range *)left)->start, ((const Range *)right)->start);
}

/* Whether the branch `index` of the conditional `first` is read: by the guide if there is one. */
static bool is_taken(const Preprocessor *pp, uint32_t first, uint32_t index, bool own_opinion)
{
    if (!pp->guide)
        return own_opinion;
    const Visit *visit = &pp->guide->items[vector_last(&pp->frames).visit];
    const Range wanted = {directive_at(pp, first)->hash, 0};
    const Range *skip = visit->skipped.count
                            ? bsearch(&wanted, visit->skipped.items, visit->skipped.count,
                                      sizeof wanted, compare_range_starts)
                            : NULL;
    /* A skip that ends at a #elif may be stretched over the first token of the next line. */
    uint32_t next = directive_at(pp, index)->next;
    return !skip || (next != NONE && directive_at(pp, next)->hash + 1 >= skip->end);
}

static void pass_first_line(Preprocessor *pp, uint32_t index)
{
    pp_mark_active(pp, directive_at(pp, index)->line_start);
    pp_resume_after(pp, index);
}

/* Takes a conditional that tests its guard first. The guard is left out of the trace's uses, since
 * a replay decides by itself whether to enter. */
static void read_guarded(Preprocessor *pp, uint32_t index)
{
    const FileFrame *frame = &vector_last(&pp->frames);
    const Directive *directive = directive_at(pp, index);
    uint32_t offset = directive->word.offset;
    uint32_t guard = word_of(pp, directive).name;
    bool was_defined = pp->trace->defined.items[guard] != NONE;
    bool has_more = directive->kind == DIRECTIVE_IF;
    bool taken =
        is_taken(pp, index, index, has_more ? pp_evaluate(pp, directive, offset) : !was_defined);
    if (taken && !was_defined) {
        bool is_whole = index == 0 && frame->source->is_guarded && frame->lookup != NONE &&
                        !frame->source->is_once;
        if (!is_whole)
            pass_first_line(pp, index);
        pp_begin_region(pp, offset, guard, is_whole ? NONE : directive->next);
        if (has_more)
            pp_evaluate(pp, directive, offset);
        pass_first_line(pp, index);
        return;
    }
    uint32_t piece = trace_reading(pp->trace, trace_region_key(frame->file, offset));
    /* System headers repeat one guarded typedef in many places, and any of them will do. */
    if (piece == NONE && !frame->in_tree) {
        piece = trace_reading(pp->trace, trace_guard_key(guard));
        if (piece != NONE && pp->trace->files.items[pp->trace->pieces.items[piece].file].in_tree)
            piece = NONE;
    }
    pass_first_line(pp, index);
    if (!taken)
        pp_resume_after(pp, directive->next);
    if (taken || !was_defined || piece == NONE)
        use_guard(pp, directive);
    else
        pp_skip_region(pp, piece);
}

static void note_branch(Preprocessor *pp, const Directive *directive)
{
    const FileFrame *frame = &vector_last(&pp->frames);
    if (!frame->in_tree || directive->next == NONE)
        return;
    uint32_t end = directive_at(pp, directive->next)->hash;
    vector_push(&pp->trace->branches,
                (Branch){frame->file, directive->end, end, directive->condition});
    if (pp->guide && !frame->source->is_once && !directive->is_within_guard)
        vector_push(&pp->branches, (Span){directive->hash, end, 0});
}

void pp_trace_visit(Preprocessor *pp)
{
    Trace *trace = pp->trace;
    const FileFrame *frame = &vector_last(&pp->frames);
    size_t count = pp->branches.count - frame->branches;
    pp->branches.count = frame->branches;
    if (!count || frame->lookup == NONE)
        return;
    bool is_piece = pp->regions.count > frame->regions;
    pp_add_event(pp, EVENT_VISIT, (uint32_t)trace->visits.count, NONE);
    vector_push(&trace->visits, (TracedVisit){frame->file, is_piece ? NONE : frame->lookup,
                                              (uint32_t)trace->taken.count, (uint32_t)count});
    for (size_t i = 0; i < count; i++)
        vector_push(&trace->taken, pp->branches.items[frame->branches + i]);
}

void preprocessor_add_visit(Preprocessor *pp, const TracedVisit *visit, const Lookup *lookup,
                            uint32_t part)
{
    const Trace *trace = pp->trace;
    if (lookup->offset == NONE)
        return;
    buffer_set_length(&pp->scratch, 0);
    branches_encode(&trace->taken.items[visit->first], visit->count, &pp->scratch);
    Slice bytes = {arena_slice(&pp->harvest->arena, buffer_slice(&pp->scratch)),
                   pp->scratch.length};
    vector_push(&harvest_file(pp->harvest, lookup->includer)->attachments,
                (Attachment){.kind = ATTACHMENT_BRANCHES,
                             .offset = lookup->offset,
                             .part = part,
                             .key = hash_string(trace_index_path(trace, visit->file)),
                             .bytes = bytes});
}

void pp_conditional(Preprocessor *pp, uint32_t directive)
{
    const Directive *first = directive_at(pp, directive);
    if (vector_last(&pp->frames).in_tree ? first->is_guard : first->is_system_guard) {
        read_guarded(pp, directive);
        return;
    }
    pp_mark_active(pp, directive_at(pp, directive)->line_start);
    for (uint32_t index = directive;; index = directive_at(pp, index)->next) {
        pp_resume_after(pp, index);
        if (index == NONE || directive_at(pp, index)->kind == DIRECTIVE_ENDIF)
            return;
        if (is_taken(pp, directive, index, evaluate(pp, directive_at(pp, index)))) {
            note_branch(pp, directive_at(pp, index));
            return;
        }
    }
}

void pp_later_branch(Preprocessor *pp, uint32_t directive)
{
    if (pp->regions.count > vector_last(&pp->frames).regions &&
        vector_last(&pp->regions).endif == directive)
        pp_end_region(pp);
    for (uint32_t index = directive;; index = directive_at(pp, index)->next) {
        pp_resume_after(pp, index);
        if (index == NONE || directive_at(pp, index)->kind == DIRECTIVE_ENDIF)
            return;
    }
}
