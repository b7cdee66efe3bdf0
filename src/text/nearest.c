#include "text/nearest.h"

#include "base/memory.h"

#include <ctype.h>

enum { LONGEST = 100, BYTES_PER_FAULT = 4, MOST_FAULTS = 3 };

static bool is_same(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

static size_t distance_between(Slice a, Slice b)
{
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            row[j] = row[j - 1] + 1;
            if (i == 0)
                continue;
            size_t replaced = above[j - 1] + !is_same(a.data[i - 1], b.data[j - 1]);
            row[j] = MIN(row[j], above[j] + 1);
            row[j] = MIN(row[j], replaced);
            if (i > 1 && j > 1 && is_same(a.data[i - 1], b.data[j - 2]) &&
                is_same(a.data[i - 2], b.data[j - 1]) && rows[(i + 1) % 3][j - 2] < row[j])
                row[j] = rows[(i + 1) % 3][j - 2] + 1;
        }
    }
    return rows[a.length % 3][b.length];
}

void nearest_offer(Nearest *nearest, const char *candidate)
{
    Slice word = slice_of(candidate);
    if (word.length > LONGEST || nearest->typed.length > LONGEST)
        return;
    size_t distance = distance_between(nearest->typed, word);
    size_t allowed = (nearest->typed.length + 1) / BYTES_PER_FAULT;
    if (distance <= MIN(allowed, MOST_FAULTS) && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
