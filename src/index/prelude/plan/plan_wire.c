/* Encodes a plan's inputs for the worker that makes it, and its results for the driver. */
#include "index/prelude/plan/plan.h"

static void put_words(Buffer *out, Words words)
{
    wire_put_number(out, words.count);
    for (size_t i = 0; i < words.count; i++)
        wire_put_string(out, words.items[i]);
}

static Words take_words(Reader *reader, Arena *arena)
{
    size_t count = wire_count(reader);
    const char **items = (const char **)arena_allocate(arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = wire_string(reader);
    return (Words){items, count};
}

void plan_encode_inputs(const Plan *plan, Buffer *out)
{
    wire_put_number(out, plan->at_any_cost);
    put_words(out, plan->banned);
    put_words(out, plan->fixed);
    wire_put_number(out, plan->units.count);
    vector_each (unit, &plan->units) {
        wire_put_string(out, unit->file);
        put_words(out, unit->macros);
        put_words(out, unit->includes);
        put_words(out, unit->forced);
        put_words(out, unit->shunned);
    }
}

bool plan_decode_inputs(Plan *plan, Slice bytes)
{
    Reader reader = wire_reader(bytes);
    plan->at_any_cost = wire_number(&reader) != 0;
    plan->banned = take_words(&reader, &plan->arena);
    plan->fixed = take_words(&reader, &plan->arena);
    for (size_t left = wire_count(&reader); left; left--) {
        PlannedUnit unit = {.file = wire_string(&reader)};
        unit.macros = take_words(&reader, &plan->arena);
        unit.includes = take_words(&reader, &plan->arena);
        unit.forced = take_words(&reader, &plan->arena);
        unit.shunned = take_words(&reader, &plan->arena);
        vector_push(&plan->units, unit);
    }
    return wire_done(&reader);
}

/* An index is written plus one, so that NONE is 0. */
void plan_encode_results(const Plan *plan, Buffer *out)
{
    wire_put_number(out, plan->layers.count);
    vector_each (layer, &plan->layers) {
        wire_put_number(out, layer->parent + 1U);
        wire_put_number(out, layer->tokens);
        for (size_t i = 0; i < RECIPE_LISTS; i++)
            wire_put_strings(out, &layer->recipe.lists[i]);
    }
    wire_put_number(out, plan->units.count);
    vector_each (unit, &plan->units) {
        wire_put_number(out, unit->layer + 1U);
        wire_put_number(out, unit->tokens);
        wire_put_number(out, unit->plain_tokens);
        wire_put_number(out, unit->affinity);
    }
    wire_put_strings(out, &plan->notes);
}

bool plan_decode_results(Plan *plan, Slice bytes)
{
    Reader reader = wire_reader(bytes);
    for (size_t left = wire_count(&reader); left; left--) {
        PlannedLayer layer = {.parent = wire_index(&reader, plan->layers.count + 1) - 1};
        layer.tokens = wire_number(&reader);
        for (size_t i = 0; i < RECIPE_LISTS; i++)
            wire_strings(&reader, &layer.recipe.lists[i]);
        vector_push(&plan->layers, layer);
    }
    for (size_t left = wire_count(&reader); left; left--) {
        PlannedUnit unit = {.layer = wire_index(&reader, plan->layers.count + 1) - 1};
        unit.tokens = wire_number(&reader);
        unit.plain_tokens = wire_number(&reader);
        unit.affinity = wire_u32(&reader);
        vector_push(&plan->units, unit);
    }
    wire_strings(&reader, &plan->notes);
    return wire_done(&reader);
}
