/* Several headers may repeat one typedef, and each is a symbol of its own. The compiler ties a use
 * to whichever it read last, which differs with the order of a unit's includes and with its
 * prelude. So after the walk, such a use is given all those that its file includes by itself. */
#include "index/front/clang/walk/scopes.h"
#include "index/front/clang/walk/sharing.h"

typedef struct {
    SymbolId id, open;
    uint32_t flags, home;
} TypedefForm;

typedef struct {
    Extractor *extractor;
    VECTOR(TypedefForm) forms;
    Chains by_open;
    Map repeated; /* by the id of each repeated form, and by their open one: one of the forms */
} Typedefs;

static void add_form(Typedefs *all, SymbolKind kind, TypedefForm form)
{
    if (kind != KIND_TYPEDEF || form.id == form.open)
        return;
    chains_each (at, &all->by_open, form.open) {
        assert(all->forms.items);
        if (all->forms.items[at].id == form.id)
            return;
        map_put(&all->repeated, all->forms.items[at].id, at);
        map_put(&all->repeated, form.open, at);
        map_put(&all->repeated, form.id, at);
    }
    vector_push(&all->forms, form);
    chains_add(&all->by_open, form.open);
}

static void settle_use(Typedefs *all, Facts *facts, size_t index, SymbolId open)
{
    Extractor *extractor = all->extractor;
    Occurrence use = facts->occurrences.items[index];
    Symbol symbol = *harvest_find_symbol(extractor->harvest, use.symbol);
    bool is_first = true;
    chains_each (at, &all->by_open, open) {
        const TypedefForm *form = &all->forms.items[at];
        if (!part_sees(extractor, use.part, form->home))
            continue;
        use.symbol = symbol.id = form->id;
        symbol.flags = form->flags;
        harvest_symbol(extractor->harvest, symbol);
        if (is_first)
            facts->occurrences.items[index] = use;
        else
            vector_push(&facts->occurrences, use);
        is_first = false;
    }
}

void settle_typedefs(Extractor *extractor)
{
    Typedefs all = {.extractor = extractor};
    vector_each (row, &extractor->record->names)
        add_form(&all, (SymbolKind)row->kind,
                 (TypedefForm){row->id, row->open, row->flags, row->home});
    vector_each (declared, &extractor->scope_entries) {
        const Entity *entity = declared->entity;
        add_form(
            &all, entity->symbol.kind,
            (TypedefForm){entity->symbol.id, entity->open, entity->symbol.flags, entity->home});
    }
    vector_each (facts, &extractor->harvest->files) {
        for (size_t i = 0, end = all.repeated.count ? facts->occurrences.count : 0; i < end; i++) {
            uint32_t form = map_get(&all.repeated, facts->occurrences.items[i].symbol);
            if (form != NONE && (facts->occurrences.items[i].roles & (ROLE_USE | ROLE_EXPANDED)))
                settle_use(&all, facts, i, all.forms.items[form].open);
        }
    }
    vector_release(&all.forms);
    chains_release(&all.by_open);
    map_release(&all.repeated);
}
