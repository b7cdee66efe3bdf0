/* What a regular expression needs. The input is the expression, and then lines of text. A line
 * that PCRE2 matches has all that the need asks for, or else the index would hide it. */
#include "support/fuzz.h"

#include "query/search/pattern.h"
#include "query/search/search.h"

#include <ctype.h>

enum { MOST_CHECKS = 2 };

/* It counts rather than times, so that an input always goes the same way. */
static bool has_checks_left(void *checks)
{
    return ++*(size_t *)checks <= MOST_CHECKS;
}

static bool contains(Slice line, Slice part)
{
    for (size_t start = 0; start + part.length <= line.length; start++) {
        size_t same = 0;
        while (same < part.length && tolower((unsigned char)line.data[start + same]) ==
                                         tolower((unsigned char)part.data[same]))
            same++;
        if (same == part.length)
            return true;
    }
    return false;
}

static bool is_met(const TextNeed *need, Slice line)
{
    if (!contains(line, need->text))
        return false;
    for (const TextNeed *part = need->parts; part; part = part->next)
        if (is_met(part, line) == need->is_choice)
            return need->is_choice;
    return !need->is_choice;
}

static void check_lines(Pattern *pattern, const TextNeed *need, Slice lines)
{
    while (lines.length) {
        Slice line = fuzz_take_until(&lines, '\n');
        /* Compiled matching reads a whole vector at a time, so it gets room. */
        Buffer padded = {0};
        buffer_reserve(&padded, line.length + 64);
        buffer_add_slice(&padded, line);
        MatchExtent match;
        if (pattern_find(pattern, buffer_slice(&padded), &match))
            assert(match.start <= match.end && match.end <= line.length && is_met(need, line));
        buffer_release(&padded);
    }
}

static void check_literal(const char *text, Slice line)
{
    Pattern *pattern = pattern_of_literal(text, true);
    MatchExtent match;
    assert(pattern_find(pattern, line, &match) == contains(line, slice_of(text)));
    pattern_close(pattern);
}

static void run(void *fixture, Slice input)
{
    (void)fixture;
    Arena arena = {0};
    const char *text =
        arena_slice(&arena, slice_range(fuzz_take_until(&input, '\n'), 0, SEARCH_MOST_BYTES));
    check_literal(text, input);
    size_t checks = 0;
    size_t fault = 0;
    Error error;
    Pattern *pattern =
        pattern_of_regex(text, input.length % 2, has_checks_left, &checks, &fault, &error);
    if (pattern)
        check_lines(pattern, regex_need(text, &arena), input);
    else
        assert(fault <= strlen(text));
    pattern_close(pattern);
    arena_release(&arena);
}

const FuzzTarget fuzz_target = {.run = run};
