/* Puts matches in order. If only the first few are wanted, it keeps no more than a few, and tells
 * early which matches need not be looked at. */
#include "query/search/finder.h"

#include "base/hash.h"
#include "base/sort.h"

#include <limits.h>

/* Text that is no name at all is near many, and they must not bury its lines. */
enum { MOST_WITH_TYPOS = 20 };

/* One unit of cost weighs as much as four times the uses. */
int ranking_score(int cost, uint32_t uses)
{
    uint64_t root = (uint64_t)MIN(uses, 1U << 30) + 1;
    return (4 * cost) - (63 - __builtin_clzll(root * root));
}

static int compare_slices(Slice left, Slice right)
{
    size_t shared = MIN(left.length, right.length);
    int order = shared ? memcmp(left.data, right.data, shared) : 0;
    return order ? order : COMPARE(left.length, right.length);
}

static int compare_matches(const void *left_item, const void *right_item)
{
    const Match *left = left_item;
    const Match *right = right_item;
    int order = COMPARE(left->tier, right->tier);
    if (!order)
        order = COMPARE(left->score, right->score);
    if (!order)
        order = COMPARE(left->is_by_name, right->is_by_name);
    if (!order)
        order = COMPARE(right->uses, left->uses);
    if (!order)
        order = COMPARE(left->name.length, right->name.length);
    if (!order)
        order = compare_slices(left->name, right->name);
    if (!order)
        order = compare_slices(left->scope, right->scope);
    return order ? order : COMPARE(left->id, right->id);
}

bool ranking_admits(const Ranking *ranking, const Match *match)
{
    return !ranking->has_dropped ||
           compare_matches(match, &ranking->matches.items[ranking->kept - 1]) < 0;
}

void ranking_sort(Ranking *ranking)
{
    vector_merge_sort(&ranking->matches, compare_matches);
    size_t with_typos = 0;
    vector_keep_if(match, &ranking->matches, !match->needs_typo || with_typos++ < MOST_WITH_TYPOS);
    size_t guesses = 0;
    if (ranking->most_guesses)
        vector_keep_if(match, &ranking->matches,
                       !match->is_guess || guesses++ < ranking->most_guesses);
    if (ranking->kept && ranking->matches.count > ranking->kept) {
        ranking->matches.count = ranking->kept;
        ranking->has_dropped = true;
    }
}

void ranking_add(Ranking *ranking, Match match)
{
    match.name.data = arena_slice(&ranking->arena, match.name);
    match.scope.data = arena_slice(&ranking->arena, match.scope);
    vector_push(&ranking->matches, match);
    if (ranking->kept && ranking->matches.count / 2 > ranking->kept)
        ranking_sort(ranking);
}

void ranking_vary(Ranking *ranking)
{
    enum { NAMESAKES_FIRST = 2, FAR_WORSE = 4 * COST_TYPO };
    Map counts = {0};
    VECTOR(Match) later = {0};
    size_t kept = 0;
    int best = INT_MAX - FAR_WORSE;
    vector_each (match, &ranking->matches) {
        best = match->tier == TIER_SCORED ? MIN(best, match->score) : best;
        /* Those that wait do not yield to a name that fits far worse than the best. */
        if (match->score > best + FAR_WORSE)
            break;
        uint32_t count = map_intern(&counts, hash_slice(match->name), 0);
        map_put(&counts, hash_slice(match->name), count + 1);
        if (match->tier == TIER_SCORED && count >= NAMESAKES_FIRST)
            vector_push(&later, *match);
        else
            ranking->matches.items[kept++] = *match;
    }
    vector_each (match, &later)
        ranking->matches.items[kept++] = *match;
    vector_release(&later);
    map_release(&counts);
}

void ranking_release(Ranking *ranking)
{
    vector_release(&ranking->matches);
    arena_release(&ranking->arena);
}
