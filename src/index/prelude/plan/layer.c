/* Chooses the headers of one layer, by trial.
 *
 * The candidates are the headers that at least two subgroups read, and that all their readers
 * read alike. Each is scanned on top of those before it, in the order in which the units read
 * them. It stays if it comes out as it does in the units, and otherwise the trace is rewound.
 *
 * Then clash.c looks for macros of the layer that would change the units' own text. If it finds
 * any, the layer is filled again without the cause, a few times at most. In the end the layer is
 * kept only if it saves more than it costs. */
#include "index/prelude/plan/planner.h"

/* Costs, in tokens parsed: of building and saving a layer, and of loading it for one unit. */
enum { LAYER_COST = 20000, LOAD_COST = 500 };
enum { MOST_REORDERINGS = 6, MOST_ATTEMPTS = 12 };

static bool is_banned(const Planner *planner, uint32_t file)
{
    return map_has(&planner->banned, trace_path_hash(&planner->survey.trace, file));
}

bool is_wanted(const LayerBuilder *builder, uint32_t region)
{
    const Survey *survey = &builder->planner->survey;
    const Demand *demand = &builder->planner->demands.items[region];
    size_t sharers = sharer_count(builder, demand);
    if (sharers < 2 || demand->units < builder->unit_count / RAREST_SHARE)
        return false;
    return survey->dialect->language != LANGUAGE_CXX ||
           !survey->trace.files.items[survey->regions.items[region].file].in_tree ||
           (sharers - 1) * BYSTANDERS_PER_PARSE >= builder->unit_count - demand->units;
}

/* What to write in the layer's #include. The tree's own spelling is best, because the compiler
 * treats a header as a system header only if it finds it by searching. If that spelling would
 * find another file, the full path serves. */
static const char *spelling_of(LayerBuilder *builder, const Region *region)
{
    Survey *survey = &builder->planner->survey;
    const Lookup lookup = {.spelling = region->spelling, .folder = NONE, .after = NONE};
    Found found = search_find(preprocessor_search(survey->pp), &survey->trace, &lookup);
    uint32_t name = found.opened == region->opened ? region->spelling : region->opened;
    return arena_string(&builder->planner->plan->arena, trace_name_text(&survey->trace, name));
}

/* Whether what was just scanned reads as the units read it, and includes nothing banned or
 * blocked. If so, its steps are in `scratch`. */
static bool reads_alike(LayerBuilder *builder, const TraceMark *mark)
{
    Planner *planner = builder->planner;
    const Trace *trace = &planner->survey.trace;
    for (size_t i = mark->lookups; i < trace->lookups.count; i++)
        if (trace->lookups.items[i].found != NONE &&
            is_banned(planner, trace->lookups.items[i].found))
            return false;
    builder->scratch.count = 0;
    survey_pieces(&planner->survey, mark, &builder->scratch);
    vector_each (step, &builder->scratch) {
        const Demand *demand =
            step->region < planner->demands.count ? &planner->demands.items[step->region] : NULL;
        if (demand && demand->units && (demand->is_blocked || demand->reading != step->reading))
            return false;
    }
    return true;
}

/* Remembers which header to blame if a macro that was just defined or undefined turns out to
 * clash. */
static void note_macros_set(LayerBuilder *builder, const TraceMark *mark, uint32_t header)
{
    const Survey *survey = &builder->planner->survey;
    for (size_t i = mark->events; i < survey->trace.events.count; i++) {
        const Event *event = &survey->trace.events.items[i];
        if (event->kind != EVENT_DEFINE)
            continue;
        uint32_t region = survey_region_of(survey, event->macro);
        bool is_demanded = region < builder->planner->demands.count &&
                           builder->planner->demands.items[region].units;
        map_put(&builder->header_by_macro, event->subject, is_demanded ? region : header);
    }
}

/* The same for the files that it read. One that has no region goes with the whole line. */
static void note_files_read(LayerBuilder *builder, const TraceMark *mark, uint32_t header)
{
    const Planner *planner = builder->planner;
    const Trace *trace = &planner->survey.trace;
    vector_each (step, &builder->scratch)
        if (step->region < planner->demands.count && planner->demands.items[step->region].units)
            map_intern(&builder->header_by_file,
                       trace_path_hash(trace, planner->survey.regions.items[step->region].file),
                       step->region);
    for (size_t i = mark->lookups; i < trace->lookups.count; i++)
        if (trace->lookups.items[i].found != NONE)
            map_intern(&builder->header_by_file,
                       trace_path_hash(trace, trace->lookups.items[i].found), header);
}

static bool try_header(LayerBuilder *builder, uint32_t region)
{
    Survey *survey = &builder->planner->survey;
    TraceMark mark = trace_mark(&survey->trace);
    const char *spelling = spelling_of(builder, &survey->regions.items[region]);
    if (strpbrk(spelling, ">\r\n") || !preprocessor_scan_include(survey->pp, spelling) ||
        !reads_alike(builder, &mark)) {
        trace_rewind(&survey->trace, &mark);
        return false;
    }
    vector_push(&builder->layer.recipe.lines,
                arena_format(&builder->planner->plan->arena, "#%s <%s>",
                             survey->regions.items[region].needs_import ? "import" : "include",
                             spelling));
    note_macros_set(builder, &mark, region);
    note_files_read(builder, &mark, region);
    vector_each (step, &builder->scratch)
        if (step->region < builder->planner->demands.count)
            vector_push(&builder->regions, step->region);
    return true;
}

static bool is_unshared(const Planner *planner, uint32_t region)
{
    if (region == NONE)
        return true;
    const Demand *demand = &planner->demands.items[region];
    if (demand->is_blocked || (demand->was_refused && !planner_has_read(planner, region)))
        return true;
    return planner->survey.regions.items[region].needs_import &&
           !map_has(&planner->importable, region);
}

/* A header need not compile by itself, and in C it often does not:
 *
 *     typedef int handle;
 *     #include "uses_handle.h"
 *
 * A scan cannot see that. So a header of the tree is *late*, and gets no line of its own, unless
 * some unit reads it before any code that is not shared. C++ headers mostly do compile by
 * themselves, so they are trusted until a prelude has failed. */
static void find_late_headers(const LayerBuilder *builder)
{
    Planner *planner = builder->planner;
    const Survey *survey = &planner->survey;
    if (survey->dialect->language != LANGUAGE_C && !planner->banned.count)
        return;
    Demand *demands = planner->demands.items;
    vector_each (region, &planner->demanded)
        demands[*region].is_late =
            survey->trace.files.items[survey->regions.items[*region].file].in_tree;
    vector_each (group, builder->groups) {
        vector_each (unit, group) {
            const Steps *steps = &planner->steps.items[*unit];
            for (size_t i = 0, end = steps->count; i < end; i++) {
                uint32_t region = steps->items[i].region;
                if (region != NONE)
                    demands[region].is_late = false;
                if (is_unshared(planner, region))
                    end = MIN(end, steps->items[i].code_at);
            }
        }
    }
}

static bool may_be_tried(const LayerBuilder *builder, uint32_t region)
{
    const Planner *planner = builder->planner;
    const Demand *demand = &planner->demands.items[region];
    return !demand->is_blocked && !demand->is_late &&
           planner->survey.regions.items[region].spelling != NONE &&
           !planner_has_read(planner, region) && !has_number(&builder->regions, region);
}

/* The check rejects a unit that would show a call more overloads than the layer did, but not fewer.
 * So in C++ the headers from outside the tree come first. */
static void try_libraries(LayerBuilder *builder)
{
    const Survey *survey = &builder->planner->survey;
    vector_each (region, &builder->planner->demanded) {
        uint32_t file = survey->regions.items[*region].file;
        if (!survey->trace.files.items[file].in_tree && may_be_tried(builder, *region) &&
            is_wanted(builder, *region))
            try_header(builder, *region);
    }
}

static void try_headers(LayerBuilder *builder)
{
    const Planner *planner = builder->planner;
    if (planner->survey.dialect->language == LANGUAGE_CXX)
        try_libraries(builder);
    vector_each (region, &planner->demanded)
        planner->demands.items[*region].was_refused = false;
    find_late_headers(builder);
    vector_each (region, &planner->demanded) {
        Demand *demand = &planner->demands.items[*region];
        if (!is_wanted(builder, *region) || !may_be_tried(builder, *region))
            continue;
        demand->was_refused = !try_header(builder, *region);
        if (demand->was_refused && tokens_of(planner, *region))
            find_late_headers(builder);
    }
}

/* Makes one attempt at the layer, from the start. */
static void fill_layer(LayerBuilder *builder)
{
    Planner *planner = builder->planner;
    Survey *survey = &planner->survey;
    trace_rewind(&survey->trace, &builder->start);
    builder->layer.recipe.lines.count = 0;
    map_release(&builder->header_by_macro);
    map_release(&builder->header_by_file);
    builder->regions.count = 0;
    planner_count(planner, builder->groups);
    vector_each (region, &planner->demanded)
        if (!is_read_alike(&planner->demands.items[*region]) ||
            is_banned(planner, survey->regions.items[*region].file))
            planner_block(planner, *region, NULL);
    vector_each (region, &builder->excluded)
        planner_block(planner, *region, NULL);

    flags_apply(builder);
    flags_define_stand_ins(builder);
    /* Postponed headers, and those that include them, wait for a second round. */
    Numbers waiting = {0};
    vector_each (region, &builder->postponed)
        planner_block(planner, *region, &waiting);
    try_headers(builder);
    vector_each (region, &waiting)
        planner->demands.items[*region].is_blocked = false;
    if (waiting.count)
        try_headers(builder);
    vector_release(&waiting);
    vector_sort_unique(&builder->regions, compare_u32);
    flags_end_stand_ins(builder);
}

/* Whether the layer saves more than it costs. It also sets the layer's `tokens`. */
static bool is_worth_building(LayerBuilder *builder)
{
    const Planner *planner = builder->planner;
    uint64_t saved = 0;
    builder->layer.tokens = 0;
    vector_each (region, &builder->regions) {
        uint64_t tokens = tokens_of(planner, *region);
        builder->layer.tokens += tokens;
        if (tokens)
            saved += tokens * (sharer_count(builder, &planner->demands.items[*region]) - 1);
    }
    if (planner->plan->at_any_cost)
        return builder->layer.recipe.lines.count && builder->unit_count >= 2;
    /* Parsing for a layer takes half as long again as a plain parse, as it is also recorded and
     * saved. With several groups that is no extra cost, since their own layers would bear it. */
    uint64_t extra = builder->groups->count > 1 ? 0 : builder->layer.tokens / 2;
    return saved > extra + LAYER_COST + (LOAD_COST * builder->unit_count);
}

/* Fills the layer until no other order of its headers would help. */
static void fill_in_good_order(LayerBuilder *builder)
{
    do {
        fill_layer(builder);
        builder->clashes.count = 0;
    } while (is_worth_building(builder) &&
             find_clashes(builder, ++builder->attempts < MOST_REORDERINGS));
}

LayerBuilder layer_draft(Planner *planner, const Groups *groups, uint32_t parent)
{
    LayerBuilder builder = {.planner = planner,
                            .groups = groups,
                            .start = trace_mark(&planner->survey.trace),
                            .layer.parent = parent};
    vector_each (group, groups)
        builder.unit_count += group->count;
    fill_in_good_order(&builder);
    return builder;
}

static void builder_release(LayerBuilder *builder)
{
    map_release(&builder->header_by_macro);
    map_release(&builder->header_by_file);
    vector_release(&builder->regions);
    vector_release(&builder->postponed);
    vector_release(&builder->excluded);
    vector_release(&builder->clashes);
    vector_release(&builder->scratch);
}

void layer_abandon(LayerBuilder *builder)
{
    trace_rewind(&builder->planner->survey.trace, &builder->start);
    recipe_release(&builder->layer.recipe);
    builder_release(builder);
}

uint32_t layer_finish(LayerBuilder *builder)
{
    while (builder->clashes.count && builder->attempts < MOST_ATTEMPTS) {
        vector_each (clash, &builder->clashes)
            vector_push(&builder->excluded, clash->header);
        vector_sort_unique(&builder->excluded, compare_u32);
        fill_in_good_order(builder);
    }
    if (!is_worth_building(builder)) {
        layer_abandon(builder);
        return builder->layer.parent;
    }
    Plan *plan = builder->planner->plan;
    builder->layer.pieces = builder->planner->survey.trace.pieces.count;
    vector_push(&plan->layers, builder->layer);
    builder_release(builder);
    return (uint32_t)plan->layers.count - 1;
}
