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

#include "base/hash.h"

/* Costs, in tokens parsed: of building and saving a layer, and of loading it for one unit. */
enum { LAYER_COST = 20000, LOAD_COST = 500 };
/* A header that fewer than about one unit in fifty reads brings more risk of clashes than gain. */
enum { RAREST_SHARE = 50, MOST_ATTEMPTS = 8 };

static bool has_word(const Strings *words, const char *word)
{
    vector_each (known, words)
        if (string_equal(*known, word))
            return true;
    return false;
}

static const PlannedUnit *unit_at(const LayerBuilder *builder, uint32_t unit)
{
    return &builder->planner->plan->units.items[unit];
}

/* The layer gets the -D and -U words that all of its units have. */
static void choose_macros(LayerBuilder *builder)
{
    Strings *common = &builder->layer.macros;
    bool is_first = true;
    common->count = 0;
    vector_each (group, builder->groups) {
        vector_each (unit, group) {
            const Strings *own = unit_at(builder, *unit)->macros;
            for (size_t i = 0; is_first && i < own->count; i++)
                vector_push(common, own->items[i]);
            size_t kept = 0;
            vector_each (flag, common)
                if (has_word(own, *flag))
                    common->items[kept++] = *flag;
            common->count = kept;
            is_first = false;
        }
    }
}

/* The layer gets the include folders that several subgroups search, or several units if there is
 * one group. Their order agrees with each unit's own where it can. */
static void choose_includes(LayerBuilder *builder)
{
    Strings *merged = &builder->layer.includes;
    Map first_group = {0};
    merged->count = 0;
    for (uint32_t group = 0, serial = 0; group < builder->groups->count; group++) {
        vector_each (unit, &builder->groups->items[group]) {
            Words own = unit_at(builder, *unit)->unit->includes;
            uint32_t owner = builder->groups->count > 1 ? group : serial++;
            size_t at = merged->count;
            for (size_t i = own.count; i-- > 0;) {
                if (map_intern(&first_group, hash_string(own.items[i]), owner) == owner &&
                    !has_word(merged, own.items[i]))
                    continue;
                size_t known = 0;
                while (known < merged->count && !string_equal(merged->items[known], own.items[i]))
                    known++;
                if (known == merged->count) {
                    vector_push(merged, NULL);
                    memmove((void *)&merged->items[at + 1], (const void *)&merged->items[at],
                            (known - at) * sizeof *merged->items);
                    merged->items[at] = own.items[i];
                }
                at = MIN(at, known);
            }
        }
    }
    map_release(&first_group);
}

static bool is_banned(const Planner *planner, uint32_t file)
{
    const Trace *trace = &planner->survey.trace;
    return map_has(&planner->banned, trace->names.items[trace->files.items[file].index_path].hash);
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
    return arena_string(&survey->arena, trace_name_text(&survey->trace, name));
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
        uint32_t region = planner->survey.readings.items[step->reading].region;
        const Demand *demand =
            region < planner->demands.count ? &planner->demands.items[region] : NULL;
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
        uint32_t region = survey->set_by.items[event->subject];
        bool is_demanded = region < builder->planner->demands.count &&
                           builder->planner->demands.items[region].units;
        map_put(&builder->header_by_macro, event->subject, is_demanded ? region : header);
    }
}

static void try_header(LayerBuilder *builder, uint32_t region)
{
    Survey *survey = &builder->planner->survey;
    TraceMark mark = trace_mark(&survey->trace);
    const char *spelling = spelling_of(builder, &survey->regions.items[region]);
    if (strpbrk(spelling, ">\r\n") || !preprocessor_scan_include(survey->pp, spelling) ||
        !reads_alike(builder, &mark)) {
        trace_rewind(&survey->trace, &mark);
        return;
    }
    buffer_format(&builder->text, "#%s <%s>\n",
                  survey->regions.items[region].needs_import ? "import" : "include", spelling);
    note_macros_set(builder, &mark, region);
    vector_each (step, &builder->scratch)
        if (survey->readings.items[step->reading].region < builder->planner->demands.count)
            vector_push(&builder->regions, survey->readings.items[step->reading].region);
}

static void try_headers(LayerBuilder *builder)
{
    const Planner *planner = builder->planner;
    vector_each (region, &planner->demanded) {
        const Demand *demand = &planner->demands.items[*region];
        if (sharer_count(builder, demand) >= 2 &&
            demand->units >= builder->unit_count / RAREST_SHARE && !demand->is_blocked &&
            planner->survey.regions.items[*region].spelling != NONE &&
            !planner_has_read(planner, *region) && !has_number(&builder->regions, *region))
            try_header(builder, *region);
    }
}

static bool is_unshared(const Planner *planner, uint32_t region)
{
    if (region == NONE || planner->demands.items[region].is_blocked)
        return true;
    return planner->survey.regions.items[region].needs_import &&
           !map_has(&planner->importable, region);
}

/* A header need not compile by itself, and in C it often does not:
 *
 *     typedef int handle;
 *     #include "uses_handle.h"
 *
 * A scan cannot see that. So a header of the tree is blocked unless some unit reads it before
 * any code that cannot be shared. */
static void block_late_headers(LayerBuilder *builder)
{
    Planner *planner = builder->planner;
    const Survey *survey = &planner->survey;
    Map early = {0};
    vector_each (group, builder->groups) {
        vector_each (unit, group) {
            const Steps *steps = &planner->steps.items[*unit];
            for (size_t i = 0, end = steps->count; i < end; i++) {
                uint32_t region = survey->readings.items[steps->items[i].reading].region;
                map_add(&early, region);
                if (is_unshared(planner, region))
                    end = MIN(end, steps->items[i].code_at);
            }
        }
    }
    vector_each (region, &planner->demanded)
        if (!map_has(&early, *region) &&
            survey->trace.files.items[survey->regions.items[*region].file].in_tree)
            planner->demands.items[*region].is_blocked = true;
    map_release(&early);
}

/* Makes one attempt at the layer, from the start. */
static void fill_layer(LayerBuilder *builder, const PlannedLayer *parent)
{
    Planner *planner = builder->planner;
    Survey *survey = &planner->survey;
    trace_rewind(&survey->trace, &builder->start);
    buffer_set_length(&builder->text, 0);
    map_release(&builder->header_by_macro);
    builder->regions.count = 0;
    planner_count(planner, builder->groups);
    vector_each (region, &planner->demanded)
        if (planner->demands.items[*region].has_other_reading ||
            is_banned(planner, survey->regions.items[*region].file))
            planner_block(planner, *region, NULL);
    vector_each (region, &builder->excluded)
        planner_block(planner, *region, NULL);

    /* C++ headers mostly do compile by themselves, so they are trusted until a prelude has
     * failed. */
    if (survey->dialect->language == LANGUAGE_C || planner->banned.count)
        block_late_headers(builder);

    choose_macros(builder);
    choose_includes(builder);
    vector_each (flag, &builder->layer.macros)
        if (!parent || !has_word(&parent->macros, *flag))
            preprocessor_apply_flag(survey->pp, *flag, false);
    search_set_folders(preprocessor_search(survey->pp), &survey->trace,
                       builder->layer.includes.items, builder->layer.includes.count,
                       &survey->dialect->system_folders);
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
        return builder->text.length && builder->unit_count >= 2;
    /* Parsing for a layer takes half as long again as a plain parse, as it is also recorded and
     * saved. With several groups that is no extra cost, since their own layers would bear it. */
    uint64_t extra = builder->groups->count > 1 ? 0 : builder->layer.tokens / 2;
    return saved > extra + LAYER_COST + (LOAD_COST * builder->unit_count);
}

uint32_t planner_add_layer(Planner *planner, Groups *groups, uint32_t parent, Numbers *evicted)
{
    Plan *plan = planner->plan;
    LayerBuilder builder = {.planner = planner,
                            .groups = groups,
                            .start = trace_mark(&planner->survey.trace),
                            .layer.parent = parent};
    vector_each (group, groups)
        builder.unit_count += group->count;
    const PlannedLayer *below = parent == NONE ? NULL : &plan->layers.items[parent];
    fill_layer(&builder, below);
    for (int attempt = 1; attempt < MOST_ATTEMPTS && is_worth_building(&builder) &&
                          settle_clashes(&builder, evicted);
         attempt++)
        fill_layer(&builder, below);

    uint32_t layer = parent;
    if (is_worth_building(&builder)) {
        builder.layer.text = arena_slice(&plan->arena, buffer_slice(&builder.text));
        builder.layer.pieces = planner->survey.trace.pieces.count;
        layer = (uint32_t)plan->layers.count;
        vector_push(&plan->layers, builder.layer);
    } else {
        trace_rewind(&planner->survey.trace, &builder.start);
        vector_release(&builder.layer.macros);
        vector_release(&builder.layer.includes);
    }
    buffer_release(&builder.text);
    map_release(&builder.header_by_macro);
    vector_release(&builder.regions);
    vector_release(&builder.postponed);
    vector_release(&builder.excluded);
    vector_release(&builder.scratch);
    return layer;
}
