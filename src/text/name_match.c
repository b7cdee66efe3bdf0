/* The cost is an edit distance that knows where words start. A table has a row for each count of
 * typed letters, and moves along the name one column at a time. Most names never get that far: two
 * tests on machine words first show that they cannot fit. */
#include "text/name_match.h"

#include "base/memory.h"
#include "text/lexer.h"

enum {
    HIGHEST_COST = 30,
    FEWEST_LETTERS_FORGIVEN = 4,
    /* With an error, shorter text would fit some part of nearly any long name. */
    FEWEST_LETTERS_FORGIVEN_IN_A_PART = 6,
    SPARE_BYTES = 3,
};

static bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static bool is_small(char byte)
{
    return byte >= 'a' && byte <= 'z';
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_separator(char byte)
{
    return byte == '_' || byte == ' ';
}

static unsigned char folded(char byte)
{
    return (unsigned char)(is_capital(byte) ? byte | 0x20 : byte);
}

/* In getHTTPServer_v2, those at g, H, S and v do. */
static bool starts_word(Slice name, size_t at)
{
    if (at == 0 || is_separator(name.data[at - 1]))
        return true;
    return is_capital(name.data[at]) && (!is_capital(name.data[at - 1]) ||
                                         (at + 1 < name.length && is_small(name.data[at + 1])));
}

uint32_t name_letter_set(Slice name)
{
    uint32_t set = 0;
    for (size_t at = 0; at < name.length; at++) {
        unsigned char byte = folded(name.data[at]);
        if (is_small((char)byte))
            set |= 1U << (byte - 'a');
        else if (is_digit((char)byte))
            set |= 1U << (26 + ((byte - '0') % 6));
    }
    return set;
}

void name_matcher_init(NameMatcher *matcher, Slice text, bool forgives)
{
    *matcher = (NameMatcher){.text = text, .letter_set = name_letter_set(text)};
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        if (is_separator(byte))
            continue;
        forgives = forgives && (is_word_byte(byte) || (byte == '~' && at == 0));
        size_t index = matcher->count++;
        if (index >= NAME_MATCH_MOST_LETTERS)
            continue;
        matcher->letters[index] = folded(byte);
        matcher->starts_word[index] =
            index > 0 &&
            (is_separator(text.data[at - 1]) || (is_capital(byte) && is_small(text.data[at - 1])));
        if (index < 64)
            matcher->places[folded(byte)] |= (uint64_t)1 << index;
    }
    for (size_t capital = 'A'; capital <= 'Z'; capital++)
        matcher->places[capital] = matcher->places[capital | 0x20];
    matcher->most_cost =
        (int)MIN((matcher->count * COST_SHORTENED_WORD) + COST_WORDS_AFTER, HIGHEST_COST);
    matcher->forgives = forgives && matcher->count >= FEWEST_LETTERS_FORGIVEN;
    matcher->most_typos = matcher->forgives ? matcher->most_cost / COST_TYPO : 0;
}

/* How many typed letters the name lacks if their order is kept, up to one more than typos explain.
 * Bit i of `unmatched` is clear if letter i lengthens the longest common subsequence. */
static int count_lacking(const NameMatcher *matcher, Slice name)
{
    uint64_t unmatched = UINT64_MAX;
    for (size_t at = 0; at < name.length; at++) {
        uint64_t found = unmatched & matcher->places[(unsigned char)name.data[at]];
        unmatched = (unmatched + found) | (unmatched - found);
    }
    uint64_t lacking = unmatched << (64 - MIN(matcher->count, 64));
    int count = 0;
    for (; lacking && count <= matcher->most_typos; lacking &= lacking - 1)
        count++;
    return count;
}

/* Whether the typed letters can be laid along the words without an error. Bit i of `reached` says
 * that letter i has found a place, and of `current` that this place is the last one seen. */
static bool may_fit_words(const NameMatcher *matcher, Slice name)
{
    uint64_t reached = 0;
    uint64_t current = 0;
    for (size_t at = 0; at < name.length; at++) {
        char byte = name.data[at];
        uint64_t places = matcher->places[(unsigned char)byte];
        uint64_t by_a_jump = ((reached << 1) | 1) & places;
        if (!is_separator(byte))
            current = by_a_jump && (is_digit(byte) || starts_word(name, at))
                          ? by_a_jump
                          : (current << 1) & places;
        reached |= current;
    }
    return reached >> (MIN(matcher->count, 64) - 1);
}

/* The least cost of having used each count of the typed letters. */
typedef struct {
    int costs[NAME_MATCH_MOST_LETTERS + 1];
} Column;

typedef struct {
    const NameMatcher *matcher;
    int typo, missing, swap;
    Column *before, *now, *next;
    Column *leaving; /* if the rest of the word is passed over */
    size_t rows;     /* that have come within reach; the later ones cost too much so far */
    unsigned char last_letter;
    int most, best;
} Alignment;

static void begin_later_word(Alignment *alignment)
{
    int *now = alignment->now->costs;
    int *leaving = alignment->leaving->costs;
    now[0] = MIN(now[0], COST_WORDS_BEFORE);
    for (size_t i = 1; i <= alignment->rows; i++) {
        now[i] = MIN(now[i], leaving[i]);
        leaving[i] = now[i] + COST_SKIPPED_WORD;
    }
    alignment->best = MIN(alignment->best, now[alignment->matcher->count] + COST_WORDS_AFTER);
}

/* A shortened word may keep its number, as `Reg12` does for Register12. */
static void begin_number(Alignment *alignment)
{
    for (size_t i = 1; i <= alignment->rows; i++)
        alignment->now->costs[i] = MIN(alignment->now->costs[i], alignment->leaving->costs[i]);
}

static void take_letter(Alignment *alignment, unsigned char letter, bool is_first_of_word)
{
    const NameMatcher *matcher = alignment->matcher;
    const int *now = alignment->now->costs;
    int *next = alignment->next->costs;
    int *leaving = alignment->leaving->costs;
    next[0] = now[0] + alignment->missing;
    for (size_t i = 1; i <= alignment->rows; i++) {
        int step = matcher->starts_word[i - 1] && !is_first_of_word ? COST_SPLIT_WORD : 0;
        int cost = now[i - 1] + (matcher->letters[i - 1] == letter ? step : alignment->typo);
        cost = MIN(cost, now[i] + alignment->missing);
        cost = MIN(cost, next[i - 1] + alignment->typo);
        if (i > 1 && matcher->letters[i - 2] == letter &&
            matcher->letters[i - 1] == alignment->last_letter)
            cost = MIN(cost, alignment->before->costs[i - 2] + alignment->swap);
        next[i] = cost;
        leaving[i] = MIN(leaving[i], cost + COST_SHORTENED_WORD);
        if (cost <= alignment->most)
            alignment->rows = MAX(alignment->rows, MIN(i + 2, matcher->count));
    }
    Column *spare = alignment->before;
    alignment->before = alignment->now;
    alignment->now = alignment->next;
    alignment->next = spare;
    alignment->last_letter = letter;
}

/* A result above `most` may be too high. */
static int align(const NameMatcher *matcher, Slice name, bool forgives, int most)
{
    Column columns[4];
    Alignment alignment = {.matcher = matcher,
                           .typo = forgives ? COST_TYPO : COST_NO_MATCH,
                           .missing = forgives ? COST_MISSING_LETTER : COST_NO_MATCH,
                           .swap = forgives ? COST_SWAP : COST_NO_MATCH,
                           .before = &columns[0],
                           .now = &columns[1],
                           .next = &columns[2],
                           .leaving = &columns[3],
                           .rows = MIN(matcher->count, 2U + (size_t)matcher->most_typos),
                           .most = most,
                           .best = COST_NO_MATCH};
    for (size_t i = 0; i <= matcher->count; i++) {
        alignment.now->costs[i] = (int)i * alignment.typo;
        alignment.before->costs[i] = alignment.next->costs[i] = COST_NO_MATCH;
        alignment.leaving->costs[i] = COST_NO_MATCH;
    }
    for (size_t at = 0; at < name.length; at++) {
        if (is_separator(name.data[at]))
            continue;
        bool is_first = starts_word(name, at);
        if (is_first && alignment.last_letter)
            begin_later_word(&alignment);
        else if (!is_first && is_digit(name.data[at]) && !is_digit(name.data[at - 1]))
            begin_number(&alignment);
        take_letter(&alignment, folded(name.data[at]), is_first);
    }
    size_t last = matcher->count;
    return MIN(alignment.best, MIN(alignment.now->costs[last], alignment.leaving->costs[last]));
}

static int cost_as_initials(const NameMatcher *matcher, Slice name)
{
    size_t count = 0;
    for (size_t at = 0; at < name.length; at++) {
        if (is_separator(name.data[at]) || !starts_word(name, at))
            continue;
        if (count == matcher->count)
            return COST_INITIALS + COST_WORDS_AFTER;
        if (folded(name.data[at]) != matcher->letters[count++])
            return COST_NO_MATCH;
    }
    return count == matcher->count ? COST_INITIALS : COST_NO_MATCH;
}

NameFit name_fit(const NameMatcher *matcher, Slice name, bool contains_text)
{
    enum { LONGEST_NAME = 1024 };
    NameFit fit = {.cost = contains_text ? COST_INSIDE_WORD : COST_NO_MATCH};
    if (!matcher->count || matcher->count > NAME_MATCH_MOST_LETTERS || name.length > LONGEST_NAME)
        return fit;
    if (name.length + (size_t)matcher->most_typos < matcher->count)
        return fit;
    int lacking = count_lacking(matcher, name);
    if (!lacking && may_fit_words(matcher, name)) {
        int most = contains_text ? COST_INSIDE_WORD : matcher->most_cost;
        int as_initials = cost_as_initials(matcher, name);
        int as_words = align(matcher, name, false, most);
        if (MIN(as_initials, as_words) <= most)
            fit.cost = MIN(as_initials, as_words);
    }
    bool is_too_long = matcher->count < FEWEST_LETTERS_FORGIVEN_IN_A_PART &&
                       name.length > matcher->count + SPARE_BYTES;
    if (!matcher->forgives || is_too_long || fit.cost <= COST_MISSING_LETTER ||
        lacking > matcher->most_typos)
        return fit;
    int cost = align(matcher, name, true, matcher->most_cost);
    if (cost <= matcher->most_cost && cost < fit.cost)
        fit = (NameFit){cost, .needs_typo = fit.cost == COST_NO_MATCH};
    return fit;
}

static bool has_any(Slice text, bool (*is_of_class)(char))
{
    for (size_t at = 0; at < text.length; at++)
        if (is_of_class(text.data[at]))
            return true;
    return false;
}

/* Small letters alone are how anything gets typed, so they fit any name that has some. */
int name_style_cost(Slice text, Slice name)
{
    return (has_any(text, is_small) != has_any(name, is_small)) +
           (has_any(text, is_capital) && !has_any(name, is_capital)) +
           (slice_starts_with(text, "_") != slice_starts_with(name, "_"));
}

Scopes scopes_split(Slice scopes)
{
    size_t end = slice_ends_with(scopes, "::") ? scopes.length - 2 : scopes.length;
    size_t start = end;
    for (unsigned depth = 0; start > 0 && (depth || scopes.data[start - 1] != ':'); start--) {
        char byte = scopes.data[start - 1];
        depth += byte == '>';
        if (byte == '<' && depth == 1)
            end = start - 1;
        depth -= byte == '<' && depth;
    }
    return (Scopes){slice_range(scopes, 0, start), slice_range(scopes, start, end)};
}
