/* Finds the headers of one layer by trial: each candidate is scanned on top of those before it, and
 * kept if it reads as it does in the units. */
#include "index/prelude/plan/planner.h"

#include "base/hash.h"

/* Costs, in tokens parsed: of building and saving a layer, and of loading it for one unit. */
enum { LAYER_COST = 20000, LOAD_COST = 500 };
/* A header that few units want brings more risk of clashes than gain. */
enum { RAREST_SHARE = 50, MOST_ATTEMPTS = 8 };

static bool has_word(const Strings *words, const char *word)
{
    vector_each (known, words)
        if (string_equal(*known, word))
            return true;
    return false;
}

static const PlannedUnit *unit_at(const Builder *builder, uint32_t unit)
{
    return &builder->planner->plan->units.items[unit];
}

static void choose_macros(Builder *builder)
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

/* The folders that several units search, in an order that agrees with each unit's where it can. */
static void choose_includes(Builder *builder)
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

/* As the tree spells it if that finds it, since a system header must be found as one. */
static const char *spelling_of(Builder *builder, const Region *region)
{
    Survey *survey = &builder->planner->survey;
    const Lookup lookup = {.spelling = region->spelling, .folder = NONE, .after = NONE};
    Found found = search_find(preprocessor_search(survey->pp), &survey->trace, &lookup);
    uint32_t name = found.opened == region->opened ? region->spelling : region->opened;
    return arena_string(&survey->arena, trace_name_text(&survey->trace, name));
}

/* Whether what was just scanned reads as the units read it. */
static bool reads_alike(Builder *builder, const TraceMark *mark)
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

static void note_setters(Builder *builder, const TraceMark *mark, uint32_t header)
{
    const Survey *survey = &builder->planner->survey;
    for (size_t i = mark->events; i < survey->trace.events.count; i++) {
        const Event *event = &survey->trace.events.items[i];
        if (event->kind != EVENT_DEFINE)
            continue;
        uint32_t region = survey->set_by.items[event->subject];
        bool is_demanded = region < builder->planner->demands.count &&
                           builder->planner->demands.items[region].units;
        map_put(&builder->setter, event->subject, is_demanded ? region : header);
    }
}

static void try_header(Builder *builder, uint32_t region)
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
    note_setters(builder, &mark, region);
    vector_each (step, &builder->scratch)
        if (survey->readings.items[step->reading].region < builder->planner->demands.count)
            vector_push(&builder->taken, survey->readings.items[step->reading].region);
}

static void try_headers(Builder *builder)
{
    const Planner *planner = builder->planner;
    vector_each (region, &planner->demanded) {
        const Demand *demand = &planner->demands.items[*region];
        if (sharers(builder, demand) >= 2 && demand->units >= builder->unit_count / RAREST_SHARE &&
            !demand->is_blocked && planner->survey.regions.items[*region].spelling != NONE &&
            !planner_has_read(planner, *region) && !has_number(&builder->taken, *region))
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

/* A header need not compile by itself, and in C it often does not. So one that always comes after
 * code that cannot be shared is not shared either. */
static void block_followers(Builder *builder)
{
    Planner *planner = builder->planner;
    const Survey *survey = &planner->survey;
    Map leaders = {0};
    vector_each (group, builder->groups) {
        vector_each (unit, group) {
            const Steps *steps = &planner->steps.items[*unit];
            for (size_t i = 0, end = steps->count; i < end; i++) {
                uint32_t region = survey->readings.items[steps->items[i].reading].region;
                map_add(&leaders, region);
                if (is_unshared(planner, region))
                    end = MIN(end, steps->items[i].code_at);
            }
        }
    }
    vector_each (region, &planner->demanded)
        if (!map_has(&leaders, *region) &&
            survey->trace.files.items[survey->regions.items[*region].file].in_tree)
            planner->demands.items[*region].is_blocked = true;
    map_release(&leaders);
}

static void read_layer(Builder *builder, const PlannedLayer *parent)
{
    Planner *planner = builder->planner;
    Survey *survey = &planner->survey;
    trace_rewind(&survey->trace, &builder->start);
    buffer_set_length(&builder->text, 0);
    map_release(&builder->setter);
    builder->taken.count = 0;
    planner_count(planner, builder->groups);
    vector_each (region, &planner->demanded)
        if (planner->demands.items[*region].is_contested ||
            is_banned(planner, survey->regions.items[*region].file))
            planner_block(planner, *region, NULL);
    vector_each (region, &builder->shunned)
        planner_block(planner, *region, NULL);

    if (survey->dialect->language == LANGUAGE_C || planner->banned.count)
        block_followers(builder);

    choose_macros(builder);
    choose_includes(builder);
    vector_each (flag, &builder->layer.macros)
        if (!parent || !has_word(&parent->macros, *flag))
            preprocessor_apply_flag(survey->pp, *flag, false);
    search_set_folders(preprocessor_search(survey->pp), &survey->trace,
                       builder->layer.includes.items, builder->layer.includes.count,
                       &survey->dialect->system_folders);
    Numbers waiting = {0};
    vector_each (region, &builder->postponed)
        planner_block(planner, *region, &waiting);
    try_headers(builder);
    vector_each (region, &waiting)
        planner->demands.items[*region].is_blocked = false;
    if (waiting.count)
        try_headers(builder);
    vector_release(&waiting);
    vector_sort_unique(&builder->taken, compare_u32);
}

static bool pays(Builder *builder)
{
    const Planner *planner = builder->planner;
    uint64_t saved = 0;
    builder->layer.tokens = 0;
    vector_each (region, &builder->taken) {
        uint64_t tokens = tokens_of(planner, *region);
        builder->layer.tokens += tokens;
        if (tokens)
            saved += tokens * (sharers(builder, &planner->demands.items[*region]) - 1);
    }
    if (planner->plan->at_any_cost)
        return builder->text.length && builder->unit_count >= 2;
    /* Parsing for a layer takes half as long again, with the record and the saving. */
    uint64_t extra = builder->groups->count > 1 ? 0 : builder->layer.tokens / 2;
    return saved > extra + LAYER_COST + (LOAD_COST * builder->unit_count);
}

uint32_t planner_add_layer(Planner *planner, Groups *groups, uint32_t parent, Numbers *evicted)
{
    Plan *plan = planner->plan;
    Builder builder = {.planner = planner,
                       .groups = groups,
                       .start = trace_mark(&planner->survey.trace),
                       .layer.parent = parent};
    vector_each (group, groups)
        builder.unit_count += group->count;
    const PlannedLayer *below = parent == NONE ? NULL : &plan->layers.items[parent];
    read_layer(&builder, below);
    for (int attempt = 1;
         attempt < MOST_ATTEMPTS && pays(&builder) && settle_clashes(&builder, evicted); attempt++)
        read_layer(&builder, below);

    uint32_t layer = parent;
    if (pays(&builder)) {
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
    map_release(&builder.setter);
    vector_release(&builder.taken);
    vector_release(&builder.postponed);
    vector_release(&builder.shunned);
    vector_release(&builder.scratch);
    return layer;
}
