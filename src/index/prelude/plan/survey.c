/* Turns the events of a scan into readings.
 *
 * One pass goes through the events, with a stack of the pieces that are open. Each piece gathers
 * a *signature*: a hash of the macros that its text uses, the headers that it finds and the
 * braces around it. Pieces of one region with equal signatures are the same reading, which is
 * stored once. */
#include "index/prelude/plan/survey.h"

#include "base/hash.h"

/* The offset of a Region that stands for an unguarded header without code. */
#define UNGUARDED (NONE - 1)
/* How many bytes of source are kept in memory from one unit to the next. */
#define TEXT_BUDGET ((size_t)192 << 20)

/* A piece whose events are being gone through. */
typedef struct {
    uint32_t piece, region;
    uint64_t signature;
    size_t slot;           /* its index among the steps */
    size_t children, uses; /* where its own begin in the two lists of the pass */
} OpenPiece;

typedef struct {
    Survey *survey;
    Steps *steps;
    VECTOR(OpenPiece) open;
    Numbers children;
    VECTOR(Event) uses;
} EventPass;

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

/* A spelling in angle brackets is preferred, since a layer writes it so. */
static void note_inclusion(Survey *survey, uint32_t region, const Lookup *lookup)
{
    Region *known = &survey->regions.items[region];
    if (known->spelling == NONE || lookup->folder == NONE) {
        known->spelling = lookup->spelling;
        known->opened = lookup->opened;
    }
}

static void open_piece(EventPass *pass, uint32_t piece, uint32_t region)
{
    vector_push(&pass->open, (OpenPiece){piece, region, 0, pass->steps->count, pass->children.count,
                                         pass->uses.count});
    vector_push(pass->steps, (Step){NONE, NONE});
}

static void close_piece(EventPass *pass, uint32_t tokens)
{
    Survey *survey = pass->survey;
    OpenPiece open = pass->open.items[--pass->open.count];
    uint32_t fresh = (uint32_t)survey->readings.count;
    uint32_t reading = open.region == NONE
                           ? fresh
                           : map_intern(&survey->reading_by_signature,
                                        hash_add_number(open.signature, open.region), fresh);
    if (reading == fresh) {
        Reading made = {.region = open.region,
                        .tokens = tokens,
                        .child_count = (uint32_t)(pass->children.count - open.children),
                        .use_count = (uint32_t)(pass->uses.count - open.uses)};
        if (made.child_count)
            made.children = arena_copy(&survey->arena, pass->children.items + open.children,
                                       made.child_count, sizeof *made.children);
        if (made.use_count)
            made.uses = arena_copy(&survey->arena, pass->uses.items + open.uses, made.use_count,
                                   sizeof *made.uses);
        vector_push(&survey->readings, made);
    }
    pass->steps->items[open.slot].reading = reading;
    pass->children.count = open.children;
    pass->uses.count = open.uses;
}

/* In the tree, the signature is a sum of all the values. Which macros a system header meets, and
 * how often, varies with the headers that came before it. So there a value only sets two bits,
 * and meeting it again changes nothing. */
static void add_to_signature(OpenPiece *open, bool in_tree, uint64_t value)
{
    if (in_tree)
        open->signature += value * 0x9E3779B97F4A7C15U;
    else
        open->signature |= (1ULL << (value % 64)) | (1ULL << (value / 64 % 64));
}

static void take_use(EventPass *pass, const Event *use)
{
    Survey *survey = pass->survey;
    OpenPiece *open = &vector_last(&pass->open);
    Step *step = &pass->steps->items[open->slot];
    if (use->subject == survey->packing && step->code_at == NONE)
        step->code_at = (uint32_t)pass->steps->count;
    const Macro *macro = trace_seen_macro(&survey->trace, use->macro, (UseKind)use->use);
    /* A word that only goes into a string reads the same whether it is a constant or no macro
     * (see USE_QUOTED). But a scan only guesses that a word is quoted. So just the first
     * constant that a name is seen to have counts as undefined, and another value makes another
     * reading. */
    bool counts_as_undefined =
        use->use == USE_QUOTED && macro->is_constant &&
        map_intern(&survey->usual_constant, use->subject, use->macro) == use->macro;
    if (macro->meaning && use->use != USE_GUARD && !counts_as_undefined &&
        !trace_use_ignores(use, macro))
        add_to_signature(open, use->in_tree,
                         trace_seen_meaning(&survey->trace, use->macro, (UseKind)use->use));
    if (survey->set_by.items[use->subject] != open->region || open->region == NONE)
        vector_push(&pass->uses, *use);
}

static void take_lookup(EventPass *pass, const Event *event)
{
    Survey *survey = pass->survey;
    const Trace *trace = &survey->trace;
    const Lookup *lookup = &trace->lookups.items[event->subject];
    if (lookup->found == NONE)
        return;
    if (event->in_tree || trace->files.items[lookup->found].in_tree)
        add_to_signature(&vector_last(&pass->open), event->in_tree,
                         hash_add_number(0, lookup->found));
    if (!event->in_tree || lookup->only_asks)
        return;
    uint32_t whole = trace_reading(trace, trace_whole_file_key(lookup->found));
    const SourceFile *source = preprocessor_source(survey->pp, lookup->found);
    if (whole != NONE) {
        note_inclusion(survey, region_at(survey, lookup->found, trace->pieces.items[whole].offset),
                       lookup);
    } else if (pass->open.count == 1 && !source->has_unguarded_code) {
        uint32_t region = region_at(survey, lookup->found, UNGUARDED);
        note_inclusion(survey, region, lookup);
        open_piece(pass, NONE, region);
        close_piece(pass, 0);
    }
}

static void take_entry(EventPass *pass, const Event *event)
{
    const Trace *trace = &pass->survey->trace;
    const RegionEntry *entry = &trace->entries.items[event->subject];
    const Piece *piece = &trace->pieces.items[entry->piece];
    uint32_t region = region_at(pass->survey, piece->file, piece->offset);
    pass->survey->regions.items[region].needs_import = piece->is_unguarded;
    if (entry->read_here || piece->is_whole_file)
        vector_push(&pass->children, region);
    if (!entry->read_here)
        return;
    open_piece(pass, entry->piece, region);
    bool in_tree = trace->files.items[piece->file].in_tree;
    if (piece->tokens && piece->context && (in_tree || piece->context >= CONTEXT_BRACES))
        add_to_signature(&vector_last(&pass->open), in_tree,
                         hash_add_number(1, MIN(piece->context, CONTEXT_BRACES)));
    if (piece->guard != NONE)
        vector_push(&pass->uses, (Event){piece->guard, NONE, EVENT_USE, USE_GUARD, in_tree});
}

static void take_definition(EventPass *pass, const Event *event)
{
    Survey *survey = pass->survey;
    uint32_t region = vector_last(&pass->open).region;
    survey->set_by.items[event->subject] = region;
    if (event->macro != NONE && region != NONE)
        map_put(&survey->region_of_macro, event->macro, region);
}

static void take_events(Survey *survey, const TraceMark *mark, Steps *steps, uint32_t tokens)
{
    const Trace *trace = &survey->trace;
    vector_fill(&survey->set_by, trace->names.count, NONE);
    EventPass pass = {.survey = survey, .steps = steps};
    open_piece(&pass, NONE, NONE);
    for (size_t i = mark->events; i < trace->events.count; i++) {
        const Event *event = &trace->events.items[i];
        if (event->kind == EVENT_USE) {
            take_use(&pass, event);
        } else if (event->kind == EVENT_DEFINE) {
            take_definition(&pass, event);
        } else if (event->kind == EVENT_LOOKUP) {
            take_lookup(&pass, event);
        } else if (event->kind == EVENT_ENTER) {
            take_entry(&pass, event);
        } else if (event->kind == EVENT_PART && pass.open.count > 1) {
            const Piece *piece = &trace->pieces.items[vector_last(&pass.open).piece];
            if (piece->end == i)
                close_piece(&pass, piece->tokens);
        }
    }
    close_piece(&pass, tokens);
    vector_release(&pass.open);
    vector_release(&pass.children);
    vector_release(&pass.uses);
}

void survey_pieces(Survey *survey, const TraceMark *mark, Steps *steps)
{
    take_events(survey, mark, steps, 0);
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
    take_events(survey, &survey->blank, steps, preprocessor_main_tokens(survey->pp));
    trace_rewind(&survey->trace, &survey->blank);
    preprocessor_trim(survey->pp, TEXT_BUDGET);
}
