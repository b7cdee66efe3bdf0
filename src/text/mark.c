#include "text/mark.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "text/lines.h"

#include <inttypes.h>

enum { LONGEST_RUN = 32, SHORTEST_RUN_BYTES = 16, UPWARD = 0, DOWNWARD = 1, HASH_BITS = 40 };

typedef struct {
    Hashes hashes;
    Numbers lengths;
} BareLines;

static BareLines read_lines(Slice text)
{
    BareLines lines = {0};
    Numbers starts = {0};
    Buffer bare = {0};
    lines_find(text, &starts);
    for (uint32_t line = 0; line + 1 < starts.count; line++) {
        Slice whole = lines_text(text, &starts, line);
        buffer_set_length(&bare, 0);
        for (size_t i = 0; i < whole.length; i++)
            if (whole.data[i] != ' ' && whole.data[i] != '\t')
                buffer_add_byte(&bare, whole.data[i]);
        vector_push(&lines.hashes, hash_slice(buffer_slice(&bare)));
        vector_push(&lines.lengths, (uint32_t)bare.length);
    }
    buffer_release(&bare);
    vector_release(&starts);
    return lines;
}

static void release_lines(BareLines *lines)
{
    vector_release(&lines->hashes);
    vector_release(&lines->lengths);
}

/* Past either end of the text it is no index. */
static size_t step_from(size_t line, size_t steps, int direction)
{
    return direction == UPWARD ? line - steps : line + steps;
}

static uint64_t hash_at(const BareLines *lines, size_t line)
{
    return line < lines->hashes.count ? lines->hashes.items[line] : 0;
}

static uint64_t hash_run(const BareLines *lines, size_t line, size_t length, int direction)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash_add_number(hash, hash_at(lines, step_from(line, i, direction)));
    return hash >> (64 - HASH_BITS);
}

/* 0 if no run is unique. One line alone may be so today, but tomorrow a copy of it may stand
 * elsewhere, so a run has at least a neighbour and some length. */
static size_t shortest_run(const BareLines *lines, size_t line, int direction)
{
    Numbers rivals = {0};
    for (uint32_t other = 0; other < lines->hashes.count; other++)
        if (other != line && hash_at(lines, other) == hash_at(lines, line))
            vector_push(&rivals, other);
    size_t bytes = lines->lengths.items[line];
    size_t length = 1;
    for (; length < LONGEST_RUN && (rivals.count || length == 1 || bytes < SHORTEST_RUN_BYTES);
         length++) {
        size_t next = step_from(line, length, direction);
        if (next >= lines->hashes.count)
            break;
        bytes += lines->lengths.items[next];
        vector_keep_if(rival, &rivals,
                       hash_at(lines, step_from(*rival, length, direction)) ==
                           hash_at(lines, next));
    }
    bool is_unique = !rivals.count && length > 1;
    vector_release(&rivals);
    return is_unique ? length : 0;
}

/* The parts of a mark, each a number. */
enum { PART_LINE = 0, PART_TEXT = 1, PART_RUNS = 2, PART_COUNT = PART_RUNS + 4 };

const char *mark_make(Arena *arena, Slice text, uint32_t line)
{
    BareLines lines = read_lines(text);
    const char *mark = arena_format(arena, "%x.%x", line, (uint32_t)hash_slice(text));
    for (int direction = UPWARD; direction <= DOWNWARD; direction++) {
        size_t length = shortest_run(&lines, line - 1, direction);
        mark = arena_format(arena, "%s.%zx.%" PRIx64, mark, length,
                            hash_run(&lines, line - 1, length, direction));
    }
    release_lines(&lines);
    return mark;
}

static bool parse(const char *mark, uint64_t parts[PART_COUNT])
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        size_t digits = strspn(mark, "0123456789abcdef");
        if (!digits || mark[digits] != (i + 1 < PART_COUNT ? '.' : '\0'))
            return false;
        parts[i] = strtoull(mark, NULL, 16);
        mark += digits + 1;
    }
    return true;
}

/* The only line with such a run, or 0. */
static uint32_t find_run(const BareLines *lines, const uint64_t run[2], int direction)
{
    uint32_t found = 0;
    for (uint32_t line = 0; run[0] && run[0] <= LONGEST_RUN && line < lines->hashes.count; line++) {
        if (hash_run(lines, line, run[0], direction) != run[1])
            continue;
        if (found)
            return 0;
        found = line + 1;
    }
    return found;
}

uint32_t mark_find(Slice text, const char *mark)
{
    uint64_t parts[PART_COUNT];
    if (!parse(mark, parts))
        return 0;
    BareLines lines = read_lines(text);
    uint32_t found = 0;
    if (parts[PART_TEXT] == (uint32_t)hash_slice(text) && parts[PART_LINE] <= lines.hashes.count) {
        found = (uint32_t)parts[PART_LINE];
    } else {
        uint32_t above = find_run(&lines, &parts[PART_RUNS], UPWARD);
        uint32_t below = find_run(&lines, &parts[PART_RUNS + 2], DOWNWARD);
        if (!above || !below || above == below)
            found = MAX(above, below);
    }
    release_lines(&lines);
    return found;
}
