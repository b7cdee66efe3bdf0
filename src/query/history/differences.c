/* Says what differs between two versions of one symbol. */
#include "query/history/internal.h"

/* A figure that only one side knows, as after an error, is not known to differ. */
static bool figures_differ(const char *old, const char *new)
{
    return old && new && !string_equal(old, new);
}

static bool flags_differ(const Snapshot *old, const Snapshot *new, uint32_t flag)
{
    return (old->flags ^ new->flags) & flag;
}

static const char *or_none(const char *list)
{
    return list ? list : "none";
}

/* A function's id follows what C++ puts into its name for the linker: its linkage, the inline
 * namespaces around it, and its parameters' types behind any typedef. */
static bool linker_names_differ(const Snapshot *old, const Snapshot *new)
{
    return old->id != new->id && old->kind == KIND_FUNCTION && old->compiler == new->compiler &&
           !((old->flags | new->flags) & (SYMBOL_INTERNAL | SYMBOL_BY_NAME));
}

bool snapshots_are_alike(const Snapshot *old, const Snapshot *new)
{
    return !linker_names_differ(old, new) && old->head == new->head && old->body == new->body &&
           old->tables == new->tables && old->role == new->role &&
           !figures_differ(old->value, new->value) && !figures_differ(old->size, new->size) &&
           !figures_differ(old->field_offset, new->field_offset) &&
           !figures_differ(or_none(old->virtual_methods), or_none(new->virtual_methods)) &&
           !flags_differ(old, new, SYMBOL_VIRTUAL | SYMBOL_EXPORTED);
}

static void compare_figures(const char *what, const char *old, const char *new,
                            Differences *differences)
{
    if (figures_differ(old, new))
        vector_push(differences, (Difference){what, NULL, old, new});
}

static const char *yes_if(uint32_t flag)
{
    return flag ? "yes" : "no";
}

void differences_find(Query *old_query, const Snapshot *old, Query *new_query, const Snapshot *new,
                      Arena *arena, Differences *differences)
{
    if (old->head != new->head)
        vector_push(differences, (Difference){"signature", NULL, old->signature, new->signature});
    else if (linker_names_differ(old, new))
        vector_push(differences, (Difference){.what = "linker-name"});
    compare_figures("defined", yes_if(old->role == SNAPSHOT_DEFINITION),
                    yes_if(new->role == SNAPSHOT_DEFINITION), differences);
    compare_figures("virtual", yes_if(old->flags & SYMBOL_VIRTUAL),
                    yes_if(new->flags &SYMBOL_VIRTUAL), differences);
    compare_figures("exported", yes_if(old->flags & SYMBOL_EXPORTED),
                    yes_if(new->flags &SYMBOL_EXPORTED), differences);
    compare_figures("size", old->size, new->size, differences);
    compare_figures("offset", old->field_offset, new->field_offset, differences);
    compare_figures("virtual-methods", or_none(old->virtual_methods), or_none(new->virtual_methods),
                    differences);
    size_t before_body = differences->count;
    compare_figures("value", old->value, new->value, differences);

    table_differences_find(old_query, old, new_query, new, arena, differences);
    if (old->body != new->body && differences->count == before_body)
        vector_push(differences, (Difference){.what = "body"});
}
