#include "query/core/condition.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_CONDITIONS = 100, LONGEST_CONDITION = 8192 };

static void read_number(ValueCondition *condition)
{
    const char *text = condition->wanted;
    if (string_equal(text, "true") || string_equal(text, "false")) {
        condition->is_number = true;
        condition->number = *text == 't';
        return;
    }
    bool has_minus = *text == '-';
    text += has_minus;
    bool is_binary = string_starts_with(text, "0b");
    text += is_binary ? 2 : 0;
    if (*text < '0' || *text > '9')
        return;
    char *end = NULL;
    int base = text[1] == 'x' || text[1] == 'X' ? 16 : 10;
    errno = 0;
    uint64_t size = strtoull(text, &end, is_binary ? 2 : base);
    condition->is_number = !errno && !*end && !(has_minus && size > (uint64_t)1 << 63);
    condition->is_negative = has_minus && size;
    condition->number = has_minus ? 0 - size : size;
}

static const char *trimmed(Arena *arena, Slice text)
{
    return arena_slice(arena, slice_trim(text, " "));
}

static bool parse(const char *text, const char *forms, Arena *arena, ValueCondition *condition,
                  Error *error)
{
    if (strlen(text) > LONGEST_CONDITION)
        return error_set(error, "the condition %.60s... is over the limit of %d bytes", text,
                         LONGEST_CONDITION);
    size_t length = strcspn(text, "=~");
    if (!text[length])
        return error_set(error, "'%s' is no condition: write %s", text, forms);
    *condition = (ValueCondition){.subject = trimmed(arena, (Slice){text, length}),
                                  .wanted = trimmed(arena, slice_of(text + length + 1)),
                                  .is_has = text[length] == '~'};
    read_number(condition);
    return true;
}

const ValueCondition *conditions_parse(const char *const *texts, size_t count, const char *forms,
                                       Arena *arena, Error *error)
{
    if (count > MOST_CONDITIONS) {
        error_format(error, "the conditions are over the limit of %d", MOST_CONDITIONS);
        return NULL;
    }
    ValueCondition *conditions = arena_allocate(arena, count, sizeof *conditions);
    for (size_t i = 0; i < count; i++)
        if (!parse(texts[i], forms, arena, &conditions[i], error))
            return NULL;
    return conditions;
}

bool condition_fits_text(const ValueCondition *condition, const char *text)
{
    Slice whole = slice_of(text);
    bool is_string = slice_starts_with(whole, "\"") && slice_ends_with(whole, "\"");
    if (condition->is_has)
        return is_string && strstr(text, condition->wanted);
    return slice_is(whole, condition->wanted) ||
           (is_string && slice_is(slice_range(whole, 1, whole.length - 1), condition->wanted));
}
