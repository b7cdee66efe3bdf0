/* Chooses what a layer is compiled with: its macros, its include folders and its stand-ins. */
#include "index/prelude/plan/planner.h"

#include "base/hash.h"

static bool has_word(Words words, const char *word)
{
    return slice_is_one_of(slice_of(word), words.items, words.count);
}

static const PlannedUnit *unit_at(const LayerBuilder *builder, uint32_t unit)
{
    return &builder->planner->plan->units.items[unit];
}

/* The layer gets the -D and -U words that all of its units have. */
static void choose_macros(LayerBuilder *builder)
{
    Strings *common = &builder->layer.recipe.macros;
    bool is_first = true;
    common->count = 0;
    vector_each (group, builder->groups) {
        vector_each (unit, group) {
            Words own = unit_at(builder, *unit)->macros;
            for (size_t i = 0; is_first && i < own.count; i++)
                vector_push(common, own.items[i]);
            vector_keep_if(flag, common, has_word(own, *flag));
            is_first = false;
        }
    }
}

/* Puts a folder before the one at `*at`, unless it is there already, and moves `*at` to it. */
static void merge_folder(Strings *merged, const char *folder, size_t *at)
{
    size_t known = 0;
    while (known < merged->count && !string_equal(merged->items[known], folder))
        known++;
    if (known == merged->count) {
        vector_push(merged, NULL);
        memmove((void *)&merged->items[*at + 1], (const void *)&merged->items[*at],
                (known - *at) * sizeof *merged->items);
        merged->items[*at] = folder;
    }
    *at = MIN(*at, known);
}

/* The layer gets the include folders that several subgroups search, or several units if there is
 * one group. Their order agrees with each unit's own where it can. */
static void choose_includes(LayerBuilder *builder)
{
    const uint32_t several = NONE - 1;
    Strings *merged = &builder->layer.recipe.includes;
    Map owners = {0};
    merged->count = 0;
    for (uint32_t group = 0, serial = 0; group < builder->groups->count; group++) {
        vector_each (unit, &builder->groups->items[group]) {
            Words own = unit_at(builder, *unit)->includes;
            uint32_t owner = builder->groups->count > 1 ? group : serial++;
            size_t at = merged->count;
            for (size_t i = own.count; i-- > 0;) {
                uint64_t folder = hash_string(own.items[i]);
                if (map_intern(&owners, folder, owner) == owner)
                    continue;
                map_put(&owners, folder, several);
                merge_folder(merged, own.items[i], &at);
            }
        }
    }
    map_release(&owners);
}

void flags_apply(LayerBuilder *builder)
{
    uint32_t below = builder->layer.parent;
    const PlannedLayer *parent =
        below == NONE ? NULL : &builder->planner->plan->layers.items[below];
    Survey *survey = &builder->planner->survey;
    const LayerRecipe *recipe = &builder->layer.recipe;
    choose_macros(builder);
    choose_includes(builder);
    vector_each (flag, &recipe->macros)
        if (!parent || !has_word(words_of(&parent->recipe.macros), *flag))
            preprocessor_apply_flag(survey->pp, *flag, false);
    search_set_folders(preprocessor_search(survey->pp), &survey->trace, recipe->includes.items,
                       recipe->includes.count, &survey->dialect->system_folders);
}

/* ---- Names that vary ---- */

typedef VECTOR(Event) Events;

/* The events about varying names in the usual readings of the regions that are not blocked. */
static Events find_varying_events(const Planner *planner, const Numbers *regions)
{
    const Survey *survey = &planner->survey;
    Events found = {0};
    vector_each (region, regions) {
        const Demand *demand = &planner->demands.items[*region];
        if (!demand->units || demand->is_blocked)
            continue;
        const Reading *reading = &survey->readings.items[demand->reading];
        for (const Event *event = reading->events;
             event && event < reading->events + reading->event_count; event++)
            if ((event->kind == EVENT_DEFINE ||
                 (event->kind == EVENT_USE && trace_use_may_vary(event))) &&
                event->macro != NONE && map_has(&survey->scripts->varied, event->subject))
                vector_push(&found, *event);
    }
    return found;
}

void flags_define_stand_ins(LayerBuilder *builder)
{
    Planner *planner = builder->planner;
    Survey *survey = &planner->survey;
    Strings *stand_ins = &builder->layer.recipe.stand_ins;
    Events events = find_varying_events(planner, &planner->demanded);
    Map defined_by_header = {0};
    vector_each (event, &events)
        if (event->kind == EVENT_DEFINE)
            map_add(&defined_by_header, event->subject);
    stand_ins->count = 0;
    vector_each (use, &events) {
        if (map_has(&defined_by_header, use->subject) ||
            survey->trace.defined.items[use->subject] != NONE)
            continue;
        const char *name =
            arena_string(&planner->plan->arena, trace_name_text(&survey->trace, use->subject));
        bool takes_text = survey->trace.macros.items[use->macro].takes_arguments;
        const char *head =
            takes_text ? arena_format(&planner->plan->arena, "%s(text)", name) : name;
        const char *body = takes_text ? "text" : "\"\"";
        vector_push(stand_ins, arena_format(&planner->plan->arena, "%s %s", head, body));
        preprocessor_apply_flag(survey->pp,
                                arena_format(&planner->plan->arena, "-D%s=%s", head, body), false);
    }
    map_release(&defined_by_header);
    vector_release(&events);
}

void flags_end_stand_ins(LayerBuilder *builder)
{
    Planner *planner = builder->planner;
    Survey *survey = &planner->survey;
    Arena *arena = &planner->plan->arena;
    LayerRecipe *recipe = &builder->layer.recipe;
    Events events = find_varying_events(planner, &builder->regions);
    Map listed = {0};
    recipe->varying.count = 0;
    vector_each (use, &events)
        if (use->kind == EVENT_USE && map_add(&listed, use->subject))
            vector_push(&recipe->varying,
                        arena_string(arena, trace_name_text(&survey->trace, use->subject)));
    vector_each (stand_in, &recipe->stand_ins) {
        const char *name = arena_slice(arena, (Slice){*stand_in, strcspn(*stand_in, " (")});
        preprocessor_apply_flag(survey->pp, arena_format(arena, "-U%s", name), false);
        if (!has_word(words_of(&recipe->varying), name))
            *stand_in = NULL;
    }
    vector_keep_if(stand_in, &recipe->stand_ins, *stand_in != NULL);
    map_release(&listed);
    vector_release(&events);
}
