/* Patience diff: pair the equal lines at both ends, then the longest ordered run of lines that each
 * side has just once, and do the same between those. */
#include "text/diff.h"

#include "base/hash.h"
#include "base/map.h"

enum { DEEPEST = 16, REPEATED = NONE - 1 };

typedef struct {
    uint32_t old_line, new_line;
} Pair;

typedef VECTOR(Pair) Pairs;

typedef struct {
    Hashes olds, news;
    Diff diff;
} Differ;

static void hash_lines(Slice text, Hashes *hashes, Numbers *twins)
{
    Numbers starts = {0};
    lines_find(text, &starts);
    for (uint32_t line = 0; line + 1 < starts.count; line++)
        vector_push(hashes, hash_slice(lines_text(text, &starts, line)));
    vector_fill(twins, hashes->count, NONE);
    vector_release(&starts);
}

static bool pair_if_equal(Differ *differ, Pair pair)
{
    if (differ->olds.items[pair.old_line] != differ->news.items[pair.new_line])
        return false;
    differ->diff.new_of_old.items[pair.old_line] = pair.new_line;
    differ->diff.old_of_new.items[pair.new_line] = pair.old_line;
    return true;
}

static Map find_lines(const Hashes *hashes, uint32_t start, uint32_t end)
{
    Map lines = {0};
    for (uint32_t line = start; line < end; line++)
        if (map_intern(&lines, hashes->items[line], line) != line)
            map_put(&lines, hashes->items[line], REPEATED);
    return lines;
}

static Pairs unique_pairs(const Differ *differ, Pair start, Pair end)
{
    Map olds = find_lines(&differ->olds, start.old_line, end.old_line);
    Map news = find_lines(&differ->news, start.new_line, end.new_line);
    Pairs pairs = {0};
    for (uint32_t line = start.old_line; line < end.old_line; line++) {
        uint32_t twin = map_get(&news, differ->olds.items[line]);
        if (twin < REPEATED && map_get(&olds, differ->olds.items[line]) == line)
            vector_push(&pairs, (Pair){line, twin});
    }
    map_release(&olds);
    map_release(&news);
    return pairs;
}

/* Gives the longest run of `pairs` whose new lines rise, from its last to its first. */
static Pairs longest_run(const Pairs *pairs)
{
    uint32_t *tails = memory_allocate(pairs->count + 1, sizeof *tails);
    uint32_t *before = memory_allocate(pairs->count + 1, sizeof *before);
    size_t length = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        size_t low = 0;
        for (size_t high = length; low < high;) {
            size_t middle = low + ((high - low) / 2);
            if (pairs->items[tails[middle]].new_line < pairs->items[i].new_line)
                low = middle + 1;
            else
                high = middle;
        }
        before[i] = low ? tails[low - 1] : NONE;
        tails[low] = i;
        length = MAX(length, low + 1);
    }
    Pairs run = {0};
    for (uint32_t at = length ? tails[length - 1] : NONE; at < pairs->count; at = before[at])
        vector_push(&run, pairs->items[at]);
    free(tails);
    free(before);
    return run;
}

static bool has_both_sides(Pair start, Pair end)
{
    return start.old_line < end.old_line && start.new_line < end.new_line;
}

static void pair_between(Differ *differ, Pair start, Pair end, unsigned depth)
{
    while (has_both_sides(start, end) && pair_if_equal(differ, start))
        start = (Pair){start.old_line + 1, start.new_line + 1};
    while (has_both_sides(start, end) &&
           pair_if_equal(differ, (Pair){end.old_line - 1, end.new_line - 1}))
        end = (Pair){end.old_line - 1, end.new_line - 1};
    if (!has_both_sides(start, end) || depth == DEEPEST)
        return;
    Pairs pairs = unique_pairs(differ, start, end);
    Pairs anchors = longest_run(&pairs);
    vector_each (anchor, &anchors) {
        pair_between(differ, *anchor, end, depth + 1);
        end = *anchor;
    }
    if (anchors.count)
        pair_between(differ, start, end, depth + 1);
    vector_release(&pairs);
    vector_release(&anchors);
}

Diff diff_lines(Slice old_text, Slice new_text)
{
    Differ differ = {0};
    hash_lines(old_text, &differ.olds, &differ.diff.new_of_old);
    hash_lines(new_text, &differ.news, &differ.diff.old_of_new);
    pair_between(&differ, (Pair){0, 0},
                 (Pair){(uint32_t)differ.olds.count, (uint32_t)differ.news.count}, 0);
    vector_release(&differ.olds);
    vector_release(&differ.news);
    return differ.diff;
}

void diff_release(Diff *diff)
{
    vector_release(&diff->new_of_old);
    vector_release(&diff->old_of_new);
}
