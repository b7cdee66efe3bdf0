#include "index/prelude/plan/survey.h"

#include "base/hash.h"

#define UNGUARDED (NONE - 1)
#define TEXT_BUDGET ((size_t)192 << 20)

/* A piece whose events are being gone through. */
typedef struct {
    uint32_t piece, region;
    uint64_t signature;
    size_t slot;           /* its place among the readings that are given back */
    size_t children, uses; /* where its own begin */
} OpenPiece;

typedef struct {
    Survey *survey;
    Steps *steps;
    VECTOR(OpenPiece) open;
    Numbers children;
    VECTOR(Event) uses;
} Digest;

void survey_start(Survey *survey, const Tree *tree, const Dialect *dialect)
{
    *survey = (Survey){.dialect = dialect};
    survey->pp = preprocessor_create(&survey->trace, tree, NULL, NULL);
    preprocessor_trace_uses(survey->pp);
    preprocessor_define_built_ins(survey->pp, dialect->built_ins);
    survey->packing = preprocessor_packing_name(survey->pp);
    survey->blank = trace_mark(&survey->trace);
}

void survey_release(Survey *survey)
{
    preprocessor_destroy(survey->pp);
    trace_release(&survey->trace);
    arena_release(&survey->arena);
    vector_release(&survey->regions);
    vector_release(&survey->readings);
    vector_release(&survey->set_by);
    map_release(&survey->region_by_place);
    map_release(&survey->reading_by_signature);
    map_release(&survey->region_of_macro);
    map_release(&survey->usual_constant);
}

static uint32_t region_at(Survey *survey, uint32_t file, uint32_t offset)
{
    uint32_t region = map_intern(&survey->region_by_place, map_pair(file, offset),
                                 (uint32_t)survey->regions.count);
    if (region == survey->regions.count)
        vector_push(&survey->regions, (Region){file, offset, NONE, NONE, false});
    return region;
}

static void note_inclusion(Survey *survey, uint32_t region, const Lookup *lookup)
{
    Region *known = &survey->regions.items[region];
    if (known->spelling == NONE || lookup->folder == NONE) {
        known->spelling = lookup->spelling;
        known->opened = lookup->opened;
    }
}

static void open_piece(Digest *digest, uint32_t piece, uint32_t region)
{
    vector_push(&digest->open, (OpenPiece){piece, region, 0, digest->steps->count,
                                           digest->children.count, digest->uses.count});
    vector_push(digest->steps, (Step){NONE, NONE});
}

static void close_piece(Digest *digest, uint32_t tokens)
{
    Survey *survey = digest->survey;
    OpenPiece open = digest->open.items[--digest->open.count];
    uint32_t fresh = (uint32_t)survey->readings.count;
    uint32_t reading = open.region == NONE
                           ? fresh
                           : map_intern(&survey->reading_by_signature,
                                        hash_add_number(open.signature, open.region), fresh);
    if (reading == fresh) {
        Reading made = {.region = open.region,
                        .tokens = tokens,
                        .child_count = (uint32_t)(digest->children.count - open.children),
                        .use_count = (uint32_t)(digest->uses.count - open.uses)};
        if (made.child_count)
            made.children = arena_copy(&survey->arena, digest->children.items + open.children,
                                       made.child_count, sizeof *made.children);
        if (made.use_count)
            made.uses = arena_copy(&survey->arena, digest->uses.items + open.uses, made.use_count,
                                   sizeof *made.uses);
        vector_push(&survey->readings, made);
    }
    digest->steps->items[open.slot].reading = reading;
    digest->children.count = open.children;
    digest->uses.count = open.uses;
}

/* The tree's text meets its macros in one order. System text does not, so there the signature only
 * gains bits. */
static void sign(OpenPiece *open, bool in_tree, uint64_t value)
{
    if (in_tree)
        open->signature += value * 0x9E3779B97F4A7C15U;
    else
        open->signature |= (1ULL << (value % 64)) | (1ULL << (value / 64 % 64));
}

static void digest_use(Digest *digest, const Event *use)
{
    Survey *survey = digest->survey;
    OpenPiece *open = &vector_last(&digest->open);
    Step *step = &digest->steps->items[open->slot];
    if (use->subject == survey->packing && step->code_at == NONE)
        step->code_at = (uint32_t)digest->steps->count;
    const Macro *macro = trace_seen_macro(&survey->trace, use->macro, (UseKind)use->use);
    /* One constant reads like none. Two do not read alike, as the scan's "quoted" is a guess. */
    bool is_like_none = use->use == USE_QUOTED && macro->is_constant &&
                        map_intern(&survey->usual_constant, use->subject, use->macro) == use->macro;
    if (macro->meaning && use->use != USE_GUARD && !is_like_none &&
        (use->in_tree || macro->origin >= ORIGIN_COMMAND))
        sign(open, use->in_tree, trace_seen_meaning(&survey->trace, use->macro, (UseKind)use->use));
    if (survey->set_by.items[use->subject] != open->region || open->region == NONE)
        vector_push(&digest->uses, *use);
}

static void digest_lookup(Digest *digest, const Event *event)
{
    Survey *survey = digest->survey;
    const Trace *trace = &survey->trace;
    const Lookup *lookup = &trace->lookups.items[event->subject];
    if (lookup->found == NONE)
        return;
    if (event->in_tree || trace->files.items[lookup->found].in_tree)
        sign(&vector_last(&digest->open), event->in_tree, hash_add_number(0, lookup->found));
    if (!event->in_tree || lookup->only_asks)
        return;
    uint32_t whole = trace_reading(trace, trace_whole_file_key(lookup->found));
    const SourceFile *source = preprocessor_source(survey->pp, lookup->found);
    if (whole != NONE) {
        note_inclusion(survey, region_at(survey, lookup->found, trace->pieces.items[whole].offset),
                       lookup);
    } else if (digest->open.count == 1 && !source->has_unguarded_code) {
        uint32_t region = region_at(survey, lookup->found, UNGUARDED);
        note_inclusion(survey, region, lookup);
        open_piece(digest, NONE, region);
        close_piece(digest, 0);
    }
}

static void digest_entry(Digest *digest, const Event *event)
{
    const Trace *trace = &digest->survey->trace;
    const RegionEntry *entry = &trace->entries.items[event->subject];
    const Piece *piece = &trace->pieces.items[entry->piece];
    uint32_t region = region_at(digest->survey, piece->file, piece->offset);
    digest->survey->regions.items[region].needs_import = piece->is_unguarded;
    if (entry->read_here || piece->is_whole_file)
        vector_push(&digest->children, region);
    if (!entry->read_here)
        return;
    open_piece(digest, entry->piece, region);
    bool in_tree = trace->files.items[piece->file].in_tree;
    if (piece->tokens && piece->context && (in_tree || piece->context >= CONTEXT_BRACES))
        sign(&vector_last(&digest->open), in_tree,
             hash_add_number(1, MIN(piece->context, CONTEXT_BRACES)));
    if (piece->guard != NONE)
        vector_push(&digest->uses, (Event){piece->guard, NONE, EVENT_USE, USE_GUARD, in_tree});
}

static void digest_definition(Digest *digest, const Event *event)
{
    Survey *survey = digest->survey;
    uint32_t region = vector_last(&digest->open).region;
    survey->set_by.items[event->subject] = region;
    if (event->macro != NONE && region != NONE)
        map_put(&survey->region_of_macro, event->macro, region);
}

static void digest_events(Survey *survey, const TraceMark *mark, Steps *steps, uint32_t tokens)
{
    const Trace *trace = &survey->trace;
    vector_fill(&survey->set_by, trace->names.count, NONE);
    Digest digest = {.survey = survey, .steps = steps};
    open_piece(&digest, NONE, NONE);
    for (size_t i = mark->events; i < trace->events.count; i++) {
        const Event *event = &trace->events.items[i];
        if (event->kind == EVENT_USE) {
            digest_use(&digest, event);
        } else if (event->kind == EVENT_DEFINE) {
            digest_definition(&digest, event);
        } else if (event->kind == EVENT_LOOKUP) {
            digest_lookup(&digest, event);
        } else if (event->kind == EVENT_ENTER) {
            digest_entry(&digest, event);
        } else if (event->kind == EVENT_PART && digest.open.count > 1) {
            const Piece *piece = &trace->pieces.items[vector_last(&digest.open).piece];
            if (piece->end == i)
                close_piece(&digest, piece->tokens);
        }
    }
    close_piece(&digest, tokens);
    vector_release(&digest.open);
    vector_release(&digest.children);
    vector_release(&digest.uses);
}

void survey_pieces(Survey *survey, const TraceMark *mark, Steps *steps)
{
    digest_events(survey, mark, steps, 0);
}

void survey_unit(Survey *survey, const Unit *unit, const Strings *macros, Steps *steps)
{
    search_set_folders(preprocessor_search(survey->pp), &survey->trace, unit->includes.items,
                       unit->includes.count, &survey->dialect->system_folders);
    vector_each (flag, macros)
        preprocessor_apply_flag(survey->pp, *flag, false);
    for (size_t i = 0; i < unit->forced.count; i++)
        preprocessor_scan_include(survey->pp, unit->forced.items[i]);
    preprocessor_scan_main(survey->pp, unit->file);
    digest_events(survey, &survey->blank, steps, preprocessor_main_tokens(survey->pp));
    trace_rewind(&survey->trace, &survey->blank);
    preprocessor_trim(survey->pp, TEXT_BUDGET);
}
