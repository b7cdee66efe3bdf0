#include "index/shards/deal.h"

enum { SHARDS_IN_A_BAND = 8 };

static int compare_numbers(const void *left, const void *right)
{
    return COMPARE(((const DealtUnit *)left)->unit, ((const DealtUnit *)right)->unit);
}

static int compare_places_in_line(const void *left, const void *right)
{
    const DealtUnit *a = left;
    const DealtUnit *b = right;
    return a->order != b->order ? COMPARE(a->order, b->order) : compare_numbers(a, b);
}

/* Keeps the units whose middles fall in the stretches from `first` up to `end`, of `count`. */
static void keep_stretches(DealtUnits *line, unsigned first, unsigned end, unsigned count)
{
    vector_sort(line, compare_places_in_line);
    double total = 0;
    vector_each (unit, line)
        total += (double)unit->cost;
    size_t kept = 0;
    double before = 0;
    vector_each (unit, line) {
        double stretch = (before + ((double)unit->cost / 2)) / total * count;
        before += (double)unit->cost;
        if (stretch >= first && stretch < end)
            line->items[kept++] = *unit;
    }
    line->count = kept;
    vector_sort(line, compare_numbers);
}

static unsigned band_start(ShardPlace shard)
{
    return shard.number - (shard.number % SHARDS_IN_A_BAND);
}

static unsigned band_end(ShardPlace shard)
{
    return MIN(band_start(shard) + SHARDS_IN_A_BAND, shard.count);
}

void deal_band(ShardPlace shard, DealtUnits *line)
{
    keep_stretches(line, band_start(shard), band_end(shard), shard.count);
}

void deal_within_band(ShardPlace shard, DealtUnits *line)
{
    unsigned own = shard.number - band_start(shard);
    keep_stretches(line, own, own + 1, band_end(shard) - band_start(shard));
}
