/* The only includer of pcre2.h. PCRE2's own limits count steps at one starting point, and so bound
 * no time. Instead a callout stands before every item of an expression, and asks the caller. */
#include "query/search/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    /* One item may pass over the whole line, so each callout counts as that much work. */
    WORK_BETWEEN_CLOCKS = 1 << 18,
    STACK_BYTES = 32 << 10,
    MOST_STACK_BYTES = 32 << 20,
};

struct Pattern {
    Slice literal;
    bool ignores_case;
    Buffer folded_literal, folded_text;

    pcre2_code *code; /* NULL for a literal */
    pcre2_match_context *context;
    pcre2_match_data *match;
    pcre2_jit_stack *stack;
    bool (*allows)(void *context);
    void *allows_context;
    size_t work;
    bool is_late, gave_up;
};

/* Turns the capitals among eight bytes into small letters. */
static uint64_t fold_word(uint64_t word)
{
    const uint64_t each = 0x0101010101010101;
    uint64_t low_bits = word & (0x7F * each);
    uint64_t from_a = low_bits + ((0x80 - 'A') * each);
    uint64_t past_z = low_bits + ((0x7F - 'Z') * each);
    return word | (from_a & ~past_z & ~word & (0x80 * each)) >> 2;
}

static Slice fold(Slice text, Buffer *folded)
{
    buffer_set_length(folded, 0);
    buffer_add_slice(folded, text);
    memset(buffer_reserve(folded, 8), 0, 8);
    char *bytes = folded->data;
    for (size_t at = 0; at < text.length; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, 8);
        word = fold_word(word);
        memcpy(bytes + at, &word, 8);
    }
    return buffer_slice(folded);
}

Pattern *pattern_of_literal(const char *text, bool ignores_case)
{
    Pattern *pattern = memory_allocate(1, sizeof *pattern);
    pattern->ignores_case = ignores_case;
    pattern->literal =
        ignores_case ? fold(slice_of(text), &pattern->folded_literal) : slice_of(text);
    return pattern;
}

static int watch_clock(pcre2_callout_block *block, void *context)
{
    Pattern *pattern = context;
    pattern->work += 16 + block->subject_length;
    if (pattern->work < WORK_BETWEEN_CLOCKS)
        return 0;
    pattern->work = 0;
    pattern->is_late = !pattern->allows(pattern->allows_context);
    return pattern->is_late ? PCRE2_ERROR_CALLOUT : 0;
}

Pattern *pattern_of_regex(const char *text, bool ignores_case, bool (*allows)(void *context),
                          void *context, size_t *fault, Error *error)
{
    uint32_t options = PCRE2_AUTO_CALLOUT | PCRE2_NEVER_UTF | PCRE2_NEVER_UCP |
                       (ignores_case ? PCRE2_CASELESS : 0);
    int failure = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text, strlen(text), options, &failure, fault, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256] = {0};
        pcre2_get_error_message(failure, reason, sizeof reason);
        error_format(error, "%s", (const char *)reason);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* Without it, matching is only slower. */
    Pattern *pattern = memory_allocate(1, sizeof *pattern);
    *pattern = (Pattern){.code = code,
                         .context = pcre2_match_context_create(NULL),
                         .match = pcre2_match_data_create(1, NULL),
                         .stack = pcre2_jit_stack_create(STACK_BYTES, MOST_STACK_BYTES, NULL),
                         .allows = allows,
                         .allows_context = context};
    if (!pattern->context || !pattern->match)
        memory_exhausted();
    pcre2_set_callout(pattern->context, watch_clock, pattern);
    pcre2_set_match_limit(pattern->context, UINT32_MAX);
    pcre2_set_heap_limit(pattern->context, MOST_STACK_BYTES >> 10);
    pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack);
    return pattern;
}

void pattern_close(Pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_jit_stack_free(pattern->stack);
    pcre2_match_data_free(pattern->match);
    pcre2_match_context_free(pattern->context);
    pcre2_code_free(pattern->code);
    buffer_release(&pattern->folded_literal);
    buffer_release(&pattern->folded_text);
    free(pattern);
}

static bool find_literal(Pattern *pattern, Slice text, MatchExtent *match)
{
    if (pattern->ignores_case)
        text = fold(text, &pattern->folded_text);
    const char *found =
        memmem(text.data, text.length, pattern->literal.data, pattern->literal.length);
    if (!found)
        return false;
    match->start = (size_t)(found - text.data);
    match->end = match->start + pattern->literal.length;
    return true;
}

bool pattern_may_be_in(Pattern *pattern, Slice lines)
{
    return pattern->code || find_literal(pattern, lines, &(MatchExtent){0});
}

bool pattern_find(Pattern *pattern, Slice line, MatchExtent *match)
{
    if (!pattern->code)
        return find_literal(pattern, line, match);
    if (pattern->is_late)
        return false;
    int outcome = pcre2_match(pattern->code, (PCRE2_SPTR)line.data, line.length, 0, 0,
                              pattern->match, pattern->context);
    if (outcome < 0) {
        pattern->gave_up = pattern->gave_up || outcome != PCRE2_ERROR_NOMATCH;
        return false;
    }
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->match);
    *match = (MatchExtent){MIN(ends[0], ends[1]), ends[1]}; /* \K can put the start after the end */
    return true;
}

bool pattern_gave_up(const Pattern *pattern)
{
    return pattern->gave_up;
}
