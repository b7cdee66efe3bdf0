/* Cuts the text being read into the pieces and parts that trace.h describes. It also follows the
 * braces, since a header means something else inside `extern "C" {` or a namespace. */
#include "index/preproc/state.h"

static uint32_t current_piece(const Preprocessor *pp)
{
    return pp->regions.count ? vector_last(&pp->regions).piece : NONE;
}

static uint32_t current_home(const Preprocessor *pp)
{
    return pp->regions.count ? vector_last(&pp->regions).home : pp->main_file;
}

/* A part without tokens can go on after a region, as nothing in it depends on the order. */
static uint32_t reusable_part(const Preprocessor *pp)
{
    return pp->part_has_tokens ? NONE : pp->part;
}

void pp_note_part_start(Preprocessor *pp)
{
    if (!pp->guide || !pp->frames.count)
        return;
    const FileFrame *frame = &vector_last(&pp->frames);
    vector_push(&pp->guide->items[frame->visit].parts, (PartStart){frame->position, pp->part});
}

void pp_begin_part(Preprocessor *pp, uint32_t reusable)
{
    Trace *trace = pp->trace;
    pp->part = reusable == NONE ? (uint32_t)trace->parts.count : reusable;
    if (reusable == NONE)
        vector_push(&trace->parts, (Part){current_piece(pp), current_home(pp), 0});
    trace->parts.items[pp->part].time = (uint32_t)trace->events.count;
    pp->part_has_tokens = false;
    pp->epoch++;
    pp_add_event(pp, EVENT_PART, pp->part, NONE);
    pp_note_part_start(pp);
}

void pp_count_tokens(Preprocessor *pp, uint32_t count)
{
    if (!count)
        return;
    if (!pp->part_has_tokens)
        pp_use(pp, pp->packing_name, USE_FULL);
    pp->part_has_tokens = true;
    if (!pp->regions.count) {
        pp->main_tokens += count;
        return;
    }
    Piece *piece = &pp->trace->pieces.items[current_piece(pp)];
    if (!piece->tokens)
        piece->code_at = (uint32_t)pp->trace->pieces.count;
    piece->tokens += count;
}

/* The context that braces opened within the current piece give to the next entry. */
static uint32_t entry_context(const Preprocessor *pp)
{
    uint32_t context = CONTEXT_NONE;
    size_t from = pp->regions.count ? vector_last(&pp->regions).braces : 0;
    for (size_t i = from; i < pp->braces.count; i++) {
        context = pp->braces.items[i];
        if (context == CONTEXT_BRACES)
            return CONTEXT_BRACES + (uint32_t)pp->trace->entries.count;
    }
    return context;
}

void pp_add_entry(Preprocessor *pp, uint32_t piece, bool read_here)
{
    pp->expander.steps += pp->braces.count / BYTES_PER_STEP;
    RegionEntry entry = {piece, entry_context(pp), read_here};
    pp_add_event(pp, EVENT_ENTER, (uint32_t)pp->trace->entries.count, NONE);
    vector_push(&pp->trace->entries, entry);
}

void pp_begin_region(Preprocessor *pp, uint32_t guard_offset, uint32_t guard, uint32_t endif)
{
    Trace *trace = pp->trace;
    const FileFrame *frame = &vector_last(&pp->frames);
    uint32_t outer = current_piece(pp);
    Piece piece = {
        .file = frame->file,
        .offset = guard_offset,
        .guard = guard,
        .first = (uint32_t)trace->events.count + 1,
        .context = trace_inner_context(
            outer == NONE ? CONTEXT_NONE : trace->pieces.items[outer].context, entry_context(pp)),

        .is_whole_file = endif == NONE};
    OpenRegion region = {.piece = trace_add_piece(trace, piece),
                         .endif = endif,
                         .outer_part = reusable_part(pp),
                         .home = piece.is_whole_file ? frame->file : current_home(pp),
                         .braces = pp->braces.count};
    pp_add_entry(pp, region.piece, true);
    vector_push(&pp->regions, region);
    pp_begin_part(pp, NONE);
}

void pp_end_region(Preprocessor *pp)
{
    OpenRegion region = pp->regions.items[--pp->regions.count];
    pp->trace->pieces.items[region.piece].end = (uint32_t)pp->trace->events.count;
    if (pp->scripts.is_kept)
        pp_write_script(pp, region.piece);
    pp_begin_part(pp, region.outer_part);
}

void pp_skip_region(Preprocessor *pp, uint32_t piece)
{
    pp_add_entry(pp, piece, false);
    pp_pass_region(pp);
}

void pp_pass_region(Preprocessor *pp)
{
    pp_begin_part(pp, reusable_part(pp));
}

char pp_opening_brace(Slice second_last, Slice last)
{
    if (!slice_is(second_last, "extern"))
        return '0' + CONTEXT_BRACES;
    return slice_is(last, "\"C\"") ? '0' + CONTEXT_EXTERN_C : '0' + CONTEXT_EXTERN_CXX;
}

/* How system headers nest their own includes is their business. */
void pp_track_brace(Preprocessor *pp, char brace)
{
    if (!pp->frames.count || !vector_last(&pp->frames).in_tree)
        return;
    if (brace != '}')
        vector_push(&pp->braces, (uint8_t)(brace - '0'));
    else if (pp->braces.count)
        pp->braces.count--;
}
