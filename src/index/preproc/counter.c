/* __COUNTER__, whose value depends on all the text before it. So it differs between a shared parse
 * and a plain one, and in a header between any two units.
 *
 * Mostly it is pasted into a name, as in `tmp_##__COUNTER__`. That symbol is then called tmp_N. The
 * preprocessor notes the name's *outline*, "tmp_#", and the walk knows tmp_417 by that. Where the
 * value itself reaches the compiler, outside assembler text, the replay must come to the same. */
#include "index/preproc/state.h"

#define COUNTER "__COUNTER__"

static void add_count(Preprocessor *pp, UseKind use)
{
    pp_add_event(pp, EVENT_COUNT, pp->trace->counter, NONE);
    vector_last(&pp->trace->events).use = (uint8_t)use;
}

void pp_counter_matters(Preprocessor *pp)
{
    if (pp->traces_uses && pp->guide)
        add_count(pp, USE_FULL);
}

PpToken pp_expand_counter(Preprocessor *pp, PpToken token, uint32_t macro)
{
    pp_harvest_use(pp, &token, macro);
    pp_count_in_call(pp);
    if (pp->traces_uses && pp->guide)
        add_count(pp, USE_QUOTED);
    pp->trace->counter += pp->guide != NULL;
    if (pp->in_directive)
        pp_counter_matters(pp);
    token.file = token.owner = NONE;
    token.is_painted = true;
    token.watch = WATCH_COUNTER;
    return token;
}

/* The length of the number that starts the text. Here the two built-in macros are not expanded, so
 * they count as digits. */
static size_t number_length(Slice text, bool *is_counted)
{
    size_t length = 0;
    *is_counted = false;
    for (Slice rest; (rest = slice_range(text, length, text.length)).length;) {
        if (*rest.data >= '0' && *rest.data <= '9') {
            length++;
        } else if (*rest.data == '_' && slice_starts_with(rest, "__LINE__")) {
            length += strlen("__LINE__");
        } else if (*rest.data == '_' && slice_starts_with(rest, COUNTER)) {
            length += strlen(COUNTER);
            *is_counted = true;
        } else {
            break;
        }
    }
    return length;
}

typedef struct {
    size_t start, end;
    bool is_counted;
} Number;

typedef struct {
    Buffer text;
    VECTOR(Number) numbers;
} Outline;

static Outline outline_of(Slice name)
{
    Outline outline = {0};
    for (size_t at = 0; at < name.length;) {
        Number number = {.start = at};
        number.end = at + number_length(slice_range(name, at, name.length), &number.is_counted);
        if (number.end > at)
            vector_push(&outline.numbers, number);
        buffer_add_byte(&outline.text, (char)(number.end > at ? '#' : name.data[at]));
        at = MAX(number.end, at + 1);
    }
    return outline;
}

static void outline_release(Outline *outline)
{
    buffer_release(&outline->text);
    vector_release(&outline->numbers);
}

/* The trace has this among its names if the number holds the counter, in a name that was pasted at
 * that place. So a prelude saves it too. */
static Slice marker_of(Preprocessor *pp, const Outline *outline, const Number *number,
                       uint64_t place)
{
    buffer_set_length(&pp->scratch, 0);
    buffer_add_slice(&pp->scratch, buffer_slice(&outline->text));
    wire_put_number(&pp->scratch, (uint64_t)(number - outline->numbers.items));
    wire_put_hash(&pp->scratch, place);
    return buffer_slice(&pp->scratch);
}

/* Whether some text spells the name as it is with that value, as `step_0`. Then the counter may
 * choose among names, rather than make a new one. */
static bool is_spelled_with(Preprocessor *pp, Slice name, const char *counter, uint32_t value)
{
    Slice rest = slice_range(name, (size_t)(counter - name.data) + strlen(COUNTER), name.length);
    buffer_set_length(&pp->scratch, 0);
    buffer_format(&pp->scratch, "%.*s%u", (int)(counter - name.data), name.data, value);
    buffer_add_slice(&pp->scratch, rest);
    return trace_has_name(pp->trace, buffer_slice(&pp->scratch));
}

void pp_paste_counter(Preprocessor *pp, const PpToken *made)
{
    Slice name = pp_spelling(made);
    const char *counter = memmem(name.data, name.length, COUNTER, strlen(COUNTER));
    if (!counter)
        return;
    if (pp->traces_uses && (is_spelled_with(pp, name, counter, 0) ||
                            is_spelled_with(pp, name, counter, pp->trace->counter - 1)))
        pp_counter_matters(pp);
    Outline outline = outline_of(name);
    vector_each (number, &outline.numbers)
        if (number->is_counted)
            trace_name(pp->trace, marker_of(pp, &outline, number,
                                            map_pair(pp->outermost.file, pp->outermost.offset)));
    outline_release(&outline);
}

const char *preprocessor_uncounted_name(Preprocessor *pp, Arena *arena, const char *name,
                                        uint32_t file, uint32_t offset)
{
    Outline outline = outline_of(slice_of(name));
    Buffer changed = {0};
    size_t copied = 0;
    vector_each (number, &outline.numbers) {
        if (!trace_has_name(pp->trace, marker_of(pp, &outline, number, map_pair(file, offset))))
            continue;
        buffer_add(&changed, name + copied, number->start - copied);
        buffer_add_byte(&changed, 'N');
        copied = number->end;
    }
    const char *uncounted =
        copied ? arena_format(arena, "%s%s", buffer_string(&changed), name + copied) : NULL;
    buffer_release(&changed);
    outline_release(&outline);
    return uncounted;
}
