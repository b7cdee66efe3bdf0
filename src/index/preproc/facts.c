/* Adds the definitions and uses of macros to the harvest. A use within a macro's body has that
 * macro as its container. */
#include "index/preproc/state.h"

static SymbolId macro_symbol(Preprocessor *pp, uint32_t macro)
{
    const Macro *known = &pp->trace->macros.items[macro];
    KnownMacro *slot = pp_known_macro(pp, macro);
    if (!slot->is_harvested) {
        const char *name =
            arena_string(&pp->harvest->arena, trace_name_text(pp->trace, known->name));
        harvest_symbol(pp->harvest, (Symbol){known->id, KIND_MACRO, 0, name, name});
        slot->is_harvested = true;
    }
    return known->id;
}

void pp_harvest_definition(Preprocessor *pp, const FileFrame *frame, const Directive *directive,
                           uint32_t macro)
{
    SymbolId id = macro_symbol(pp, macro);
    Facts *facts = harvest_file(pp->harvest, frame->file);
    Token word = directive->word;
    vector_push(&facts->occurrences,
                (Occurrence){word.offset, word.length, ROLE_DEFINITION, pp->part, id, 0});
    vector_push(&facts->details, (Detail){.offset = word.offset,
                                          .start = directive->hash,
                                          .end = directive->last,
                                          .part = pp->part,
                                          .symbol = id,
                                          .signature = ""});
    if (frame->file == pp->main_file)
        return;
    Symbol open = *harvest_find_symbol(pp->harvest, id);
    open.id = symbol_id_of_name(slice_of(open.name));
    open.flags = SYMBOL_OPEN;
    harvest_symbol(pp->harvest, open);
    vector_push(&facts->relations, (Relation){RELATION_TWIN, pp->part, id, .to = open.id});
}

/* The macros through which libclang gives another compiler's answers are no part of the code. */
static bool is_part_of_pose(const Preprocessor *pp, uint32_t macro)
{
    return string_starts_with(trace_name_text(pp->trace, pp->trace->macros.items[macro].name),
                              "__refscope_");
}

void pp_harvest_use(Preprocessor *pp, const PpToken *token, uint32_t macro)
{
    /* A name that is pasted, or spelled in a flag, is anchored where its macro was called. */
    bool implicit = token->is_pasted || token->file == NONE;
    const PpToken *anchor = implicit ? &pp->call : token;
    if (!pp->harvest || anchor->file == NONE || (implicit && is_part_of_pose(pp, macro)))
        return;
    /* Whether a system header meets a denial depends on the order: see trace_use_ignores. */
    if (pp->trace->macros.items[macro].is_denial && !pp->trace->files.items[anchor->file].in_tree)
        return;
    uint64_t key =
        hash_add_number(map_pair(anchor->file, anchor->offset), map_pair(macro, pp->part));
    if ((implicit || token->owner != NONE) && !map_add(&pp->harvested_uses, key))
        return;
    if (!implicit && pp_use_kind(pp, token) == USE_ATTRIBUTE) {
        pp_add_site(pp, (TraceSite){token->name, token->file, token->offset, token->owner,
                                    .use = USE_ATTRIBUTE});
        return;
    }
    Occurrence use = {
        anchor->offset, anchor->length,          ROLE_USE | (implicit ? ROLE_IMPLICIT : 0),
        pp->part,       macro_symbol(pp, macro), 0};
    if (anchor->owner != NONE)
        use.container = macro_symbol(pp, anchor->owner);
    vector_push(&harvest_file(pp->harvest, anchor->file)->occurrences, use);
}

static SymbolId container_symbol(Preprocessor *pp, const Container *container)
{
    if (container->id && !harvest_find_symbol(pp->harvest, container->id)) {
        Arena *arena = &pp->harvest->arena;
        harvest_symbol(
            pp->harvest,
            (Symbol){container->id, container->kind, container->flags,
                     arena_string(arena, trace_name_text(pp->trace, container->name)),
                     arena_string(arena, trace_name_text(pp->trace, container->qualified))});
    }
    return container->id;
}

void preprocessor_add_use(Preprocessor *pp, TraceSite site, uint32_t macro, uint32_t part)
{
    if (!map_add(&pp->harvested_uses, hash_add_number(map_pair(site.file, site.offset), macro)))
        return;
    Occurrence use = {site.offset,
                      pp->trace->names.items[site.name].length,
                      ROLE_USE,
                      part,
                      macro_symbol(pp, macro),
                      container_symbol(pp, &site.container)};
    if (site.owner != NONE)
        use.container = macro_symbol(pp, site.owner);
    vector_push(&harvest_file(pp->harvest, site.file)->occurrences, use);
}

/* Where `places` has the macros of a file, in the order of their offsets. */
static Range sorted_macros(Preprocessor *pp, uint32_t file)
{
    const Macro *macros = pp->trace->macros.items;
    while (pp->macros_by_file.next.count < pp->trace->macros.count) {
        chains_add(&pp->macros_by_file, macros[pp->macros_by_file.next.count].file);
        map_release(&pp->sorted_by_file);
    }
    uint32_t at = map_intern(&pp->sorted_by_file, file, (uint32_t)pp->sorted.count);
    if (at == pp->sorted.count) {
        uint32_t start = (uint32_t)pp->places.count;
        chains_each (macro, &pp->macros_by_file, file)
            vector_push(&pp->places, map_pair(macros[macro].offset, macro));
        if (pp->places.count > start)
            array_sort(pp->places.items + start, pp->places.count - start, sizeof(uint64_t),
                       compare_u64);
        vector_push(&pp->sorted, (Range){start, (uint32_t)pp->places.count});
    }
    return pp->sorted.items[at];
}

SymbolId preprocessor_macro_at(Preprocessor *pp, uint32_t file, uint32_t offset)
{
    Range range = sorted_macros(pp, file);
    uint32_t after = range.start;
    while (after < range.end) {
        uint32_t middle = after + ((range.end - after) / 2);
        if (pp->places.items[middle] <= map_pair(offset, NONE))
            after = middle + 1;
        else
            range.end = middle;
    }
    if (after == range.start)
        return 0;
    uint32_t macro = (uint32_t)pp->places.items[after - 1];
    const Macro *known = &pp->trace->macros.items[macro];
    return offset - known->offset < known->length ? macro_symbol(pp, macro) : 0;
}
