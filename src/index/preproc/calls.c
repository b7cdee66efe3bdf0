/* Notes which definitions each macro call in a file reaches, as a MacroCall (facts/bindings.h). A
 * call in another's arguments is part of that one.
 *
 * The sharing check lets a few uses meet another macro than a plain parse would: see UseKind. A
 * call with such a use is *open*. It goes into the trace, and each unit's replay says what its open
 * names mean. Linux has thousands, since `inline` leads to an attribute, and nearly every unit
 * agrees with its prelude about them. So the prelude gives their facts too, in a part of their own
 * that counts only for a unit that agrees. A unit that does not gives the facts itself. */
#include "index/preproc/state.h"

/* A directive may stand among the arguments of a call in the code. */
static CallNotes *current_call(Preprocessor *pp)
{
    return &pp->calls.notes[pp->in_directive];
}

/* NULL if there is no call to take notes on. */
static CallNotes *open_call(Preprocessor *pp)
{
    CallNotes *call = current_call(pp);
    return call->is_open && !pp->calls.is_paused ? call : NULL;
}

void pp_begin_call(Preprocessor *pp, const PpToken *name)
{
    CallNotes *call = current_call(pp);
    if (!pp->harvest || pp->calls.is_paused ||
        (call->is_open && (name->file != call->file || name->offset < call->end)))
        return;
    pp_end_call(pp);
    call->is_open = true;
    call->is_lost = false;
    call->file = name->file;
    call->offset = name->offset;
    call->end = name->offset + name->length;
    call->part = pp->part;
    call->serial = ++pp->calls.serial;
    call->counts = 0;
    call->names.count = 0;
    bindings_clear(&call->bindings);
}

void pp_extend_call(Preprocessor *pp, const PpToken *last)
{
    CallNotes *call = open_call(pp);
    if (call && pp_is_in_file(last) && last->file == call->file)
        call->end = MAX(call->end, last->offset + last->length);
    else if (call)
        call->is_lost |= last->kind == TOKEN_END;
}

void pp_skip_in_call(Preprocessor *pp, uint32_t start, const PpToken *next)
{
    CallNotes *call = open_call(pp);
    if (!call)
        return;
    /* The text of a call is read from one file. */
    call->is_lost |= next->file != call->file || start < call->offset || next->offset < start;
    vector_push(&call->bindings.gaps, start - call->offset);
    vector_push(&call->bindings.gaps, next->offset - call->offset);
}

void pp_count_in_call(Preprocessor *pp)
{
    CallNotes *call = open_call(pp);
    if (call)
        call->counts++;
}

/* What the compiler works out by itself, as for __has_builtin, stays as it is written. */
static bool is_compiler_test(const Trace *trace, const Macro *macro)
{
    const char *name = trace_name_text(trace, macro->name);
    return string_starts_with(name, "__has_") || string_starts_with(name, "__is_") ||
           string_starts_with(name, "__refscope_");
}

static void add_binding(Preprocessor *pp, Bindings *bindings, uint32_t index)
{
    const Macro *macro = &pp->trace->macros.items[index];
    if (macro->origin == ORIGIN_TREE)
        vector_push(&bindings->in_tree, binding_key(macro->id));
    else if (macro->origin == ORIGIN_SYSTEM)
        vector_push(&bindings->outside,
                    map_pair(binding_key(macro->id), binding_digest(macro->meaning)));
    else if (macro->origin == ORIGIN_COMMAND)
        vector_push(&bindings->flags, pp_definition(pp, index));
    else if (!is_compiler_test(pp->trace, macro))
        vector_push(&bindings->built_in, pp_definition(pp, index));
}

void pp_bind(Preprocessor *pp, uint32_t name, UseKind use)
{
    CallNotes *call = open_call(pp);
    uint32_t macro = pp->trace->defined.items[name];
    if (!call)
        return;
    if (use >= USE_BARE) {
        if (macro != NONE && pp_is_new_in_call(pp, macro, call->serial))
            add_binding(pp, &call->bindings, macro);
        return;
    }
    vector_each (known, &call->names)
        if (known->name == name && known->use == use)
            return;
    vector_push(&call->names, (OpenName){name, macro, use});
}

static void harvest_call(Preprocessor *pp, uint32_t file, MacroCall call, Bindings *bindings)
{
    if (!bindings_count(bindings))
        return;
    buffer_set_length(&pp->scratch, 0);
    bindings_encode(bindings, &pp->scratch);
    call.bindings =
        (Slice){arena_slice(&pp->harvest->arena, buffer_slice(&pp->scratch)), pp->scratch.length};
    vector_push(&harvest_file(pp->harvest, file)->macro_calls, call);
}

/* Calls are of one group if they have the same open names, and nothing between them could have
 * changed a macro. Then a replay that agrees about the first agrees about all. */
static CallGroup *group_of(Preprocessor *pp, const CallNotes *call, uint32_t counts)
{
    Trace *trace = pp->trace;
    uint64_t key = hash_add_slice(map_pair(pp->epoch, (uint32_t)trace->replaced.count),
                                  table_bytes(&call->names));
    uint32_t fresh = (uint32_t)trace->call_groups.count;
    uint32_t at = counts ? fresh : map_intern(&pp->calls.groups, key, fresh);
    if (at == fresh) {
        vector_push(&trace->call_groups,
                    (CallGroup){(uint32_t)trace->open_names.count, (uint32_t)call->names.count,
                                NONE, call->part, NONE, counts});
        table_copy(&trace->open_names, &call->names);
        pp_add_event(pp, EVENT_CALLS, at, NONE);
    }
    return &trace->call_groups.items[at];
}

static void trace_call(Preprocessor *pp, CallNotes *call, uint32_t counts)
{
    Trace *trace = pp->trace;
    CallGroup *group = group_of(pp, call, counts);
    buffer_set_length(&pp->scratch, 0);
    bindings_encode(&call->bindings, &pp->scratch);
    vector_push(&trace->open_calls, (TracedCall){call->file, call->offset, call->end - call->offset,
                                                 (uint32_t)trace->strings.count,
                                                 (uint32_t)pp->scratch.length, group->last_call});
    group->last_call = (uint32_t)trace->open_calls.count - 1;
    table_add(&trace->strings, buffer_slice(&pp->scratch));
}

void pp_end_call(Preprocessor *pp)
{
    CallNotes *call = open_call(pp);
    if (!call)
        return;
    call->is_open = false;
    if (call->is_lost)
        return;
    uint32_t counts = pp->frames.count == 1 && call->file == pp->main_file ? call->counts : 0;
    if (call->names.count || (counts && pp->traces_uses)) {
        trace_call(pp, call, counts);
        return;
    }
    call->bindings.has_counter = counts;
    call->bindings.counter = pp->trace->counter - counts;
    harvest_call(pp, call->file,
                 (MacroCall){call->offset, call->end - call->offset, .part = call->part},
                 &call->bindings);
}

/* ---- Open calls ---- */

void preprocessor_add_calls(Preprocessor *pp, const CallGroup *group, const uint32_t *macros,
                            size_t macro_count, uint32_t counter, uint32_t part)
{
    const Trace *trace = pp->trace;
    Bindings *bindings = &pp->calls.notes[0].bindings;
    for (uint32_t at = group->last_call; at != NONE; at = trace->open_calls.items[at].previous) {
        const TracedCall *call = &trace->open_calls.items[at];
        bindings_decode((Slice){trace->strings.items + call->bindings, call->bindings_length},
                        call->length, bindings);
        for (size_t i = 0; i < macro_count; i++)
            add_binding(pp, bindings, macros[i]);
        bindings->has_counter = group->counts;
        bindings->counter = counter - group->counts;
        harvest_call(pp, call->file, (MacroCall){call->offset, call->length, .part = part},
                     bindings);
    }
}

/* Each unit has a macro of its own for a name that gives text. */
static bool list_own_macros(const Trace *trace, const CallGroup *group, Numbers *macros)
{
    macros->count = 0;
    for (uint32_t i = 0; i < group->name_count; i++) {
        const OpenName *name = &trace->open_names.items[group->first_name + i];
        if (name->use == USE_TEXT)
            return false;
        if (name->macro != NONE)
            vector_push(macros, name->macro);
    }
    return !group->counts;
}

void preprocessor_share_calls(Preprocessor *pp, size_t first_group)
{
    Trace *trace = pp->trace;
    Numbers macros = {0};
    for (size_t i = first_group; i < trace->call_groups.count; i++) {
        CallGroup *group = &trace->call_groups.items[i];
        if (!list_own_macros(trace, group, &macros))
            continue;
        Part part = trace->parts.items[group->text_part];
        group->shared_part = (uint32_t)trace->parts.count;
        vector_push(&trace->parts, part);
        preprocessor_add_calls(pp, group, macros.items, macros.count, 0, group->shared_part);
    }
    vector_release(&macros);
}

void pp_release_calls(Preprocessor *pp)
{
    for (size_t i = 0; i < COUNT_OF(pp->calls.notes); i++) {
        bindings_release(&pp->calls.notes[i].bindings);
        vector_release(&pp->calls.notes[i].names);
    }
    map_release(&pp->calls.groups);
}
