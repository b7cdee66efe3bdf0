/* Turns the scripts of a scan (see preproc/script.h) into readings.
 *
 * Each script gets a *signature*: a hash of the macros that its text uses, the headers that it
 * finds and the braces around it. Scripts of one region with equal signatures are the same reading.
 * That is worked out once for each script, so a unit then costs one step for each of its pieces. */
#include "index/prelude/plan/survey.h"

#include "base/hash.h"

/* The offset of a Region that stands for an unguarded header without code. */
#define UNGUARDED (NONE - 1)
/* How many bytes of source are kept in memory from one unit to the next. */
#define TEXT_BUDGET ((size_t)32 << 20)

static void let_vary(Survey *survey, const Plan *plan, Slice name)
{
    if (!slice_is_one_of(name, plan->fixed.items, plan->fixed.count))
        map_add(&preprocessor_variation(survey->pp)->names, trace_name(&survey->trace, name));
}

/* Those that its flags define, or its file before the last #include. */
static void let_own_names_vary(Survey *survey, const Plan *plan, const PlannedUnit *unit)
{
    for (size_t i = 0; i < unit->macros.count; i++)
        let_vary(survey, plan, macro_of_flag(unit->macros.items[i]));
    const SourceFile *source =
        preprocessor_source(survey->pp, trace_file(&survey->trace, plan->tree, unit->file));
    bool is_before_include = false;
    for (size_t i = source->directives.count; i-- > 0;) {
        const Directive *line = &source->directives.items[i];
        is_before_include |= line->kind == DIRECTIVE_INCLUDE;
        if (is_before_include && line->kind == DIRECTIVE_DEFINE)
            let_vary(survey, plan, token_text(source_text(source), line->word));
    }
    preprocessor_trim(survey->pp, TEXT_BUDGET);
}

void survey_start(Survey *survey, const Plan *plan)
{
    const Dialect *dialect = plan->dialect;
    *survey = (Survey){.dialect = dialect};
    survey->pp = preprocessor_create(&survey->trace, plan->tree, NULL, NULL);
    survey->scripts = preprocessor_keep_scripts(survey->pp);
    preprocessor_variation(survey->pp)->allows_text = dialect->language == LANGUAGE_C;
    vector_each (unit, &plan->units)
        let_own_names_vary(survey, plan, unit);
    preprocessor_trace_uses(survey->pp);
    preprocessor_define_built_ins(survey->pp, dialect->built_ins);
    survey->blank = trace_mark(&survey->trace);
}

void survey_release(Survey *survey)
{
    preprocessor_destroy(survey->pp);
    trace_release(&survey->trace);
    vector_each (region, &survey->regions)
        vector_release(&region->parents);
    vector_release(&survey->regions);
    vector_release(&survey->readings);
    vector_release(&survey->reading_by_script);
    map_release(&survey->region_by_place);
    map_release(&survey->reading_by_signature);
    vector_release(&survey->region_by_macro);
    map_release(&survey->usual_constant);
    map_release(&survey->inclusions);
}

static uint32_t region_at(Survey *survey, uint32_t file, uint32_t offset)
{
    uint32_t region = map_intern(&survey->region_by_place, map_pair(file, offset),
                                 (uint32_t)survey->regions.count);
    if (region == survey->regions.count)
        vector_push(&survey->regions, (Region){file, offset, NONE, NONE, .piece = NONE});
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

/* In the tree, the signature is a sum of all the values. Which macros a system header meets, and
 * how often, varies with the headers that came before it. So there a value only sets two bits,
 * and meeting it again changes nothing. */
static void add_to_signature(uint64_t *signature, bool in_tree, uint64_t value)
{
    if (in_tree)
        *signature += value * 0x9E3779B97F4A7C15U;
    else
        *signature |= (1ULL << (value % 64)) | (1ULL << (value / 64 % 64));
}

static void take_use(Survey *survey, const Event *use, uint64_t *signature)
{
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
        add_to_signature(
            signature, use->in_tree,
            hash_add_number(trace_seen_meaning(&survey->trace, use->macro, (UseKind)use->use),
                            survey->trace.names.items[use->subject].hash));
}

static void take_lookup(Survey *survey, const Event *event, uint64_t *signature)
{
    const Trace *trace = &survey->trace;
    const Lookup *lookup = &survey->scripts->lookups.items[event->subject];
    if (lookup->found == NONE)
        return;
    if (event->in_tree || trace->files.items[lookup->found].in_tree)
        add_to_signature(signature, event->in_tree, hash_add_number(0, lookup->found));
    uint32_t whole = trace_reading(trace, trace_whole_file_key(lookup->found));
    if (event->in_tree && !lookup->only_asks && whole != NONE)
        note_inclusion(survey, region_at(survey, lookup->found, trace->pieces.items[whole].offset),
                       lookup);
}

/* A system header may skip a typedef for another header's copy of it, which it does not need. */
static void take_entry(Survey *survey, const Script *script, uint32_t parent, const Event *event)
{
    const Piece *piece = &survey->scripts->regions.items[event->subject];
    if (parent == NONE || (!piece->is_whole_file && piece->file != script->piece.file &&
                           !survey->trace.files.items[piece->file].in_tree))
        return;
    uint32_t child = region_at(survey, piece->file, piece->offset);
    if (map_add(&survey->inclusions, map_pair(parent, child)))
        vector_push(&survey->regions.items[child].parents, parent);
}

static uint32_t add_reading(Survey *survey, uint64_t signature, Reading reading)
{
    uint32_t fresh = (uint32_t)survey->readings.count;
    uint32_t at = reading.region == NONE
                      ? fresh
                      : map_intern(&survey->reading_by_signature,
                                   hash_add_number(signature, reading.region), fresh);
    if (at == fresh)
        vector_push(&survey->readings, reading);
    return at;
}

static uint32_t take_script(Survey *survey, const Script *script)
{
    const Piece *piece = &script->piece;
    uint32_t region = piece->file == NONE ? NONE : region_at(survey, piece->file, piece->offset);
    uint64_t signature = 0;
    vector_fill(&survey->region_by_macro, survey->trace.macros.count, NONE);
    for (const Event *event = script->events; event && event < script->events + script->event_count;
         event++) {
        if (event->kind == EVENT_USE)
            take_use(survey, event, &signature);
        else if (event->kind == EVENT_LOOKUP)
            take_lookup(survey, event, &signature);
        else if (event->kind == EVENT_ENTER)
            take_entry(survey, script, region, event);
        else if (event->macro != NONE && region != NONE)
            survey->region_by_macro.items[event->macro] = region;
    }
    bool in_tree = region == NONE || survey->trace.files.items[piece->file].in_tree;
    if (region != NONE) {
        survey->regions.items[region].needs_import = piece->is_unguarded;
        if (piece->tokens && piece->context && (in_tree || piece->context >= CONTEXT_BRACES))
            add_to_signature(&signature, in_tree,
                             hash_add_number(1, MIN(piece->context, CONTEXT_BRACES)));
    }
    return add_reading(survey, signature,
                       (Reading){region, piece->tokens, piece->guard, in_tree, script->event_count,
                                 script->events});
}

static uint32_t reading_of(Survey *survey, uint32_t script)
{
    vector_fill(&survey->reading_by_script, survey->scripts->scripts.count, NONE);
    if (survey->reading_by_script.items[script] == NONE)
        survey->reading_by_script.items[script] =
            take_script(survey, &survey->scripts->scripts.items[script]);
    return survey->reading_by_script.items[script];
}

/* Adds a piece and those within it, which follow it in the trace. */
static void add_pieces(Survey *survey, uint32_t outer, Steps *steps)
{
    const Trace *trace = &survey->trace;
    const Piece *pieces = trace->pieces.items;
    uint32_t shift = (uint32_t)steps->count - outer;
    for (uint32_t i = outer; i < trace->pieces.count && pieces[i].first <= pieces[outer].end; i++) {
        uint32_t reading = reading_of(survey, pieces[i].script);
        uint32_t region = survey->readings.items[reading].region;
        survey->regions.items[region].piece = i;
        vector_push(steps,
                    (Step){region, reading, pieces[i].code_at ? pieces[i].code_at + shift : NONE});
    }
}

/* An unguarded header without code gets a step where the unit's own text includes it. */
static void add_codeless_header(Survey *survey, const Lookup *lookup, Steps *steps)
{
    if (lookup->found == NONE || lookup->only_asks ||
        trace_reading(&survey->trace, trace_whole_file_key(lookup->found)) != NONE ||
        preprocessor_source(survey->pp, lookup->found)->has_unguarded_code)
        return;
    uint32_t region = region_at(survey, lookup->found, UNGUARDED);
    note_inclusion(survey, region, lookup);
    vector_push(steps,
                (Step){region, add_reading(survey, 0, (Reading){region, .guard = NONE}), NONE});
}

void survey_pieces(Survey *survey, const TraceMark *mark, Steps *steps)
{
    const Trace *trace = &survey->trace;
    size_t outer = steps->count;
    uint32_t reading = reading_of(survey, preprocessor_outer_script(survey->pp, mark));
    vector_push(steps, (Step){NONE, reading, NONE});
    for (size_t i = mark->events; i < trace->events.count; i++) {
        const Event *event = &trace->events.items[i];
        if (event->kind == EVENT_USE && event->subject == preprocessor_packing_name(survey->pp)) {
            steps->items[outer].code_at = MIN(steps->items[outer].code_at, (uint32_t)steps->count);
        } else if (event->kind == EVENT_LOOKUP && event->in_tree) {
            add_codeless_header(survey, &trace->lookups.items[event->subject], steps);
        } else if (event->kind == EVENT_ENTER && trace->entries.items[event->subject].read_here) {
            uint32_t piece = trace->entries.items[event->subject].piece;
            add_pieces(survey, piece, steps);
            i = trace->pieces.items[piece].end - 1;
        }
    }
}

void survey_unit(Survey *survey, const PlannedUnit *unit, Steps *steps)
{
    search_set_folders(preprocessor_search(survey->pp), &survey->trace, unit->includes.items,
                       unit->includes.count, &survey->dialect->system_folders);
    for (size_t i = 0; i < unit->macros.count; i++)
        preprocessor_apply_flag(survey->pp, unit->macros.items[i], false);
    for (size_t i = 0; i < unit->forced.count; i++)
        preprocessor_scan_include(survey->pp, unit->forced.items[i]);
    preprocessor_scan_main(survey->pp, unit->file);
    survey_pieces(survey, &survey->blank, steps);
    trace_rewind(&survey->trace, &survey->blank);
    preprocessor_trim(survey->pp, TEXT_BUDGET);
}

uint32_t survey_piece_of(const Survey *survey, uint32_t region)
{
    const Region *known = &survey->regions.items[region];
    if (known->piece >= survey->trace.pieces.count)
        return NONE;
    const Piece *piece = &survey->trace.pieces.items[known->piece];
    return piece->file == known->file && piece->offset == known->offset ? known->piece : NONE;
}
