/* Which symbols a place in the text names. Positions on a command line and links on a page both
 * come here, so they always agree.
 *
 * Occurrences may overlap, as `Size` lies within `operator Size`. One that spells its symbol beats
 * an implicit one, and then the innermost wins. But the class's name in `~Fifo` names both. */
#include "query/core/internal.h"

static bool is_candidate(Query *query, const Occurrence *occurrence, uint32_t offset)
{
    return offset >= occurrence->offset && offset - occurrence->offset < occurrence->length &&
           roles_are_linked(occurrence->roles) && meanings_of(query, occurrence->symbol).count;
}

/* Above zero if `left` has the better claim. */
static int compare_claims(const Occurrence *left, const Occurrence *right)
{
    int order = COMPARE(right->roles & ROLE_IMPLICIT, left->roles & ROLE_IMPLICIT);
    if (!order)
        order = COMPARE(left->offset, right->offset);
    return order ? order : COMPARE(right->length, left->length);
}

void token_hits(Query *query, const Occurrence *occurrences, size_t count, uint32_t offset,
                Hits *hits)
{
    const Occurrence *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (is_candidate(query, &occurrences[i], offset) &&
            (!best || compare_claims(&occurrences[i], best) > 0))
            best = &occurrences[i];

    for (size_t i = 0; best && i < count; i++) {
        const Occurrence *occurrence = &occurrences[i];
        if (!is_candidate(query, occurrence, offset))
            continue;
        EntryList meanings = meanings_of(query, occurrence->symbol);
        bool spells_destructor = meanings.items[0]->symbol.kind == KIND_DESTRUCTOR &&
                                 !(occurrence->roles & ROLE_IMPLICIT);
        if (compare_claims(occurrence, best) == 0 || spells_destructor)
            for (size_t k = 0; k < meanings.count; k++)
                vector_push(hits, hit_of(NULL, occurrence, meanings.items[k]));
    }
}
