/* facts_settle: what can be decided only when all units have given their facts about a file. */
#include "facts/model.h"

#include "base/sort.h"

static void settle_candidates(Facts *facts)
{
    enum { UNDECIDED, DECIDED };
    Map tokens = {0};
    vector_each (occurrence, &facts->occurrences)
        if (occurrence->roles & ROLE_CANDIDATE)
            map_put(&tokens, occurrence->offset, UNDECIDED);
    if (!tokens.count)
        return;
    vector_each (occurrence, &facts->occurrences)
        if (!(occurrence->roles & (ROLE_CANDIDATE | ROLE_IMPLICIT | ROLE_EXPANDED)) &&
            map_has(&tokens, occurrence->offset))
            map_put(&tokens, occurrence->offset, DECIDED);
    size_t kept = 0;
    vector_each (occurrence, &facts->occurrences) {
        if ((occurrence->roles & ROLE_CANDIDATE) && map_get(&tokens, occurrence->offset) == DECIDED)
            continue;
        occurrence->roles &= ~(uint32_t)ROLE_CANDIDATE;
        facts->occurrences.items[kept++] = *occurrence;
    }
    facts->occurrences.count = kept;
    map_release(&tokens);
}

typedef struct {
    uint32_t offset;
    bool is_implicit;
    Symbol *symbol;
} Defined;
typedef VECTOR(Defined) Definitions;

static int compare_definitions(const void *left_item, const void *right_item)
{
    const Defined *left = left_item;
    const Defined *right = right_item;
    if (left->offset != right->offset)
        return COMPARE(left->offset, right->offset);
    int order = strcmp(left->symbol->qualified, right->symbol->qualified);
    return order ? order : COMPARE(left->symbol->id, right->symbol->id);
}

/* A token in a macro's body is left out, as each expansion makes something else of it. */
static Definitions list_definitions(Facts *facts)
{
    Definitions definitions = {0};
    vector_each (occurrence, &facts->occurrences) {
        if (!(occurrence->roles & ROLE_DEFINITION))
            continue;
        Symbol *symbol = (Symbol *)facts_symbol(facts, occurrence->symbol);
        const Symbol *container = facts_symbol(facts, occurrence->container);
        if (symbol && !(symbol->flags & SYMBOL_LOCAL) && symbol->kind != KIND_MACRO &&
            (!container || container->kind != KIND_MACRO))
            vector_push(&definitions,
                        (Defined){occurrence->offset, occurrence->roles & ROLE_IMPLICIT, symbol});
    }
    vector_sort_unique(&definitions, compare_definitions);
    return definitions;
}

/* `twice(size_t n)` has one id where size_t is 32 bits wide, and another where it is 64. */
static bool is_same_function(const Defined *left, const Defined *right)
{
    return left->offset == right->offset &&
           (left->symbol->flags & right->symbol->flags & SYMBOL_SOLE_AT_NAME) &&
           string_equal(left->symbol->qualified, right->symbol->qualified);
}

static void replace_id(SymbolId *id, const Map *replaced, const Definitions *definitions)
{
    uint32_t at = *id ? map_get(replaced, *id) : NONE;
    if (at != NONE)
        *id = definitions->items[at].symbol->id;
}

/* The lowest id stays. Each other one becomes an open symbol that stands for it, so that what
 * other files say of that id counts too. Only the definitions that stay are left in the list. */
static void merge_functions(Facts *facts, Definitions *definitions)
{
    Map replaced = {0};
    RelationRows twins = {0};
    size_t kept = 0;
    vector_each (defined, definitions) {
        if (!kept || !is_same_function(&definitions->items[kept - 1], defined)) {
            definitions->items[kept++] = *defined;
            continue;
        }
        Symbol *staying = definitions->items[kept - 1].symbol;
        staying->flags |= defined->symbol->flags & ~(uint32_t)SYMBOL_OPEN;
        defined->symbol->flags |= SYMBOL_OPEN;
        map_put(&replaced, defined->symbol->id, (uint32_t)kept - 1);
        vector_push(&twins, (Relation){RELATION_TWIN, 0, staying->id, .to = defined->symbol->id});
    }
    definitions->count = kept;
    if (!twins.count)
        return;
    vector_each (occurrence, &facts->occurrences) {
        replace_id(&occurrence->symbol, &replaced, definitions);
        replace_id(&occurrence->container, &replaced, definitions);
    }
    vector_each (detail, &facts->details)
        replace_id(&detail->symbol, &replaced, definitions);
    vector_each (relation, &facts->relations) {
        replace_id(&relation->from, &replaced, definitions);
        replace_id(&relation->to, &replaced, definitions);
    }
    vector_each (twin, &twins)
        vector_push(&facts->relations, *twin);
    vector_release(&twins);
    map_release(&replaced);
}

/* A macro may define several things by one argument, such as a field in each of two structs. None
 * can be deleted without the others, so they need each other in a ring. */
static void tie_shared_tokens(Facts *facts, Definitions *definitions)
{
    vector_keep_if(defined, definitions, !defined->is_implicit);
    const Defined *items = definitions->items;
    for (size_t i = 0, first = 0; i < definitions->count; i++) {
        if (items[first].offset != items[i].offset)
            first = i;
        bool is_last = i + 1 == definitions->count || items[i + 1].offset != items[i].offset;
        const Defined *next = &items[is_last ? first : i + 1];
        if (next != &items[i])
            vector_push(&facts->relations,
                        (Relation){RELATION_NEEDS, 0, items[i].symbol->id, .to = next->symbol->id});
    }
}

void facts_settle(Facts *facts)
{
    settle_candidates(facts);
    facts_normalize(facts);
    Definitions definitions = list_definitions(facts);
    merge_functions(facts, &definitions);
    tie_shared_tokens(facts, &definitions);
    vector_release(&definitions);
}
